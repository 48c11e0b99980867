import { Button, Group, Stack, Text } from '@mantine/core';
import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { PipelineCheck } from '../../contract/pipelines/databases.ts';
import type { DraftReport } from '../../contract/pipelines/pipeline.ts';
import { CodeBlock } from '../shared/code-block.tsx';
import { plural, sentenceCase } from '../shared/format.ts';
import { Names } from '../shared/names.tsx';
import { Panel } from '../shared/page.tsx';
import { prose } from '../shared/prose.tsx';
import { Loading, ProblemAlert } from '../shared/states.tsx';
import { Muted, StatusBadge } from '../shared/values.tsx';

const severity = ({ passed, blocking }: PipelineCheck): 0 | 1 | 2 => (passed ? 0 : blocking ? 2 : 1);
const VERDICTS = [
  ['green', 'Passed'],
  ['yellow', 'Warning'],
  ['red', 'Failed'],
] as const;

/** The faults that one check found, with their statements together, so that 200 tables need one paste. */
function Check({ found }: { found: PipelineCheck[] }): ReactNode {
  const [tone, verdict] = VERDICTS[severity(found[0]!)];
  const title = sentenceCase(found[0]!.name.replace('-', ' '));
  const distinct = (field: 'detail' | 'fix' | 'sql'): string[] => [
    ...new Set(found.flatMap((check) => check[field] ?? [])),
  ];
  const sql = distinct('sql').join('\n');
  return (
    <Group component="li" align="flex-start" wrap="nowrap" gap="sm">
      <Group w={84} flex="none" pt={1}>
        <StatusBadge tone={tone}>{verdict}</StatusBadge>
      </Group>
      <Stack gap={2} flex={1} miw={0} style={{ overflowWrap: 'anywhere' }}>
        <Text fw={550}>{title}</Text>
        <Names names={distinct('detail')}>{(detail) => <Muted>{prose(detail)}</Muted>}</Names>
        {distinct('fix').length > 0 && <Names names={distinct('fix')}>{prose}</Names>}
        {sql && (
          <CodeBlock label={`The fix for ${title.toLowerCase()}`} maxHeight={160}>
            {sql}
          </CodeBlock>
        )}
      </Stack>
    </Group>
  );
}

function Findings({ passed, checks, tables }: DraftReport): ReactNode {
  const worstFirst = checks.toSorted((a, b) => severity(b) - severity(a));
  const groups = Map.groupBy(worstFirst, (check) => `${check.name} ${severity(check)}`);
  const targets = new Set(tables.map(({ target }) => target)).size;
  return (
    <Stack gap="sm">
      <Text role="status" fw={550}>
        {passed
          ? `Ready to sync ${plural(tables.length, 'table')} into ${plural(targets, 'table')}.`
          : 'Mend what failed, then check again.'}
      </Text>
      <Stack component="ul" aria-label="Checks" gap="sm" m={0} p={0}>
        {[...groups].map(([key, found]) => (
          <Check key={key} found={found} />
        ))}
      </Stack>
      {tables.length > 0 && (
        <details>
          <summary>Where each table goes</summary>
          <CodeBlock label="Tables" maxHeight={260}>
            {tables.map(({ source, target }) => `${source} → ${target}`).join('\n')}
          </CodeBlock>
        </details>
      )}
    </Stack>
  );
}

/** The answer to an earlier spec is never on show. */
export function ChecksStep({ query }: { query: UseQueryResult<DraftReport> }): ReactNode {
  const { data, error, isFetching } = query;
  const again = (
    <Button variant="default" loading={isFetching} onClick={() => void query.refetch()}>
      Check again
    </Button>
  );
  return (
    <Panel title="Checks" actions={again}>
      {isFetching ? <Loading /> : error ? <ProblemAlert error={error} /> : data && <Findings {...data} />}
    </Panel>
  );
}
