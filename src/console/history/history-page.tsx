import type { ReactNode } from 'react';
import { Page } from '../shared/page.tsx';
import { RunList } from './run-list.tsx';

export function HistoryPage(): ReactNode {
  return (
    <Page title="History" description="Every run of every job, also of jobs that have been deleted.">
      <RunList />
    </Page>
  );
}
