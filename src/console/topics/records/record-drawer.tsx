import { Button, CopyButton, Drawer, Group, Stack, Title } from '@mantine/core';
import type { ReactNode } from 'react';
import type { RecordQuery, TopicRecord } from '../../../contract/schemas/records.ts';
import type { Topic } from '../../../contract/topics/topic.ts';
import { useApi } from '../../shared/api.ts';
import { DataTable, type Column } from '../../shared/data-table.tsx';
import { Facts, Panel } from '../../shared/page.tsx';
import { Empty, Loaded } from '../../shared/states.tsx';
import { Ago, Muted } from '../../shared/values.tsx';
import { PayloadView } from './payload-view.tsx';
import { positionOf, recordTime } from './record-table.tsx';

type Header = { id: string; name: string; value: unknown };

function HeaderValue({ value }: Header): ReactNode {
  if (value === null) return <Muted>null</Muted>;
  if (typeof value === 'string') return <span className="code">{value}</span>;
  return (
    <>
      <span className="code">{(value as { base64: string }).base64}</span> <Muted>bytes, in base64</Muted>
    </>
  );
}

const headerColumns: Column<Header>[] = [
  { header: 'Name', width: '35%', cell: ({ name }) => <span className="code">{name}</span> },
  { header: 'Value', cell: (header) => <HeaderValue {...header} /> },
];

interface DetailsProps {
  system: string;
  onCopy: (record: TopicRecord) => void;
}

function Details({ record, system, onCopy }: DetailsProps & { record: TopicRecord }): ReactNode {
  const { key, keyInfo, value, valueInfo, timestamp } = record;
  const headers = Object.entries(record.headers).flatMap(([name, values]) =>
    [values].flat().map((one, index) => ({ id: `${index} ${name}`, name, value: one })),
  );
  return (
    <Stack>
      <Facts
        items={{
          Time: (
            <>
              {recordTime(record)}{' '}
              {timestamp && (
                <Muted>
                  <Ago time={timestamp} />
                </Muted>
              )}
            </>
          ),
        }}
      />
      <PayloadView label="Key" data={key} info={keyInfo} absent="It has no key." system={system} />
      <PayloadView
        label="Value"
        data={value}
        info={valueInfo}
        absent="A tombstone: compaction removes its key."
        system={system}
      />
      {headers.length > 0 && (
        <Stack gap={6}>
          <Title order={3}>Headers</Title>
          <Panel flush>
            <DataTable label="Headers" columns={headerColumns} rows={headers} rowKey={({ id }) => id} />
          </Panel>
        </Stack>
      )}
      <Group gap="xs">
        <CopyButton value={location.href}>
          {({ copied, copy }) => (
            <Button variant="default" onClick={copy}>
              {copied ? 'Copied' : 'Copy link'}
            </Button>
          )}
        </CopyButton>
        {!keyInfo.truncated && !valueInfo.truncated && (
          <Button variant="default" onClick={() => onCopy(record)}>
            Produce a copy
          </Button>
        )}
      </Group>
    </Stack>
  );
}

interface RecordDrawerProps extends Pick<DetailsProps, 'onCopy'> {
  topic: Topic;
  /** As `positionOf` gives it. */
  position: string;
  /** The record, if it is at hand. Otherwise it is read, as for a link that someone was sent. */
  record: TopicRecord | undefined;
  formats: Pick<RecordQuery, 'keyFormat' | 'valueFormat'>;
  onClose: () => void;
}

export function RecordDrawer({
  topic: { topic, system },
  position,
  record,
  formats,
  onCopy,
  onClose,
}: RecordDrawerProps): ReactNode {
  const [partition, offset] = position.split('-').map(Number);
  const query = useApi(
    'records.list',
    { params: { topic }, query: { system, partition, offset, limit: 1, ...formats } },
    { refresh: false, enabled: !record },
  );
  const show = (found: TopicRecord | undefined): ReactNode =>
    found && positionOf(found) === position ? (
      <Details record={found} {...{ system, onCopy }} />
    ) : (
      <Empty title="No record is at this offset">Retention or compaction may have removed it.</Empty>
    );
  return (
    <Drawer opened size={720} title={`Offset ${offset} of partition ${partition}`} onClose={onClose}>
      {record ? (
        show(record)
      ) : (
        <Loaded query={query}>
          {({ items, failures }) =>
            failures[0] ? (
              <Empty title="The partition cannot be read">{failures[0].error}</Empty>
            ) : (
              show(items[0])
            )
          }
        </Loaded>
      )}
    </Drawer>
  );
}
