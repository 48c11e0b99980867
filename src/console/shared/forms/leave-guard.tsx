import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useBeforeUnload, useBlocker } from 'react-router';
import { ConfirmDialog } from '../confirm-dialog.tsx';

/** The state of the navigation that follows a save, which is let through. */
export const SAVED = 'saved';

export function LeaveGuard({ dirty }: { dirty: boolean }): ReactNode {
  const blocker = useBlocker(({ currentLocation, nextLocation, historyAction }) => {
    const stays = historyAction === 'REPLACE' && nextLocation.pathname === currentLocation.pathname;
    return dirty && !stays && (historyAction === 'POP' || nextLocation.state !== SAVED);
  });
  useBeforeUnload((event) => dirty && event.preventDefault());
  if (blocker.state !== 'blocked') return null;
  return (
    <ConfirmDialog
      danger
      title="Discard your edits?"
      confirmLabel="Discard"
      cancelLabel="Keep editing"
      mutation={{ isPending: false, error: null }}
      onConfirm={blocker.proceed}
      onClose={blocker.reset}
    >
      <Text>They have not been saved.</Text>
    </ConfirmDialog>
  );
}
