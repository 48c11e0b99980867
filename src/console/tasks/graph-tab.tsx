import { lazy, Suspense, type ReactNode } from 'react';
import { Loading } from '../shared/states.tsx';

const DependencyGraph = lazy(async () => ({
  default: (await import('./dependency-graph.tsx')).DependencyGraph,
}));

export function GraphTab({ around }: { around?: string }): ReactNode {
  return (
    <Suspense fallback={<Loading />}>
      <DependencyGraph around={around} />
    </Suspense>
  );
}
