import './records.css';
import { Anchor, Badge } from '@mantine/core';
import { memo, type ReactNode } from 'react';
import type { TopicRecord } from '../../../contract/schemas/records.ts';
import { DataTable, type Column } from '../../shared/data-table.tsx';
import { formatBytes } from '../../shared/format.ts';
import { Muted } from '../../shared/values.tsx';
import { PayloadPreview } from '../../shared/record-content.tsx';

export function positionOf({ partition, offset }: TopicRecord): string {
  return `${partition}-${offset}`;
}

/** To the millisecond, in the browser's zone: 2025-03-01 14:05:09.120. */
export function recordTime({ timestamp }: TopicRecord): string {
  if (timestamp === null) return 'not set';
  const time = new Date(timestamp);
  const local = new Date(time.getTime() - time.getTimezoneOffset() * 60_000);
  return local.toJSON()?.replace('T', ' ').slice(0, -1) ?? timestamp;
}

const Key = memo(({ record }: { record: TopicRecord }) => (
  <PayloadPreview data={record.key} info={record.keyInfo} absent={<Muted>none</Muted>} />
));
const Value = memo(({ record }: { record: TopicRecord }) => (
  <PayloadPreview
    data={record.value}
    info={record.valueInfo}
    absent={<Badge color="gray">Tombstone</Badge>}
  />
));

interface RecordTableProps {
  records: TopicRecord[];
  onOpen: (record: TopicRecord) => void;
  empty: ReactNode;
}

export function RecordTable({ records, onOpen, empty }: RecordTableProps): ReactNode {
  const columns: Column<TopicRecord>[] = [
    {
      header: 'Time',
      width: 180,
      cell: (row) => <span className="numeric">{recordTime(row)}</span>,
    },
    { header: 'Partition', width: 68, numeric: true, cell: (row) => row.partition },
    {
      header: 'Offset',
      width: 96,
      numeric: true,
      cell: (row) => (
        <Anchor
          component="button"
          className="record-opener numeric"
          aria-label={`Open offset ${row.offset} of partition ${row.partition}`}
          onClick={() => onOpen(row)}
        >
          {row.offset}
        </Anchor>
      ),
    },
    {
      header: 'Key',
      width: records.some(({ keyInfo }) => keyInfo.format !== 'null') ? '12%' : 52,
      cell: (row) => <Key record={row} />,
    },
    { header: 'Value', cell: (row) => <Value record={row} /> },
    {
      header: 'Size',
      width: 76,
      numeric: true,
      cell: ({ valueInfo: { size } }) =>
        size !== null && (
          <Muted>
            <span className="numeric">{formatBytes(size)}</span>
          </Muted>
        ),
    },
  ];
  return (
    <div className="panel record-table" style={{ overflow: 'hidden' }}>
      <DataTable label="Records" columns={columns} rows={records} rowKey={positionOf} empty={empty} />
    </div>
  );
}
