import { describeLogDirsV2, describeProducersV0, listOffsetsV7 } from '@platformatic/kafka';
import type { Brokers } from './brokers.ts';
import type { OffsetQuery, Outcome, PartitionOffset, ReplicaSizes, TopicPartition } from './types.ts';

const TIMESTAMPS = { latest: -1n, stable: -1n, earliest: -2n, newest: -3n };

export async function listOffsets(
  brokers: Brokers,
  partitions: TopicPartition[],
  query: OffsetQuery,
): Promise<PartitionOffset[]> {
  const timestamp =
    typeof query === 'string' ? TIMESTAMPS[query] : BigInt(Math.max(0, Math.ceil(query.time)));
  const outcomes = await brokers.askLeaders(partitions, async (broker, topics) => {
    const request = topics.map(([name, items]) => ({
      name,
      partitions: items.map((p) => ({ partitionIndex: p.partition, currentLeaderEpoch: -1, timestamp })),
    }));
    return (await broker.send(listOffsetsV7.api, -1, query === 'stable' ? 1 : 0, request)).topics;
  });
  return partitions.map(({ topic, partition }, index) => {
    const { value, error } = outcomes[index]!;
    return {
      topic,
      partition,
      offset: value && value.offset >= 0n ? Number(value.offset) : null,
      timestamp: value && value.timestamp >= 0n ? Number(value.timestamp) : null,
      error,
    };
  });
}

export function replicaSizes(brokers: Brokers, brokerId: number): Promise<Outcome<ReplicaSizes>> {
  return brokers.ask(brokerId, async (broker) => {
    // The library's type leaves out null, which asks for every topic.
    const { results } = await broker.send(describeLogDirsV2.api, null as never);
    // This is how a broker refuses version 2 of the request.
    if (results.length === 0)
      throw new Error('Kafka refuses DescribeLogDirs; it needs Describe on the cluster');
    const sizes: ReplicaSizes = new Map();
    for (const topic of results.flatMap((directory) => directory.topics)) {
      const bytes = sizes.get(topic.name) ?? [];
      for (const p of topic.partitions) if (!p.isFutureKey) bytes[p.partitionIndex] = Number(p.partitionSize);
      sizes.set(topic.name, bytes);
    }
    return sizes;
  });
}

/** Whether a producer that each partition's leader still remembers (for a day, by default) has used transactions. */
export async function hasTransactionalProducer(
  brokers: Brokers,
  partitions: TopicPartition[],
): Promise<Outcome<boolean>[]> {
  const outcomes = await brokers.askLeaders(partitions, async (broker, topics) => {
    const request = topics.map(([name, items]) => ({
      name,
      partitionIndexes: items.map((p) => p.partition),
    }));
    return (await broker.send(describeProducersV0.api, request)).topics;
  });
  return outcomes.map((outcome) => {
    if (outcome.error !== null) return outcome;
    const value = outcome.value.activeProducers.some(
      (p) => p.coordinatorEpoch >= 0 || p.currentTxnStartOffset >= 0n,
    );
    return { value, error: null };
  });
}
