import type { Static } from 'typebox';
import { Holder } from '../access.ts';
import {
  Choice,
  Count,
  Decimal,
  Dictionary,
  Flag,
  Items,
  Nullable,
  Optional,
  Shape,
  Text,
  Time,
  Whole,
} from '../fields.ts';
import { NewSchema } from '../schemas/schema.ts';
import { GroupProgress, GroupState, GroupSummary, LagSeconds } from './group.ts';
import { topicName } from './name.ts';

export const TopicStatus = Choice(
  ['ACTIVE', 'DEACTIVE', 'DELETED'],
  'DEACTIVE is unused: no write for 7 days or ever, no running job and no live consumer.',
);
export type TopicStatus = Static<typeof TopicStatus>;

const TopicUser = Shape({
  kind: Choice(['job', 'task'], 'What it is.'),
  id: Text('Its id.'),
  type: Text('Its connector type or task type.'),
  running: Flag('Whether it is running.'),
});
export type TopicUser = Static<typeof TopicUser>;

const TopicConsumer = Shape({
  group: Text('The consumer group.'),
  state: GroupState,
  members: Count('How many members the group has.'),
  lag: Count('Records of this topic that it has yet to read, on the partitions where it has a commit.'),
  lagSeconds: LagSeconds,
  lagSecondsExact: GroupSummary.properties.lagSecondsExact,
  uncommittedPartitions: Whole('Partitions of this topic on which it has no commit.'),
  progress: GroupProgress,
});
export type TopicConsumer = Static<typeof TopicConsumer>;

const TopicSetting = Shape({
  name: Text('The setting, such as retention.ms.'),
  value: Nullable(Text("The topic's own value; null if Kafka hides it.")),
  inherited: Nullable(Text('What it would be otherwise; null if unknown.')),
});
export type TopicSetting = Static<typeof TopicSetting>;

const Description = Nullable(Text('What the topic holds.', { maxLength: 10_000 }));
const Owner = Nullable(Text('Whom to ask about it.', { maxLength: 500 }));

export const Topic = Shape({
  topicId: Text('The id of the stored document. A topic that is deleted and made again gets a new one.'),
  kafkaTopicId: Text("Kafka's id of the topic."),
  topic: Text('The name.'),
  system: Text('The Kafka system.'),
  internal: Flag(
    "Whether it is Kafka's own, has a name that starts with an underscore, or stores the state of Kafka Connect.",
  ),
  topicStatus: TopicStatus,
  namespace: Nullable(
    Text("As a user set it; else the name up to its last dot; else the schema's namespace."),
  ),
  description: Description,
  owner: Owner,
  permissions: Items(
    Holder,
    'Who may do what in its namespace, by their grants. Empty while sign-in is off.',
  ),
  schemaId: Nullable(Whole('The id of the latest value schema.')),
  schemaName: Nullable(Text('The subject of the latest value schema.')),
  schemaVersion: Nullable(Whole('The version of the latest value schema.')),
  sourceList: Dictionary(TopicUser, 'The jobs and tasks that write it, by name.'),
  targetList: Dictionary(TopicUser, 'The jobs and tasks that read it, by name.'),
  consumeList: Items(Text('A group.'), 'The consumer groups that read it.'),
  consumers: Items(TopicConsumer, 'How far each of those groups is behind.'),
  lag: Count('The largest lag of any of its groups.'),
  partitions: Whole('How many partitions it has.'),
  replicationFactor: Whole('The most replicas that any partition has.'),
  underReplicatedPartitions: Whole('Partitions with a replica out of sync.'),
  offlinePartitions: Whole('Partitions without a leader.'),
  volume: Nullable(Text('volumeBytes for people, such as "1.4 GB".')),
  volumeBytes: Count("The bytes on the leaders' disks, without tiered storage."),
  replicatedBytes: Count('The bytes of all replicas on live brokers, the leaders included.'),
  volumeReason: Nullable(Text('Why the volume is unknown.')),
  records: Count('End offsets less start offsets.'),
  recordsExact: Flag('False where `records` is only an upper bound, or unknown.'),
  recordsReason: Nullable(Text('Why `records` is not exact.')),
  writeRate: Nullable(Decimal('Offsets written a second, over about the last minute.')),
  cleanupPolicy: Nullable(Text('The cleanup.policy in force.')),
  retentionMs: Nullable(Whole('The retention.ms in force; -1 is for ever.')),
  settings: Nullable(
    Items(TopicSetting, 'The settings made on the topic itself; null if Kafka refuses them.'),
  ),
  topicCreateDate: Time('When Heddle first saw it, since Kafka does not store the time.'),
  topicCreateDateExact: Flag('False for a topic that appeared while Heddle was not watching.'),
  topicDeleteDate: Nullable(Time('When Heddle saw that it was gone.')),
  dataCreateDate: Nullable(Time("The first record's time, kept after retention removes the record.")),
  dataUpdateDate: Nullable(Time("The newest record's time.")),
  observedDate: Nullable(Time('When the cluster was last read. The numbers are this old.')),
});
export type Topic = Static<typeof Topic>;

