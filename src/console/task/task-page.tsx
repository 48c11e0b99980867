import { Button } from '@mantine/core';
import { IconHistory, IconPencil } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { builtInTypeOf, taskKind, type Task } from '../../contract/batch/task.ts';
import { API_VERSION } from '../../contract/resource.ts';
import { nodeId } from '../../contract/lineage.ts';
import { LineageButton } from '../lineage/links.tsx';
import { OpenAlerts } from '../alerts/open-alerts.tsx';
import { CanvasButton } from '../dataflows/canvas-links.tsx';
import { RunList } from '../history/run-list.tsx';
import { InstanceList } from '../instances/instance-list.tsx';
import { InstanceStatusBadge } from '../instances/instance-status.tsx';
import { landingPath } from '../landing/links.ts';
import { Allowed } from '../shared/allowed.tsx';
import { useApi } from '../shared/api.ts';
import { CodeBlock } from '../shared/code-block.tsx';
import { specOf } from '../shared/forms/use-draft.ts';
import { yaml } from '../shared/forms/yaml-syntax.ts';
import { PageTabs, type PageTab } from '../shared/page.tsx';
import { DialogButton, SwitchableMenu } from '../shared/resource-actions.tsx';
import { ResourcePage } from '../shared/resource-page.tsx';
import { RevisionsTab } from '../shared/revisions-tab.tsx';
import { path, usePathParam } from '../shared/url-state.ts';
import { BackfillDialog } from './backfill-dialog.tsx';
import { OverviewTab } from './overview-tab.tsx';
import { WatermarkTab, WindowTab } from './progress-tabs.tsx';
import { RunButton } from './run-dialog.tsx';

/** As a file for `heddle apply`. */
function fileOf(task: Task): string {
  const given = Object.entries(specOf(taskKind, task)).filter(
    ([, value]) => value !== null && JSON.stringify(value) !== '{}',
  );
  return yaml.print({
    apiVersion: API_VERSION,
    kind: taskKind.kind,
    name: task.name,
    ...Object.fromEntries(given),
  });
}

function tabsOf(task: Task): PageTab[] {
  const by = builtInTypeOf(task) === 'external' ? 'window' : task.incremental?.by;
  const progress = {
    watermark: { id: 'watermark', label: 'Watermark', content: <WatermarkTab task={task} /> },
    window: { id: 'window', label: 'Load window', content: <WindowTab task={task} /> },
  };
  return [
    { id: 'overview', label: 'Overview', content: <OverviewTab task={task} /> },
    { id: 'instances', label: 'Instances', content: <InstanceList of={{ taskName: task.name }} /> },
    { id: 'executions', label: 'Executions', content: <RunList taskId={task.taskId} /> },
    ...(by ? [progress[by]] : []),
    {
      id: 'spec',
      label: 'Spec',
      content: (
        <CodeBlock label="Spec as YAML" maxHeight={720}>
          {fileOf(task)}
        </CodeBlock>
      ),
    },
    {
      id: 'revisions',
      label: 'Revisions',
      content: (
        <RevisionsTab
          kind={taskKind}
          name={task.name}
          latest={task.revision}
          note="No watermark or window moves."
        />
      ),
    },
  ];
}

function Actions({ task }: { task: Task }): ReactNode {
  if (task.ownedBy) {
    return (
      <Button component={Link} to={landingPath('entities', { q: task.ownedBy.name })} variant="default">
        Go to its entity
      </Button>
    );
  }
  return (
    <>
      <RunButton collection="tasks" name={task.name}>
        {builtInTypeOf(task) === 'external'
          ? 'This queues an instance, which waits for the other tool to start it.'
          : 'It starts once a runner is free. With the time of a tick, it waits for the groups that it depends on.'}
      </RunButton>
      <DialogButton needs="operate" variant="default" label="Backfill" icon={<IconHistory size={14} />}>
        {(close) => <BackfillDialog task={task} onClose={close} />}
      </DialogButton>
      {task.type === 'dataflow' && <CanvasButton task={task.name} />}
      <Allowed to="edit">
        <Button
          component={Link}
          to={path('tasks', task.name, 'edit')}
          variant="default"
          leftSection={<IconPencil size={14} />}
        >
          Edit
        </Button>
      </Allowed>
      <SwitchableMenu
        kind={taskKind}
        resource={task}
        whenOff="It gets no ticks, and the groups that depend on it no longer wait for it. It can still be run by hand."
        whenDeleted="Its open instances are canceled, and its watermark and windows are forgotten. Its history, and the data that it wrote, stay."
      />
    </>
  );
}

export function TaskPage(): ReactNode {
  const name = usePathParam('name');
  const query = useApi(
    'tasks.get',
    { params: { name } },
    { refresh: (task) => (task?.openInstance ? 1500 : 4000) },
  );
  return (
    <ResourcePage
      hasRuns
      noun="task"
      {...{ name, query }}
      parent={{ label: 'Tasks', to: '/tasks' }}
      badges={({ status }) => status && <InstanceStatusBadge status={status} />}
      actions={(task) => (
        <>
          <LineageButton focus={nodeId('task', name)} />
          <Actions task={task} />
        </>
      )}
    >
      {(task) => (
        <>
          <OpenAlerts about={{ task: name }} />
          <PageTabs tabs={tabsOf(task)} />
        </>
      )}
    </ResourcePage>
  );
}
