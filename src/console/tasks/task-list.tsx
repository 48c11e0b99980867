import { Button, Text } from '@mantine/core';
import { IconPlus } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { Task } from '../../contract/batch/task.ts';
import { BadRowCount } from '../instances/instance-list.tsx';
import { InstanceStatusBadge, StatusFilter, useStatusFilter } from '../instances/instance-status.tsx';
import { Allowed } from '../shared/allowed.tsx';
import { useApi } from '../shared/api.ts';
import type { Column } from '../shared/data-table.tsx';
import { List, useListQuery } from '../shared/list.tsx';
import { linkedNameColumn } from '../shared/resource-columns.tsx';
import { Empty } from '../shared/states.tsx';
import { path } from '../shared/url-state.ts';
import { Ago, Muted, Quantity, ResourceLink, StatusNote, TextLink } from '../shared/values.tsx';
import { taskFilterKeys, TaskFilters, useTaskFilter, type TaskScope } from './task-filters.tsx';

export function NewTaskButton({ scope }: { scope?: TaskScope }): ReactNode {
  const to = { pathname: '/new/task', search: new URLSearchParams({ ...scope }).toString() };
  return (
    <Allowed to="edit">
      <Button component={Link} to={to} leftSection={<IconPlus size={14} />}>
        New task
      </Button>
    </Allowed>
  );
}

export function NoTasks({ scope }: { scope?: TaskScope }): ReactNode {
  return (
    <Empty title="No tasks yet" action={<NewTaskButton scope={scope} />}>
      A task copies data or runs SQL, on a schedule or when asked to. Create one here, or with{' '}
      <code>heddle apply</code>.
    </Empty>
  );
}

function Status({ openInstance, lastInstance }: Task): ReactNode {
  const instance = openInstance ?? lastInstance;
  if (!instance) return <Muted>never run</Muted>;
  return (
    <>
      <TextLink to={path('task-instances', instance.id)} display="flex" underline="never">
        <InstanceStatusBadge status={instance.status} />
      </TextLink>
      <StatusNote error={instance.error} />
    </>
  );
}

const columns: Column<Task>[] = [
  { ...linkedNameColumn('tasks'), width: '25%' },
  { header: 'Status', sort: 'status', width: '18%', cell: (task) => <Status {...task} /> },
  {
    header: 'Type',
    sort: 'type',
    cell: ({ type, source, target }) => (
      <>
        {type}
        <Text size="xs" c="dimmed">
          {[source?.system, target?.system].filter(Boolean).join(' → ')}
        </Text>
      </>
    ),
  },
  {
    header: 'Group',
    sort: 'group',
    width: '14%',
    cell: ({ group }) => <ResourceLink section="task-groups" name={group} />,
  },
  {
    header: 'Schedule',
    sort: 'nextTick',
    cell: ({ schedule, nextTick }) => (
      <>
        <ResourceLink section="schedules" name={schedule} />
        {nextTick && (
          <Text size="xs" c="dimmed">
            <Ago time={nextTick} />
          </Text>
        )}
      </>
    ),
  },
  {
    header: 'Rows',
    sort: 'rows',
    numeric: true,
    cell: ({ rows, lastInstance }) => lastInstance && <Quantity value={rows} />,
  },
  {
    header: 'Bad rows',
    sort: 'rowsBad',
    numeric: true,
    cell: ({ rowsBad, lastInstance }) => lastInstance && <BadRowCount value={rowsBad} />,
  },
];

export function TaskList({ scope }: { scope?: TaskScope }): ReactNode {
  const state = useListQuery('name');
  const query = useApi('tasks.list', {
    query: { ...state, ...useTaskFilter(scope), status: useStatusFilter() },
  });
  return (
    <List
      label="Tasks"
      {...{ state, query }}
      columns={columns.filter(({ header }) => !(header.toLowerCase() in { ...scope }))}
      rowKey={({ name }) => name}
      toolbar={
        <>
          {!scope && <TaskFilters />}
          <StatusFilter />
        </>
      }
      filterKeys={['status', ...taskFilterKeys]}
      empty={<NoTasks scope={scope} />}
    />
  );
}
