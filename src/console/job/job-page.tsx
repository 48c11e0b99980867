import { Badge, Loader, Tooltip } from '@mantine/core';
import type { ReactNode } from 'react';
import { jobKind, type Job } from '../../contract/jobs/job.ts';
import { DeadLettersTab } from '../dead-letters/dead-letters-tab.tsx';
import { GonePage } from '../history/gone-page.tsx';
import { RunList } from '../history/run-list.tsx';
import { JobStatusBadge, readsKafka } from '../jobs/job-status.tsx';
import { statusOf, useApi } from '../shared/api.ts';
import { Page, PageTabs, type PageTab } from '../shared/page.tsx';
import { Marks } from '../shared/resource-columns.tsx';
import { RevisionsTab } from '../shared/revisions-tab.tsx';
import { Loaded } from '../shared/states.tsx';
import { usePathParam } from '../shared/url-state.ts';
import { ConfigTab } from './config-tab.tsx';
import { JobActions } from './job-actions.tsx';
import { JobNotices } from './job-notices.tsx';
import { OffsetsTab } from './offsets-tab.tsx';
import { OverviewTab } from './overview-tab.tsx';
import { RestartsTab } from './restarts-tab.tsx';

const parents = [{ label: 'Jobs', to: '/jobs' }];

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
      <Marks template={job.template} />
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
  if (statusOf(query.error) === 404) return <GonePage noun="job" name={name} parents={parents} />;
  const { data } = query;
  return (
    <Page
      key={name}
      title={name}
      parents={parents}
      badges={data && <Badges job={data} />}
      description={data?.description}
      actions={data && <JobActions job={data} />}
    >
      <Loaded query={query}>
        {(job) => (
          <>
            <JobNotices job={job} />
            <PageTabs tabs={tabsOf(job)} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
