import { Group } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Run } from '../../contract/history.ts';
import { useApi } from '../shared/api.ts';
import type { Column } from '../shared/data-table.tsx';
import { TimeFilter, UrlSelect, useUrlChoice } from '../shared/filters.tsx';
import { formatTime, wordOptions } from '../shared/format.ts';
import { List, useListQuery } from '../shared/list.tsx';
import { measureColumns } from '../shared/measures.tsx';
import { Empty } from '../shared/states.tsx';
import { path, useUrlState } from '../shared/url-state.ts';
import { Elapsed, Muted, StatusNote, TextLink } from '../shared/values.tsx';
import { OwnerLink, RunStatusBadge, runStatuses } from './run-status.tsx';

const kindTitles: Record<Run['kind'], string> = {
  connect: 'Connectors',
  transform: 'Transforms',
  batch: 'Tasks',
  verify: 'Verifications',
};

const jobColumn: Column<Run> = {
  header: 'Job or task',
  sort: 'taskName',
  width: '18%',
  cell: (run) => <OwnerLink of={run} />,
};

export const runColumns: Column<Run>[] = [
  {
    header: 'Started',
    sort: 'startDate',
    cell: ({ id, startDate }) => (
      <TextLink
        to={path('history', id)}
        style={{ fontVariantNumeric: 'tabular-nums' }}
        display="block"
        miw="6rem"
      >
        {formatTime(startDate)}
      </TextLink>
    ),
  },
  {
    header: 'Status',
    sort: 'status',
    cell: ({ status, endReason, error }) => (
      <>
        <Group gap={6} wrap="nowrap">
          <RunStatusBadge status={status} />
          {![status.toLowerCase(), 'finished'].includes(endReason ?? '') && <Muted>{endReason}</Muted>}
        </Group>
        <StatusNote error={error} />
      </>
    ),
  },
  { header: 'Revision', numeric: true, cell: ({ revision }) => revision },
  { header: 'Duration', numeric: true, cell: (run) => <Elapsed from={run.startDate} to={run.endDate} /> },
  ...measureColumns,
];

/** Every run, or those of one job or task. */
export function RunList({ taskId }: { taskId?: string }): ReactNode {
  const state = useListQuery('-startDate');
  const [search] = useUrlState();
  const status = useUrlChoice('status', runStatuses);
  const kind = useUrlChoice('kind', Object.keys(kindTitles) as Run['kind'][]);
  const [from, to] = ['from', 'to'].map((key) => search.get(key) ?? undefined);
  const query = useApi('history.list', { query: { ...state, taskId, kind, status, from, to } });
  const toolbar = (
    <>
      <UrlSelect name="status" label="Status" unset="Any status" options={wordOptions(runStatuses)} />
      {!taskId && (
        <UrlSelect
          name="kind"
          label="Kind"
          unset="Any kind"
          options={Object.entries(kindTitles).map(([value, label]) => ({ value, label }))}
        />
      )}
      <TimeFilter name="from" label="From" />
      <TimeFilter name="to" label="To" />
    </>
  );
  return (
    <List
      label="Runs"
      state={state}
      query={query}
      columns={taskId ? runColumns : [jobColumn, ...runColumns]}
      rowKey={({ id }) => id}
      searchable={!taskId}
      toolbar={toolbar}
      filterKeys={['status', 'kind', 'from', 'to']}
      empty={
        <Empty title="No runs yet">
          A run starts when a job starts, and ends when it is paused, changed, restarted or fails. Each
          attempt at a task is a run too.
        </Empty>
      }
    />
  );
}
