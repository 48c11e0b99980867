import { Alert, Checkbox, List, Text, Textarea, TextInput } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import type { Conflict, DismissRequest, ReplayRequest } from '../../contract/dead-letters/replay.ts';
import { useApi, useApiMutation } from '../shared/api.ts';
import { ConfirmDialog } from '../shared/confirm-dialog.tsx';
import { formatCount, plural } from '../shared/format.ts';
import { ProblemAlert } from '../shared/states.tsx';
import { usePreview } from '../shared/use-preview.ts';
import type { LetterVerb } from './letter-verbs.ts';

const CONFLICTS_SHOWN = 5;

export interface LetterAction {
  verb: LetterVerb;
  letters: Omit<DismissRequest, 'dryRun'>;
  /** For one letter: the value to start mending from. */
  mend?: string;
}

interface DialogProps extends LetterAction {
  name: string;
  onDone: () => void;
  onClose: () => void;
}

function Conflicts({ conflicts }: { conflicts: Conflict[] }): ReactNode {
  return (
    <Alert color="orange" py="xs" title="This replay could do harm">
      <List size="sm">
        {conflicts.slice(0, CONFLICTS_SHOWN).map(({ message }, index) => (
          <List.Item key={index}>{message}</List.Item>
        ))}
        {conflicts.length > CONFLICTS_SHOWN && (
          <List.Item>And {formatCount(conflicts.length - CONFLICTS_SHOWN)} more.</List.Item>
        )}
      </List>
    </Alert>
  );
}

/** Forcing holds only for the request whose conflicts were on show. */
function ReplayDialog({ name, letters, mend, onDone, onClose }: DialogProps): ReactNode {
  const [request, setRequest] = useState<ReplayRequest>(letters);
  const [forced, setForced] = useState<ReplayRequest>();
  const preview = usePreview('deadLetters.replay', { params: { name }, body: { ...request, dryRun: true } });
  const { skipped = 0, conflicts = [] } = preview.data ?? {};
  const replay = useApiMutation('deadLetters.replay', {
    done: ({ replayed, remaining }) =>
      `Replayed ${plural(replayed, 'dead letter')}.${remaining > 0 ? ` About ${formatCount(remaining)} are left: replay again for those.` : ''}`,
    onSuccess: onDone,
  });
  const plan = preview.current ? preview.data : undefined;
  const force = forced === request;
  // An untouched value is sent as its original bytes.
  const mendTo = (text: string): void =>
    setRequest({
      ...request,
      items: letters.items?.map(({ id }) => (text === mend ? { id } : { id, valueText: text })),
    });
  return (
    <ConfirmDialog
      size="lg"
      title={mend === undefined ? 'Replay dead letters' : 'Mend and replay'}
      confirmLabel={plan ? `Replay ${plural(plan.replayed, 'dead letter')}` : 'Replay'}
      danger={force}
      disabled={!plan || plan.replayed === 0 || (plan.conflicts.length > 0 && !force)}
      mutation={replay}
      onConfirm={() => replay.mutate({ params: { name }, body: { ...request, force } })}
      onClose={onClose}
    >
      <Text>Each is written back to its topic once, with its key and headers.</Text>
      {mend !== undefined && (
        <Textarea
          label="Value"
          autosize
          minRows={4}
          maxRows={16}
          spellCheck={false}
          data-autofocus
          classNames={{ input: 'code' }}
          defaultValue={mend}
          onChange={(event) => mendTo(event.target.value)}
        />
      )}
      <TextInput
        label="Write to another topic"
        placeholder="The original topic"
        value={request.to ?? ''}
        onChange={(event) => setRequest({ ...request, to: event.target.value.trim() || undefined })}
      />
      <ProblemAlert error={preview.error} />
      {skipped > 0 && <Text c="dimmed">Left out, as replayed before: {formatCount(skipped)}.</Text>}
      {conflicts.length > 0 && (
        <>
          <Conflicts conflicts={conflicts} />
          <Checkbox
            label="Replay all the same"
            checked={force}
            disabled={!plan}
            onChange={() => setForced(force ? undefined : request)}
          />
        </>
      )}
    </ConfirmDialog>
  );
}

function DismissDialog({ name, letters, onDone, onClose }: DialogProps): ReactNode {
  const preview = useApi(
    'deadLetters.dismiss',
    { params: { name }, body: { ...letters, dryRun: true } },
    { refresh: false },
  );
  const dismiss = useApiMutation('deadLetters.dismiss', {
    done: ({ dismissed }) => `Dismissed ${plural(dismissed, 'dead letter')}.`,
    onSuccess: onDone,
  });
  return (
    <ConfirmDialog
      title="Dismiss dead letters"
      confirmLabel={preview.data ? `Dismiss ${plural(preview.data.dismissed, 'dead letter')}` : 'Dismiss'}
      disabled={!preview.data?.dismissed}
      mutation={{ isPending: dismiss.isPending, error: dismiss.error ?? preview.error }}
      onConfirm={() => dismiss.mutate({ params: { name }, body: letters })}
      onClose={onClose}
    >
      <Text>They leave the open list, stay in their topic, and can still be replayed.</Text>
    </ConfirmDialog>
  );
}

export function LetterActionDialog(props: DialogProps): ReactNode {
  return props.verb === 'Replay' ? <ReplayDialog {...props} /> : <DismissDialog {...props} />;
}
