import {
  Alert,
  Box,
  MultiSelect,
  NativeSelect,
  NumberInput,
  SimpleGrid,
  Text,
  TextInput,
} from '@mantine/core';
import { useState, type ReactNode } from 'react';
import type { Group, OffsetMove, OffsetReset } from '../../contract/topics/group.ts';
import { useApiMutation } from '../shared/api.ts';
import { ConfirmDialog } from '../shared/confirm-dialog.tsx';
import { DataTable, type Column } from '../shared/data-table.tsx';
import { formatCount, plural } from '../shared/format.ts';
import { ProblemAlert } from '../shared/states.tsx';
import { Muted } from '../shared/values.tsx';
import { usePreview } from '../shared/use-preview.ts';

const targets: Record<OffsetReset['to'], string> = {
  earliest: 'The oldest record',
  latest: 'The end',
  time: 'A time',
  offset: 'An offset',
  shift: 'A number of records from here',
};
const SHOWN_MOVES = 200;

const columns: Column<OffsetMove>[] = [
  { header: 'Topic', cell: (move) => move.topic },
  { header: 'Partition', numeric: true, cell: (move) => move.partition },
  {
    header: 'From',
    numeric: true,
    cell: ({ from }) => (from === null ? <Muted>no commit</Muted> : formatCount(from)),
  },
  {
    header: 'To',
    numeric: true,
    cell: ({ from, to }) => (from === to ? <Muted>{formatCount(to)}</Muted> : <b>{formatCount(to)}</b>),
  },
  { header: 'Lag after', numeric: true, cell: (move) => formatCount(move.lag) },
];

function Moves({ moves, toEnd }: { moves: OffsetMove[]; toEnd: boolean }): ReactNode {
  const total = (direction: 1 | -1): number =>
    moves.reduce((sum, { from, to }) => sum + Math.max(0, direction * (to - (from ?? to))), 0);
  const first = moves.filter(({ from }) => from === null).length;
  const effects = [
    total(-1) > 0 && `Up to ${plural(total(-1), 'record')} will be read again.`,
    total(1) > 0 && `Up to ${plural(total(1), 'record')} will be skipped.`,
    toEnd && 'Whatever is written before you confirm is skipped too.',
    first > 0 && `${plural(first, 'partition')} will get a first commit.`,
  ];
  return (
    <>
      <Text fw={550} role="status">
        {effects.filter(Boolean).join(' ') || 'No offset would move.'}
      </Text>
      <Box
        className="panel"
        mah={280}
        style={{ overflowY: 'auto' }}
        tabIndex={0}
        role="group"
        aria-label="Preview"
      >
        <DataTable
          label="Moves"
          columns={columns}
          rows={moves.slice(0, SHOWN_MOVES)}
          rowKey={({ topic, partition }) => `${topic}/${partition}`}
        />
      </Box>
      {moves.length > SHOWN_MOVES && (
        <Muted>and {plural(moves.length - SHOWN_MOVES, 'more partition')}</Muted>
      )}
    </>
  );
}

/** Undefined until the time or the number that `to` needs has been typed. */
function targetOf(to: OffsetReset['to'], typed: string): OffsetReset | undefined {
  if (to === 'earliest' || to === 'latest') return { to };
  if (to === 'time')
    return Number.isNaN(Date.parse(typed)) ? undefined : { to, time: new Date(typed).toISOString() };
  return /\d/.test(typed) ? { to, [to]: Number(typed) } : undefined;
}

export function ResetDialog({ group: meta, onClose }: { group: Group; onClose: () => void }): ReactNode {
  const { group, system, topics } = meta;
  const [to, setTo] = useState<OffsetReset['to']>('earliest');
  const [typed, setTyped] = useState('');
  const [topic, setTopic] = useState(topics.length === 1 ? topics[0] : undefined);
  const [partitions, setPartitions] = useState<string[]>([]);
  const target = targetOf(to, typed);
  const body = target && {
    ...target,
    topic,
    partitions: partitions.length > 0 ? partitions.map(Number) : undefined,
  };
  const request = { params: { group }, query: { system } };
  const preview = usePreview('groups.resetOffsets', body && { ...request, body: { ...body, dryRun: true } });
  const reset = useApiMutation('groups.resetOffsets', {
    done: ({ moves }) => `Reset the offsets of ${plural(moves.length, 'partition')}.`,
    onSuccess: onClose,
  });
  const { refusal, moves } = preview.data ?? {};
  return (
    <ConfirmDialog
      danger
      size="xl"
      title={`Reset the offsets of ${group}`}
      confirmLabel="Reset offsets"
      disabled={!preview.current || refusal !== null || !moves?.some((move) => move.from !== move.to)}
      mutation={reset}
      onConfirm={() => body && reset.mutate({ ...request, body })}
      onClose={onClose}
    >
      <SimpleGrid cols={2} spacing="sm">
        <NativeSelect
          label="Topic"
          data={[{ value: '', label: 'Every topic that it has a commit on' }, ...topics]}
          value={topic ?? ''}
          onChange={(event) => {
            setTopic(event.target.value || undefined);
            setPartitions([]);
          }}
        />
        <MultiSelect
          label="Partitions"
          placeholder={partitions.length > 0 ? undefined : 'All'}
          searchable
          limit={200}
          disabled={!topic}
          data={meta.partitions
            .filter((row) => row.topic === topic)
            .map(({ partition }) => String(partition))}
          value={partitions}
          onChange={setPartitions}
        />
        <NativeSelect
          label="Move to"
          data={Object.entries(targets).map(([value, label]) => ({ value, label }))}
          value={to}
          onChange={(event) => {
            setTo(event.target.value as OffsetReset['to']);
            setTyped('');
          }}
        />
        {to === 'time' && (
          <TextInput
            type="datetime-local"
            step={1}
            label="Time, in your zone"
            value={typed}
            onChange={(event) => setTyped(event.target.value)}
          />
        )}
        {(to === 'offset' || to === 'shift') && (
          <NumberInput
            label={to === 'offset' ? 'The next offset to read' : 'Records, negative to go back'}
            hideControls
            allowDecimal={false}
            allowNegative={to === 'shift'}
            value={typed}
            onChange={(value) => setTyped(String(value))}
          />
        )}
      </SimpleGrid>
      <ProblemAlert error={preview.error} />
      {refusal && (
        <Alert color="yellow" py="xs">
          {refusal}
        </Alert>
      )}
      {moves && <Moves moves={moves} toEnd={to === 'latest'} />}
    </ConfirmDialog>
  );
}
