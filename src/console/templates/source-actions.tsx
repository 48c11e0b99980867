import { Button } from '@mantine/core';
import { IconPencil, IconPlus } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { Link, useNavigate } from 'react-router';
import type { taskTypeKind } from '../../contract/batch/task-type.ts';
import type { templateKind } from '../../contract/templates.ts';
import { Allowed } from '../shared/allowed.tsx';
import { MoreMenu } from '../shared/resource-actions.tsx';
import { DeleteResourceDialog } from '../shared/resource-dialog.tsx';
import { path } from '../shared/url-state.ts';

type SourceKind = typeof templateKind | typeof taskTypeKind;

export function NewButton({ kind: { noun, permission } }: { kind: SourceKind }): ReactNode {
  return (
    <Allowed to={permission}>
      <Button component={Link} to={path('new', noun.replace(' ', '-'))} leftSection={<IconPlus size={14} />}>
        New {noun}
      </Button>
    </Allowed>
  );
}

/** Edit and delete, for what other resources are made from: a template or a task type. */
export function SourceActions({ kind, name }: { kind: SourceKind; name: string }): ReactNode {
  const [deleting, setDeleting] = useState(false);
  const navigate = useNavigate();
  return (
    <Allowed to={kind.permission}>
      <Button
        component={Link}
        to={path(kind.collection, name, 'edit')}
        variant="default"
        leftSection={<IconPencil size={14} />}
      >
        Edit
      </Button>
      <MoreMenu onDelete={() => setDeleting(true)} />
      {deleting && (
        <DeleteResourceDialog
          {...{ kind, name }}
          onClose={() => setDeleting(false)}
          onDeleted={() => void navigate(path(kind.collection))}
        >
          This is refused while anything is made from it.
        </DeleteResourceDialog>
      )}
    </Allowed>
  );
}
