import { Button, Group, NativeSelect, Text } from '@mantine/core';
import { useEffect, useState, type ReactNode } from 'react';
import { MAX_LIMIT } from '../../contract/list.ts';
import type { PipelineTable, RejectedTableRow } from '../../contract/pipelines/tables.ts';
import { Allowed } from '../shared/allowed.tsx';
import { useApi } from '../shared/api.ts';
import type { Column } from '../shared/data-table.tsx';
import { UrlSelect, useUrlChoice } from '../shared/filters.tsx';
import { formatCount, formatValue, sentenceCase } from '../shared/format.ts';
import { List, useListQuery } from '../shared/list.tsx';
import { CodeBlock } from '../shared/code-block.tsx';
import { Empty, Loaded } from '../shared/states.tsx';
import { useUrlState } from '../shared/url-state.ts';
import { Ago, Unknown } from '../shared/values.tsx';
import { SyncBadge } from './pipeline-status.tsx';
import { DismissDialog, RetryDialog, type RowChoice } from './rejected-dialogs.tsx';
import { ResumeTable } from './resume-table.tsx';

const CLOSED = [
  { value: 'REPLAYED', label: 'Retried' },
  { value: 'DISMISSED', label: 'Dismissed' },
] as const;

const columns: Column<RejectedTableRow>[] = [
  {
    header: 'Row',
    width: '38%',
    cell: ({ key, row }) => (
      <details style={{ overflowWrap: 'anywhere' }}>
        <summary className="code">{JSON.stringify(key)}</summary>
        <CodeBlock label="Values">{formatValue(row ?? 'The row is too large to show.')}</CodeBlock>
      </details>
    ),
  },
  { header: 'Change', cell: ({ operation }) => (operation ? sentenceCase(operation) : <Unknown />) },
  { header: 'Reason', cell: ({ reason }) => <Text style={{ overflowWrap: 'anywhere' }}>{reason}</Text> },
  { header: 'When', numeric: true, cell: ({ timestamp }) => <Ago time={timestamp} /> },
];

function RejectedRows({ name, table }: { name: string; table: PipelineTable }): ReactNode {
  const params = { name, table: table.source };
  const { sort: _, ...state } = useListQuery();
  const closed = useUrlChoice('status', ['REPLAYED', 'DISMISSED'] as const);
  const query = useApi('pipelineTables.rejectedRows', {
    params,
    query: { ...state, status: closed && [closed] },
  });
  const [ticked, setTicked] = useState<ReadonlySet<string>>(new Set());
  const [action, setAction] = useState<{ verb: 'Retry' | 'Dismiss'; rows: RowChoice }>();
  // What has left the page, by a filter or by someone else's retry, is no longer chosen.
  const items = query.data?.items.filter(({ id }) => ticked.has(id)).map(({ id }) => ({ id })) ?? [];
  const mayTakeAll = !closed && !state.q && table.rejectedRows > 0;
  const Dialog = action?.verb === 'Retry' ? RetryDialog : DismissDialog;
  const toolbar = (
    <>
      <UrlSelect name="status" label="Status" unset="Open" options={CLOSED} />
      <Allowed to="operate">
        <Group gap="xs" ml="auto">
          {(['Dismiss', 'Retry'] as const).map((one) => (
            <Button
              key={one}
              variant={one === 'Retry' ? 'filled' : 'default'}
              disabled={items.length === 0 && !mayTakeAll}
              onClick={() => setAction({ verb: one, rows: items.length > 0 ? { items } : { all: true } })}
            >
              {one} {items.length > 0 ? formatCount(items.length) : 'all'}
            </Button>
          ))}
        </Group>
      </Allowed>
    </>
  );
  return (
    <>
      <List
        label="Rejected rows"
        {...{ state, query, columns, toolbar }}
        rowKey={({ id }) => id}
        selection={{ selected: ticked, onChange: setTicked }}
        filterKeys={['status']}
        empty={<Empty title="None is open">Each has been retried or dismissed.</Empty>}
      />
      {action && (
        <Dialog
          params={params}
          rows={action.rows}
          onClose={() => setAction(undefined)}
          onDone={() => {
            setAction(undefined);
            setTicked(new Set());
          }}
        />
      )}
    </>
  );
}

export function RejectedTab({ name }: { name: string }): ReactNode {
  const [search, change] = useUrlState();
  const query = useApi('pipelineTables.list', {
    params: { name },
    query: { sort: '-rejectedRows', limit: MAX_LIMIT },
  });
  const tables = query.data?.items.filter(({ rejectedRowsTotal }) => rejectedRowsTotal > 0) ?? [];
  const table = tables.find(({ source }) => source === search.get('table')) ?? tables[0];
  // The order changes with the counts, and the table on show must not.
  useEffect(() => {
    if (table && table.source !== search.get('table')) change({ table: table.source });
  });
  return (
    <Loaded query={query}>
      {() =>
        table ? (
          <>
            <Group gap="sm">
              <NativeSelect
                aria-label="Table"
                maw={420}
                data={tables.map(({ source, rejectedRows }) => ({
                  value: source,
                  label: `${source} (${formatCount(rejectedRows)})`,
                }))}
                value={table.source}
                onChange={(event) => change({ table: event.target.value })}
              />
              <SyncBadge state={table.phase} />
              <Text c="dimmed">It stops when more than {formatCount(table.maxRejectedRows)} are open.</Text>
              <ResumeTable name={name} table={table} />
            </Group>
            <RejectedRows key={table.source} name={name} table={table} />
          </>
        ) : (
          <div className="panel">
            <Empty title="No row has been rejected">
              A row that the target refuses is set aside here with the reason, and can be retried.
            </Empty>
          </div>
        )
      }
    </Loaded>
  );
}
