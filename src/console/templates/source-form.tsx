import { Button, Stack, Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import type { FieldError } from '../../contract/problem.ts';
import type { CommonSpec } from '../../contract/resource.ts';
import { fieldErrorsOf, useApiMutation, useClient } from '../shared/api.ts';
import { ConfirmDialog } from '../shared/confirm-dialog.tsx';
import { Dependents } from '../shared/dependents.tsx';
import { DiffView } from '../shared/diff-view.tsx';
import { EditorFooter } from '../shared/forms/editor-footer.tsx';
import { changesBetween } from '../shared/forms/edits.ts';
import { SAVED } from '../shared/forms/leave-guard.tsx';
import { SchemaFields } from '../shared/forms/schema-form.tsx';
import { useDraft, type Kind, type Snapshot } from '../shared/forms/use-draft.ts';
import type { JsonSchema } from '../shared/json-schema.ts';
import { Panel } from '../shared/page.tsx';
import { path } from '../shared/url-state.ts';

export interface SourceFields<T> {
  spec: T;
  errors: FieldError[];
  onChange: (spec: T) => void;
}

interface SourceFormProps<T> {
  kind: Kind;
  /** Without an ETag, it does not exist yet. */
  snapshot: Snapshot<T>;
  children: (fields: SourceFields<T>) => ReactNode;
}

function namingOf({ spec }: Kind, creating: boolean): JsonSchema {
  const { name, description } = (spec as JsonSchema).properties!;
  return { required: ['name'], properties: { ...(creating && { name }), description: description! } };
}

/** The editor of a template or a task type. A change is saved only after its effect on all that is made from it was shown. */
export function SourceForm<T extends CommonSpec>({
  kind,
  snapshot,
  children,
}: SourceFormProps<T>): ReactNode {
  const draft = useDraft(kind, snapshot);
  const { spec, setSpec, base } = draft;
  const creating = base.etag === undefined;
  const [client, navigate] = [useClient(), useNavigate()];
  const input = { params: { name: base.spec.name }, body: spec, ifMatch: base.etag };
  const review = useMutation({
    mutationFn: () => client.call(`${kind.collection}.put`, { ...input, query: { dryRun: true } } as never),
  });
  const save = useApiMutation(`${kind.collection}.${creating ? 'create' : 'put'}`, {
    done: ({ name }) => `${creating ? 'Created' : 'Saved'} ${kind.noun} ${name}.`,
    onSuccess: ({ name }) => void navigate(path(kind.collection, name), { state: SAVED, replace: true }),
  });
  const problem = creating ? save.error : review.error;
  const errors = fieldErrorsOf(problem);
  const changes = changesBetween(base.spec, spec);
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        save.reset();
        if (creating) save.mutate(input as never);
        else review.mutate();
      }}
    >
      <Stack>
        <Panel>
          <SchemaFields
            schema={namingOf(kind, creating)}
            path={[]}
            value={spec}
            errors={errors}
            onChange={(next) => setSpec(next as T)}
          />
        </Panel>
        {children({ spec, errors, onChange: setSpec })}
      </Stack>
      <EditorFooter
        kind={kind}
        problem={problem}
        onCaughtUp={review.reset}
        draft={draft}
        dirty={changes.length > 0}
      >
        <Button type="submit" loading={review.isPending || (creating && save.isPending)}>
          {creating ? `Create the ${kind.noun}` : 'Review the changes'}
        </Button>
      </EditorFooter>
      {review.data && (
        <ConfirmDialog
          size="xl"
          title={`Save ${kind.noun} ${base.spec.name}?`}
          confirmLabel="Save"
          cancelLabel="Keep editing"
          mutation={save}
          onConfirm={() => save.mutate(input as never)}
          onClose={review.reset}
        >
          <DiffView changes={changes} />
          <Dependents actions={review.data.dependents} />
          {!review.data.dependents && <Text c="dimmed">Nothing that is made from it changes.</Text>}
        </ConfirmDialog>
      )}
    </form>
  );
}
