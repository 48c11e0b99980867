import type {
  ClusterMetadata,
  KafkaCluster,
  Outcome,
  PartitionOffset,
  ReplicaSizes,
  TopicMetadata,
} from '../../adapters/kafka/index.ts';
import { mapInSlices } from '../../platform/slices.ts';
import type { GroupDocument, PartitionState } from './documents.ts';
import { type GroupReading, readGroups } from './read-groups.ts';

export interface TopicReading {
  metadata: TopicMetadata;
  partitions: PartitionState[];
  replicatedBytes: number | null;
  sizeError: string | null;
}

export interface ClusterReading {
  metadata: ClusterMetadata;
  topics: Map<string, TopicReading>;
  groups: GroupReading[];
}

type SizesByBroker = Map<number, Outcome<ReplicaSizes>>;

/** What every sweep reads of every topic and group, in a fixed number of requests to each broker. */
export async function readCluster(
  kafka: KafkaCluster,
  known: Iterable<GroupDocument>,
): Promise<ClusterReading> {
  const brokers = (await kafka.metadata([])).brokers.map(({ id }) => id);
  const groupsRead = readGroups(kafka, brokers, known);
  const [groups, sizes, { metadata, starts, ends }] = await Promise.all([
    groupsRead,
    Promise.all(brokers.map(async (id) => [id, await kafka.replicaSizes(id)] as const)),
    kafka.metadata().then(async (metadata) => {
      const partitions = [...metadata.topics.values()].flatMap((topic) => topic.partitions);
      const starts = await kafka.offsets(partitions, 'earliest');
      // The ends come after the commits and the starts, or a fast consumer would seem to be ahead of its topic.
      await groupsRead;
      return { metadata, starts, ends: await kafka.offsets(partitions, 'latest') };
    }),
  ]);

  const sizesByBroker = new Map(sizes);
  let next = 0;
  const topics = await mapInSlices(metadata.topics.values(), (topic): [string, TopicReading] => {
    const at = next;
    next += topic.partitions.length;
    return [topic.name, topicReading(topic, starts.slice(at, next), ends.slice(at, next), sizesByBroker)];
  });
  return { metadata, topics: new Map(topics), groups };
}

function topicReading(
  metadata: TopicMetadata,
  starts: PartitionOffset[],
  ends: PartitionOffset[],
  sizes: SizesByBroker,
): TopicReading {
  let replicatedBytes: number | null = 0;
  let sizeError: string | null = null;
  const partitions = metadata.partitions.map(({ partition, leader, replicas, inSyncReplicas }, index) => {
    let bytes: number | null = null;
    for (const broker of replicas) {
      const outcome = sizes.get(broker);
      const size = outcome?.value?.get(metadata.name)?.[partition];
      if (broker === leader) bytes = size ?? null;
      replicatedBytes = replicatedBytes === null || outcome?.error ? null : replicatedBytes + (size ?? 0);
    }
    if (bytes === null) {
      sizeError ??=
        leader === null
          ? `Partition ${partition} has no leader`
          : (sizes.get(leader)?.error ?? `Broker ${leader} gave no size for partition ${partition}`);
    }
    const [start, end] = [starts[index]!, ends[index]!];
    const error = start.error ?? end.error;
    return {
      leader,
      replicas,
      inSyncReplicas,
      start: error ? null : start.offset,
      end: error ? null : end.offset,
      error,
      bytes,
    };
  });
  return { metadata, partitions, replicatedBytes: sizeError ? null : replicatedBytes, sizeError };
}
