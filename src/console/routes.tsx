import { Navigate, type RouteObject } from 'react-router';
import { ConnectionsPage } from './connections/connections-page.tsx';
import { HistoryPage } from './history/history-page.tsx';
import { RunPage } from './history/run-page.tsx';
import { EditJobPage, NewJobPage } from './job-editor/editor-pages.tsx';
import { JobPage } from './job/job-page.tsx';
import { JobsPage } from './jobs/jobs-page.tsx';
import { ReferencePage } from './reference/reference-page.tsx';
import { Crashed, NotFound } from './shell/dead-ends.tsx';
import { Layout } from './shell/layout.tsx';

const pages: RouteObject[] = [
  { index: true, element: <Navigate to="/jobs" replace /> },
  { path: 'jobs', element: <JobsPage /> },
  { path: 'jobs/:name', element: <JobPage /> },
  { path: 'jobs/:name/edit', element: <EditJobPage /> },
  { path: 'new/job', element: <NewJobPage /> },
  { path: 'history', element: <HistoryPage /> },
  { path: 'history/:id', element: <RunPage /> },
  { path: 'connections', element: <ConnectionsPage /> },
  { path: 'reference', element: <ReferencePage /> },
  { path: '*', element: <NotFound /> },
];

export const routes: RouteObject[] = [
  { element: <Layout />, children: [{ errorElement: <Crashed />, children: pages }] },
];
