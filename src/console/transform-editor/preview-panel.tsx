import { Button, List, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { TransformDraft, TransformPreview } from '../../contract/transforms.ts';
import { useApiMutation } from '../shared/api.ts';
import { DataTable } from '../shared/data-table.tsx';
import { plural } from '../shared/format.ts';
import { Panel } from '../shared/page.tsx';
import { Empty, ProblemAlert } from '../shared/states.tsx';
import { Muted } from '../shared/values.tsx';

function Cell({ value }: { value: unknown }): ReactNode {
  if (value == null) return <Muted>null</Muted>;
  return (
    <Text inherit className="code" truncate maw={320}>
      {typeof value === 'string' ? value : JSON.stringify(value)}
    </Text>
  );
}

function Result({ columns, rows, read, truncated, rowsBad, bad }: TransformPreview): ReactNode {
  return (
    <>
      <Stack gap={4} px="md" pb="xs">
        <Text role="status">
          {truncated && 'The first '}
          {plural(rows.length, 'row')} from the newest {plural(read, 'record')}
          {rowsBad > 0 && `, of which ${rowsBad} would be bad`}.
        </Text>
        {bad.length > 0 && (
          <List size="xs" c="dimmed" aria-label="Bad rows">
            {bad.slice(0, 3).map(({ topic, partition, offset, reason }) => (
              <List.Item key={`${topic} ${partition} ${offset}`}>
                {topic}, partition {partition}, offset {offset}: {reason}
              </List.Item>
            ))}
          </List>
        )}
      </Stack>
      <div role="group" aria-label="Rows" tabIndex={0} style={{ maxHeight: 340, overflow: 'auto' }}>
        <DataTable
          label="Preview"
          rows={[...rows.entries()]}
          rowKey={([index]) => String(index)}
          columns={columns.map(({ name }) => ({
            header: name,
            cell: ([, row]) => <Cell value={row[name]} />,
          }))}
        />
      </div>
    </>
  );
}

export function PreviewPanel({ draft, ready }: { draft: TransformDraft; ready: boolean }): ReactNode {
  const preview = useApiMutation('transforms.preview');
  const isCurrent = JSON.stringify(preview.variables?.body) === JSON.stringify(draft);
  const run = (
    <Button
      variant="default"
      disabled={!ready}
      loading={preview.isPending}
      onClick={() => preview.mutate({ body: draft })}
    >
      Preview
    </Button>
  );
  return (
    <Panel
      flush
      title={preview.data && !isCurrent ? 'Result, before your last change' : 'Result'}
      actions={run}
    >
      {preview.data ? (
        <Result {...preview.data} />
      ) : preview.error ? (
        <Stack p="md">
          <ProblemAlert error={preview.error} />
        </Stack>
      ) : (
        <Empty title="No preview yet">It runs the SQL on the newest records, and writes nothing.</Empty>
      )}
    </Panel>
  );
}
