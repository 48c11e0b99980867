import { Badge, Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Job } from '../../contract/jobs/job.ts';
import type { Column } from '../shared/data-table.tsx';
import { labelTexts } from '../shared/forms/inputs.tsx';
import { measureColumns } from '../shared/measures.tsx';
import { path } from '../shared/url-state.ts';
import { Ago, Muted, TextLink, Unknown } from '../shared/values.tsx';
import { connectorLabel, JobStatusBadge } from './job-status.tsx';

/** The one line under a job's name: the worst that there is to say. */
function Summary({ job }: { job: Job }): ReactNode {
  if (job.status === 'UNKNOWN') {
    return (
      <Text size="xs" c="yellow">
        Its engine cannot be reached. Last seen: <Ago time={job.lastSeen} />
      </Text>
    );
  }
  const line = job.error ?? job.notice ?? (job.status === 'LOST' ? 'Gone from its engine' : job.description);
  if (!line) return null;
  // Containment keeps a long line from widening the column.
  return (
    <Text
      size="xs"
      c={job.error ? 'red' : job.notice ? 'yellow' : 'dimmed'}
      truncate
      title={line}
      style={{ contain: 'inline-size' }}
    >
      {line}
    </Text>
  );
}

function Name({ job }: { job: Job }): ReactNode {
  return (
    <div style={{ minWidth: 170 }}>
      <Group gap={6}>
        <TextLink to={path('jobs', job.name)} fw={550}>
          {job.name}
        </TextLink>
        {job.drift && <Badge color="yellow">Drifted</Badge>}
        {labelTexts(job.labels).map((label) => (
          <Badge key={label} color="gray" size="sm" fw={400}>
            {label}
          </Badge>
        ))}
      </Group>
      <Summary job={job} />
    </div>
  );
}

function TaskCount({ job: { tasks, status } }: { job: Job }): ReactNode {
  if (status === 'UNKNOWN') return <Unknown />;
  if (tasks.length === 0) return <Muted>none</Muted>;
  const running = tasks.filter(({ state }) => state === 'RUNNING').length;
  return <span className="numeric">{`${running} of ${tasks.length}`}</span>;
}

export function jobColumns(showEngine: boolean): Column<Job>[] {
  return [
    { header: 'Status', sort: 'status', width: 1, cell: ({ status }) => <JobStatusBadge status={status} /> },
    { header: 'Name', sort: 'name', width: '48%', cell: (job) => <Name job={job} /> },
    {
      header: 'Connector',
      sort: 'connectorType',
      cell: (job) => (
        <>
          {connectorLabel(job)}
          {showEngine && (
            <Text size="xs" c="dimmed">
              on {job.engine}
            </Text>
          )}
        </>
      ),
    },
    { header: 'Tasks up', numeric: true, cell: (job) => <TaskCount job={job} /> },
    ...measureColumns,
  ];
}
