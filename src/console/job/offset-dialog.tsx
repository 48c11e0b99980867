import { Alert, NumberInput, Text, TextInput } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import type { Job } from '../../contract/jobs/job.ts';
import type { OffsetRequest, OffsetResult, Position } from '../../contract/jobs/offsets.ts';
import { useApiMutation } from '../shared/api.ts';
import { readsKafka } from '../jobs/job-status.tsx';
import { ConfirmDialog } from '../shared/confirm-dialog.tsx';
import { DataTable, type Column } from '../shared/data-table.tsx';
import { formatCount } from '../shared/format.ts';
import { JsonField } from '../shared/forms/json-field.tsx';
import { isFields } from '../shared/json-schema.ts';
import { ProblemAlert } from '../shared/states.tsx';
import { usePreview } from '../shared/use-preview.ts';
import { Offset, partitionColumn, partitionLabel, positionKey } from './positions.tsx';

export type OffsetIntent = { kind: 'reset' | 'rewind' } | { kind: 'alter'; position: Position };

const titles = { reset: 'Reset the offsets', rewind: 'Rewind to a time', alter: 'Alter the offset' };

const columns: Column<OffsetResult['changes'][number]>[] = [
  partitionColumn,
  { header: 'From', cell: ({ from }) => <Offset offset={from} /> },
  { header: 'To', cell: ({ to }) => <Offset offset={to} /> },
  {
    header: 'Effect',
    hideHeader: true,
    cell: ({ records }) =>
      records ? `${formatCount(Math.abs(records))} ${records < 0 ? 'read again' : 'skipped'}` : null,
  },
];

function readOffset(json: unknown): Position['offset'] {
  if (json !== null && !isFields(json)) throw new Error('This must be a JSON object, or null for no offset.');
  return json;
}

interface InputProps {
  job: Job;
  intent: OffsetIntent;
  request: OffsetRequest | undefined;
  onChange: (request: OffsetRequest | undefined) => void;
}

function RequestInput({ job, intent, request, onChange }: InputProps): ReactNode {
  if (intent.kind === 'rewind') {
    return (
      <TextInput
        type="datetime-local"
        label="Time"
        description={`In ${Intl.DateTimeFormat().resolvedOptions().timeZone}. The job goes on from the first record at or after it.`}
        data-autofocus
        onChange={({ target: { value } }) => onChange(value ? { time: new Date(value).toJSON() } : undefined)}
      />
    );
  }
  if (intent.kind !== 'alter') return null;
  const { partition, offset } = intent.position;
  const move = (to: Position['offset']): void => onChange({ offsets: [{ partition, offset: to }] });
  const common = { label: 'Offset', description: partitionLabel(partition), 'data-autofocus': true };
  if (!readsKafka(job)) {
    return (
      <JsonField
        {...common}
        value={request?.offsets ? (request.offsets[0]?.offset ?? null) : offset}
        read={readOffset}
        onChange={move}
      />
    );
  }
  return (
    <NumberInput
      {...common}
      allowDecimal={false}
      allowNegative={false}
      defaultValue={offset?.kafka_offset as number | undefined}
      onChange={(value) => (value === '' ? onChange(undefined) : move({ kafka_offset: Number(value) }))}
    />
  );
}

/** Nothing can be applied before its own preview is on show. */
export function OffsetDialog({
  job,
  intent,
  onClose,
}: {
  job: Job;
  intent: OffsetIntent;
  onClose: () => void;
}): ReactNode {
  const params = { name: job.name };
  const [request, setRequest] = useState<OffsetRequest | undefined>(
    intent.kind === 'reset' ? { reset: true } : undefined,
  );
  const preview = usePreview('jobs.changeOffsets', request && { params, body: { ...request, dryRun: true } });
  const apply = useApiMutation('jobs.changeOffsets', {
    done: `Changed the offsets of ${job.name}.`,
    onSuccess: onClose,
  });
  return (
    <ConfirmDialog
      danger
      size="lg"
      title={titles[intent.kind]}
      confirmLabel="Change the offsets"
      disabled={!preview.current || !preview.data}
      mutation={apply}
      onConfirm={() => request && apply.mutate({ params, body: request })}
      onClose={onClose}
    >
      <Text>Heddle stops the job, makes the change, and puts the job back as it was.</Text>
      <RequestInput job={job} intent={intent} request={request} onChange={setRequest} />
      <ProblemAlert error={preview.error} />
      {preview.data && (
        <>
          <Alert color="blue" py="xs" title="Preview">
            {preview.data.summary}
          </Alert>
          {preview.data.changes.length > 0 && (
            <DataTable
              label="Offsets that move"
              columns={columns}
              rows={preview.data.changes}
              rowKey={positionKey}
            />
          )}
        </>
      )}
    </ConfirmDialog>
  );
}