export const TopicPartition = Shape({
  partition: Whole('Its number.'),
  leader: Nullable(Whole('The broker that leads it; null if none does.')),
  replicas: Items(Whole('A broker.'), 'The brokers that hold it, the preferred leader first.'),
  inSyncReplicas: Items(Whole('A broker.'), 'The replicas that are up to date.'),
  startOffset: Count('The offset of the first record that is kept.'),
  endOffset: Count('The offset that the next record will get.'),
  records: Count('The end offset less the start offset.'),
  volumeBytes: Count("The bytes on the leader's disk."),
  error: Nullable(Text('Why its offsets are unknown.')),
});
export type TopicPartition = Static<typeof TopicPartition>;

const notes = {
  description: Optional(Description),
  owner: Optional(Owner),
  namespace: Optional(
    Nullable(Text('Replaces the derived namespace; null returns to it.', { maxLength: 249 })),
  ),
};
const partitionRange = { minimum: 1, maximum: 10_000 };
const settingLimits = { maxProperties: 100, propertyNames: { maxLength: 200 } };
const settingValue = { maxLength: 10_000 };

export const NewTopic = Shape({
  topic: Text('The name: letters, digits, dots, underscores and hyphens.', topicName),
  partitions: Optional(Whole("The broker's default unless given.", partitionRange)),
  replicationFactor: Optional(Whole("The broker's default unless given.", { minimum: 1, maximum: 100 })),
  settings: Optional(Dictionary(Text('A value.', settingValue), 'Topic settings, by name.', settingLimits)),
  schema: Optional(
    Shape(NewSchema.properties, 'A value schema, registered under the subject `<topic>-value`.'),
  ),
  ...notes,
});
export type NewTopic = Static<typeof NewTopic>;

export const TopicChange = Shape(
  {
    partitions: Optional(Whole('The new number of partitions. Kafka can only add them.', partitionRange)),
    settings: Optional(
      Dictionary(
        Nullable(Text("A value; null returns to the broker's.", settingValue)),
        'The settings to change. The others stay.',
        settingLimits,
      ),
    ),
    ...notes,
  },
  'A field that is left out stays as it is.',
);
export type TopicChange = Static<typeof TopicChange>;

export const TopicDependents = Shape({
  inUse: Flag('Whether a deletion is refused unless it is forced.'),
  reasons: Items(Text('A reason.'), 'Why it counts as in use, a sentence each.'),
  sourceList: Topic.properties.sourceList,
  targetList: Topic.properties.targetList,
  consumers: Topic.properties.consumers,
  schemaName: Nullable(Text('Its subject, which stays in the registry.')),
  records: Count('The records that would be lost.'),
  dataUpdateDate: Topic.properties.dataUpdateDate,
});
export type TopicDependents = Static<typeof TopicDependents>;

export const TopicNamespace = Shape({
  namespace: Nullable(Text('The namespace; null gathers the topics that have none.')),
  topics: Whole('How many topics it has.'),
  unusedTopics: Whole('How many of them are DEACTIVE.'),
  volumeBytes: Count('Their volume; null if that of any is unknown.'),
});
export type TopicNamespace = Static<typeof TopicNamespace>;
