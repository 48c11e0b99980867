// The names that start with kafka_, and their labels, are those of kafka_exporter, so that its dashboards work.
import type { MetricsConfig } from '../../platform/config.ts';
import type { PartitionState, TopicDocument } from './documents.ts';
import { family, label, labelText, type Rows } from './exposition.ts';
import { commitLag, type GroupLag, type TopicLag } from './lag.ts';
import type { Snapshot } from './snapshot.ts';
import { endOf, isUnderReplicated, startOf, underReplicatedOf, volumeOf, writtenTo } from './totals.ts';

function isChosen(name: string, included: RegExp | undefined, excluded: RegExp | undefined): boolean {
  return (included?.test(name) ?? true) && !excluded?.test(name);
}

export function* catalogMetrics(snapshots: Snapshot[], config: MetricsConfig): Generator<string> {
  yield* clusterFamilies(snapshots);
  yield* topicFamilies(snapshots, config);
  yield* groupFamilies(snapshots, config);
}

function* clusterFamilies(snapshots: Snapshot[]): Generator<string> {
  const counts: Rows<number> = snapshots.map(({ system, cluster }) => [
    labelText(label('system', system)),
    cluster.brokers.length,
  ]);
  const brokers: Rows<number> = snapshots.flatMap(({ system, cluster }) =>
    cluster.brokers.map(({ id, host, port }): [string, number] => [
      labelText(label('address', `${host}:${port}`), `id="${id}"`, label('system', system)),
      1,
    ]),
  );
  yield* family('kafka_brokers', 'Live brokers.', counts, (count) => count);
  yield* family('kafka_broker_info', 'The address of each live broker.', brokers, (one) => one);
}

function* topicFamilies(snapshots: Snapshot[], config: MetricsConfig): Generator<string> {
  const topics: Rows<TopicDocument> = [];
  const partitions: Rows<PartitionState> = [];
  for (const snapshot of snapshots) {
    const system = label('system', snapshot.system);
    for (const [name, topic] of snapshot.topics) {
      if (!isChosen(name, config.topics, config.excludeTopics)) continue;
      const labels = `${system},${label('topic', name)}`;
      topics.push([labelText(labels), topic]);
      if (config.detail !== 'partition') continue;
      topic.partitions.forEach((state, partition) =>
        partitions.push([labelText(`partition="${partition}"`, labels), state]),
      );
    }
  }

  yield* family(
    'kafka_topic_partitions',
    'Partitions of the topic.',
    topics,
    (topic) => topic.partitions.length,
  );
  yield* family('heddle_topic_size_bytes', "Bytes on the leaders' disks.", topics, volumeOf);
  yield* family('heddle_topic_offsets_written_total', 'The sum of the end offsets.', topics, writtenTo);
  yield* family(
    'heddle_topic_under_replicated_partitions',
    'Partitions with a replica out of sync.',
    topics,
    underReplicatedOf,
  );
  yield* family(
    'heddle_topic_last_write_timestamp_seconds',
    'When the topic was last written.',
    topics,
    ({ lastWriteAt }) => (lastWriteAt === null ? null : Math.floor(lastWriteAt / 1000)),
  );
  const ofPartitions = (
    name: string,
    help: string,
    value: (partition: PartitionState) => number | null,
  ): Generator<string> => family(`kafka_topic_partition_${name}`, help, partitions, value);
  yield* ofPartitions('current_offset', 'The offset that the next record will get.', endOf);
  yield* ofPartitions('oldest_offset', 'The offset of the first record that is kept.', startOf);
  yield* ofPartitions('leader', "The leader's broker id, or -1 without one.", ({ leader }) => leader ?? -1);
  yield* ofPartitions('leader_is_preferred', 'Whether the first replica leads.', ({ leader, replicas }) =>
    Number(leader === replicas[0]),
  );
  yield* ofPartitions('replicas', 'Replicas of the partition.', ({ replicas }) => replicas.length);
  yield* ofPartitions(
    'in_sync_replica',
    'Replicas that are in sync.',
    ({ inSyncReplicas }) => inSyncReplicas.length,
  );
  yield* ofPartitions('under_replicated_partition', 'Whether a replica is out of sync.', (partition) =>
    Number(isUnderReplicated(partition)),
  );
}

function* groupFamilies(snapshots: Snapshot[], config: MetricsConfig): Generator<string> {
  const groups: Rows<GroupLag> = [];
  const readings: Rows<TopicLag> = [];
  const commits: Rows<{ offset: number; lag: number | null }> = [];
  for (const snapshot of snapshots) {
    const system = label('system', snapshot.system);
    for (const [name, group] of snapshot.groups) {
      if (!isChosen(name, config.groups, config.excludeGroups)) continue;
      const own = label('consumergroup', name);
      groups.push([labelText(own, system), group]);
      if (group.document.error !== null) continue;
      for (const [topic, reading] of group.topics) {
        if (reading.commits.length === 0 || !isChosen(topic, config.topics, config.excludeTopics)) continue;
        const labels = `${system},${label('topic', topic)}`;
        readings.push([labelText(own, labels), reading]);
        if (config.detail !== 'partition') continue;
        for (const commit of reading.commits) {
          const values = { offset: commit.offset, lag: commitLag(commit, snapshot.topics) };
          commits.push([labelText(own, `partition="${commit.partition}"`, labels), values]);
        }
      }
    }
  }

  yield* family('kafka_consumergroup_members', 'Members of the group.', groups, ({ members }) => members);
  yield* family(
    'heddle_consumergroup_stalled',
    'Whether the group has members, and records have waited two minutes with no commit.',
    groups,
    ({ lag, progress }) => (lag === null ? null : Number(progress === 'STALLED')),
  );
  yield* family(
    'kafka_consumergroup_current_offset_sum',
    'The sum of the committed offsets.',
    readings,
    (reading) => reading.commits.reduce((sum, { offset }) => sum + offset, 0),
  );
  yield* family(
    'kafka_consumergroup_lag_sum',
    'Records of the topic that are yet to be read.',
    readings,
    ({ lag }) => lag,
  );
  yield* family(
    'heddle_consumergroup_lag_seconds',
    'The age of the oldest record that is yet to be read.',
    readings,
    ({ lagSeconds }) => lagSeconds,
  );
  yield* family(
    'kafka_consumergroup_current_offset',
    'The committed offset.',
    commits,
    ({ offset }) => offset,
  );
  yield* family(
    'kafka_consumergroup_lag',
    'Records of the partition that are yet to be read.',
    commits,
    ({ lag }) => lag,
  );
}
