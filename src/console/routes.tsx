import { Navigate, type RouteObject } from 'react-router';
import { ConnectionsPage } from './connections/connections-page.tsx';
import { HistoryPage } from './history/history-page.tsx';
import { RunPage } from './history/run-page.tsx';
import { JobsPage } from './jobs/jobs-page.tsx';
import { Crashed, NotFound } from './shell/dead-ends.tsx';
import { Layout } from './shell/layout.tsx';

const pages: RouteObject[] = [
  { index: true, element: <Navigate to="/jobs" replace /> },
  { path: 'jobs', element: <JobsPage /> },
  { path: 'history', element: <HistoryPage /> },
  { path: 'history/:id', element: <RunPage /> },
  { path: 'connections', element: <ConnectionsPage /> },
  { path: '*', element: <NotFound /> },
];

export const routes: RouteObject[] = [
  { element: <Layout />, children: [{ errorElement: <Crashed />, children: pages }] },
];
