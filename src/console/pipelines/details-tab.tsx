import { SimpleGrid } from '@mantine/core';
import type { ReactNode } from 'react';
import { DELETED_COLUMN, type Pipeline, type PipelineJob } from '../../contract/pipelines/pipeline.ts';
import { HeldLog } from '../job/slot.tsx';
import { JobStatusBadge } from '../jobs/job-status.tsx';
import { DataTable, type Column } from '../shared/data-table.tsx';
import { plural } from '../shared/format.ts';
import { labelTexts } from '../shared/forms/inputs.tsx';
import { Facts, Panel } from '../shared/page.tsx';
import { Empty } from '../shared/states.tsx';
import { Ago, Muted, ResourceLink, TextLink } from '../shared/values.tsx';
import { useSlot } from './use-slot.ts';

const roles: Record<PipelineJob['role'], string> = {
  source: 'Follows the log',
  copy: 'Copies tables',
  sink: 'Writes',
};

const columns: Column<PipelineJob>[] = [
  { header: 'Job', cell: ({ name }) => <ResourceLink section="jobs" name={name} /> },
  { header: 'Role', cell: ({ role }) => roles[role] },
  { header: 'Status', cell: ({ status }) => <JobStatusBadge status={status} /> },
];

export function DetailsTab({ pipeline }: { pipeline: Pipeline }): ReactNode {
  const { name, topicPrefix, labels } = pipeline;
  const slot = useSlot(pipeline);
  return (
    <SimpleGrid cols={{ base: 1, md: 2 }} style={{ alignItems: 'start' }}>
      <Panel flush title="Jobs">
        <DataTable
          label="Jobs"
          rows={pipeline.jobs}
          rowKey={(job) => job.name}
          columns={columns}
          empty={
            <Empty title="No jobs yet">Heddle makes them once it has found the tables in the source.</Empty>
          }
        />
      </Panel>
      <Panel title="Settings">
        <Facts
          items={{
            'A new table': pipeline.mode === 'follow' ? 'Only its changes' : 'Is copied, then followed',
            'A deleted row':
              pipeline.deletes === 'flagged' ? `Stays, with ${DELETED_COLUMN} set` : 'Is removed',
            'A table stops': `Beyond ${plural(pipeline.maxBadRows, 'rejected row')}`,
            Topics: (
              <>
                <TextLink to={`/topics?q=${encodeURIComponent(topicPrefix)}`}>{topicPrefix}</TextLink>{' '}
                <Muted>for {plural(pipeline.retentionDays, 'day')}</Muted>
              </>
            ),
            'Log held back': slot && <HeldLog slot={slot} />,
            Mappings: (
              <TextLink to={`/pipelines?tab=mappings&pipeline=${encodeURIComponent(name)}`}>
                List or download
              </TextLink>
            ),
            Engine: pipeline.engine,
            Namespace: pipeline.namespace,
            Labels: labelTexts(labels).join(', ') || null,
            Changed: (
              <>
                <Ago time={pipeline.updateDate} /> <Muted>by {pipeline.updatedBy}</Muted>
              </>
            ),
          }}
        />
      </Panel>
    </SimpleGrid>
  );
}
