// The names that start with kafka_, and their labels, are those of kafka_exporter, so that its dashboards work.
import type { MetricsConfig } from '../../platform/config.ts';
import type { PartitionState, TopicDocument } from './documents.ts';
import { family, label, labelText, Rows } from './exposition.ts';
import { commitLag, type GroupLag, type TopicLag } from './lag.ts';
import type { SeriesLabels } from './series-labels.ts';
import type { Snapshot } from './snapshot.ts';
import { endOf, isUnderReplicated, startOf, underReplicatedOf, volumeOf, writtenTo } from './totals.ts';

function isChosen(name: string, included: RegExp | undefined, excluded: RegExp | undefined): boolean {
  return (included?.test(name) ?? true) && !excluded?.test(name);
}

export function* catalogMetrics(
  snapshots: Snapshot[],
  config: MetricsConfig,
  labels: SeriesLabels,
): Generator<string> {
  yield* clusterFamilies(snapshots);
  yield* topicFamilies(snapshots, config, labels);
  yield* groupFamilies(snapshots, config, labels);
}

function* clusterFamilies(snapshots: Snapshot[]): Generator<string> {
  const [counts, brokers] = [new Rows<number>(), new Rows<number>()];
  for (const { system, cluster } of snapshots) {
    counts.add(labelText(label('system', system)), cluster.brokers.length);
    for (const { id, host, port } of cluster.brokers)
      brokers.add(labelText(label('address', `${host}:${port}`), `id="${id}"`, label('system', system)), 1);
  }
  yield* family('kafka_brokers', 'Live brokers.', counts, (count) => count);
  yield* family('kafka_broker_info', 'The address of each live broker.', brokers, (one) => one);
}

function* topicFamilies(
  snapshots: Snapshot[],
  config: MetricsConfig,
  labels: SeriesLabels,
): Generator<string> {
  const [topics, partitions] = [new Rows<TopicDocument>(), new Rows<PartitionState>()];
  for (const snapshot of snapshots) {
    for (const topic of snapshot.topics.values()) {
      if (!isChosen(topic.topic, config.topics, config.excludeTopics)) continue;
      const texts = labels.ofTopic(snapshot.system, topic);
      topics.add(texts.at(-1)!, topic);
      if (config.detail === 'partition')
        topic.partitions.forEach((state, at) => partitions.add(texts[at]!, state));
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

function* groupFamilies(
  snapshots: Snapshot[],
  config: MetricsConfig,
  labels: SeriesLabels,
): Generator<string> {
  const [groups, readings] = [new Rows<GroupLag>(), new Rows<TopicLag>()];
  const commits = new Rows<{ offset: number; lag: number | null }>();
  for (const { system, topics, groups: all } of snapshots) {
    for (const [name, group] of all) {
      if (!isChosen(name, config.groups, config.excludeGroups)) continue;
      groups.add(labelText(label('consumergroup', name), label('system', system)), group);
      if (group.document.error !== null) continue;
      for (const [topic, reading] of group.topics) {
        if (reading.commits.length === 0 || !isChosen(topic, config.topics, config.excludeTopics)) continue;
        const texts = labels.ofCommits(system, group.document, topic, reading.commits);
        readings.add(texts.at(-1)!, reading);
        if (config.detail !== 'partition') continue;
        reading.commits.forEach((commit, at) =>
          commits.add(texts[at]!, { offset: commit.offset, lag: commitLag(commit, topics) }),
        );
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
