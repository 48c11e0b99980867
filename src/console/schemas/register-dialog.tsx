import { Modal, TextInput } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { useNavigate } from 'react-router';
import type { SubjectVersion } from '../../contract/schemas/subjects.ts';
import { useApi, useApiMutation } from '../shared/api.ts';
import { ConfirmDialog } from '../shared/confirm-dialog.tsx';
import { ProblemAlert } from '../shared/states.tsx';
import { path } from '../shared/url-state.ts';
import { within } from '../topics/system.tsx';
import { Findings } from './findings.tsx';
import { ReferencesField } from './references-field.tsx';
import { SchemaInput, type SchemaDraft } from './schema-input.tsx';
import type { SubjectDialogProps } from './subject-dialogs.tsx';

interface RegisterDialogProps {
  system: string;
  /** Without it, the dialog asks for a name. */
  subject?: string;
  /** The version to start from. */
  latest?: SubjectVersion;
  onClose: () => void;
}

/** Registers only the very schema that was checked: any edit asks for a new check. */
export function RegisterDialog({ system, subject: given, latest, onClose }: RegisterDialogProps): ReactNode {
  const navigate = useNavigate();
  const [name, setName] = useState('');
  const [draft, setDraft] = useState<SchemaDraft>({
    type: latest?.type ?? 'AVRO',
    schema: latest?.schema ?? '',
  });
  const [references, setReferences] = useState(latest?.references ?? []);
  const subject = given ?? name.trim();
  const request = { params: { subject }, query: { system }, body: { ...draft, references } };
  const check = useApiMutation('subjects.check');
  const register = useApiMutation('subjects.register', {
    done: ({ version }) => `Registered version ${version} of ${subject}.`,
    onSuccess: ({ version }) => {
      onClose();
      void navigate(within(system, path('schemas', subject), { version: String(version) }));
    },
  });
  const unedited = JSON.stringify(check.variables) === JSON.stringify(request);
  const result = unedited ? check.data : undefined;
  const step = result ? register : check;
  return (
    <ConfirmDialog
      size="xl"
      title={given ? `Register a schema under ${given}` : 'New subject'}
      confirmLabel={result ? 'Register' : 'Check'}
      disabled={
        result ? !result.compatible || result.existingVersion !== null : !subject || !draft.schema.trim()
      }
      mutation={{ isPending: step.isPending, error: unedited ? step.error : null }}
      onConfirm={() => {
        register.reset();
        step.mutate(request);
      }}
      onClose={onClose}
    >
      {!given && (
        <TextInput
          label="Subject"
          placeholder="shop.orders-value"
          data-autofocus
          autoComplete="off"
          value={name}
          onChange={(event) => setName(event.target.value)}
        />
      )}
      <SchemaInput draft={draft} onChange={setDraft} />
      <ReferencesField references={references} onChange={setReferences} />
      {result && <Findings result={result} system={system} />}
    </ConfirmDialog>
  );
}

export function NewVersionDialog({
  subject: { subject, system, versions },
  onClose,
}: SubjectDialogProps): ReactNode {
  const [version] = useState(String(versions?.at(-1) ?? 'latest'));
  const { data, error } = useApi(
    'subjects.version',
    { params: { subject, version }, query: { system } },
    { refresh: false },
  );
  if (data) return <RegisterDialog {...{ system, subject, onClose }} latest={data} />;
  return (
    <Modal opened={error !== null} onClose={onClose} title={`Register a schema under ${subject}`}>
      <ProblemAlert error={error} />
    </Modal>
  );
}
