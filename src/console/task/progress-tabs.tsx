import { Checkbox, NativeSelect, Text } from '@mantine/core';
import { IconEraser, IconPencil } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { WatermarkChange, type Watermark } from '../../contract/batch/incremental.ts';
import type { Task } from '../../contract/batch/task.ts';
import { fieldErrorsOf, useApi, useApiMutation } from '../shared/api.ts';
import { ConfirmDialog } from '../shared/confirm-dialog.tsx';
import { formatTime } from '../shared/format.ts';
import { errorOf } from '../shared/forms/field-props.ts';
import { TextField } from '../shared/forms/inputs.tsx';
import { choicesOf, type JsonSchema } from '../shared/json-schema.ts';
import { Facts, Panel } from '../shared/page.tsx';
import { DialogButton } from '../shared/resource-actions.tsx';
import { Loaded } from '../shared/states.tsx';
import { Muted } from '../shared/values.tsx';
import { ClearOverrideDialog, SetOverrideDialog } from '../tasks/override-dialogs.tsx';
import { WindowFacts } from '../tasks/window-values.tsx';

const pencil = <IconPencil size={14} />;
const markTypes = choicesOf(WatermarkChange.properties.type as JsonSchema);

function WatermarkDialog({
  name,
  mark,
  onClose,
}: {
  name: string;
  mark: Watermark;
  onClose: () => void;
}): ReactNode {
  const [value, setValue] = useState(mark.value ?? undefined);
  const [type, setType] = useState(mark.type ?? undefined);
  const [startOver, setStartOver] = useState(false);
  const set = useApiMutation('tasks.setWatermark', {
    done: `Set the watermark of ${name}.`,
    onSuccess: onClose,
  });
  return (
    <ConfirmDialog
      danger
      title={`Set the watermark of ${name}`}
      confirmLabel="Set the watermark"
      disabled={!startOver && value === undefined}
      mutation={set}
      onConfirm={() =>
        set.mutate({ params: { name }, body: startOver ? { value: null } : { value: value!, type } })
      }
      onClose={onClose}
    >
      <Text>
        Rows up to and including it count as loaded. An earlier one loads rows again, and a later one leaves
        rows out for good.
      </Text>
      <TextField
        label="Watermark"
        data-autofocus
        disabled={startOver}
        error={errorOf({ errors: fieldErrorsOf(set.error), path: ['value'] }, true)}
        value={value}
        onChange={setValue}
      />
      <NativeSelect
        label="Compared as"
        disabled={startOver}
        data={mark.type ? markTypes : [{ value: '', label: 'What it looks like' }, ...markTypes]}
        value={type ?? ''}
        onChange={({ target }) => setType((target.value || undefined) as typeof type)}
      />
      <Checkbox
        label="Start over: the next run reads everything"
        checked={startOver}
        onChange={({ target }) => setStartOver(target.checked)}
      />
    </ConfirmDialog>
  );
}

export function WatermarkTab({ task: { name, incremental } }: { task: Task }): ReactNode {
  return (
    <Loaded query={useApi('tasks.watermark', { params: { name } })}>
      {(mark) => (
        <Panel
          title="Watermark"
          actions={
            <DialogButton needs="operate" variant="default" label="Set the watermark" icon={pencil}>
              {(close) => <WatermarkDialog name={name} mark={mark} onClose={close} />}
            </DialogButton>
          }
        >
          <Facts
            items={{
              Value:
                mark.value === null ? (
                  <Muted>none, so the next run reads everything</Muted>
                ) : (
                  <span className="code">{mark.value}</span>
                ),
              'Compared as': mark.type,
              Cursor: incremental?.column,
              Key: incremental?.key?.join(', '),
              'Look back': incremental?.lookBack,
              Moved: mark.updateDate && `${formatTime(mark.updateDate)} by ${mark.updatedBy}`,
            }}
          />
        </Panel>
      )}
    </Loaded>
  );
}

export function WindowTab({ task: { name } }: { task: Task }): ReactNode {
  return (
    <Loaded query={useApi('tasks.window', { params: { name } })}>
      {(step) => (
        <Panel
          title={step.auditTrailId === null ? 'Next window' : 'Running window'}
          actions={
            <>
              <DialogButton
                needs="operate"
                variant="default"
                label="Clear the override"
                icon={<IconEraser size={14} />}
                disabled={!step.override}
              >
                {(close) => <ClearOverrideDialog of={step} onClose={close} />}
              </DialogButton>
              <DialogButton needs="operate" variant="default" label="Override" icon={pencil}>
                {(close) => <SetOverrideDialog of={step} onClose={close} />}
              </DialogButton>
            </>
          }
        >
          <WindowFacts of={step} />
        </Panel>
      )}
    </Loaded>
  );
}
