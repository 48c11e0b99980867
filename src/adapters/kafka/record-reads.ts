import pRetry from 'p-retry';
import { HeddleError } from '../../platform/errors.ts';
import type { Brokers } from './brokers.ts';
import { errorName, failureOf, KafkaError, reasonOf, refusal } from './errors.ts';
import { type FetchedPartition, packedFetchV12 } from './own-requests.ts';
import { batchesOf, committedRecords } from './record-batches.ts';
import type { FetchLimits, FetchResult, NextRecord, Outcome, Position } from './types.ts';

const READ_COMMITTED = 1;
const MAX_RESPONSE_BYTES = 8 * 1024 * 1024;

/** Twice the Java producer's default batch size. A larger batch is not sent, except the first of a request. */
const PEEK_BYTES = 32 * 1024;

/** A broker's default limit on a batch. */
const LARGE_BATCH_BYTES = 1_048_588;

/** Enough for a transaction marker, which takes 78 bytes. */
const MARKER_BYTES = 100;

const LEADER_MOVING = new Set(['NOT_LEADER_OR_FOLLOWER', 'LEADER_NOT_AVAILABLE', 'OFFSET_NOT_AVAILABLE']);

/** One position per partition. Never waits for new records. */
function fetchLogs(
  brokers: Brokers,
  positions: Position[],
  bytes: number,
): Promise<Outcome<FetchedPartition>[]> {
  return brokers.askLeaders(positions, async (broker, topics) => {
    const request = topics.map(([topicId, items]) => ({
      topicId,
      partitions: items.map(({ partition, offset }) => ({
        partition,
        currentLeaderEpoch: -1,
        fetchOffset: BigInt(offset),
        lastFetchedEpoch: -1,
        partitionMaxBytes: bytes,
      })),
    }));
    const answer = await broker.send(
      packedFetchV12,
      0,
      0,
      MAX_RESPONSE_BYTES,
      READ_COMMITTED,
      0,
      -1,
      request,
      [],
      '',
    );
    if (answer.errorCode) throw new Error(errorName(answer.errorCode));
    return answer.topics;
  });
}

export async function fetchRecords(
  brokers: Brokers,
  { topic, partition, offset }: Position,
  { maxBytes = 1024 * 1024, maxRecords = 500 }: FetchLimits,
): Promise<FetchResult> {
  const subject = `Partition ${partition} of ${topic}`;
  const { log, aborted, startOffset, stableOffset, endOffset } = await pRetry(
    async () => {
      const { value, error } = (await fetchLogs(brokers, [{ topic, partition, offset }], maxBytes))[0]!;
      if (error === null) return value;
      throw failureOf(subject, error);
    },
    {
      retries: 4,
      minTimeout: 100,
      shouldRetry: ({ error }) => error instanceof KafkaError && LEADER_MOVING.has(error.kafkaCode ?? ''),
    },
  );
  try {
    return { ...committedRecords(log, aborted, offset, maxRecords), startOffset, stableOffset, endOffset };
  } catch (error) {
    throw refusal(`${subject} at offset ${offset}`, 'CORRUPT_MESSAGE', reasonOf(error));
  }
}

export async function* scanRecords(
  brokers: Brokers,
  from: Position,
  end: number,
): AsyncGenerator<Pick<FetchResult, 'records' | 'nextOffset'>> {
  for (let { offset } = from; offset < end;) {
    const { records, nextOffset, stableOffset, endOffset } = await fetchRecords(
      brokers,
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

/** One position per partition. Reads at most twice MAX_RESPONSE_BYTES from a broker; what does not fit is unknown. */
export async function peekRecords(brokers: Brokers, positions: Position[]): Promise<NextRecord[]> {
  const outcomes = await fetchLogs(brokers, positions, PEEK_BYTES);
  const tooLarge = [...positions.keys()].filter((index) => {
    const { value } = outcomes[index]!;
    return value?.log.length === 0 && positions[index]!.offset < value.stableOffset;
  });
  const again = await fetchLogs(
    brokers,
    tooLarge.map((index) => positions[index]!),
    LARGE_BATCH_BYTES,
  );
  tooLarge.forEach((index, at) => (outcomes[index] = again[at]!));
  return outcomes.map(({ value, error }, index) =>
    value ? nextRecord(value, positions[index]!.offset) : { found: 'unknown', error },
  );
}

function nextRecord({ log, aborted, stableOffset }: FetchedPartition, offset: number): NextRecord {
  try {
    const {
      records: [record],
      nextOffset,
    } = committedRecords(log, aborted, offset, 1);
    if (record) return { found: 'record', timestamp: record.timestamp < 0 ? null : record.timestamp };
    return nextOffset > offset || nextOffset >= stableOffset
      ? { found: 'nothing', upTo: nextOffset }
      : { found: 'unknown', error: null };
  } catch (error) {
    return { found: 'unknown', error: reasonOf(error) };
  }
}

/** Whether the entry at each position, one per partition, is a transaction marker. */
export async function isMarker(brokers: Brokers, positions: Position[]): Promise<boolean[]> {
  const outcomes = await fetchLogs(brokers, positions, MARKER_BYTES);
  return outcomes.map(({ value }) => {
    try {
      const [first] = batchesOf(value?.log ?? Buffer.alloc(0));
      return first?.control ?? false;
    } catch {
      // The format is older than transactions are.
      return false;
    }
  });
}
