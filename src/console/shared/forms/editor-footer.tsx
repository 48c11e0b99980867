import { Button, Group, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { statusOf } from '../api.ts';
import { ProblemAlert } from '../states.tsx';
import { path } from '../url-state.ts';
import { LeaveGuard } from './leave-guard.tsx';
import { StaleNotice } from './stale-notice.tsx';
import type { Draft, Kind } from './use-draft.ts';

interface EditorFooterProps<T> {
  kind: Kind;
  draft: Draft<T>;
  dirty: boolean;
  /** Why the last write was refused. */
  problem: Error | null;
  /** Called once the edits lie on the version that someone else saved. */
  onCaughtUp: () => void;
  /** The buttons that go on or save. */
  children: ReactNode;
}

/** Ends the form of an editor that has a page of its own, and asks before unsaved edits are left. */
export function EditorFooter<T extends { name: string }>(props: EditorFooterProps<T>): ReactNode {
  const { kind, draft, dirty, problem, onCaughtUp, children } = props;
  const { spec, etag } = draft.base;
  const back = etag === undefined ? path(kind.collection) : path(kind.collection, spec.name);
  return (
    <Stack className="page-footer" gap="xs">
      {statusOf(problem) === 412 ? (
        <StaleNotice name={spec.name} draft={draft} onCaughtUp={onCaughtUp} />
      ) : (
        <ProblemAlert error={problem} />
      )}
      <Group gap="xs">
        <Button component={Link} to={back} variant="default" mr="auto">
          Cancel
        </Button>
        {children}
      </Group>
      <LeaveGuard dirty={dirty} />
    </Stack>
  );
}
