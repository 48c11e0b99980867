import { Text } from '@mantine/core';
import { IconPlayerPlay } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { RunRequest } from '../../contract/batch/instance.ts';
import { fieldErrorsOf, useApiMutation } from '../shared/api.ts';
import { ConfirmDialog } from '../shared/confirm-dialog.tsx';
import { SchemaFields } from '../shared/forms/schema-form.tsx';
import type { Fields, JsonSchema } from '../shared/json-schema.ts';
import { DialogButton } from '../shared/resource-actions.tsx';
import { path } from '../shared/url-state.ts';

interface RunProps {
  collection: 'tasks' | 'task-groups';
  name: string;
  /** What running it means. */
  children: ReactNode;
}

/** Where the steps of a batch run are listed. */
export function batchRunPath(group: string, id: string): string {
  return `${path('task-groups', group)}?tab=instances&batchRun=${encodeURIComponent(id)}`;
}

function RunDialog({ collection, name, children, onClose }: RunProps & { onClose: () => void }): ReactNode {
  const [body, setBody] = useState<Fields>({});
  const navigate = useNavigate();
  const run = useApiMutation(`${collection}.run`, {
    onSuccess: ({ id }) => {
      onClose();
      void navigate(collection === 'tasks' ? path('task-instances', id) : batchRunPath(name, id));
    },
  });
  return (
    <ConfirmDialog
      title={`Run ${name}?`}
      confirmLabel="Run"
      mutation={run}
      onConfirm={() => run.mutate({ params: { name }, body })}
      onClose={onClose}
    >
      <Text>{children}</Text>
      <SchemaFields
        schema={RunRequest as JsonSchema}
        path={[]}
        value={body}
        errors={fieldErrorsOf(run.error)}
        onChange={(next) => setBody(next as Fields)}
      />
    </ConfirmDialog>
  );
}

/** Runs a task or a group, and then shows what that started. */
export function RunButton(props: RunProps): ReactNode {
  return (
    <DialogButton needs="operate" label="Run" icon={<IconPlayerPlay size={14} />}>
      {(close) => <RunDialog {...props} onClose={close} />}
    </DialogButton>
  );
}
