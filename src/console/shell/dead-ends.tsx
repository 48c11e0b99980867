import { Button } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link, useRouteError } from 'react-router';
import { Page } from '../shared/page.tsx';
import { Empty, ProblemAlert } from '../shared/states.tsx';

export function NotFound(): ReactNode {
  const home = (
    <Button component={Link} to="/jobs">
      Go to the jobs
    </Button>
  );
  return (
    <Page title="Page not found">
      <Empty title="The console has no page at this address." action={home} />
    </Page>
  );
}

export function Crashed(): ReactNode {
  const error = useRouteError();
  return (
    <Page
      title="This page could not be drawn"
      actions={<Button onClick={() => location.reload()}>Reload</Button>}
    >
      <ProblemAlert error={error instanceof Error ? error : new Error(String(error))} />
    </Page>
  );
}
