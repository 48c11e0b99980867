import { NativeSelect, TextInput } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { resourceKinds } from '../../contract/kinds.ts';
import type { Template } from '../../contract/templates.ts';
import { useApiMutation } from '../shared/api.ts';
import { ConfirmDialog } from '../shared/confirm-dialog.tsx';
import { JsonField, readFields } from '../shared/forms/json-field.tsx';
import { isFields, type Fields } from '../shared/json-schema.ts';

/** The first kind that has every field of the body. */
function likelyKind(body: unknown): (typeof resourceKinds)[number] {
  const { kind: named, apiVersion, $template, $parameters, ...fields } = isFields(body) ? body : {};
  const fits = ({ kind, spec }: (typeof resourceKinds)[number]): boolean =>
    named ? kind === named : Object.keys(fields).every((key) => key in spec.properties);
  return resourceKinds.find(fits) ?? resourceKinds[0];
}

interface MakeDialogProps {
  template: Template;
  parameters: Fields;
  onClose: () => void;
}

export function MakeDialog({ template, parameters: initial, onClose }: MakeDialogProps): ReactNode {
  const [kind, setKind] = useState(() => likelyKind(template.body));
  const [name, setName] = useState('');
  const [parameters, setParameters] = useState(initial);
  const create = useApiMutation(`${kind.collection}.create`, {
    done: `Created ${kind.noun} ${name}.`,
    onSuccess: onClose,
  });
  return (
    <ConfirmDialog
      size="lg"
      title={`Make a resource from ${template.name}`}
      confirmLabel="Create"
      mutation={create}
      onConfirm={() => create.mutate({ body: { name, template: { name: template.name, parameters } } })}
      onClose={onClose}
    >
      <NativeSelect
        label="Kind"
        data={resourceKinds.map((one) => one.kind)}
        value={kind.kind}
        onChange={({ target }) => setKind(resourceKinds.find((one) => one.kind === target.value)!)}
      />
      <TextInput
        label="Name"
        required
        data-autofocus
        autoComplete="off"
        value={name}
        onChange={({ target }) => setName(target.value)}
      />
      <JsonField label="Parameters" value={parameters} read={readFields} onChange={setParameters} />
    </ConfirmDialog>
  );
}
