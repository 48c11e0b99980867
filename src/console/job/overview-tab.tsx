import { Badge, Group, SimpleGrid } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Job } from '../../contract/jobs/job.ts';
import { connectorLabel } from '../jobs/job-status.tsx';
import { Datasets } from '../shared/datasets.tsx';
import { formatPercent, sentenceCase } from '../shared/format.ts';
import { labelTexts } from '../shared/forms/inputs.tsx';
import { BadRows, Rows, Throughput } from '../shared/measures.tsx';
import { Facts, Panel, Stats } from '../shared/page.tsx';
import { Ago, Elapsed, Muted, TextLink } from '../shared/values.tsx';
import { JobChart } from './job-chart.tsx';
import { HeldLog } from './slot.tsx';
import { TaskTable } from './task-table.tsx';

function Figures({ job }: { job: Job }): ReactNode {
  const { rows, rowsBad, measuredBy, exact, statusDate, status } = job;
  return (
    <Stats
      items={[
        {
          label: 'Rows',
          value: <Rows of={job} />,
          note: measuredBy
            ? `${exact ? 'Exact' : 'Estimated'}, from ${measuredBy}, over all runs`
            : 'Not counted yet',
        },
        {
          label: 'Bad rows',
          value: <BadRows of={job} />,
          note:
            rowsBad && rows !== null
              ? `${formatPercent(rowsBad / (rows + rowsBad))} of what was read`
              : undefined,
        },
        { label: 'Throughput', value: <Throughput of={job} />, note: 'Good rows a second, now' },
        {
          label: status === 'UNKNOWN' ? 'Last seen' : `${sentenceCase(status)} for`,
          value: status === 'UNKNOWN' ? <Ago time={job.lastSeen} /> : <Elapsed from={statusDate} />,
          note: `Revision ${job.revision}`,
        },
      ]}
    />
  );
}

function Details({ job }: { job: Job }): ReactNode {
  const labels = labelTexts(job.labels);
  return (
    <Facts
      items={{
        Reads: <Datasets list={job.sourceList} />,
        Writes: <Datasets list={job.targetList} />,
        'Log held back': job.slot && <HeldLog slot={job.slot} />,
        'Dead letters': job.deadLetterTopic && (
          <TextLink to="?tab=dead-letters">{job.deadLetterTopic}</TextLink>
        ),
        [job.connectorCategory === 'connect' ? 'Connector' : 'Transform']: (
          <>
            {connectorLabel(job)}{' '}
            <Muted>
              on the engine {job.engine}
              {job.connector !== job.name && `, as ${job.connector}`}
            </Muted>
          </>
        ),
        Namespace: job.namespace,
        Labels: labels.length > 0 && (
          <Group gap={4}>
            {labels.map((label) => (
              <TextLink key={label} to={`/jobs?label=${encodeURIComponent(label)}`} display="flex">
                <Badge color="gray" style={{ cursor: 'inherit' }}>
                  {label}
                </Badge>
              </TextLink>
            ))}
          </Group>
        ),
        'Applied with': job.applySet,
        Changed: (
          <>
            <Ago time={job.updateDate} /> <Muted>by {job.updatedBy}</Muted>
          </>
        ),
      }}
    />
  );
}

export function OverviewTab({ job }: { job: Job }): ReactNode {
  return (
    <>
      <Figures job={job} />
      <JobChart job={job} />
      <SimpleGrid cols={{ base: 1, md: 2 }} style={{ alignItems: 'start' }}>
        <Panel flush title="Tasks">
          <TaskTable job={job} />
        </Panel>
        <Panel title="Details">
          <Details job={job} />
        </Panel>
      </SimpleGrid>
    </>
  );
}
