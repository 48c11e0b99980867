import { SimpleGrid } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Topic, TopicConsumer } from '../../contract/topics/topic.ts';
import { GroupLink, lagColumns, ProgressBadge, stateInWords } from '../groups/group-values.tsx';
import { SubjectLink } from '../schemas/subject-values.tsx';
import { PermissionsPanel } from '../access/standing.tsx';
import { useApi } from '../shared/api.ts';
import { DataTable, type Column } from '../shared/data-table.tsx';
import { formatBytes, formatCount, formatRate, plural } from '../shared/format.ts';
import { Facts, Panel, Stats } from '../shared/page.tsx';
import { useTimeRange } from '../shared/time-range.tsx';
import { Ago, Muted, Quantity, TextLink, Unknown } from '../shared/values.tsx';
import { ChartRow } from './chart-row.tsx';
import { within } from './system.tsx';
import { TopicUsers } from './topic-users.tsx';
import { Created, LastWrite, Records, settingInWords, TopicLag, Volume, WriteRate } from './topic-values.tsx';

type Props = { topic: Topic };

const SHOWN_GROUPS = 10;

function Headlines({ topic }: Props): ReactNode {
  const { partitions, replicatedBytes, consumers } = topic;
  const groups =
    consumers.length > 1 ? `the largest of ${formatCount(consumers.length)} groups` : consumers[0]?.group;
  return (
    <Stats
      items={[
        { label: 'Records', value: <Records of={topic} />, note: `in ${plural(partitions, 'partition')}` },
        {
          label: 'Volume',
          value: <Volume of={topic} />,
          note:
            topic.replicationFactor === 1
              ? 'not replicated'
              : replicatedBytes !== null && `${formatBytes(replicatedBytes)} with replicas`,
        },
        {
          label: 'Write rate',
          value: <WriteRate of={topic} />,
          note: (
            <>
              last write: <LastWrite of={topic} />
            </>
          ),
        },
        { label: 'Lag', value: <TopicLag of={topic} />, note: groups ?? 'no consumer group' },
      ]}
    />
  );
}

function Charts({ topic: { topic, system, topicId } }: Props): ReactNode {
  const range = useTimeRange();
  const query = useApi(
    'topics.series',
    { params: { topic }, query: { ...range.query, system, topicId } },
    { refresh: false },
  );
  return (
    <ChartRow
      range={range}
      query={query}
      charts={[
        { label: 'Volume', color: 'brand', format: formatBytes, value: (point) => point.volumeBytes },
        { label: 'Write rate', color: 'teal', format: formatRate, value: (point) => point.writeRate },
        { label: 'Lag', color: 'orange', format: formatCount, value: (point) => point.lag },
      ]}
    />
  );
}

function Consumers({ topic: { topic, system, consumers } }: Props): ReactNode {
  if (consumers.length === 0) return null;
  const columns: Column<TopicConsumer>[] = [
    { header: 'Group', width: '34%', cell: ({ group }) => <GroupLink {...{ group, system }} /> },
    { header: 'Progress', cell: (row) => <ProgressBadge progress={row.progress} /> },
    { header: 'State', cell: (row) => stateInWords(row.state) },
    { header: 'Members', numeric: true, cell: (row) => <Quantity value={row.members} /> },
    ...lagColumns,
  ];
  const rows = consumers.toSorted((a, b) => (b.lag ?? -1) - (a.lag ?? -1)).slice(0, SHOWN_GROUPS);
  const all = (
    <TextLink to={within(system, '/groups', { topic })}>All {plural(consumers.length, 'group')}</TextLink>
  );
  return (
    <Panel title="Consumer groups" flush actions={rows.length < consumers.length && all}>
      <DataTable label="Consumer groups" columns={columns} rows={rows} rowKey={({ group }) => group} />
    </Panel>
  );
}

export function OverviewTab({ topic }: Props): ReactNode {
  const { system, schemaName, retentionMs, cleanupPolicy } = topic;
  const none = <Muted>none</Muted>;
  const filteredBy = (field: 'owner' | 'namespace'): ReactNode => {
    const value = topic[field];
    return value ? <TextLink to={within(system, '/topics', { [field]: value })}>{value}</TextLink> : none;
  };
  const retention = retentionMs === null ? <Unknown /> : settingInWords('retention.ms', String(retentionMs));
  return (
    <>
      <Headlines topic={topic} />
      <Charts topic={topic} />
      <Consumers topic={topic} />
      <SimpleGrid cols={{ base: 1, md: 2 }}>
        <Panel title="Ownership and use">
          <Facts
            items={{
              Owner: filteredBy('owner'),
              Namespace: filteredBy('namespace'),
              Schema: schemaName ? (
                <>
                  <SubjectLink subject={schemaName} system={system} />{' '}
                  <Muted>
                    version {topic.schemaVersion}, id {topic.schemaId}
                  </Muted>
                </>
              ) : (
                none
              ),
              'Written by': <TopicUsers list={topic.sourceList} />,
              'Read by': <TopicUsers list={topic.targetList} />,
            }}
          />
        </Panel>
        <Panel title="Storage">
          <Facts
            items={{
              Retention: cleanupPolicy === 'compact' ? 'the newest record of each key' : retention,
              'Cleanup policy': cleanupPolicy ?? <Unknown />,
              'Replication factor': topic.replicationFactor,
              Created: <Created of={topic} />,
              'First record': topic.dataCreateDate && <Ago time={topic.dataCreateDate} />,
              "Kafka's id": <span className="code">{topic.kafkaTopicId}</span>,
            }}
          />
        </Panel>
      </SimpleGrid>
      <PermissionsPanel holders={topic.permissions} />
    </>
  );
}
