import { Badge, Loader, Tooltip } from '@mantine/core';
import type { ReactNode } from 'react';
import { jobKind, type Job } from '../../contract/jobs/job.ts';
import { nodeId } from '../../contract/lineage.ts';
import { DeadLettersTab } from '../dead-letters/dead-letters-tab.tsx';
import { RunList } from '../history/run-list.tsx';
import { JobStatusBadge, readsKafka } from '../jobs/job-status.tsx';
import { LineageButton } from '../lineage/links.tsx';
import { useApi } from '../shared/api.ts';
import { PageTabs, type PageTab } from '../shared/page.tsx';
import { ResourcePage } from '../shared/resource-page.tsx';
import { RevisionsTab } from '../shared/revisions-tab.tsx';
import { usePathParam } from '../shared/url-state.ts';
import { ConfigTab } from './config-tab.tsx';
import { JobActions } from './job-actions.tsx';
import { JobNotices } from './job-notices.tsx';
import { OffsetsTab } from './offsets-tab.tsx';
import { OverviewTab } from './overview-tab.tsx';
import { RestartsTab } from './restarts-tab.tsx';

function tabsOf(job: Job): PageTab[] {
  const deadLetters = {
    id: 'dead-letters',
    label: 'Dead letters',
    content: <DeadLettersTab name={job.name} />,
  };
  return [
    { id: 'overview', label: 'Overview', content: <OverviewTab job={job} /> },
    ...((job.connectorCategory === 'transform' ? readsKafka(job) : job.direction !== 'source')
      ? [deadLetters]
      : []),
    { id: 'runs', label: 'Runs', content: <RunList taskId={job.taskId} /> },
    { id: 'config', label: 'Config', content: <ConfigTab job={job} /> },
    {
      id: 'revisions',
      label: 'Revisions',
      content: (
        <RevisionsTab
          kind={jobKind}
          name={job.name}
          latest={job.revision}
          note="A paused or stopped job stays so."
        />
      ),
    },
    { id: 'offsets', label: 'Offsets', content: <OffsetsTab job={job} /> },
    { id: 'restarts', label: 'Restarts', content: <RestartsTab job={job} /> },
  ];
}

function Badges({ job }: { job: Job }): ReactNode {
  return (
    <>
      <span role="status" aria-label="Job status" style={{ display: 'flex' }}>
        <JobStatusBadge status={job.status} />
      </span>
      {!job.settled && (
        <Badge color="blue" leftSection={<Loader size={10} color="currentColor" />}>
          Applying
        </Badge>
      )}
      {!job.managed && (
        <Tooltip
          label={`Heddle found this on the engine.${job.connectorCategory === 'connect' ? ' It keeps it to a spec once you edit it here.' : ''}`}
        >
          <Badge color="gray" tabIndex={0}>
            Not managed
          </Badge>
        </Tooltip>
      )}
    </>
  );
}

export function JobPage(): ReactNode {
  const name = usePathParam('name');
  const query = useApi(
    'jobs.get',
    { params: { name } },
    { refresh: (job) => (job?.settled === false ? 1000 : 3000) },
  );
  return (
    <ResourcePage
      hasRuns
      noun="job"
      {...{ name, query }}
      parent={{ label: 'Jobs', to: '/jobs' }}
      badges={(job) => <Badges job={job} />}
      actions={(job) => (
        <>
          <LineageButton focus={nodeId('job', name)} />
          <JobActions job={job} />
        </>
      )}
    >
      {(job) => (
        <>
          <JobNotices job={job} />
          <PageTabs tabs={tabsOf(job)} />
        </>
      )}
    </ResourcePage>
  );
}
