import type { Static } from 'typebox';
import { Count, Decimal, Flag, Items, Nullable, Optional, Shape, Text, Time } from '../fields.ts';
import { listQuery, PageOf } from '../list.ts';
import { operationGroup } from '../operation.ts';
import { DryRunQuery } from '../resource.ts';
import { systemQuery } from '../schemas/schema.ts';
import { SeriesQuery, seriesRangeFields } from '../series.ts';
import { Cluster } from './cluster.ts';
import { Group, GroupProgress, GroupSummary, OffsetReset, OffsetResetResult } from './group.ts';
import {
  NewTopic,
  Topic,
  TopicChange,
  TopicDependents,
  TopicNamespace,
  TopicPartition,
  TopicStatus,
} from './topic.ts';

const { system } = systemQuery;
const internal = Optional(Flag('Includes internal topics.'));
const SystemQuery = Shape({ system });
const WriteQuery = Shape({ system, ...DryRunQuery.properties });
const OneTopicQuery = Shape({
  system,
  topicId: Optional(Text('Picks an earlier, deleted topic of this name.', { maxLength: 100 })),
});

export const topicSortFields = [
  'topic',
  'namespace',
  'owner',
  'topicStatus',
  'partitions',
  'records',
  'volumeBytes',
  'writeRate',
  'lag',
  'topicCreateDate',
  'dataUpdateDate',
] as const;
const groupSortFields = ['group', 'state', 'members', 'lag', 'lagSeconds', 'progress'] as const;

const TopicSeries = Shape({
  ...seriesRangeFields,
  points: Items(
    Shape({
      time: Time('The end of the step.'),
      volumeBytes: Count('The volume then.'),
      records: Count('The records kept then.'),
      writeRate: Nullable(Decimal('Offsets written a second during the step.')),
      lag: Count('The largest lag of any of its groups then.'),
    }),
    'Oldest first, from when the topic was first seen.',
  ),
});
export type TopicSeries = Static<typeof TopicSeries>;

const GroupSeries = Shape({
  ...seriesRangeFields,
  points: Items(
    Shape({
      time: Time('The end of the step.'),
      lag: Count('The lag then.'),
      consumeRate: Nullable(Decimal('Offsets committed a second during the step.')),
    }),
    'Oldest first, from when the group was first seen.',
  ),
});
export type GroupSeries = Static<typeof GroupSeries>;

const read = { method: 'GET', permission: 'view' } as const;

export const topicOperations = {
  ...operationGroup('topics', {
    list: {
      ...read,
      path: '/topics',
      summary: 'List topics',
      description: '`q` searches the name, namespace, description, owner and subject.',
      query: Shape({
        ...listQuery(topicSortFields),
        system,
        internal,
        topicStatus: Optional(TopicStatus),
        namespace: Optional(Text('Keeps those in this namespace; empty text keeps those in none.')),
        owner: Optional(Text('Keeps those with this owner.')),
      }),
      response: PageOf(Topic),
    },
    create: {
      method: 'POST',
      path: '/topics',
      summary: 'Create a topic, and register its schema',
      description: 'A dry run answers 201 with the topic as it would be, and empty ids.',
      permission: 'edit',
      query: WriteQuery,
      body: NewTopic,
      response: Topic,
      status: 201,
    },
    get: {
      ...read,
      path: '/topics/{topic}',
      summary: 'Read the meta document of a topic',
      description:
        'When no topic has the name now, it is that of the last one that had it, which is DELETED.',
      query: OneTopicQuery,
      response: Topic,
    },
    update: {
      method: 'PATCH',
      path: '/topics/{topic}',
      summary: 'Describe a topic, add partitions or change settings',
      description: 'A dry run checks the change, and answers with the topic as it is.',
      permission: 'edit',
      query: WriteQuery,
      body: TopicChange,
      response: Topic,
    },
    delete: {
      method: 'DELETE',
      path: '/topics/{topic}',
      summary: 'Delete a topic and its records',
      description: 'A topic that is in use is refused with 409, and the reasons.',
      permission: 'edit',
      query: Shape({ ...WriteQuery.properties, force: Optional(Flag('Deletes it even if it is in use.')) }),
    },
    dependents: {
      ...read,
      path: '/topics/{topic}/dependents',
      summary: 'What deleting a topic would break',
      query: SystemQuery,
      response: TopicDependents,
    },
    partitions: {
      ...read,
      path: '/topics/{topic}/partitions',
      summary: 'List all the partitions of a topic',
      query: OneTopicQuery,
      response: PageOf(TopicPartition),
    },
    series: {
      ...read,
      path: '/topics/{topic}/series',
      summary: 'Volume, write rate and lag over time',
      query: Shape({ ...SeriesQuery.properties, ...OneTopicQuery.properties }),
      response: TopicSeries,
    },
    namespaces: {
      ...read,
      path: '/topic-namespaces',
      summary: 'List the namespaces of topics',
      query: Shape({ ...listQuery(['namespace', 'topics', 'volumeBytes']), system, internal }),
      response: PageOf(TopicNamespace),
    },
    cluster: {
      ...read,
      path: '/cluster',
      summary: 'The brokers and the totals of a Kafka cluster',
      query: SystemQuery,
      response: Cluster,
    },
  }),
  ...operationGroup('groups', {
    list: {
      ...read,
      path: '/groups',
      summary: 'List consumer groups',
      description:
        '`q` searches the names of the group and of its topics. Sorted by `progress`, the worst come first.',
      query: Shape({
        ...listQuery(groupSortFields),
        system,
        topic: Optional(Text('Keeps those that read this topic.')),
        state: Optional(Text('Keeps those in this state.')),
        progress: Optional(GroupProgress),
      }),
      response: PageOf(GroupSummary),
    },
    get: {
      ...read,
      path: '/groups/{group}',
      summary: 'Read a consumer group, with its members and its lag on each partition',
      query: SystemQuery,
      response: Group,
    },
    series: {
      ...read,
      path: '/groups/{group}/series',
      summary: 'Lag and consume rate over time',
      query: Shape({ ...SeriesQuery.properties, system }),
      response: GroupSeries,
    },
    resetOffsets: {
      method: 'POST',
      path: '/groups/{group}/offsets',
      summary: 'Move the offsets of an idle group',
      description: 'A group that has members is refused with 409.',
      permission: 'operate',
      query: SystemQuery,
      body: OffsetReset,
      response: OffsetResetResult,
    },
  }),
};
