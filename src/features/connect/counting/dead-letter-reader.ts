import { readDeadLetter } from '../../../adapters/connect/index.ts';
import { KafkaError, type KafkaCluster, type Position } from '../../../adapters/kafka/index.ts';
import type { DeadLetterReading, OffsetTally } from './offset-tally.ts';

/** For one job in one sweep. Each reads up to a megabyte. */
const MAX_FETCHES = 8;

/** The origins of a connector's new dead letters. What a topic held when it was first seen is not this job's. */
export async function readDeadLetters(
  kafka: KafkaCluster,
  connector: string,
  topic: string,
  ends: Position[],
  known: OffsetTally['deadLetters'] | undefined,
): Promise<DeadLetterReading> {
  const isNew = known?.topic !== topic;
  const reading: DeadLetterReading = {
    topic,
    next: isNew ? {} : { ...known.next },
    origins: [],
    behind: false,
  };
  let fetches = 0;
  for (const end of ends) {
    let offset = isNew ? end.offset : (reading.next[end.partition] ?? 0);
    while (offset !== end.offset && fetches++ < MAX_FETCHES) {
      try {
        const { records, nextOffset } = await kafka.fetch({ ...end, offset }, { maxRecords: 10_000 });
        for (const record of records.filter((candidate) => candidate.offset < end.offset)) {
          const { origin, connector: writer } = readDeadLetter(record);
          if ((writer ?? connector) === connector)
            reading.origins.push(origin && [`${origin.topic}/${origin.partition}`, origin.offset]);
        }
        offset = Math.min(nextOffset, end.offset);
      } catch (error) {
        if (!(error instanceof KafkaError) || error.kafkaCode !== 'OFFSET_OUT_OF_RANGE') throw error;
        // Retention has removed what was next, or the topic was made anew.
        offset = (await kafka.offsets([end], 'earliest'))[0]?.offset ?? offset;
      }
    }
    reading.next[end.partition] = offset;
    reading.behind ||= offset !== end.offset;
  }
  return reading;
}
