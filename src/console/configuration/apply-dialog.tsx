import { PasswordInput, Stack, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { ENVIRONMENT_REFERENCE, variablesIn, type ApplyAction, type Document } from '../../contract/apply.ts';
import { useApiMutation } from '../shared/api.ts';
import { ConfirmDialog } from '../shared/confirm-dialog.tsx';
import { DiffView } from '../shared/diff-view.tsx';
import { plural, sentenceCase } from '../shared/format.ts';

type Secrets = Partial<Record<string, string>>;

function filledIn(documents: Document[], secrets: Secrets): Document[] {
  const fill = (whole: string, escape: string, name: string): string =>
    escape ? whole.slice(1) : (secrets[name] ?? whole);
  return JSON.parse(JSON.stringify(documents), (_, value: unknown) =>
    typeof value === 'string' ? value.replaceAll(ENVIRONMENT_REFERENCE, fill) : value,
  ) as Document[];
}

const changing = (actions: ApplyAction[]): ApplyAction[] =>
  actions.filter(({ action }) => action !== 'unchanged');

function Actions({ actions }: { actions: ApplyAction[] }): ReactNode {
  if (actions.length === 0) return <Text role="status">No differences: Heddle has all of this already.</Text>;
  return actions.map(({ kind, name, action, changes }) => (
    <Stack key={`${kind}/${name}`} gap={4}>
      <Text>
        {sentenceCase(action)} {kind} <b>{name}</b>
      </Text>
      {action === 'update' && <DiffView changes={changes} />}
    </Stack>
  ));
}

/** The first confirmation is a dry run, and the second applies what that listed. */
export function ApplyDialog({
  documents,
  onClose,
}: {
  documents: Document[];
  onClose: () => void;
}): ReactNode {
  const [secrets, setSecrets] = useState<Secrets>({});
  const check = useApiMutation('resources.apply');
  const apply = useApiMutation('resources.apply', {
    done: ({ items }) => `Applied ${plural(changing(items).length, 'change')}.`,
    onSuccess: onClose,
  });
  const variables = variablesIn(documents);
  const actions = check.data && changing(check.data.items);
  const write = actions ? apply : check;
  return (
    <ConfirmDialog
      title={`Apply ${plural(documents.length, 'resource')}?`}
      confirmLabel={actions ? `Apply ${plural(actions.length, 'change')}` : 'List the changes'}
      size="lg"
      disabled={actions?.length === 0 || variables.some((name) => !secrets[name])}
      mutation={write}
      onConfirm={() => write.mutate({ body: { resources: filledIn(documents, secrets), dryRun: !actions } })}
      onClose={onClose}
    >
      {actions ? (
        <Actions actions={actions} />
      ) : (
        <>
          <Text>
            {variables.length > 0 ? 'An export holds no secrets, so give these.' : 'It needs no secrets.'}
          </Text>
          {variables.map((name) => (
            <PasswordInput
              key={name}
              label={name}
              autoComplete="off"
              value={secrets[name] ?? ''}
              onChange={({ target: { value } }) => setSecrets({ ...secrets, [name]: value })}
            />
          ))}
        </>
      )}
    </ConfirmDialog>
  );
}
