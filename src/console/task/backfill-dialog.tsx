import { SimpleGrid, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { useNavigate } from 'react-router';
import type { TaskInstance } from '../../contract/batch/instance.ts';
import type { Task } from '../../contract/batch/task.ts';
import { useApiMutation } from '../shared/api.ts';
import { ConfirmDialog } from '../shared/confirm-dialog.tsx';
import { DataTable, type Column } from '../shared/data-table.tsx';
import { formatTime, plural } from '../shared/format.ts';
import { TimeField } from '../shared/forms/inputs.tsx';
import { ProblemAlert } from '../shared/states.tsx';
import { path } from '../shared/url-state.ts';
import { usePreview } from '../shared/use-preview.ts';

function columnsFor([first]: TaskInstance[]): Column<TaskInstance>[] {
  const time = (header: string, of: (instance: TaskInstance) => string): Column<TaskInstance> => ({
    header,
    cell: (instance) => <span className="numeric">{formatTime(of(instance))}</span>,
  });
  const times = first?.range
    ? [time('From', ({ range }) => range!.from), time('Before', ({ range }) => range!.before)]
    : [time('Logical time', ({ logicalTime }) => logicalTime)];
  return first?.targetPath
    ? [...times, { header: 'Writes', cell: ({ targetPath }) => <span className="code">{targetPath}</span> }]
    : times;
}

export function BackfillDialog({ task, onClose }: { task: Task; onClose: () => void }): ReactNode {
  const [from, setFrom] = useState<string>();
  const [to, setTo] = useState<string>();
  const input = from && to ? { params: { name: task.name }, body: { from, to } } : undefined;
  const preview = usePreview('tasks.backfill', input && { ...input, query: { dryRun: true } });
  const navigate = useNavigate();
  const backfill = useApiMutation('tasks.backfill', {
    done: ({ total }) => `Queued ${plural(total, 'instance')} of ${task.name}.`,
    onSuccess: () => {
      onClose();
      void navigate(
        `${path('tasks', task.name)}?${new URLSearchParams({ tab: 'instances', ...input?.body }).toString()}`,
      );
    },
  });
  const { data } = preview;
  return (
    <ConfirmDialog
      size="xl"
      title={`Backfill ${task.name}`}
      confirmLabel={data ? `Queue ${plural(data.total, 'instance')}` : 'Queue'}
      disabled={!data || !preview.current}
      mutation={backfill}
      onConfirm={() => backfill.mutate(input!)}
      onClose={onClose}
    >
      <Text>
        It runs the task for a range of the past, and leaves its watermark and windows alone. Rows that the
        target has already are written again, unless it merges or replaces them.
      </Text>
      <SimpleGrid cols={2}>
        <TimeField label="From" withAsterisk data-autofocus value={from} onChange={setFrom} />
        <TimeField label="To" withAsterisk value={to} onChange={setTo} />
      </SimpleGrid>
      <ProblemAlert error={preview.error} />
      {data && (
        <div
          className="panel"
          role="group"
          aria-label="Preview"
          tabIndex={0}
          style={{ maxHeight: 300, overflowY: 'auto' }}
        >
          <DataTable
            label="Instances to queue"
            columns={columnsFor(data.items)}
            rows={data.items}
            rowKey={({ logicalTime }) => logicalTime}
          />
        </div>
      )}
    </ConfirmDialog>
  );
}
