import { ActionIcon, Button, Menu, Text } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import { IconDots, IconPlus, IconPower, IconTrash } from '@tabler/icons-react';
import { useMutation, useQueryClient } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { useMay, type Need } from './allowed.tsx';
import { useClient } from './api.ts';
import { ConfirmDialog } from './confirm-dialog.tsx';
import { useRead, type Kind } from './forms/use-draft.ts';
import { withKey, type Fields } from './json-schema.ts';
import { DeleteResourceDialog } from './resource-dialog.tsx';

export function MoreMenu({ onDelete, children }: { onDelete: () => void; children?: ReactNode }): ReactNode {
  if (!useMay()('edit')) return null;
  return (
    <Menu position="bottom-end">
      <Menu.Target>
        <ActionIcon variant="default" size={30} aria-label="More actions">
          <IconDots size={16} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        {children}
        <Menu.Item color="red" leftSection={<IconTrash size={14} />} onClick={onDelete}>
          Delete
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}

interface DialogButtonProps {
  label: string;
  /** A plus unless given; null for none. */
  icon?: ReactNode;
  variant?: 'default' | 'subtle';
  ml?: 'auto';
  size?: 'compact-sm';
  'aria-label'?: string;
  disabled?: boolean;
  /** Hides it from those who may not do this. */
  needs?: Need;
  children: (close: () => void) => ReactNode;
}

/** A button, and the dialog that it opens. */
export function DialogButton({
  label,
  icon = <IconPlus size={14} />,
  needs,
  children,
  ...button
}: DialogButtonProps): ReactNode {
  const [open, setOpen] = useState(false);
  const may = useMay();
  if (needs && !may(needs)) return null;
  return (
    <>
      <Button {...button} leftSection={icon} onClick={() => setOpen(true)}>
        {label}
      </Button>
      {open && children(() => setOpen(false))}
    </>
  );
}

interface SwitchableProps {
  kind: Kind;
  resource: { name: string; disabled?: boolean };
  /** What switching it off means. */
  whenOff: string;
  /** What deleting it means. */
  whenDeleted: string;
}

function SwitchDialog({
  kind,
  resource,
  whenOff,
  onClose,
}: SwitchableProps & { onClose: () => void }): ReactNode {
  const { name } = resource;
  const [off] = useState(!resource.disabled);
  const [client, queries, read] = [useClient(), useQueryClient(), useRead<Fields>(kind)];
  const state = off ? 'off' : 'on';
  const change = useMutation({
    mutationFn: async () => {
      const { spec, etag } = await read(name);
      const body = withKey(spec, 'disabled', off || undefined);
      await client.call(`${kind.collection}.put`, { params: { name }, body, ifMatch: etag } as never);
    },
    onSuccess: () => {
      notifications.show({ message: `Switched ${name} ${state}.` });
      onClose();
      void queries.invalidateQueries();
    },
  });
  return (
    <ConfirmDialog
      title={`Switch ${kind.noun} ${name} ${state}?`}
      confirmLabel={`Switch ${state}`}
      mutation={change}
      onConfirm={change.mutate}
      onClose={onClose}
    >
      <Text>
        {off
          ? whenOff
          : 'It goes on with the next tick. Those that passed while it was off are not caught up.'}
      </Text>
    </ConfirmDialog>
  );
}

/** The menu of a resource that has a page under its collection, and a `disabled` field. */
export function SwitchableMenu(props: SwitchableProps): ReactNode {
  const { kind, resource, whenDeleted } = props;
  const [dialog, setDialog] = useState<'switch' | 'delete'>();
  const close = (): void => setDialog(undefined);
  const navigate = useNavigate();
  return (
    <>
      <MoreMenu onDelete={() => setDialog('delete')}>
        <Menu.Item leftSection={<IconPower size={14} />} onClick={() => setDialog('switch')}>
          Switch {resource.disabled ? 'on' : 'off'}
        </Menu.Item>
      </MoreMenu>
      {dialog === 'switch' && <SwitchDialog {...props} onClose={close} />}
      {dialog === 'delete' && (
        <DeleteResourceDialog
          kind={kind}
          name={resource.name}
          onClose={close}
          onDeleted={() => void navigate(`/${kind.collection}`)}
        >
          {whenDeleted}
        </DeleteResourceDialog>
      )}
    </>
  );
}
