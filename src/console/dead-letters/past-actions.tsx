import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Replay } from '../../contract/dead-letters/replay.ts';
import type { SetAside } from '../../contract/dead-letters/set-aside.ts';
import { RunStatusBadge } from '../history/run-status.tsx';
import { useApi } from '../shared/api.ts';
import { DataTable, type Column } from '../shared/data-table.tsx';
import { formatCount } from '../shared/format.ts';
import { Panel } from '../shared/page.tsx';
import { Ago } from '../shared/values.tsx';

const query = { limit: 10 };

const commonColumns: Column<Replay | SetAside>[] = [
  { header: 'When', width: 120, cell: (row) => <Ago time={'date' in row ? row.date : row.startDate} /> },
  { header: 'By', width: 140, cell: ({ by }) => by },
  { header: 'Status', width: 130, cell: ({ status }) => <RunStatusBadge status={status} /> },
];

const replayColumns: Column<Replay>[] = [
  ...commonColumns,
  {
    header: 'Outcome',
    cell: ({ topics, forced, error }) => (
      <>
        To {topics.join(', ')}
        {forced && ', in spite of conflicts'}
        <Text c="red">{error}</Text>
      </>
    ),
  },
  { header: 'Mended', numeric: true, cell: ({ mended }) => formatCount(mended) },
  { header: 'Replayed', numeric: true, cell: ({ replayed }) => formatCount(replayed) },
];

const searchColumns: Column<SetAside>[] = [
  ...commonColumns,
  { header: 'Outcome', cell: ({ progress, error }) => (error ? <Text c="red">{error}</Text> : progress) },
  { header: 'Set aside', numeric: true, cell: ({ rows }) => formatCount(rows.length) },
];

export function PastActions({ name }: { name: string }): ReactNode {
  const replays = useApi('deadLetters.replays', { params: { name }, query }).data?.items ?? [];
  const searches = useApi('setAsides.list', { params: { name }, query }).data?.items ?? [];
  return (
    <>
      {replays.length > 0 && (
        <Panel flush title="Latest replays">
          <DataTable label="Replays" columns={replayColumns} rows={replays} rowKey={({ id }) => id} />
        </Panel>
      )}
      {searches.length > 0 && (
        <Panel flush title="Latest searches for rejected rows">
          <DataTable label="Searches" columns={searchColumns} rows={searches} rowKey={({ id }) => id} />
        </Panel>
      )}
    </>
  );
}
