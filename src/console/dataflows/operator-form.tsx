import { Alert, Button, Group, Stack, Text, TextInput, Title } from '@mantine/core';
import { IconAlertCircle, IconTrash } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import type { Sketch } from '../../contract/batch/dataflows.ts';
import { ConfirmDialog } from '../shared/confirm-dialog.tsx';
import { OperatorField } from './operator-field.tsx';
import { candidatesFor, faultOfName, removed, slotsOf, variantOf } from './sketch.ts';
import type { Findings } from './use-findings.ts';

interface OperatorFormProps {
  name: string;
  sketch: Sketch;
  findings: Findings;
  onChange: (sketch: Sketch) => void;
  onRename: (name: string) => void;
  /** Tells whether a box of an input has the focus. */
  onTyping: (typing: boolean) => void;
}

function NameField({ name, sketch, onRename }: OperatorFormProps): ReactNode {
  const [typed, setTyped] = useState(name);
  const isTaken = typed !== name && Object.hasOwn(sketch, typed);
  const fault = isTaken ? 'Another operator has this name.' : faultOfName(typed);
  const commit = (): void => {
    if (!fault && typed !== name) onRename(typed);
  };
  return (
    <TextInput
      ref={(input) => input?.setCustomValidity(fault)}
      label="Name"
      withAsterisk
      autoComplete="off"
      error={fault}
      value={typed}
      onChange={({ target }) => setTyped(target.value)}
      onBlur={commit}
      onKeyDown={(event) => {
        if (event.key !== 'Enter') return;
        event.preventDefault();
        commit();
      }}
    />
  );
}

function InputColumns({ name, findings }: { name: string; findings: Findings }): ReactNode {
  const columns = findings.of(name)?.columns;
  return (
    <Text size="xs" c="dimmed" style={{ overflowWrap: 'anywhere' }}>
      {columns
        ? `Columns of ${name}: ${columns.map((column) => column.name).join(', ')}`
        : `The columns of ${name} are not known yet.`}
    </Text>
  );
}

/** Its fields hold what is half typed, so give it another key for another operator. */
export function OperatorForm(props: OperatorFormProps): ReactNode {
  const { name, sketch, findings, onChange, onTyping } = props;
  const [removing, setRemoving] = useState(false);
  const operator = sketch[name]!;
  const { properties: { type, ...fields } = {}, required = [] } = variantOf(operator) ?? {};
  const slots = slotsOf(operator);
  const inputs = slots.map((slot) => findings.of(slot)?.columns?.map((column) => column.name));
  const candidates = candidatesFor(name, sketch);
  const error = findings.of(name)?.error;
  return (
    <section className="panel canvas-pane" aria-label="Operator">
      <Stack gap="sm" px="md" py="sm" flex={1} style={{ overflowY: 'auto' }}>
        <div>
          <Group justify="space-between" gap="xs" wrap="nowrap">
            <Title order={2} style={{ overflowWrap: 'anywhere' }}>
              {name}
            </Title>
            <Button
              variant="subtle"
              size="compact-sm"
              flex="none"
              leftSection={<IconTrash size={14} />}
              onClick={() => setRemoving(true)}
            >
              Remove
            </Button>
          </Group>
          <Text c="dimmed">{type?.description ?? 'Its type is unknown. Mend that in the YAML.'}</Text>
        </div>
        <NameField {...props} />
        <Stack
          gap="sm"
          onFocus={({ target }) =>
            onTyping(operator.type === 'input' && target.matches('textarea, [contenteditable]'))
          }
          onBlur={() => onTyping(false)}
        >
          {Object.entries(fields).map(([key, schema]) => (
            <OperatorField
              key={key}
              name={key}
              required={required.includes(key)}
              {...{ schema, operator, candidates, inputs }}
              onChange={(next) => onChange({ ...sketch, [name]: next })}
            />
          ))}
        </Stack>
        {[...new Set(slots)].filter(Boolean).map((slot) => (
          <InputColumns key={slot} name={slot} findings={findings} />
        ))}
      </Stack>
      {error && (
        <Alert
          className="operator-error"
          color="red"
          py="xs"
          icon={<IconAlertCircle size={18} />}
          tabIndex={0}
        >
          {error}
        </Alert>
      )}
      {removing && (
        <ConfirmDialog
          danger
          title={`Remove ${name}?`}
          confirmLabel="Remove"
          mutation={{ isPending: false, error: null }}
          onConfirm={() => onChange(removed(sketch, name))}
          onClose={() => setRemoving(false)}
        >
          <Text>Its settings go with it. If it has one input, the operators after it take that instead.</Text>
        </ConfirmDialog>
      )}
    </section>
  );
}
