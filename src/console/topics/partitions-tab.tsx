import { Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Topic, TopicPartition } from '../../contract/topics/topic.ts';
import { useApi } from '../shared/api.ts';
import type { Column } from '../shared/data-table.tsx';
import { formatBytes } from '../shared/format.ts';
import { LocalList } from '../shared/local-list.tsx';
import { DialogButton } from '../shared/resource-actions.tsx';
import { Loaded } from '../shared/states.tsx';
import { path } from '../shared/url-state.ts';
import { Muted, Quantity, StatusBadge, TextLink } from '../shared/values.tsx';
import { AddPartitionsDialog } from './change-dialogs.tsx';
import { ShareBar } from './share-bar.tsx';
import { within } from './system.tsx';
import { Records } from './topic-values.tsx';

function Health({ of: { leader, replicas, inSyncReplicas } }: { of: TopicPartition }): ReactNode {
  if (leader === null) return <StatusBadge tone="red">No leader</StatusBadge>;
  const behind = replicas.filter((broker) => !inSyncReplicas.includes(broker));
  if (behind.length === 0) return <Muted>in sync</Muted>;
  return <StatusBadge tone="orange">Out of sync: {behind.join(', ')}</StatusBadge>;
}

function columnsOf(meta: Topic, rows: TopicPartition[]): Column<TopicPartition>[] {
  const { system, topic, topicStatus } = meta;
  const most = Math.max(0, ...rows.map(({ records }) => records ?? 0));
  const offset = (header: string, field: 'startOffset' | 'endOffset'): Column<TopicPartition> => ({
    header,
    sort: field,
    numeric: true,
    cell: (row) => <Quantity value={row[field]} unknownReason={row.error} />,
  });
  const browse = (partition: number): string =>
    within(system, path('topics', topic), { tab: 'records', partition: String(partition) });
  return [
    {
      header: 'Partition',
      sort: 'partition',
      cell: ({ partition }) =>
        topicStatus === 'DELETED' ? (
          partition
        ) : (
          <TextLink to={browse(partition)} aria-label={`Records of partition ${partition}`}>
            {partition}
          </TextLink>
        ),
    },
    { header: 'Leader', sort: 'leader', cell: (row) => row.leader ?? <Muted>none</Muted> },
    { header: 'Replicas', cell: (row) => row.replicas.join(', ') },
    { header: 'Health', cell: (row) => <Health of={row} /> },
    offset('Start offset', 'startOffset'),
    offset('End offset', 'endOffset'),
    {
      header: 'Records',
      sort: 'records',
      numeric: true,
      cell: ({ records, error }) => (
        <ShareBar value={records} of={most}>
          <Records of={{ ...meta, records, recordsReason: error ?? meta.recordsReason }} />
        </ShareBar>
      ),
    },
    {
      header: 'Volume',
      sort: 'volumeBytes',
      numeric: true,
      cell: (row) => (
        <Quantity value={row.volumeBytes} format={formatBytes} unknownReason={meta.volumeReason} />
      ),
    },
  ];
}

export function PartitionsTab({ topic: meta }: { topic: Topic }): ReactNode {
  const { topic, system, topicId } = meta;
  const query = useApi('topics.partitions', { params: { topic }, query: { system, topicId } });
  return (
    <>
      <Group justify="space-between">
        <Text c="dimmed">Where its records lie, and how evenly they are spread.</Text>
        {meta.topicStatus !== 'DELETED' && (
          <DialogButton needs="edit" label="Add partitions" variant="default" icon={null}>
            {(close) => <AddPartitionsDialog topic={meta} onClose={close} />}
          </DialogButton>
        )}
      </Group>
      <Loaded query={query}>
        {({ items }) => (
          <LocalList
            label="Partitions"
            rows={items}
            columns={columnsOf(meta, items)}
            rowKey={(row) => String(row.partition)}
          />
        )}
      </Loaded>
    </>
  );
}
