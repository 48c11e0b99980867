import { Checkbox, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Silence } from '../../contract/alerts/silence.ts';
import { useApi, useApiMutation } from '../shared/api.ts';
import { ConfirmDialog } from '../shared/confirm-dialog.tsx';
import type { Column } from '../shared/data-table.tsx';
import { sentenceCase } from '../shared/format.ts';
import { List, useListQuery } from '../shared/list.tsx';
import { DialogButton } from '../shared/resource-actions.tsx';
import { Empty } from '../shared/states.tsx';
import { useUrlState } from '../shared/url-state.ts';
import { Ago, StatusBadge } from '../shared/values.tsx';
import { SilenceDialog } from './silence-dialog.tsx';

const tones = { ACTIVE: 'blue', SCHEDULED: 'yellow', ENDED: 'gray' } as const;

function coverage({ rule, subject }: Silence): string {
  const parts = Object.entries({ ...(rule && rule !== '*' && { rule }), ...subject });
  return parts.map((part) => part.join(' ')).join(' · ') || 'Every alert';
}

function EndDialog({ silence, onClose }: { silence: Silence; onClose: () => void }): ReactNode {
  const end = useApiMutation('silences.delete', { done: 'Ended the silence.', onSuccess: onClose });
  return (
    <ConfirmDialog
      title="End the silence?"
      confirmLabel="End now"
      mutation={end}
      onConfirm={() => end.mutate({ params: { id: silence.id } })}
      onClose={onClose}
    >
      <Text style={{ overflowWrap: 'anywhere' }}>
        It covers: <b>{coverage(silence)}</b>. Any of those that is firing is then sent to its channels.
      </Text>
    </ConfirmDialog>
  );
}

const columns: Column<Silence>[] = [
  {
    header: 'State',
    width: 120,
    cell: ({ state }) => <StatusBadge tone={tones[state]}>{sentenceCase(state)}</StatusBadge>,
  },
  {
    header: 'Covers',
    width: '48%',
    cell: (silence) => (
      <div style={{ overflowWrap: 'anywhere' }}>
        <Text fw={550}>{coverage(silence)}</Text>
        <Text size="xs" c="dimmed">
          {silence.comment}
        </Text>
      </div>
    ),
  },
  { header: 'Made by', cell: (silence) => silence.createdBy },
  { header: 'Start', sort: 'startDate', numeric: true, cell: (silence) => <Ago time={silence.startDate} /> },
  { header: 'End', sort: 'endDate', numeric: true, cell: (silence) => <Ago time={silence.endDate} /> },
  {
    header: 'Actions',
    hideHeader: true,
    width: 1,
    cell: (silence) =>
      silence.state !== 'ENDED' && (
        <DialogButton
          needs="operate"
          label="End now"
          icon={null}
          variant="default"
          size="compact-sm"
          aria-label={`End now: ${coverage(silence)}`}
        >
          {(close) => <EndDialog silence={silence} onClose={close} />}
        </DialogButton>
      ),
  },
];

export function SilencesTab(): ReactNode {
  const [search, change] = useUrlState();
  const ended = search.has('ended');
  const state = useListQuery('-endDate');
  const query = useApi('silences.list', {
    query: { ...state, state: ended ? ['ACTIVE', 'SCHEDULED', 'ENDED'] : undefined },
  });
  const toolbar = (
    <>
      <Checkbox
        ml={4}
        label="Ended silences"
        checked={ended}
        onChange={({ target }) => change({ ended: target.checked ? 'true' : null })}
      />
      <DialogButton needs="operate" label="New silence" ml="auto">
        {(close) => <SilenceDialog onClose={close} />}
      </DialogButton>
    </>
  );
  return (
    <List
      label="Silences"
      {...{ state, query, columns, toolbar }}
      rowKey={({ id }) => id}
      empty={
        <Empty title="Nothing is silenced">
          A silence holds back notifications for a time, such as during maintenance.
        </Empty>
      }
    />
  );
}
