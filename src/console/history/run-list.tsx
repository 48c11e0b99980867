import { Group, Text, TextInput } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import type { Run } from '../../contract/history.ts';
import { useApi } from '../shared/api.ts';
import type { Column } from '../shared/data-table.tsx';
import { UrlSelect, useUrlChoice } from '../shared/filters.tsx';
import { formatTime, sentenceCase } from '../shared/format.ts';
import { List, useListQuery } from '../shared/list.tsx';
import { localInputValue } from '../shared/local-time.ts';
import { measureColumns } from '../shared/measures.tsx';
import { Empty } from '../shared/states.tsx';
import { path, useUrlState } from '../shared/url-state.ts';
import { Elapsed, Muted, TextLink } from '../shared/values.tsx';
import { RunStatusBadge, runStatuses } from './run-status.tsx';

const jobColumn: Column<Run> = {
  header: 'Job',
  sort: 'taskName',
  cell: ({ taskName }) => <TextLink to={path('jobs', taskName)}>{taskName}</TextLink>,
};

const runColumns: Column<Run>[] = [
  {
    header: 'Started',
    sort: 'startDate',
    cell: ({ id, startDate }) => (
      <TextLink to={path('history', id)}>
        <span className="numeric">{formatTime(startDate)}</span>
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
          {endReason !== 'failed' && <Muted>{endReason}</Muted>}
        </Group>
        {error && (
          <Text size="xs" c="red" truncate maw={280} mt={2} title={error}>
            {error}
          </Text>
        )}
      </>
    ),
  },
  { header: 'Revision', numeric: true, cell: ({ revision }) => revision },
  { header: 'Duration', numeric: true, cell: (run) => <Elapsed from={run.startDate} to={run.endDate} /> },
  ...measureColumns,
];

function TimeFilter({ name, label }: { name: string; label: string }): ReactNode {
  const [search, change] = useUrlState();
  // A half-typed time is not in the URL, and must not be overwritten from it.
  const [draft, setDraft] = useState<string>();
  return (
    <TextInput
      size="xs"
      type="datetime-local"
      aria-label={label}
      leftSection={<Text size="xs">{label}</Text>}
      leftSectionWidth={label.length * 7 + 20}
      value={draft ?? localInputValue(search.get(name) ?? undefined)}
      onChange={({ target: { value } }) => {
        setDraft(value);
        change({ [name]: value && new Date(value).toJSON() });
      }}
      onBlur={() => setDraft(undefined)}
    />
  );
}

/** Every run, or those of one job. */
export function RunList({ taskId }: { taskId?: string }): ReactNode {
  const state = useListQuery('-startDate');
  const [search] = useUrlState();
  const status = useUrlChoice('status', runStatuses);
  const [from, to] = ['from', 'to'].map((key) => search.get(key) ?? undefined);
  const query = useApi('history.list', { query: { ...state, taskId, status, from, to } });
  const toolbar = (
    <>
      <UrlSelect
        name="status"
        label="Status"
        unset="Any status"
        options={runStatuses.map((value) => ({ value, label: sentenceCase(value) }))}
      />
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
      filterKeys={['status', 'from', 'to']}
      empty={
        <Empty title="No runs yet">
          A run starts when a job starts, and ends when it is paused, changed, restarted or fails.
        </Empty>
      }
    />
  );
}
