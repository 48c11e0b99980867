import { describeProducersV0 } from '@platformatic/kafka';
import type { Brokers } from './brokers.ts';
import { offsetsRequest, sizesRequest } from './sweep-requests.ts';
import type { OffsetQuery, Outcome, PartitionOffset, ReplicaSizes, TopicPartition } from './types.ts';

const TIMESTAMPS = { latest: -1n, stable: -1n, earliest: -2n, newest: -3n };

export async function listOffsets(
  brokers: Brokers,
  partitions: TopicPartition[],
  query: OffsetQuery,
): Promise<PartitionOffset[]> {
  const timestamp =
    typeof query === 'string' ? TIMESTAMPS[query] : BigInt(Math.max(0, Math.ceil(query.time)));
  const outcomes = await brokers.askLeaders(partitions, (broker, topics) =>
    broker.send(offsetsRequest, query === 'stable', timestamp, topics),
  );
  return partitions.map(({ topic, partition }, index) => {
    const { value, error } = outcomes[index]!;
    return {
      topic,
      partition,
      offset: value && value.offset >= 0 ? value.offset : null,
      timestamp: value && value.timestamp >= 0 ? value.timestamp : null,
      error,
    };
  });
}

export function replicaSizes(brokers: Brokers, brokerId: number): Promise<Outcome<ReplicaSizes>> {
  return brokers.ask(brokerId, async (broker) => {
    const sizes = await broker.send(sizesRequest);
    // Naming no directory is how a broker refuses this version of the request.
    if (!sizes) throw new Error('Kafka refuses DescribeLogDirs; it needs Describe on the cluster');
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
