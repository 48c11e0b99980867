import { Button } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import type { Job } from '../../contract/jobs/job.ts';
import type { JobOffsets } from '../../contract/jobs/offsets.ts';
import { readsKafka } from '../jobs/job-status.tsx';
import { Allowed } from '../shared/allowed.tsx';
import { useApi } from '../shared/api.ts';
import { DataTable, type Column } from '../shared/data-table.tsx';
import { Panel } from '../shared/page.tsx';
import { Empty, Loaded } from '../shared/states.tsx';
import { Quantity } from '../shared/values.tsx';
import { OffsetDialog, type OffsetIntent } from './offset-dialog.tsx';
import { Offset, partitionColumn, partitionLabel, positionKey } from './positions.tsx';

type Row = JobOffsets['offsets'][number];

const sinkColumns: Column<Row>[] = [
  { header: 'End offset', numeric: true, cell: ({ endOffset }) => <Quantity value={endOffset} /> },
  { header: 'Lag', numeric: true, cell: ({ lag }) => <Quantity value={lag} /> },
];

export function OffsetsTab({ job }: { job: Job }): ReactNode {
  const query = useApi('jobs.offsets', { params: { name: job.name } });
  const [intent, setIntent] = useState<OffsetIntent>();
  const sink = readsKafka(job);
  const columns: Column<Row>[] = [
    partitionColumn,
    { header: 'Offset', numeric: sink, cell: ({ offset }) => <Offset offset={offset} /> },
    ...(sink ? sinkColumns : []),
    {
      header: 'Actions',
      hideHeader: true,
      width: 1,
      cell: ({ partition, offset }) => (
        <Allowed to="operate">
          <Button
            variant="default"
            size="compact-sm"
            aria-label={`Alter ${partitionLabel(partition)}`}
            onClick={() => setIntent({ kind: 'alter', position: { partition, offset } })}
          >
            Alter
          </Button>
        </Allowed>
      ),
    },
  ];
  const actions = (
    <Allowed to="operate">
      {sink && (
        <Button variant="default" onClick={() => setIntent({ kind: 'rewind' })}>
          Rewind to a time
        </Button>
      )}
      <Button variant="default" onClick={() => setIntent({ kind: 'reset' })}>
        Reset
      </Button>
    </Allowed>
  );
  return (
    <Panel flush title="Where the job has got to" actions={actions}>
      <Loaded query={query}>
        {({ offsets }) => (
          <DataTable
            label="Offsets"
            columns={columns}
            rows={offsets}
            rowKey={positionKey}
            empty={<Empty title="No offsets">The job has not committed any yet.</Empty>}
          />
        )}
      </Loaded>
      {intent && <OffsetDialog job={job} intent={intent} onClose={() => setIntent(undefined)} />}
    </Panel>
  );
}
