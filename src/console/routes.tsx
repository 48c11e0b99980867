import { Navigate, type RouteObject } from 'react-router';
import { AlertsPage } from './alerts/alerts-page.tsx';
import { ConnectionsPage } from './connections/connections-page.tsx';
import { GroupPage } from './groups/group-page.tsx';
import { GroupsPage } from './groups/groups-page.tsx';
import { HistoryPage } from './history/history-page.tsx';
import { RunPage } from './history/run-page.tsx';
import { EditJobPage, NewJobPage } from './job-editor/editor-pages.tsx';
import { JobPage } from './job/job-page.tsx';
import { JobsPage } from './jobs/jobs-page.tsx';
import { ReferencePage } from './reference/reference-page.tsx';
import { SubjectPage } from './schemas/subject-page.tsx';
import { SubjectsPage } from './schemas/subjects-page.tsx';
import { Crashed, NotFound } from './shell/dead-ends.tsx';
import { Layout } from './shell/layout.tsx';
import { TopicPage } from './topics/topic-page.tsx';
import { TopicsPage } from './topics/topics-page.tsx';

const pages: RouteObject[] = [
  { index: true, element: <Navigate to="/jobs" replace /> },
  { path: 'jobs', element: <JobsPage /> },
  { path: 'jobs/:name', element: <JobPage /> },
  { path: 'jobs/:name/edit', element: <EditJobPage /> },
  { path: 'new/job', element: <NewJobPage /> },
  { path: 'history', element: <HistoryPage /> },
  { path: 'history/:id', element: <RunPage /> },
  { path: 'alerts', element: <AlertsPage /> },
  { path: 'topics', element: <TopicsPage /> },
  { path: 'topics/:topic', element: <TopicPage /> },
  { path: 'groups', element: <GroupsPage /> },
  { path: 'groups/:group', element: <GroupPage /> },
  { path: 'schemas', element: <SubjectsPage /> },
  { path: 'schemas/:subject', element: <SubjectPage /> },
  { path: 'connections', element: <ConnectionsPage /> },
  { path: 'reference', element: <ReferencePage /> },
  { path: '*', element: <NotFound /> },
];

export const routes: RouteObject[] = [
  { element: <Layout />, children: [{ errorElement: <Crashed />, children: pages }] },
];
