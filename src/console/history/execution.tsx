import { Badge, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { BadRow, Execution, LogLine } from '../../contract/batch/execution.ts';
import type { Run } from '../../contract/history.ts';
import { useApi, useClient } from '../shared/api.ts';
import type { Column } from '../shared/data-table.tsx';
import { DownloadButton } from '../shared/download-button.tsx';
import { formatCount, formatTime, sentenceCase } from '../shared/format.ts';
import { List, usePageQuery } from '../shared/list.tsx';
import { PageTabs } from '../shared/page.tsx';
import { Empty } from '../shared/states.tsx';
import { path } from '../shared/url-state.ts';
import { Quantity, StatusBadge, TextLink } from '../shared/values.tsx';

export function executionFacts(execution: Execution): Record<string, ReactNode> {
  const { instanceId, logicalTime, attempt, auditTrailId, runner, markBefore, markAfter, rowsRead } =
    execution;
  return {
    Instance: (
      <>
        <TextLink to={path('task-instances', instanceId)}>{formatTime(logicalTime)}</TextLink>, attempt{' '}
        {attempt}
      </>
    ),
    'Audit trail': auditTrailId,
    Runner: runner,
    'Rows read': <Quantity value={rowsRead} />,
    'Watermark before': markBefore && <span className="code">{markBefore}</span>,
    'Watermark after': markAfter && <span className="code">{markAfter}</span>,
  };
}

/** Lines and bad rows have no key of their own, and may repeat. */
function keyByPlace<T>(rows: T[] = []): (row: T) => string {
  return (row) => String(rows.indexOf(row));
}

const levelTones = { info: 'gray', warn: 'yellow', error: 'red' } as const;

const logColumns: Column<LogLine>[] = [
  {
    header: 'Time',
    width: 1,
    cell: ({ date }) => (
      <time className="numeric" dateTime={date} title={date}>
        {formatTime(date)}
      </time>
    ),
  },
  {
    header: 'Level',
    width: 1,
    cell: ({ level }) => <StatusBadge tone={levelTones[level]}>{sentenceCase(level)}</StatusBadge>,
  },
  { header: 'Message', cell: ({ message }) => <span className="code">{message}</span> },
];

function Log({ id }: { id: string }): ReactNode {
  const state = usePageQuery();
  const query = useApi('history.log', { params: { id }, query: state });
  return (
    <List
      label="Log"
      {...{ state, query }}
      searchable={false}
      columns={logColumns}
      rowKey={keyByPlace(query.data?.items)}
      empty={
        <Empty title="Nothing has been logged">What a runner does for this execution appears here.</Empty>
      }
    />
  );
}

const badRowColumns: Column<BadRow>[] = [
  { header: 'Line', numeric: true, width: 1, cell: ({ line }) => <Quantity value={line} /> },
  { header: 'Column', cell: ({ column }) => column },
  {
    header: 'Reason',
    width: '30%',
    cell: ({ reason }) => <span style={{ overflowWrap: 'anywhere' }}>{reason}</span>,
  },
  {
    header: 'Row',
    width: '35%',
    cell: ({ text }) => (
      <Text className="code" fz="xs" lineClamp={4}>
        {text}
      </Text>
    ),
  },
  { header: 'File', cell: ({ file }) => <span className="code">{file}</span> },
];

const formats = { csv: 'CSV', jsonl: 'JSON Lines' };

function BadRowList({ run: { id, rowsBad }, execution }: { run: Run; execution: Execution }): ReactNode {
  const state = usePageQuery();
  const client = useClient();
  const query = useApi('history.badRows', { params: { id }, query: state });
  const kept = execution.badRowsKept;
  const toolbar = kept > 0 && (
    <>
      {(Object.keys(formats) as (keyof typeof formats)[]).map((format) => (
        <DownloadButton
          key={format}
          fileName={`bad-rows-${execution.auditTrailId}.${format}`}
          request={() => client.download('history.downloadBadRows', { params: { id }, query: { format } })}
        >
          Download as {formats[format]}
        </DownloadButton>
      ))}
      {rowsBad !== null && kept < rowsBad && (
        <Text c="dimmed">
          {formatCount(kept)} of the {formatCount(rowsBad)} were kept.
        </Text>
      )}
    </>
  );
  return (
    <List
      label="Bad rows"
      {...{ state, query, toolbar }}
      searchable={false}
      columns={badRowColumns}
      rowKey={keyByPlace(query.data?.items)}
      empty={
        <Empty title={rowsBad ? 'Its bad rows were not kept' : 'No bad rows'}>
          A row that Heddle cannot load appears here, with its line and the reason.
        </Empty>
      }
    />
  );
}

export function ExecutionTabs({ run, execution }: { run: Run; execution: Execution }): ReactNode {
  const badge = execution.badRowsKept > 0 && <Badge color="red">{formatCount(execution.badRowsKept)}</Badge>;
  return (
    <PageTabs
      tabs={[
        { id: 'log', label: 'Log', content: <Log id={run.id} /> },
        { id: 'bad-rows', label: 'Bad rows', badge, content: <BadRowList {...{ run, execution }} /> },
      ]}
    />
  );
}
