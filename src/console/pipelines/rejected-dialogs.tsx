import { Checkbox, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import type { RetryRequest } from '../../contract/pipelines/tables.ts';
import { statusOf, useApiMutation } from '../shared/api.ts';
import { ConfirmDialog } from '../shared/confirm-dialog.tsx';
import { formatCount, plural } from '../shared/format.ts';
import { usePreview } from '../shared/use-preview.ts';

export type RowChoice = Pick<RetryRequest, 'items' | 'all'>;

interface DialogProps {
  params: { name: string; table: string };
  rows: RowChoice;
  onDone: () => void;
  onClose: () => void;
}

export function RetryDialog({ params, rows, onDone, onClose }: DialogProps): ReactNode {
  const [force, setForce] = useState(false);
  const preview = usePreview('pipelineTables.retry', { params, body: { ...rows, force, dryRun: true } });
  const retry = useApiMutation('pipelineTables.retry', {
    done: ({ retried, remaining }) =>
      `Sent ${plural(retried, 'row')} again.${remaining > 0 ? ` About ${formatCount(remaining)} are left: retry again for those.` : ''}`,
    onSuccess: onDone,
  });
  const plan = preview.current ? preview.data : undefined;
  const error = retry.error ?? preview.error;
  return (
    <ConfirmDialog
      title={`Retry rows of ${params.table}`}
      confirmLabel={plan?.retried ? `Retry ${plural(plan.retried, 'row')}` : 'Retry'}
      danger={force}
      disabled={!plan || plan.retried + plan.superseded === 0}
      mutation={{ isPending: retry.isPending, error }}
      onConfirm={() => retry.mutate({ params, body: { ...rows, force } })}
      onClose={onClose}
    >
      <Text>
        Mend the target first: a row that it still refuses is set aside anew. The pipeline stops reading for a
        moment, so that no newer change is overwritten.
      </Text>
      {!!plan?.superseded && (
        <Text>Dismissed instead, as the row has changed since: {formatCount(plan.superseded)}.</Text>
      )}
      {!!plan?.skipped && <Text c="dimmed">Left out, as retried before: {formatCount(plan.skipped)}.</Text>}
      {(force || statusOf(error) === 409) && (
        <Checkbox
          label="Retry even if a newer change cannot be ruled out"
          checked={force}
          onChange={(event) => setForce(event.target.checked)}
        />
      )}
    </ConfirmDialog>
  );
}

export function DismissDialog({ params, rows, onDone, onClose }: DialogProps): ReactNode {
  const { data, error } = usePreview('pipelineTables.dismiss', { params, body: { ...rows, dryRun: true } });
  const dismiss = useApiMutation('pipelineTables.dismiss', {
    done: ({ dismissed }) => `Dismissed ${plural(dismissed, 'row')}.`,
    onSuccess: onDone,
  });
  return (
    <ConfirmDialog
      title={`Dismiss rows of ${params.table}`}
      confirmLabel={data ? `Dismiss ${plural(data.dismissed, 'row')}` : 'Dismiss'}
      disabled={!data?.dismissed}
      mutation={{ isPending: dismiss.isPending, error: dismiss.error ?? error }}
      onConfirm={() => dismiss.mutate({ params, body: rows })}
      onClose={onClose}
    >
      <Text>
        The target stays without these changes. They no longer count towards the threshold, and can still be
        retried.
      </Text>
    </ConfirmDialog>
  );
}
