import { IconPencil } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import {
  DEFAULT_PRIORITY,
  taskGroupKind,
  type BatchRun,
  type TaskGroup,
} from '../../contract/batch/group.ts';
import { retryDefaults } from '../../contract/batch/instance.ts';
import { InstanceList } from '../instances/instance-list.tsx';
import { InstanceStatusBadge } from '../instances/instance-status.tsx';
import { useApi } from '../shared/api.ts';
import type { Column } from '../shared/data-table.tsx';
import { formatCount, formatTime, plural } from '../shared/format.ts';
import { List, usePageQuery } from '../shared/list.tsx';
import { PageTabs, Stats, type PageTab } from '../shared/page.tsx';
import { DialogButton, SwitchableMenu } from '../shared/resource-actions.tsx';
import { ResourcePage } from '../shared/resource-page.tsx';
import { RevisionsTab } from '../shared/revisions-tab.tsx';
import { Empty } from '../shared/states.tsx';
import { usePathParam } from '../shared/url-state.ts';
import { Muted, TextLink } from '../shared/values.tsx';
import { batchRunPath, RunButton } from '../task/run-dialog.tsx';
import { GraphTab } from '../tasks/graph-tab.tsx';
import { TaskGrid } from '../tasks/task-grid.tsx';
import { TaskList } from '../tasks/task-list.tsx';
import { Moment } from '../tasks/window-values.tsx';
import { GroupDialog } from './group-dialog.tsx';

const runColumns: Column<BatchRun>[] = [
  {
    header: 'Logical time',
    cell: ({ id, group, logicalTime }) => (
      <TextLink to={batchRunPath(group, id)}>
        <span className="numeric">{formatTime(logicalTime)}</span>
      </TextLink>
    ),
  },
  { header: 'Status', cell: ({ status }) => <InstanceStatusBadge status={status} /> },
  { header: 'Start', cell: ({ start }) => (start ? <Moment>{start}</Moment> : <Muted>not started</Muted>) },
  { header: 'Steps', numeric: true, cell: ({ steps }) => formatCount(steps) },
];

function BatchRuns({ name }: { name: string }): ReactNode {
  const state = usePageQuery();
  const query = useApi('task-groups.runs', { params: { name }, query: state });
  return (
    <List
      label="Batch runs"
      {...{ state, query }}
      searchable={false}
      columns={runColumns}
      rowKey={({ id }) => id}
      empty={
        <Empty title="No batch runs yet">
          A batch run is the group at one tick. Run it, or give its tasks a schedule.
        </Empty>
      }
    />
  );
}

function tabsOf({ name, revision }: TaskGroup): PageTab[] {
  const scope = { group: name };
  return [
    { id: 'tasks', label: 'Tasks', content: <TaskList scope={scope} /> },
    { id: 'runs', label: 'Batch runs', content: <BatchRuns name={name} /> },
    { id: 'grid', label: 'Grid', content: <TaskGrid scope={scope} /> },
    { id: 'graph', label: 'Dependencies', content: <GraphTab around={name} /> },
    { id: 'instances', label: 'Instances', content: <InstanceList of={scope} /> },
    {
      id: 'revisions',
      label: 'Revisions',
      content: <RevisionsTab kind={taskGroupKind} name={name} latest={revision} />,
    },
  ];
}

function Actions({ group }: { group: TaskGroup }): ReactNode {
  const { name, tasks } = group;
  return (
    <>
      <RunButton collection="task-groups" name={name}>
        This starts a batch run of its {plural(tasks, 'task')}, but for any that are switched off. With the
        time of a tick, they wait for the groups that it depends on.
      </RunButton>
      <DialogButton needs="edit" variant="default" label="Edit" icon={<IconPencil size={14} />}>
        {(close) => <GroupDialog name={name} onClose={close} />}
      </DialogButton>
      <SwitchableMenu
        kind={taskGroupKind}
        resource={group}
        whenOff={`No tick starts its ${plural(tasks, 'task')} meanwhile. They can still be run by hand.`}
        whenDeleted={
          tasks > 0
            ? `It has ${plural(tasks, 'task')}. Move or delete them first.`
            : 'It has no tasks. Its batch runs will no longer be listed.'
        }
      />
    </>
  );
}

export function TaskGroupPage(): ReactNode {
  const name = usePathParam('name');
  const query = useApi('task-groups.get', { params: { name } });
  return (
    <ResourcePage
      noun="task group"
      {...{ name, query }}
      parent={{ label: 'Task groups', to: '/task-groups' }}
      actions={(group) => <Actions group={group} />}
    >
      {(group) => (
        <>
          <Stats
            items={[
              { label: 'Tasks', value: formatCount(group.tasks) },
              { label: 'Priority, lower first', value: group.priority ?? DEFAULT_PRIORITY },
              { label: 'Concurrency', value: group.concurrency ?? <Muted>no limit</Muted> },
              { label: 'Attempts', value: group.attempts ?? retryDefaults.attempts },
            ]}
          />
          <PageTabs tabs={tabsOf(group)} />
        </>
      )}
    </ResourcePage>
  );
}
