import type {
  KafkaCluster,
  OffsetQuery,
  Position,
  RawRecord,
  TopicPartition,
} from '../../adapters/kafka/index.ts';
import { HeddleError } from '../../platform/errors.ts';

/** The offset of each partition, or an error: a check that left one out would prove nothing. */
export async function offsetsOf(
  kafka: KafkaCluster,
  partitions: TopicPartition[],
  query: Extract<OffsetQuery, string>,
): Promise<Position[]> {
  return (await kafka.offsets(partitions, query)).map(({ topic, partition, offset, error }) => {
    if (offset !== null) return { topic, partition, offset };
    throw new HeddleError('unavailable', `Partition ${partition} of ${topic} cannot be read: ${error}`);
  });
}

/**
 * The committed records from a position up to `end`, a fetch at a time, each with the offset to go on from.
 * Throws `conflict` on reaching an open transaction, which hides every producer's records behind it.
 */
export async function* scan(
  kafka: KafkaCluster,
  from: Position,
  end: number,
): AsyncGenerator<{ records: RawRecord[]; nextOffset: number }> {
  for (let { offset } = from; offset < end;) {
    const { records, nextOffset, stableOffset, endOffset } = await kafka.fetch(
      { ...from, offset },
      { maxRecords: 20_000 },
    );
    if (nextOffset <= offset) {
      if (stableOffset >= Math.min(end, endOffset)) return;
      throw new HeddleError(
        'conflict',
        `Partition ${from.partition} of ${from.topic} cannot be read past offset ${stableOffset} while a transaction is open there.`,
      );
    }
    yield { records, nextOffset };
    offset = nextOffset;
  }
}
