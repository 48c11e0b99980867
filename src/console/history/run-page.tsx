import { Alert, SimpleGrid, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Run } from '../../contract/history.ts';
import { useApi } from '../shared/api.ts';
import { DataTable } from '../shared/data-table.tsx';
import { Datasets } from '../shared/datasets.tsx';
import { formatTime } from '../shared/format.ts';
import { BadRows, Rows, Throughput } from '../shared/measures.tsx';
import { Facts, Page, Panel, Stats } from '../shared/page.tsx';
import { Empty, Loaded } from '../shared/states.tsx';
import { usePathParam } from '../shared/url-state.ts';
import { Elapsed, StatusBadge } from '../shared/values.tsx';
import { WindowFacts } from '../tasks/window-values.tsx';
import { executionFacts, ExecutionTabs } from './execution.tsx';
import { OwnerLink, owners, RunStatusBadge } from './run-status.tsx';

function Checks({ validation }: Pick<Run, 'validation'>): ReactNode {
  return (
    <DataTable
      label="Checks"
      rows={Object.entries(validation)}
      rowKey={([name]) => name}
      columns={[
        { header: 'Check', cell: ([name]) => name },
        {
          header: 'Result',
          cell: ([, { passed }]) => (
            <StatusBadge tone={passed ? 'green' : 'red'}>{passed ? 'Passed' : 'Failed'}</StatusBadge>
          ),
        },
        { header: 'Found', cell: ([, { detail }]) => detail },
      ]}
      empty={<Empty title="No checks">A limit on bad rows, and a task’s own checks, appear here.</Empty>}
    />
  );
}

function RunDetails({ run }: { run: Run }): ReactNode {
  return (
    <>
      {run.error && (
        <Alert color="red" title="Why it failed">
          <span className="code">{run.error}</span>
        </Alert>
      )}
      <Stats
        items={[
          { label: 'Rows', value: <Rows of={run} /> },
          { label: 'Bad rows', value: <BadRows of={run} /> },
          { label: 'Throughput', value: <Throughput of={run} /> },
          { label: 'Duration', value: <Elapsed from={run.startDate} to={run.endDate} /> },
        ]}
      />
      <SimpleGrid cols={{ base: 1, md: 2 }}>
        <Stack>
          <Panel title="Details">
            <Facts
              items={{
                [owners[run.kind]]: <OwnerLink of={run} />,
                Revision: run.revision,
                Started: `${formatTime(run.startDate)} by ${run.submitBy}`,
                Ended: run.endDate && [formatTime(run.endDate), run.endReason].filter(Boolean).join(': '),
                Schedule: run.schedule,
                'Counted from': !run.execution && run.measuredBy,
                'Estimated because': run.inexactReason,
                Reads: <Datasets list={run.sourceList} />,
                Writes: <Datasets list={run.targetList} />,
              }}
            />
          </Panel>
          {run.execution?.window && (
            <Panel title="Load window">
              <WindowFacts of={run.execution.window} />
            </Panel>
          )}
        </Stack>
        <Stack>
          <Panel flush title="Checks">
            <Checks validation={run.validation} />
          </Panel>
          {run.execution && (
            <Panel title="Execution">
              <Facts items={executionFacts(run.execution)} />
            </Panel>
          )}
        </Stack>
      </SimpleGrid>
      {run.execution && <ExecutionTabs run={run} execution={run.execution} />}
    </>
  );
}

export function RunPage(): ReactNode {
  const query = useApi('history.get', { params: { id: usePathParam('id') } });
  const run = query.data;
  return (
    <Page
      title={run ? `Run of ${run.taskName}` : 'Run'}
      parents={[{ label: 'History', to: '/history' }]}
      badges={run && <RunStatusBadge status={run.status} />}
    >
      <Loaded query={query}>{(data) => <RunDetails run={data} />}</Loaded>
    </Page>
  );
}
