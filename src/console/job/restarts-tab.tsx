import { Alert } from '@mantine/core';
import type { ReactNode } from 'react';
import type { RestartAttempt } from '../../contract/jobs/index.ts';
import type { Job } from '../../contract/jobs/job.ts';
import { useApi } from '../shared/api.ts';
import { DataTable, type Column } from '../shared/data-table.tsx';
import { Panel } from '../shared/page.tsx';
import { Empty, Loaded } from '../shared/states.tsx';
import { path } from '../shared/url-state.ts';
import { Ago, Muted, TextLink } from '../shared/values.tsx';

const columns: Column<RestartAttempt>[] = [
  { header: 'When', cell: ({ date }) => <Ago time={date} /> },
  { header: 'Attempt', numeric: true, cell: ({ attempt }) => attempt },
  { header: 'Tasks', cell: ({ tasks }) => tasks.join(', ') || <Muted>the connector</Muted> },
  { header: 'Cause', width: '70%', cell: ({ cause }) => <span className="code">{cause}</span> },
];

export function RestartsTab({ job: { name, jobConfig } }: { job: Job }): ReactNode {
  const query = useApi('jobs.restarts', { params: { name } });
  const empty = jobConfig.autoRestart ? (
    <Empty title="No automatic restarts">
      When a task fails, Heddle restarts it, and waits longer each time.
    </Empty>
  ) : (
    <Empty title="Automatic restart is off">
      <TextLink to={path('jobs', name, 'edit')}>Edit the job</TextLink> to have failed tasks restarted, with
      growing delays and a limit.
    </Empty>
  );
  return (
    <Loaded query={query}>
      {({ items, gaveUp, nextAttemptDate }) => (
        <>
          {gaveUp && (
            <Alert color="orange" py="xs">
              Heddle has given up. A restart by hand or a new revision starts the count again.
            </Alert>
          )}
          {nextAttemptDate && (
            <Alert color="blue" py="xs" role="note">
              Next restart: <Ago time={nextAttemptDate} />
            </Alert>
          )}
          <Panel flush title="Automatic restarts">
            <DataTable
              label="Automatic restarts"
              columns={columns}
              rows={items}
              rowKey={({ date }) => date}
              empty={empty}
            />
          </Panel>
        </>
      )}
    </Loaded>
  );
}
