import type { Cluster } from '../../contract/topics/cluster.ts';
import type { Topic, TopicConsumer, TopicPartition, TopicUser } from '../../contract/topics/topic.ts';
import {
  endOf,
  isoTime,
  type NamedUser,
  offlineOf,
  partitionRecords,
  recordsOf,
  type Snapshot,
  startOf,
  type TopicDocument,
  underReplicatedOf,
  volumeOf,
  writeRate,
} from '../catalog/index.ts';

const UNITS = ['B', 'kB', 'MB', 'GB', 'TB', 'PB'];

/** In powers of 1,000, with one decimal. */
export function volumeText(bytes: number): string {
  let unit = 0;
  while (unit < UNITS.length - 1 && bytes / 1000 ** unit >= 999.95) unit++;
  return `${(bytes / 1000 ** unit).toFixed(unit === 0 ? 0 : 1)} ${UNITS[unit]}`;
}

/** Empty for a name without a dot. */
export function prefixOf(topic: string): string {
  return topic.slice(0, Math.max(0, topic.lastIndexOf('.')));
}

export function namespaceOf({ id, topic, schema }: TopicDocument, { notes }: Snapshot): string | null {
  return notes.get(id)?.namespace || prefixOf(topic) || schema?.namespace || null;
}

export function writeRateOf(document: TopicDocument, { time }: Snapshot): number | null {
  return document.deletedAt === null && recordsOf(document) !== null
    ? writeRate(document.writes, time)
    : null;
}

export function lagOf({ topic, deletedAt }: TopicDocument, snapshot: Snapshot): number | null {
  return deletedAt === null ? snapshot.lagOf(topic) : null;
}

export function recordsReason(document: TopicDocument): string | null {
  const { partitions, compacted, transactional } = document;
  const unread = partitions.findIndex(({ error }) => error !== null);
  if (unread >= 0) return `Partition ${unread} cannot be read: ${partitions[unread]!.error}`;
  if (recordsOf(document) === 0) return null;
  if (compacted) return 'An upper bound: compaction removes records and keeps their offsets';
  if (transactional) return 'An upper bound: transaction markers and aborted records take offsets too';
  if (compacted === null)
    return 'An upper bound: telling whether it is compacted needs DescribeConfigs on the topic';
  if (transactional === null)
    return 'An upper bound: telling whether it has transactions needs Read on the topic';
  return null;
}

function consumersOf({ topic, deletedAt }: TopicDocument, snapshot: Snapshot): TopicConsumer[] {
  if (deletedAt !== null) return [];
  return snapshot.consumersOf(topic).map(({ group: { group, state, members }, reading }) => {
    const { lag, lagSeconds, lagSecondsExact, uncommittedPartitions, progress } = reading;
    return { group, state, members, lag, lagSeconds, lagSecondsExact, uncommittedPartitions, progress };
  });
}

function byName(users: NamedUser[]): Record<string, TopicUser> {
  return Object.fromEntries(users.map(({ name, ...user }) => [name, user]));
}

export function topicView(document: TopicDocument, snapshot: Snapshot): Topic {
  const { partitions, schema, config } = document;
  const notes = snapshot.notes.get(document.id);
  const consumers = consumersOf(document, snapshot);
  const volumeBytes = volumeOf(document);
  const reason = recordsReason(document);
  return {
    topicId: document.id,
    kafkaTopicId: document.kafkaTopicId,
    topic: document.topic,
    system: snapshot.system,
    internal: document.internal,
    topicStatus: document.status,
    namespace: namespaceOf(document, snapshot),
    description: notes?.description ?? null,
    owner: notes?.owner ?? null,
    permissions: [],
    schemaId: schema?.schemaId ?? null,
    schemaName: schema?.schemaName ?? null,
    schemaVersion: schema?.schemaVersion ?? null,
    sourceList: byName(document.writers),
    targetList: byName(document.readers),
    consumeList: consumers.map(({ group }) => group),
    consumers,
    lag: lagOf(document, snapshot),
    partitions: partitions.length,
    replicationFactor: partitions.reduce((most, { replicas }) => Math.max(most, replicas.length), 0),
    underReplicatedPartitions: underReplicatedOf(document),
    offlinePartitions: offlineOf(document),
    volume: volumeBytes === null ? null : volumeText(volumeBytes),
    volumeBytes,
    replicatedBytes: document.replicatedBytes,
    volumeReason: document.sizeError,
    records: recordsOf(document),
    recordsExact: reason === null,
    recordsReason: reason,
    writeRate: writeRateOf(document, snapshot),
    cleanupPolicy: config?.cleanupPolicy ?? null,
    retentionMs: config?.retentionMs ?? null,
    settings: config?.settings ?? null,
    topicCreateDate: new Date(document.seenAt).toISOString(),
    topicCreateDateExact: document.seenAtExact,
    topicDeleteDate: isoTime(document.deletedAt),
    dataCreateDate: isoTime(document.firstRecordAt),
    dataUpdateDate: isoTime(document.newestRecordAt),
    observedDate: isoTime(document.deletedAt ?? snapshot.cluster.observedAt),
  };
}

export function partitionViews({ partitions }: TopicDocument): TopicPartition[] {
  return partitions.map((state, partition) => ({
    partition,
    leader: state.leader,
    replicas: state.replicas,
    inSyncReplicas: state.inSyncReplicas,
    startOffset: startOf(state),
    endOffset: endOf(state),
    records: partitionRecords(state),
    volumeBytes: state.bytes,
    error: state.error,
  }));
}

export function clusterView({
  system,
  cluster,
  topics,
  groupDocuments,
}: Pick<Snapshot, 'system' | 'cluster' | 'topics' | 'groupDocuments'>): Cluster {
  const total = (part: (topic: TopicDocument) => number): number =>
    [...topics.values()].reduce((sum, topic) => sum + part(topic), 0);
  return {
    system,
    clusterId: cluster.clusterId,
    brokers: cluster.brokers,
    topics: topics.size,
    partitions: total(({ partitions }) => partitions.length),
    underReplicatedPartitions: total(underReplicatedOf),
    offlinePartitions: total(offlineOf),
    groups: groupDocuments.size,
    observedDate: isoTime(cluster.observedAt),
  };
}
