import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Group, GroupPartition } from '../../contract/topics/group.ts';
import type { Column } from '../shared/data-table.tsx';
import { TopicLink } from '../shared/datasets.tsx';
import { formatCount } from '../shared/format.ts';
import { LocalList } from '../shared/local-list.tsx';
import { Empty } from '../shared/states.tsx';
import { path } from '../shared/url-state.ts';
import { Muted, Quantity, TextLink } from '../shared/values.tsx';
import { ShareBar } from '../topics/share-bar.tsx';
import { within } from '../topics/system.tsx';
import { TimeBehind } from './group-values.tsx';

type Member = Group['memberList'][number];

/** Where records wait, it leads to them. */
function Committed({ row, system }: { row: GroupPartition; system: string }): ReactNode {
  const { topic, partition, committedOffset: offset, lag } = row;
  if (offset === null) return <Muted>no commit</Muted>;
  if (!lag) return <Quantity value={offset} />;
  const query = { tab: 'records', partition: String(partition), from: 'offset', offset: String(offset) };
  return (
    <TextLink
      className="numeric"
      to={within(system, path('topics', topic), query)}
      aria-label={`${formatCount(offset)}: show the records that wait`}
    >
      {formatCount(offset)}
    </TextLink>
  );
}

export function PartitionLags({ group }: { group: Group }): ReactNode {
  const { system, partitions, memberList, lagSecondsExact } = group;
  const clients = new Map(memberList.map(({ memberId, clientId }) => [memberId, clientId]));
  const clientOf = ({ memberId }: GroupPartition): string => clients.get(memberId ?? '') ?? '';
  const most = partitions.reduce((max, { lag }) => Math.max(max, lag ?? 0), 0);
  const columns: Column<GroupPartition>[] = [
    { header: 'Topic', sort: 'topic', cell: ({ topic }) => <TopicLink {...{ topic, system }} /> },
    { header: 'Partition', sort: 'partition', numeric: true, cell: (row) => row.partition },
    {
      header: 'Member',
      sort: 'memberId',
      cell: (row) =>
        row.memberId ? (
          <span title={row.memberId}>{clientOf(row) || row.memberId}</span>
        ) : (
          <Muted>none</Muted>
        ),
    },
    { header: 'Committed offset', numeric: true, cell: (row) => <Committed {...{ row, system }} /> },
    { header: 'End offset', numeric: true, cell: (row) => <Quantity value={row.endOffset} /> },
    {
      header: 'Lag',
      sort: 'lag',
      numeric: true,
      cell: ({ lag, committedOffset }) => (
        <ShareBar value={lag} of={most} color="orange">
          <Quantity
            value={lag}
            unknownReason={
              committedOffset === null ? 'The group has no commit here.' : 'The end offset cannot be read.'
            }
          />
        </ShareBar>
      ),
    },
    {
      header: 'Time behind',
      sort: 'lagSeconds',
      numeric: true,
      cell: ({ lagSeconds }) => <TimeBehind of={{ lagSeconds, lagSecondsExact }} />,
    },
  ];
  return (
    <LocalList
      label="Partitions"
      rows={partitions}
      columns={columns}
      rowKey={({ topic, partition }) => `${topic}/${partition}`}
      searchText={group.topics.length > 1 ? (row) => `${row.topic} ${clientOf(row)}` : undefined}
      empty={<Empty title="No partitions">The group has no commit and no assignment.</Empty>}
    />
  );
}

export function MemberList({ group: { system, memberList, members, error } }: { group: Group }): ReactNode {
  const columns: Column<Member>[] = [
    {
      header: 'Client',
      sort: 'clientId',
      width: '40%',
      cell: ({ clientId, instanceId, memberId }) => (
        <>
          <Text fw={550}>
            {clientId} {instanceId && <Muted>instance {instanceId}</Muted>}
          </Text>
          <Text className="code" size="xs" c="dimmed">
            {memberId}
          </Text>
        </>
      ),
    },
    { header: 'Host', sort: 'host', cell: ({ host }) => host.replace(/^\//, '') },
    {
      header: 'Assigned partitions',
      cell: ({ assignment }) =>
        assignment.length === 0 ? (
          <Muted>none</Muted>
        ) : (
          assignment.map(({ topic, partitions }) => (
            <div key={topic}>
              <TopicLink {...{ topic, system }} />{' '}
              <Muted>{partitions.toSorted((a, b) => a - b).join(', ')}</Muted>
            </div>
          ))
        ),
    },
  ];
  const empty =
    members === 0 ? (
      <Empty title="No members">No consumer is connected, so the offsets can be reset.</Empty>
    ) : (
      <Empty title="The members are unknown">{error}</Empty>
    );
  return (
    <LocalList
      label="Members"
      rows={memberList}
      columns={columns}
      rowKey={({ memberId }) => memberId}
      empty={empty}
    />
  );
}
