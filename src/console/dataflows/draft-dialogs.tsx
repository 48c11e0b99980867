import { Alert, NativeSelect, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import type { Draft, Sketch } from '../../contract/batch/dataflows.ts';
import { MAX_LIMIT } from '../../contract/list.ts';
import { useApi, useApiMutation } from '../shared/api.ts';
import { ConfirmDialog } from '../shared/confirm-dialog.tsx';
import { DiffView } from '../shared/diff-view.tsx';
import { formatTime } from '../shared/format.ts';
import { changesBetween } from '../shared/forms/edits.ts';
import { Loaded, ProblemAlert } from '../shared/states.tsx';
import { ErrorList } from './error-list.tsx';

export interface DraftDialogProps {
  name: string;
  /** What is on the canvas. */
  sketch: Sketch;
  /** Gives what the canvas is to show from now on. */
  onDone: (draft: Draft) => void;
  onClose: () => void;
}

function withoutDraft(operators: Sketch = {}): Draft {
  return { operators, saved: false, stale: false, updateDate: null, updatedBy: null };
}

/** It compares the draft that the server holds, as that is what would be published. */
export function PublishDialog({ name, sketch, onDone, onClose }: DraftDialogProps): ReactNode {
  const params = { name };
  const once = { refresh: false } as const;
  const task = useApi('tasks.get', { params }, once);
  const draft = useApi('dataflows.draft', { params }, once);
  const trial = useApi('dataflows.publish', { params, query: { dryRun: true }, body: { force: true } }, once);
  // Publishing reads no data, so only a preview finds a column that is not there.
  const preview = useApi('dataflows.preview', { body: { operators: sketch } }, once);
  const publish = useApiMutation('dataflows.publish', {
    done: ({ revision }) => `Published ${name} as revision ${revision}.`,
    onSuccess: ({ operators }) => onDone(withoutDraft(operators)),
  });
  const stale = draft.data?.stale;
  const reads = [task, draft, trial];
  const readAgain = (): void => reads.forEach((read) => void read.refetch());
  return (
    <ConfirmDialog
      size="lg"
      title={`Publish ${name}?`}
      confirmLabel={stale ? 'Publish over it' : 'Publish'}
      danger={stale}
      disabled={reads.some((read) => !read.isSuccess || read.isFetching)}
      mutation={publish}
      onConfirm={() => publish.mutate({ params, body: { force: stale } }, { onError: readAgain })}
      onClose={onClose}
    >
      <ProblemAlert error={trial.error ?? task.error} />
      {trial.isSuccess && (
        <ErrorList title="As its inputs are now, a run would fail" preview={preview.data} />
      )}
      {preview.isLoading && (
        <Text c="dimmed" role="status">
          Trying it on a sample of its inputs…
        </Text>
      )}
      {stale && (
        <Alert color="yellow" title="Another version has been published since this draft was begun">
          Publishing replaces that version, and undoes its changes. To start from it instead, discard the
          draft.
        </Alert>
      )}
      <Text>From now on, runs use the draft. This is how it differs from the published version:</Text>
      <Loaded query={draft}>
        {({ operators }) =>
          task.data && <DiffView changes={changesBetween(task.data.operators ?? {}, operators)} />
        }
      </Loaded>
    </ConfirmDialog>
  );
}

export function DiscardDialog({ name, sketch, onDone, onClose }: DraftDialogProps): ReactNode {
  const params = { name };
  const task = useApi('tasks.get', { params });
  const discard = useApiMutation('dataflows.discardDraft', {
    done: 'Discarded the draft.',
    onSuccess: () => onDone(withoutDraft(task.data?.operators)),
  });
  return (
    <ConfirmDialog
      danger
      size="lg"
      title="Discard the draft?"
      confirmLabel="Discard"
      disabled={!task.isSuccess}
      mutation={discard}
      onConfirm={() => discard.mutate({ params })}
      onClose={onClose}
    >
      <Text>The canvas goes back to the published version. These changes are lost:</Text>
      <Loaded query={task}>
        {({ operators = {} }) => <DiffView changes={changesBetween(operators, sketch)} />}
      </Loaded>
    </ConfirmDialog>
  );
}

export function VersionsDialog({ name, sketch, onDone, onClose }: DraftDialogProps): ReactNode {
  const params = { name };
  const query = useApi('dataflows.versions', { params, query: { limit: MAX_LIMIT } }, { refresh: false });
  const [chosen, setChosen] = useState<string>();
  const versions = query.data?.items ?? [];
  const version = versions.find(({ revision }) => String(revision) === chosen) ?? versions[0];
  const restore = useApiMutation('dataflows.restore', {
    done: `Revision ${version?.revision} is now the draft.`,
    onSuccess: onDone,
  });
  return (
    <ConfirmDialog
      size="lg"
      title={`Versions of ${name}`}
      confirmLabel="Restore as the draft"
      disabled={!version}
      mutation={restore}
      onConfirm={() => restore.mutate({ params, body: { revision: version!.revision } })}
      onClose={onClose}
    >
      <Loaded query={query}>
        {() =>
          version ? (
            <>
              <NativeSelect
                label="Version"
                data={versions.map(({ revision, date, by }, index) => ({
                  value: String(revision),
                  label: `Revision ${revision}, ${formatTime(date)}, by ${by}${index === 0 ? ' (latest)' : ''}`,
                }))}
                value={version.revision}
                onChange={({ target }) => setChosen(target.value)}
              />
              <Text>Restoring it changes the canvas as follows. Runs do not change until you publish.</Text>
              <DiffView changes={changesBetween(sketch, version.operators)} />
            </>
          ) : (
            <Text>No version has been published yet.</Text>
          )
        }
      </Loaded>
    </ConfirmDialog>
  );
}
