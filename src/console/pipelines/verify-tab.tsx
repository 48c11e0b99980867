import { Alert, Button, Group, NativeSelect, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Run } from '../../contract/history.ts';
import type { Pipeline } from '../../contract/pipelines/pipeline.ts';
import { RunStatusBadge } from '../history/run-status.tsx';
import { Allowed } from '../shared/allowed.tsx';
import { useApi, useApiMutation } from '../shared/api.ts';
import type { Column } from '../shared/data-table.tsx';
import { formatCount, formatTime, plural } from '../shared/format.ts';
import { LocalList } from '../shared/local-list.tsx';
import { Empty, Loaded, ProblemAlert } from '../shared/states.tsx';
import { useUrlState } from '../shared/url-state.ts';
import { StatusBadge } from '../shared/values.tsx';

const RUNS_OFFERED = 10;

type Finding = Run['validation'][string] & { table: string };

const columns: Column<Finding>[] = [
  {
    header: 'Table',
    sort: 'table',
    width: '28%',
    cell: ({ table }) => <Text style={{ overflowWrap: 'anywhere' }}>{table}</Text>,
  },
  {
    header: 'Result',
    cell: ({ passed }) => (
      <StatusBadge tone={passed ? 'green' : 'red'}>{passed ? 'Equal' : 'Not equal'}</StatusBadge>
    ),
  },
  { header: 'Found', cell: ({ detail }) => <Text style={{ overflowWrap: 'anywhere' }}>{detail}</Text> },
];

/** Differences come first. */
function findingsOf({ validation }: Run): Finding[] {
  return Object.entries(validation)
    .map(([table, result]) => ({ table, ...result }))
    .toSorted((a, b) => Number(a.passed) - Number(b.passed));
}

export function VerifyTab({ pipeline: { name, id } }: { pipeline: Pipeline }): ReactNode {
  const [search, change] = useUrlState();
  const query = useApi(
    'history.list',
    { query: { taskId: id, kind: 'verify', limit: RUNS_OFFERED } },
    { refresh: (page) => (page?.items[0]?.status === 'RUNNING' ? 1000 : 10_000) },
  );
  const verify = useApiMutation('pipelines.verify', { onSuccess: () => change({ run: null }) });
  const runs = query.data?.items ?? [];
  const run = runs.find((one) => one.id === search.get('run')) ?? runs[0];
  const findings = run ? findingsOf(run) : [];
  const unequal = findings.filter(({ passed }) => !passed).map(({ table }) => table);
  const busy = verify.isPending || runs[0]?.status === 'RUNNING';
  const start = (tables?: string[]): void => verify.mutate({ params: { name }, body: { tables } });
  return (
    <>
      <Group gap="xs">
        {run && (
          <>
            <NativeSelect
              aria-label="Comparison"
              data={runs.map((one) => ({ value: one.id, label: formatTime(one.startDate) }))}
              value={run.id}
              onChange={(event) => change({ run: event.target.value })}
            />
            <RunStatusBadge status={run.status} />
            <Text role="status">
              {formatCount(findings.length - unequal.length)} of {plural(findings.length, 'table')} equal
              {run.status === 'RUNNING' && ' so far'}
            </Text>
          </>
        )}
        <Allowed to="operate">
          <Group gap="xs" ml="auto">
            {unequal.length > 0 && (
              <Button variant="default" disabled={busy} onClick={() => start(unequal)}>
                Verify {formatCount(unequal.length)} again
              </Button>
            )}
            <Button loading={busy} onClick={() => start()}>
              Verify all tables
            </Button>
          </Group>
        </Allowed>
      </Group>
      <ProblemAlert error={verify.error} />
      {run?.error && unequal.length === 0 && (
        <Alert color="red" py="xs">
          {run.error}
        </Alert>
      )}
      <Loaded query={query}>
        {() => (
          <LocalList
            label="Results"
            rows={findings}
            rowKey={({ table }) => table}
            searchText={run && (({ table }) => table)}
            columns={columns}
            empty={
              <Empty title={run ? 'No table has been compared' : 'Never verified'}>
                Verifying reads each table in both databases, and compares their counts and checksums.
              </Empty>
            }
          />
        )}
      </Loaded>
    </>
  );
}
