import { Group, Modal, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { fieldErrorsOf, statusOf, useApiMutation } from './api.ts';
import { ConfirmDialog } from './confirm-dialog.tsx';
import { JsonField, readFields } from './forms/json-field.tsx';
import { MadeDialog } from './forms/made-dialog.tsx';
import { ModeSwitch, type Mode } from './forms/mode-switch.tsx';
import { SchemaFields, type Choices } from './forms/schema-form.tsx';
import { blankOf } from './forms/shapes.ts';
import { StaleNotice } from './forms/stale-notice.tsx';
import { useDraft, useSnapshot, type Kind, type Snapshot } from './forms/use-draft.ts';
import { withKey, type Fields, type JsonSchema } from './json-schema.ts';
import { ProblemAlert } from './states.tsx';

export interface ResourceDialogProps {
  kind: Kind;
  /** The resource to edit. Without it, the dialog creates one. */
  name?: string;
  /** What a new resource starts with. */
  initial?: Fields;
  choices?: Choices;
  /** What to draw below some of the fields, by their JSON pointers. */
  notes?: (spec: Fields) => Record<string, ReactNode>;
  /** Schemas to draw in place of some fields' own, where those depend on other fields. */
  fields?: (spec: Fields) => Record<string, JsonSchema>;
  onSaved?: (name: string) => void;
  onClose: () => void;
}

/** The name comes first and cannot change; what every kind has comes after what is its own. */
function formSchema(kind: Kind, creating: boolean, fields?: Record<string, JsonSchema>): JsonSchema {
  const schema = kind.spec as JsonSchema;
  const { name, description, namespace, labels, template, ...own } = schema.properties ?? {};
  const properties = {
    name,
    description,
    ...own,
    ...fields,
    ...(kind.kind !== 'Grant' && { namespace }),
    labels,
  } as Record<string, JsonSchema>;
  return { ...schema, properties: creating ? properties : withKey(properties, 'name', undefined) };
}

function Editor({
  kind,
  name,
  snapshot,
  choices,
  notes,
  fields,
  onSaved,
  onClose,
}: ResourceDialogProps & { snapshot: Snapshot<Fields> }): ReactNode {
  const draft = useDraft(kind, snapshot);
  const { spec, setSpec, base } = draft;
  const [mode, setMode] = useState<Mode>('Form');
  const creating = name === undefined;
  const save = useApiMutation(`${kind.collection}.${creating ? 'create' : 'put'}`, {
    done: (saved) => `${creating ? 'Created' : 'Saved'} ${kind.noun} ${saved.name}.`,
    onSuccess: (saved) => {
      onClose();
      onSaved?.(saved.name);
    },
  });
  const stale = statusOf(save.error) === 412;
  return (
    <ConfirmDialog
      size="lg"
      title={creating ? `New ${kind.noun}` : `Edit ${kind.noun} ${name}`}
      confirmLabel={creating ? 'Create' : 'Save'}
      mutation={{ isPending: save.isPending, error: stale ? null : save.error }}
      // The server checks the spec: the form cannot know its type.
      onConfirm={() => save.mutate({ params: { name }, body: spec, ifMatch: base.etag } as never)}
      onClose={onClose}
    >
      <Group>
        <ModeSwitch mode={mode} onChange={setMode} />
      </Group>
      {mode === 'JSON' ? (
        <JsonField aria-label="Spec as JSON" minRows={12} value={spec} read={readFields} onChange={setSpec} />
      ) : (
        <SchemaFields
          schema={formSchema(kind, creating, fields?.(spec))}
          path={[]}
          value={spec}
          onChange={(next) => setSpec(next as Fields)}
          errors={fieldErrorsOf(save.error)}
          choices={choices}
          notes={notes?.(spec)}
        />
      )}
      {stale && !creating && <StaleNotice name={name} draft={draft} onCaughtUp={save.reset} />}
    </ConfirmDialog>
  );
}

function StoredEditor(props: ResourceDialogProps & { name: string }): ReactNode {
  const { data, error } = useSnapshot<Fields>(props.kind, props.name);
  if (data?.spec.template) return <MadeDialog kind={props.kind} snapshot={data} onClose={props.onClose} />;
  if (data) return <Editor {...props} snapshot={data} />;
  return (
    <Modal opened={error !== null} onClose={props.onClose} title={`Edit ${props.kind.noun} ${props.name}`}>
      <ProblemAlert error={error} />
    </Modal>
  );
}

/** Creates or edits a resource of any kind, in a form drawn from the kind's schema. */
export function ResourceDialog(props: ResourceDialogProps): ReactNode {
  const { kind, name, initial } = props;
  if (name !== undefined) return <StoredEditor {...props} name={name} />;
  return <Editor {...props} snapshot={{ spec: { ...blankOf(kind.spec as JsonSchema), ...initial } }} />;
}

interface DeleteProps {
  kind: Kind;
  name: string;
  /** What deleting it means. */
  children?: ReactNode;
  /** Drawn below that. */
  notice?: ReactNode;
  onClose: () => void;
  onDeleted?: () => void;
}

export function DeleteResourceDialog({
  kind,
  name,
  children,
  notice,
  onClose,
  onDeleted = onClose,
}: DeleteProps): ReactNode {
  const remove = useApiMutation(`${kind.collection}.delete`, {
    done: `Deleted ${kind.noun} ${name}.`,
    onSuccess: onDeleted,
  });
  return (
    <ConfirmDialog
      danger
      title={`Delete ${kind.noun} ${name}?`}
      confirmLabel="Delete"
      typeToConfirm={name}
      mutation={remove}
      onConfirm={() => remove.mutate({ params: { name } })}
      onClose={onClose}
    >
      <Text>{children ?? 'This cannot be undone.'}</Text>
      {notice}
    </ConfirmDialog>
  );
}
