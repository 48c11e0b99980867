import type { ReactNode } from 'react';
import { Page } from '../shared/page.tsx';
import { RunList } from './run-list.tsx';

export function HistoryPage(): ReactNode {
  return (
    <Page
      title="History"
      description="Every run of every job and task, also of those that have been deleted."
    >
      <RunList />
    </Page>
  );
}
