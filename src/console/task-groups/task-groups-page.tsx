import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { DEFAULT_PRIORITY, type TaskGroup } from '../../contract/batch/group.ts';
import { useApi } from '../shared/api.ts';
import type { Column } from '../shared/data-table.tsx';
import { formatCount } from '../shared/format.ts';
import { List, useListQuery } from '../shared/list.tsx';
import { Names } from '../shared/names.tsx';
import { Page } from '../shared/page.tsx';
import { DialogButton } from '../shared/resource-actions.tsx';
import { linkedNameColumn } from '../shared/resource-columns.tsx';
import { Empty } from '../shared/states.tsx';
import { path } from '../shared/url-state.ts';
import { Muted, ResourceLink } from '../shared/values.tsx';
import { GroupDialog } from './group-dialog.tsx';

function Dependencies({ dependsOn = [] }: Pick<TaskGroup, 'dependsOn'>): ReactNode {
  return (
    <Names names={dependsOn.map(({ group }) => group)} limit={3}>
      {(name) => (
        <>
          <ResourceLink section="task-groups" name={name} />
          {dependsOn.some(({ group, on }) => group === name && on === 'chain') && <Muted> by chain</Muted>}
        </>
      )}
    </Names>
  );
}

const columns: Column<TaskGroup>[] = [
  { ...linkedNameColumn('task-groups'), width: '35%' },
  { header: 'Waits for', cell: ({ dependsOn }) => <Dependencies dependsOn={dependsOn} /> },
  { header: 'Tasks', sort: 'tasks', numeric: true, cell: ({ tasks }) => formatCount(tasks) },
  {
    header: 'Priority',
    sort: 'priority',
    numeric: true,
    cell: ({ priority = DEFAULT_PRIORITY }) => priority,
  },
  { header: 'Concurrency', numeric: true, cell: ({ concurrency }) => concurrency ?? <Muted>no limit</Muted> },
];

export function TaskGroupsPage(): ReactNode {
  const state = useListQuery('name');
  const query = useApi('task-groups.list', { query: state });
  const navigate = useNavigate();
  const create = (
    <DialogButton needs="edit" label="New task group">
      {(close) => (
        <GroupDialog onClose={close} onSaved={(name) => void navigate(path('task-groups', name))} />
      )}
    </DialogButton>
  );
  return (
    <Page
      title="Task groups"
      description="Tasks that run as one batch, and the order of the batches."
      actions={create}
    >
      <List
        label="Task groups"
        {...{ state, query, columns }}
        rowKey={({ name }) => name}
        empty={
          <Empty title="No task groups yet">
            Create one to run tasks together, to limit how many run at once, or to have them wait for others.
          </Empty>
        }
      />
    </Page>
  );
}
