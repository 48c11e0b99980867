import { Switch, Text } from '@mantine/core';
import { useMemo, useState, type ReactNode } from 'react';
import type { CommonSpec } from '../../../contract/resource.ts';
import { statusOf, useApi, useApiMutation } from '../api.ts';
import { ConfirmDialog } from '../confirm-dialog.tsx';
import { Dependents } from '../dependents.tsx';
import { DiffView } from '../diff-view.tsx';
import type { Fields } from '../json-schema.ts';
import { ProblemAlert } from '../states.tsx';
import { usePreview } from '../use-preview.ts';
import { ResourceLink } from '../values.tsx';
import { changesBetween } from './edits.ts';
import { JsonField, readFields } from './json-field.tsx';
import { StaleNotice } from './stale-notice.tsx';
import { useDraft, writableOf, type Kind, type Snapshot } from './use-draft.ts';

interface MadeDialogProps {
  kind: Kind;
  /** Of a resource that has a template. */
  snapshot: Snapshot<object>;
  onClose: () => void;
}

const NONE: Fields = {};

function ownFieldsOf({ name, template, ...fields }: CommonSpec): Fields {
  return Object.fromEntries(
    Object.entries(fields).filter(([, value]) => value !== null && JSON.stringify(value) !== '{}'),
  );
}

/** Edits a resource that is made from a template: its parameters and own fields. It detaches only when told to. */
export function MadeDialog({ kind, snapshot, onClose }: MadeDialogProps): ReactNode {
  const draft = useDraft(kind, snapshot as Snapshot<CommonSpec>);
  const { spec, setSpec, base } = draft;
  const { name, template } = spec;
  // The box keeps what was typed only while it is given the same object back.
  const [typed, setTyped] = useState<{ own: Fields; spec: CommonSpec }>();
  const own = useMemo(() => (typed?.spec === spec ? typed.own : ownFieldsOf(spec)), [typed, spec]);
  const [detaching, setDetaching] = useState(false);
  const read = useApi(`${kind.collection}.get`, { params: { name } }, { refresh: false });
  const now = read.isFetchedAfterMount && read.data ? writableOf(kind, read.data) : undefined;
  const [id, params] = [`${kind.collection}.put` as const, { name }];
  const body = detaching ? { ...now, template: null } : spec;
  const preview = usePreview(id, now && ({ params, body, query: { dryRun: true } } as never));
  const save = useApiMutation(id, { done: `Saved ${kind.noun} ${name}.`, onSuccess: onClose });
  const stale = statusOf(save.error) === 412;
  return (
    <ConfirmDialog
      size="xl"
      title={`Edit ${kind.noun} ${name}`}
      confirmLabel={detaching ? 'Detach' : 'Save'}
      disabled={!now}
      mutation={{ isPending: save.isPending, error: stale || preview.error ? null : save.error }}
      onConfirm={() => save.mutate({ params, body, ifMatch: base.etag } as never)}
      onClose={onClose}
    >
      <Text>
        It is made from the template <ResourceLink section="templates" name={template?.name ?? ''} />, and
        changes with that.
      </Text>
      {!detaching && (
        <>
          <JsonField
            label="Parameters"
            value={template?.parameters ?? NONE}
            read={readFields}
            onChange={(parameters) => setSpec({ ...spec, template: { ...template!, parameters } })}
          />
          <JsonField
            label="Its own fields"
            description="Any that the template does not set."
            minRows={1}
            value={own}
            read={readFields}
            onChange={(fields) => {
              const next = { ...fields, name, template };
              setTyped({ own: fields, spec: next });
              setSpec(next);
            }}
          />
        </>
      )}
      <Switch
        label="Detach from the template"
        description="It keeps its fields as they are now, and is then edited like any other."
        checked={detaching}
        onChange={(event) => setDetaching(event.target.checked)}
      />
      <ProblemAlert error={preview.error} />
      {preview.data && (
        <>
          <DiffView changes={changesBetween(now, writableOf(kind, preview.data))} />
          <Dependents actions={preview.data.dependents} />
        </>
      )}
      {stale && <StaleNotice name={name} draft={draft} onCaughtUp={save.reset} />}
    </ConfirmDialog>
  );
}
