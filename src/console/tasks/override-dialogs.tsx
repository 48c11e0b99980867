import { Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { WindowOverride, type LoadWindow } from '../../contract/batch/incremental.ts';
import { fieldErrorsOf, useApiMutation } from '../shared/api.ts';
import { ConfirmDialog } from '../shared/confirm-dialog.tsx';
import { SchemaFields } from '../shared/forms/schema-form.tsx';
import type { JsonSchema } from '../shared/json-schema.ts';

interface OverrideProps {
  of: LoadWindow;
  onClose: () => void;
}

export function SetOverrideDialog({
  of: { processStepLabel: name, override },
  onClose,
}: OverrideProps): ReactNode {
  const [body, setBody] = useState(override);
  const set = useApiMutation('tasks.setOverride', {
    done: `Set the next window of ${name}.`,
    onSuccess: onClose,
  });
  return (
    <ConfirmDialog
      title={`Override the window of ${name}`}
      confirmLabel="Set the override"
      disabled={!body?.from}
      mutation={set}
      onConfirm={() => set.mutate({ params: { name }, body: body! })}
      onClose={onClose}
    >
      <Text>
        It holds until a run succeeds with it. An earlier start reads rows again, and a later one leaves rows
        out.
      </Text>
      <SchemaFields
        schema={WindowOverride as JsonSchema}
        path={[]}
        value={body}
        errors={fieldErrorsOf(set.error)}
        onChange={(next) => setBody(next as WindowOverride)}
      />
    </ConfirmDialog>
  );
}

export function ClearOverrideDialog({ of: { processStepLabel: name }, onClose }: OverrideProps): ReactNode {
  const clear = useApiMutation('tasks.clearOverride', {
    done: `Cleared the override of ${name}.`,
    onSuccess: onClose,
  });
  return (
    <ConfirmDialog
      title={`Clear the override of ${name}?`}
      confirmLabel="Clear the override"
      mutation={clear}
      onConfirm={() => clear.mutate({ params: { name } })}
      onClose={onClose}
    >
      <Text>
        Its next window goes on from its last success again. A run that has started keeps its window.
      </Text>
    </ConfirmDialog>
  );
}
