import type { ComponentType } from 'react';
import type { RouteObject } from 'react-router';
import { OverviewPage } from './overview/overview-page.tsx';
import { Loading } from './shared/states.tsx';
import { Crashed, NotFound } from './shell/dead-ends.tsx';
import { Layout } from './shell/layout.tsx';

/** A page whose script is loaded when it is first opened. */
function page<N extends string>(
  path: string,
  name: N,
  load: () => Promise<Record<N, ComponentType>>,
): RouteObject {
  return { path, lazy: async () => ({ Component: (await load())[name] }) };
}

const pages: RouteObject[] = [
  { index: true, element: <OverviewPage /> },
  page('jobs', 'JobsPage', () => import('./jobs/jobs-page.tsx')),
  page('jobs/:name', 'JobPage', () => import('./job/job-page.tsx')),
  page('jobs/:name/edit', 'EditJobPage', () => import('./job-editor/editor-pages.tsx')),
  page('new/job', 'NewJobPage', () => import('./job-editor/editor-pages.tsx')),
  page('history', 'HistoryPage', () => import('./history/history-page.tsx')),
  page('history/:id', 'RunPage', () => import('./history/run-page.tsx')),
  page('alerts', 'AlertsPage', () => import('./alerts/alerts-page.tsx')),
  page('tasks', 'TasksPage', () => import('./tasks/tasks-page.tsx')),
  page('tasks/:name', 'TaskPage', () => import('./task/task-page.tsx')),
  page('tasks/:name/edit', 'EditTaskPage', () => import('./task-editor/editor-pages.tsx')),
  page('tasks/:name/canvas', 'CanvasPage', () => import('./dataflows/canvas-page.tsx')),
  page('new/task', 'NewTaskPage', () => import('./task-editor/editor-pages.tsx')),
  page('task-instances/:id', 'InstancePage', () => import('./instances/instance-page.tsx')),
  page('task-groups', 'TaskGroupsPage', () => import('./task-groups/task-groups-page.tsx')),
  page('task-groups/:name', 'TaskGroupPage', () => import('./task-groups/task-group-page.tsx')),
  page('schedules', 'SchedulesPage', () => import('./schedules/schedules-page.tsx')),
  page('schedules/:name', 'SchedulePage', () => import('./schedules/schedule-page.tsx')),
  page('landing-zones', 'LandingPage', () => import('./landing/landing-page.tsx')),
  page('runtimes', 'RuntimesPage', () => import('./runtimes/runtimes-page.tsx')),
  page('task-types', 'TaskTypesPage', () => import('./task-types/task-types-page.tsx')),
  page('task-types/:name', 'TaskTypePage', () => import('./task-types/task-type-page.tsx')),
  page('task-types/:name/edit', 'EditTaskTypePage', () => import('./task-types/task-type-editor.tsx')),
  page('new/task-type', 'NewTaskTypePage', () => import('./task-types/task-type-editor.tsx')),
  page('templates', 'TemplatesPage', () => import('./templates/templates-page.tsx')),
  page('templates/:name', 'TemplatePage', () => import('./templates/template-page.tsx')),
  page('templates/:name/edit', 'EditTemplatePage', () => import('./templates/template-editor.tsx')),
  page('new/template', 'NewTemplatePage', () => import('./templates/template-editor.tsx')),
  page('topics', 'TopicsPage', () => import('./topics/topics-page.tsx')),
  page('topics/:topic', 'TopicPage', () => import('./topics/topic-page.tsx')),
  page('groups', 'GroupsPage', () => import('./groups/groups-page.tsx')),
  page('groups/:group', 'GroupPage', () => import('./groups/group-page.tsx')),
  page('schemas', 'SubjectsPage', () => import('./schemas/subjects-page.tsx')),
  page('schemas/:subject', 'SubjectPage', () => import('./schemas/subject-page.tsx')),
  page('connections', 'ConnectionsPage', () => import('./connections/connections-page.tsx')),
  page('pipelines', 'PipelinesPage', () => import('./pipelines/pipelines-page.tsx')),
  page('pipelines/:name', 'PipelinePage', () => import('./pipelines/pipeline-page.tsx')),
  page('pipelines/:name/edit', 'EditPipelinePage', () => import('./pipeline-editor/editor-pages.tsx')),
  page('new/pipeline', 'NewPipelinePage', () => import('./pipeline-editor/editor-pages.tsx')),
  page('lineage', 'LineagePage', () => import('./lineage/lineage-page.tsx')),
  page('configuration', 'ConfigurationPage', () => import('./configuration/configuration-page.tsx')),
  page('access', 'AccessPage', () => import('./access/access-page.tsx')),
  page('tokens', 'TokensPage', () => import('./tokens/tokens-page.tsx')),
  page('audit', 'AuditPage', () => import('./audit/audit-page.tsx')),
  page('reference', 'ReferencePage', () => import('./reference/reference-page.tsx')),
  { path: '*', element: <NotFound /> },
];

export const routes: RouteObject[] = [
  {
    element: <Layout />,
    children: [{ errorElement: <Crashed />, hydrateFallbackElement: <Loading />, children: pages }],
  },
];
