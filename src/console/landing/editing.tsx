import { Button } from '@mantine/core';
import { IconPlus } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import type { Column } from '../shared/data-table.tsx';
import { actionsColumn } from '../shared/resource-columns.tsx';
import {
  DeleteResourceDialog,
  ResourceDialog,
  type ResourceDialogProps,
} from '../shared/resource-dialog.tsx';

interface Editing {
  /** The button that creates one. */
  create: ReactNode;
  actions: Column<{ name: string; ownedBy?: object }>;
  dialog: ReactNode;
}

/** Creating, editing and deleting the resources of a list. `whenDeleted` says what that means. */
export function useEditing(
  editor: Omit<ResourceDialogProps, 'name' | 'onClose'>,
  whenDeleted: string,
): Editing {
  const { kind } = editor;
  const [action, setAction] = useState<{ verb: 'Edit' | 'Delete'; name?: string }>();
  const close = (): void => setAction(undefined);
  return {
    create: (
      <Button ml="auto" leftSection={<IconPlus size={14} />} onClick={() => setAction({ verb: 'Edit' })}>
        New {kind.noun}
      </Button>
    ),
    actions: actionsColumn<'Edit' | 'Delete', { name: string; ownedBy?: object }>(
      ({ ownedBy }) => (ownedBy ? [] : ['Edit', 'Delete']),
      setAction,
    ),
    dialog:
      action?.verb === 'Delete' ? (
        <DeleteResourceDialog kind={kind} name={action.name!} onClose={close}>
          {whenDeleted}
        </DeleteResourceDialog>
      ) : (
        action && <ResourceDialog {...editor} name={action.name} onClose={close} />
      ),
  };
}
