import { Group } from '@mantine/core';
import type { ReactNode } from 'react';
import { InstanceList } from '../instances/instance-list.tsx';
import { Page, PageTabs } from '../shared/page.tsx';
import { GraphTab } from './graph-tab.tsx';
import { GroupFilter, useTaskFilter } from './task-filters.tsx';
import { TaskGrid } from './task-grid.tsx';
import { NewTaskButton, TaskList } from './task-list.tsx';
import { WindowsTab } from './windows-tab.tsx';

export function TasksPage(): ReactNode {
  const graph = (
    <>
      <Group>
        <GroupFilter />
      </Group>
      <GraphTab around={useTaskFilter().group} />
    </>
  );
  return (
    <Page
      title="Tasks"
      description="Loads that start and end, on a schedule or when asked to."
      actions={<NewTaskButton />}
    >
      <PageTabs
        keep={['group']}
        tabs={[
          { id: 'list', label: 'List', content: <TaskList /> },
          { id: 'grid', label: 'Grid', content: <TaskGrid /> },
          { id: 'graph', label: 'Graph', content: graph },
          { id: 'instances', label: 'Instances', content: <InstanceList toolbar={<GroupFilter />} /> },
          { id: 'windows', label: 'Load windows', content: <WindowsTab /> },
        ]}
      />
    </Page>
  );
}
