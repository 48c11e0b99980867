import { Box } from '@mantine/core';
import type { ReactNode } from 'react';
import { taskKind, type TaskSpec } from '../../contract/batch/task.ts';
import { EditPage } from '../shared/forms/edit-page.tsx';
import type { Snapshot } from '../shared/forms/use-draft.ts';
import { Page } from '../shared/page.tsx';
import { Loaded } from '../shared/states.tsx';
import { useUrlState } from '../shared/url-state.ts';
import { TaskWizard } from './task-wizard.tsx';
import { useCatalog } from './use-catalog.ts';
import { withImplied } from './user-types.ts';

const tasks = { label: 'Tasks', to: '/tasks' };

function Editor({ snapshot }: { snapshot: Snapshot<TaskSpec> }): ReactNode {
  return (
    <Box maw={1120}>
      <Loaded query={useCatalog()}>
        {(catalog) => <TaskWizard snapshot={withImplied(snapshot, catalog)} catalog={catalog} />}
      </Loaded>
    </Box>
  );
}

/** The address may give the new task a group and a schedule. */
export function NewTaskPage(): ReactNode {
  const [search] = useUrlState();
  const given = [...search].filter(([key]) => key === 'group' || key === 'schedule');
  return (
    <Page title="New task" parents={[tasks]}>
      <Editor snapshot={{ spec: Object.fromEntries<unknown>(given) as TaskSpec }} />
    </Page>
  );
}

export function EditTaskPage(): ReactNode {
  return (
    <EditPage kind={taskKind} parent={tasks}>
      {(snapshot: Snapshot<TaskSpec>) => <Editor snapshot={snapshot} />}
    </EditPage>
  );
}
