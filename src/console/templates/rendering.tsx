import { Badge, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { pointerKeys } from '../../contract/problem.ts';
import type { Resolved, TemplateBody } from '../../contract/templates.ts';
import { CodeBlock } from '../shared/code-block.tsx';
import { DataTable, type Column } from '../shared/data-table.tsx';
import { Panel } from '../shared/page.tsx';
import { Loading, ProblemAlert } from '../shared/states.tsx';
import type { Fields } from '../shared/json-schema.ts';
import { usePreview } from '../shared/use-preview.ts';
import { Muted } from '../shared/values.tsx';

const sources: Record<Resolved['source'], { words: string; color: string }> = {
  use: { words: 'Inclusion', color: 'orange' },
  instance: { words: 'Parameter', color: 'blue' },
  default: { words: 'Default', color: 'gray' },
  global: { words: 'Look-up', color: 'green' },
};

type Row = Resolved & { key: string };

const columns: Column<Row>[] = [
  {
    header: 'Field',
    cell: ({ path }) => <span className="code">{pointerKeys(path).join(' › ') || '/'}</span>,
  },
  { header: 'Placeholder', cell: ({ placeholder }) => <span className="code">{placeholder}</span> },
  {
    header: 'Round',
    cell: ({ round, source, from, secret }) => (
      <>
        <Badge color={sources[source].color}>
          {round} {sources[source].words}
        </Badge>{' '}
        <Muted>{[from, secret && 'secret'].filter(Boolean).join(', ')}</Muted>
      </>
    ),
  },
];

interface RenderingProps {
  name: string;
  parameters: Fields;
  /** Rendered in place of what is stored. */
  draft?: TemplateBody;
}

/** The result of a template, and where each of its values came from. It follows the typing. */
export function Rendering({ name, parameters, draft }: RenderingProps): ReactNode {
  const { data, error } = usePreview('templates.render', { params: { name }, body: { parameters, draft } });
  if (error) return <ProblemAlert error={error} />;
  if (!data) return <Loading />;
  const rows = data.resolved.map((resolved, index) => ({ ...resolved, key: String(index) }));
  return (
    <Stack>
      <CodeBlock label="Result">{JSON.stringify(data.result, null, 2)}</CodeBlock>
      {rows.length > 0 && (
        <Panel flush>
          <DataTable label="Where each value came from" {...{ columns, rows }} rowKey={({ key }) => key} />
        </Panel>
      )}
    </Stack>
  );
}
