import { Navigate, type RouteObject } from 'react-router';
import { Crashed, NotFound } from './shell/dead-ends.tsx';
import { Layout } from './shell/layout.tsx';

const pages: RouteObject[] = [
  { index: true, element: <Navigate to="/jobs" replace /> },
  { path: '*', element: <NotFound /> },
];

export const routes: RouteObject[] = [
  { element: <Layout />, children: [{ errorElement: <Crashed />, children: pages }] },
];
