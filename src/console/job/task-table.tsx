import { Button, Modal, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import type { Job, JobTask } from '../../contract/jobs/job.ts';
import { JobStatusBadge } from '../jobs/job-status.tsx';
import { CodeBlock } from '../shared/code-block.tsx';
import { DataTable, type Column } from '../shared/data-table.tsx';
import { Empty } from '../shared/states.tsx';
import { useOpened } from '../shared/url-state.ts';
import { Muted, Unknown } from '../shared/values.tsx';

export function TaskTable({ job: { tasks, status } }: { job: Job }): ReactNode {
  const [opened, open] = useOpened('trace');
  // A copy, so that a restart does not take the trace from under the reader.
  const [traced, setTraced] = useState(() => tasks.find(({ id, trace }) => trace && String(id) === opened));
  const show = (task: JobTask | undefined): void => {
    setTraced(task);
    open(task ? String(task.id) : null);
  };
  const columns: Column<JobTask>[] = [
    { header: 'Task', width: 1, cell: ({ id }) => id },
    {
      header: 'State',
      cell: ({ state, error }) => (
        <>
          {status === 'UNKNOWN' ? (
            <Muted>was {state.toLowerCase()}</Muted>
          ) : (
            <JobStatusBadge status={state} />
          )}
          {error && (
            <Text size="xs" c="red" lineClamp={2} mt={2} style={{ overflowWrap: 'anywhere' }}>
              {error}
            </Text>
          )}
        </>
      ),
    },
    {
      header: 'Worker',
      cell: ({ worker }) => (worker ? <span className="numeric">{worker}</span> : <Unknown />),
    },
    {
      header: 'Trace',
      hideHeader: true,
      width: 1,
      cell: (task) =>
        task.trace && (
          <Button
            variant="default"
            size="compact-sm"
            aria-label={`Trace of task ${task.id}`}
            onClick={() => show(task)}
          >
            Trace
          </Button>
        ),
    },
  ];
  return (
    <>
      <DataTable
        label="Tasks"
        columns={columns}
        rows={tasks}
        rowKey={({ id }) => String(id)}
        empty={
          <Empty title="No tasks">
            {status === 'STOPPED' ? 'A stopped job has none.' : 'The engine has reported none.'}
          </Empty>
        }
      />
      <Modal
        opened={traced !== undefined}
        onClose={() => show(undefined)}
        size={1100}
        title={`Trace of task ${traced?.id ?? ''}`}
      >
        <CodeBlock label="Stack trace" maxHeight={560}>
          {traced?.trace ?? ''}
        </CodeBlock>
      </Modal>
    </>
  );
}
