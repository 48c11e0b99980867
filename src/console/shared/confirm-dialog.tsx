import { Button, Group, Modal, Stack, TextInput } from '@mantine/core';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { ProblemAlert } from './states.tsx';

interface ConfirmDialogProps {
  title: string;
  confirmLabel: string;
  cancelLabel?: string;
  danger?: boolean;
  /** Text that the user must type first, for what cannot be undone. */
  typeToConfirm?: string;
  disabled?: boolean;
  size?: 'md' | 'lg' | 'xl';
  /** The write that confirming starts. Its failure shows in the dialog. */
  mutation: { isPending: boolean; error: Error | null };
  onConfirm: () => void;
  onClose: () => void;
  /** An explanation, a preview or the fields of a form. */
  children: ReactNode;
}

/** Open for as long as it is mounted. */
export function ConfirmDialog(props: ConfirmDialogProps): ReactNode {
  const { title, confirmLabel, danger, typeToConfirm, size, mutation, onConfirm, onClose, children } = props;
  const [typed, setTyped] = useState('');
  const [opener] = useState(() => document.activeElement as HTMLElement | null);
  // Mantine gives the focus back when a modal closes, but not when it is unmounted.
  useEffect(() => () => opener?.focus(), [opener]);
  const problem = useRef<HTMLDivElement>(null);
  useEffect(() => {
    problem.current?.scrollIntoView({ block: 'nearest' });
  }, [mutation.error]);
  const ready = !props.disabled && (typeToConfirm === undefined || typed === typeToConfirm);
  return (
    <Modal opened onClose={onClose} title={title} size={size} closeOnClickOutside={false}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          // React passes an event from a portal on to a form that the dialog is rendered in.
          event.stopPropagation();
          if (ready && !mutation.isPending) onConfirm();
        }}
      >
        <Stack gap="sm">
          {children}
          {typeToConfirm !== undefined && (
            <TextInput
              label={`Type ${typeToConfirm} to confirm`}
              autoComplete="off"
              data-autofocus
              value={typed}
              onChange={(event) => setTyped(event.target.value)}
            />
          )}
          <div ref={problem} hidden={!mutation.error} style={{ scrollMarginBottom: 64 }}>
            <ProblemAlert error={mutation.error} />
          </div>
          <Group justify="flex-end" gap="xs" className="dialog-footer">
            <Button variant="default" onClick={onClose}>
              {props.cancelLabel ?? 'Cancel'}
            </Button>
            <Button
              type="submit"
              color={danger ? 'red' : undefined}
              disabled={!ready}
              loading={mutation.isPending}
            >
              {confirmLabel}
            </Button>
          </Group>
        </Stack>
      </form>
    </Modal>
  );
}
