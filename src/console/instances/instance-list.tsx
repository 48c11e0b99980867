import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { InstanceQuery, InstanceSummary, TaskInstance } from '../../contract/batch/instance.ts';
import { useApi } from '../shared/api.ts';
import type { Column } from '../shared/data-table.tsx';
import { FilterPill, TimeFilter } from '../shared/filters.tsx';
import { formatTime } from '../shared/format.ts';
import { List, useListQuery } from '../shared/list.tsx';
import { Empty } from '../shared/states.tsx';
import { path, useUrlState } from '../shared/url-state.ts';
import { Elapsed, Quantity, ResourceLink, StatusNote, TextLink } from '../shared/values.tsx';
import { InstanceStatusBadge, StatusFilter, useStatusFilter } from './instance-status.tsx';

export function InstanceLink({ of: { id, logicalTime } }: { of: InstanceSummary }): ReactNode {
  return (
    <TextLink to={path('task-instances', id)}>
      <span className="numeric">{formatTime(logicalTime)}</span>
    </TextLink>
  );
}

export function BadRowCount({ value }: { value: number | null }): ReactNode {
  return (
    <Text span inherit c={value ? 'red' : undefined}>
      <Quantity value={value} />
    </Text>
  );
}

const taskColumn: Column<TaskInstance> = {
  header: 'Task',
  sort: 'taskName',
  width: '22%',
  cell: ({ taskName }) => <ResourceLink section="tasks" name={taskName} />,
};

/** One that has not started has no figures, which is not the same as unknown ones. */
const columns: Column<TaskInstance>[] = [
  {
    header: 'Logical time',
    sort: 'logicalTime',
    cell: (instance) => (
      <>
        <InstanceLink of={instance} />
        {instance.trigger !== 'schedule' && (
          <Text size="xs" c="dimmed">
            {instance.trigger}
          </Text>
        )}
      </>
    ),
  },
  {
    header: 'Status',
    sort: 'status',
    cell: ({ status, error, reason }) => (
      <>
        <InstanceStatusBadge status={status} />
        <StatusNote {...{ error, reason }} />
      </>
    ),
  },
  {
    header: 'Duration',
    numeric: true,
    cell: ({ startDate, endDate }) => startDate && <Elapsed from={startDate} to={endDate} />,
  },
  {
    header: 'Rows',
    numeric: true,
    cell: ({ startDate, rows, progress }) => startDate && <Quantity value={progress?.rows ?? rows} />,
  },
  {
    header: 'Bad rows',
    numeric: true,
    cell: ({ startDate, rowsBad }) => startDate && <BadRowCount value={rowsBad} />,
  },
];

const FILTER_KEYS = ['group', 'batchRun', 'from', 'to'];

interface InstanceListProps {
  of?: Pick<InstanceQuery, 'taskName' | 'group'>;
  /** More filters. */
  toolbar?: ReactNode;
}

/** Every instance, or those of one task or group. */
export function InstanceList({ of, toolbar }: InstanceListProps): ReactNode {
  const state = useListQuery('-logicalTime');
  const [search] = useUrlState();
  const filter = Object.fromEntries([...search].filter(([key]) => FILTER_KEYS.includes(key)));
  const query = useApi('task-instances.list', {
    query: { ...state, ...filter, status: useStatusFilter(), ...of },
  });
  return (
    <List
      label="Instances"
      {...{ state, query }}
      columns={of?.taskName ? columns : columns.toSpliced(1, 0, taskColumn)}
      rowKey={({ id }) => id}
      searchable={!of?.taskName}
      toolbar={
        <>
          {toolbar}
          <StatusFilter />
          <TimeFilter name="from" label="From" />
          <TimeFilter name="to" label="To" />
          <FilterPill name="batchRun" label="Batch run" />
        </>
      }
      filterKeys={['status', ...FILTER_KEYS]}
      empty={
        <Empty title="No instances yet">
          An instance is a task at one tick. Run a task, or give it a schedule.
        </Empty>
      }
    />
  );
}
