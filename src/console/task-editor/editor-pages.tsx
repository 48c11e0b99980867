import './task-editor.css';
import { Box } from '@mantine/core';
import type { ReactNode } from 'react';
import { taskKind, type TaskSpec } from '../../contract/batch/task.ts';
import { useSnapshot, type Snapshot } from '../shared/forms/use-draft.ts';
import { Page } from '../shared/page.tsx';
import { Loaded } from '../shared/states.tsx';
import { path, usePathParam, useUrlState } from '../shared/url-state.ts';
import { TaskWizard } from './task-wizard.tsx';
import { useCatalog } from './use-catalog.ts';

const tasks = { label: 'Tasks', to: '/tasks' };

function Editor({ snapshot }: { snapshot: Snapshot<TaskSpec> }): ReactNode {
  return (
    <Box maw={1120}>
      <Loaded query={useCatalog()}>
        {(catalog) => <TaskWizard snapshot={snapshot} catalog={catalog} />}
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
  const name = usePathParam('name');
  const query = useSnapshot<TaskSpec>(taskKind, name);
  return (
    <Page title={`Edit ${name}`} parents={[tasks, { label: name, to: path('tasks', name) }]}>
      <Loaded query={query}>{(snapshot) => <Editor key={name} snapshot={snapshot} />}</Loaded>
    </Page>
  );
}
