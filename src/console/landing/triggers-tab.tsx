import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { triggerKind, type Trigger } from '../../contract/landing/trigger.ts';
import { useApi } from '../shared/api.ts';
import type { Column } from '../shared/data-table.tsx';
import { useListQuery } from '../shared/list.tsx';
import { nameColumn } from '../shared/resource-columns.tsx';
import { Empty } from '../shared/states.tsx';
import { useAll, useNames } from '../shared/use-all.ts';
import { Muted, ResourceLink, TextLink } from '../shared/values.tsx';
import { EditableList } from './editable-list.tsx';
import { landingPath } from './links.ts';
import { useLikelyZone, useZoneFilter } from './zone-filter.tsx';

const columns: Column<Trigger>[] = [
  { ...nameColumn, width: '28%' },
  {
    header: 'Zone',
    sort: 'landingZone',
    cell: ({ landingZone, basePath }) => (
      <>
        {landingZone}
        <Text size="xs" c="dimmed" ff="monospace">
          {basePath}
        </Text>
      </>
    ),
  },
  {
    header: 'Files',
    cell: ({ pattern, task }) =>
      pattern ? (
        <span className="code">{pattern}</span>
      ) : (
        <Muted>{task ? 'all' : 'those of an entity'}</Muted>
      ),
  },
  {
    header: 'Starts',
    sort: 'task',
    cell: ({ task, landingZone: zone }) =>
      task ? (
        <ResourceLink section="tasks" name={task} />
      ) : (
        <TextLink to={landingPath('entities', { zone })}>the entity’s task</TextLink>
      ),
  },
];

export function TriggersTab(): ReactNode {
  const state = useListQuery('name');
  const query = useApi('triggers.list', { query: { ...state, landingZone: useZoneFilter() } });
  const tasks = (useAll('tasks').data?.items ?? []).filter(({ ownedBy }) => !ownedBy);
  return (
    <EditableList
      label="Triggers"
      {...{ state, query, columns }}
      editor={{
        kind: triggerKind,
        initial: { landingZone: useLikelyZone(), type: 'file-created' },
        choices: { landingZone: useNames('landing-zones'), task: tasks.map(({ name }) => name) },
      }}
      whenDeleted="New files no longer start its task."
      empty={
        <Empty title="No triggers yet">
          Each landing zone comes with one. Others can start any task for a new file.
        </Empty>
      }
    />
  );
}
