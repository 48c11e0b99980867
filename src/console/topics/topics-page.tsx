import './topics.css';
import { Button, Checkbox, Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Topic, TopicStatus } from '../../contract/topics/topic.ts';
import { useApi } from '../shared/api.ts';
import type { Column } from '../shared/data-table.tsx';
import { FilterPill, useUrlChoice, ViewButton } from '../shared/filters.tsx';
import { formatCount, plural } from '../shared/format.ts';
import { List, useListQuery } from '../shared/list.tsx';
import { DialogButton } from '../shared/resource-actions.tsx';
import { Empty } from '../shared/states.tsx';
import { path, useUrlState } from '../shared/url-state.ts';
import { TextLink } from '../shared/values.tsx';
import { NamespaceList, useNamespaceFilter } from './namespace-list.tsx';
import { NewTopicDialog } from './new-topic-dialog.tsx';
import { StaleFigures } from './observed.tsx';
import { SystemPage, useSystem, within } from './system.tsx';
import {
  LastWrite,
  PartitionTrouble,
  Records,
  statusLabels,
  TopicLag,
  TopicStatusBadge,
  UNUSED_MEANING,
  Volume,
  WriteRate,
} from './topic-values.tsx';

const statuses = Object.keys(statusLabels) as TopicStatus[];

function Name({ of }: { of: Topic }): ReactNode {
  const { system, topic, topicId, topicStatus, owner, description } = of;
  const note = [owner, description].filter(Boolean).join(' · ');
  return (
    <>
      <Group gap="0 8px" miw={180}>
        <TextLink
          fw={550}
          to={within(system, path('topics', topic), topicStatus === 'DELETED' ? { topicId } : {})}
        >
          {topic}
        </TextLink>
        {topicStatus !== 'ACTIVE' && <TopicStatusBadge of={of} />}
        {topicStatus !== 'DELETED' && <PartitionTrouble of={of} />}
      </Group>
      {note && (
        <Text size="xs" c="dimmed" lineClamp={1} style={{ overflowWrap: 'anywhere' }}>
          {note}
        </Text>
      )}
    </>
  );
}

const columns: Column<Topic>[] = [
  { header: 'Topic', sort: 'topic', width: '42%', cell: (row) => <Name of={row} /> },
  { header: 'Partitions', sort: 'partitions', numeric: true, cell: (row) => formatCount(row.partitions) },
  { header: 'Records', sort: 'records', numeric: true, cell: (row) => <Records of={row} /> },
  { header: 'Volume', sort: 'volumeBytes', numeric: true, cell: (row) => <Volume of={row} /> },
  { header: 'Writes', sort: 'writeRate', numeric: true, cell: (row) => <WriteRate of={row} /> },
  { header: 'Lag', sort: 'lag', numeric: true, cell: (row) => <TopicLag of={row} /> },
  { header: 'Last write', sort: 'dataUpdateDate', numeric: true, cell: (row) => <LastWrite of={row} /> },
];

function useTopicFilter(): {
  system: string;
  internal: boolean;
  namespace?: string;
  owner?: string;
  topicStatus?: TopicStatus;
} {
  const [search] = useUrlState();
  return {
    system: useSystem(),
    internal: search.has('internal'),
    namespace: useNamespaceFilter(),
    owner: search.get('owner') ?? undefined,
    topicStatus: useUrlChoice('status', statuses),
  };
}

function View({ status }: { status?: TopicStatus }): ReactNode {
  const [, change] = useUrlState();
  const filter = useTopicFilter();
  const query = { ...filter, q: useListQuery().q, topicStatus: status, limit: 1 };
  const total = useApi('topics.list', { query }, { refresh: 15_000 }).data?.total;
  return (
    <ViewButton active={filter.topicStatus === status} count={total} onClick={() => change({ status })}>
      {status ? statusLabels[status] : 'Existing'}
    </ViewButton>
  );
}

function ClusterSummary(): ReactNode {
  const { data } = useApi('topics.cluster', { query: { system: useSystem() } });
  if (!data?.observedDate || data.partitions === null)
    return 'What each holds, who writes it and who reads it.';
  return (
    <Group gap="xs">
      {plural(data.partitions, 'partition')} on {plural(data.brokers.length, 'broker')}
      <PartitionTrouble of={data} />
    </Group>
  );
}

function TopicList(): ReactNode {
  const [, change] = useUrlState();
  const state = useListQuery('topic');
  const filter = useTopicFilter();
  const query = useApi('topics.list', { query: { ...state, ...filter } });
  const toolbar = (
    <>
      <Checkbox
        ml={4}
        label="Internal topics"
        checked={filter.internal}
        onChange={({ target }) => change({ internal: target.checked ? 'true' : null })}
      />
      <FilterPill name="owner" label="Owner" />
      <Button.Group ml="auto" aria-label="Status">
        {[undefined, ...statuses].map((status) => (
          <View key={status ?? ''} status={status} />
        ))}
      </Button.Group>
      {filter.topicStatus === 'DEACTIVE' && (
        <Text size="xs" c="dimmed" w="100%">
          {UNUSED_MEANING}
        </Text>
      )}
    </>
  );
  const empty = <Empty title="No topics yet">A topic appears here within seconds, whoever creates it.</Empty>;
  return (
    <>
      <StaleFigures
        observedDate={query.data?.items.find((row) => row.topicStatus !== 'DELETED')?.observedDate}
      />
      <div className="topics-layout">
        <NamespaceList internal={filter.internal} />
        <List
          label="Topics"
          {...{ state, query, columns, toolbar, empty }}
          rowKey={({ topicId }) => topicId}
          filterKeys={['namespace', 'noNamespace', 'owner', 'status']}
        />
      </div>
    </>
  );
}

export function TopicsPage(): ReactNode {
  return (
    <SystemPage
      title="Topics"
      description={<ClusterSummary />}
      actions={(system) => (
        <DialogButton needs="edit" label="New topic">
          {(close) => <NewTopicDialog system={system} onClose={close} />}
        </DialogButton>
      )}
    >
      {(system) => <TopicList key={system.name} />}
    </SystemPage>
  );
}
