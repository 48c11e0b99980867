import { Button } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'react-router';

export function lineagePath(focus: string): string {
  return `/lineage?${new URLSearchParams({ focus })}`;
}

/** For the page of a job, a task or a topic. */
export function LineageButton({ focus }: { focus: string }): ReactNode {
  return (
    <Button variant="default" component={Link} to={lineagePath(focus)}>
      Lineage
    </Button>
  );
}
