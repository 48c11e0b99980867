import { Button, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { tablePhases, type PipelineTable } from '../../contract/pipelines/tables.ts';
import { useApi } from '../shared/api.ts';
import type { Column } from '../shared/data-table.tsx';
import { useUrlChoice, ViewButton } from '../shared/filters.tsx';
import { formatCount, formatDuration, sentenceCase } from '../shared/format.ts';
import { List, useListQuery } from '../shared/list.tsx';
import { Empty } from '../shared/states.tsx';
import { useUrlState } from '../shared/url-state.ts';
import { Quantity, StatusNote, TextLink } from '../shared/values.tsx';
import { SyncBadge } from './pipeline-status.tsx';
import { isHalted, ResumeTable } from './resume-table.tsx';

const columns = (name: string): Column<PipelineTable>[] => [
  {
    header: 'Table',
    sort: 'source',
    width: '28%',
    cell: ({ source, target }) => (
      <div style={{ overflowWrap: 'anywhere' }}>
        <Text fw={550}>{source}</Text>
        <Text size="xs" c="dimmed">
          to {target}
        </Text>
      </div>
    ),
  },
  {
    header: 'Phase',
    sort: 'phase',
    cell: (table) => (
      <>
        <SyncBadge state={table.phase} />
        {isHalted(table) ? <StatusNote error={table.reason} /> : <StatusNote reason={table.reason} />}
        <ResumeTable name={name} table={table} />
      </>
    ),
  },
  {
    header: 'Rows',
    sort: 'rows',
    numeric: true,
    cell: ({ rows, exact, inexactReason }) => <Quantity value={rows} estimate={!exact && inexactReason} />,
  },
  {
    header: 'Pending',
    sort: 'pendingRows',
    numeric: true,
    cell: (one) => <Quantity value={one.pendingRows} />,
  },
  {
    header: 'Delay',
    sort: 'delaySeconds',
    numeric: true,
    cell: ({ delaySeconds }) => <Quantity value={delaySeconds} format={formatDuration} />,
  },
  {
    header: 'Rejected',
    sort: 'rejectedRows',
    numeric: true,
    cell: ({ source, rejectedRows, rejectedRowsTotal, maxRejectedRows }) =>
      rejectedRowsTotal === 0 ? (
        <Quantity value={0} />
      ) : (
        <TextLink
          to={`?${new URLSearchParams({ tab: 'rejected', table: source }).toString()}`}
          c={rejectedRows > 0 ? 'red' : undefined}
          title={`The table stops beyond ${formatCount(maxRejectedRows)}.`}
          underline="always"
        >
          {formatCount(rejectedRows)}
        </TextLink>
      ),
  },
];

export function TablesTab({ name }: { name: string }): ReactNode {
  const state = useListQuery('phase');
  const [, change] = useUrlState();
  const chosen = useUrlChoice('phase', tablePhases);
  const query = useApi('pipelineTables.list', {
    params: { name },
    query: { ...state, phase: chosen && [chosen] },
  });
  const phases = query.data?.phases;
  const toolbar = (
    <Button.Group>
      <ViewButton
        active={!chosen}
        count={phases?.reduce((sum, { tables }) => sum + tables, 0)}
        onClick={() => change({ phase: null })}
      >
        All
      </ViewButton>
      {phases?.map(({ phase, tables }) => (
        <ViewButton
          key={phase}
          active={phase === chosen}
          count={tables}
          alarming={isHalted({ phase })}
          onClick={() => change({ phase })}
        >
          {sentenceCase(phase)}
        </ViewButton>
      ))}
    </Button.Group>
  );
  return (
    <List
      label="Tables"
      {...{ state, query, toolbar }}
      columns={columns(name)}
      rowKey={({ source }) => source}
      filterKeys={['phase']}
      empty={<Empty title="No tables yet">They are listed once Heddle has found them in the source.</Empty>}
    />
  );
}
