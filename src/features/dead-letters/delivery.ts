import {
  KafkaError,
  sizeOf,
  type KafkaCluster,
  type NewRecord,
  type Position,
  type RecordPosition,
} from '../../adapters/kafka/index.ts';
import type { Intent } from './replay-store.ts';
import { digestOf } from './sighting.ts';

/** Well below a topic's default limit on a batch. A larger record goes alone. */
const BATCH_BYTES = 256 * 1024;
const RECORD_OVERHEAD = 32;

export interface Outgoing {
  id: string;
  topic: string;
  record: NewRecord;
  mended: boolean;
}

/** Consecutive records of one topic, in their order. */
function batchesOf(outgoing: Outgoing[]): Outgoing[][] {
  const batches: Outgoing[][] = [];
  let bytes = 0;
  for (const item of outgoing) {
    const batch = batches.at(-1);
    const size = RECORD_OVERHEAD + sizeOf(item.record);
    const fits = batch?.[0]!.topic === item.topic && bytes + size <= BATCH_BYTES;
    if (fits) batch.push(item);
    else batches.push([item]);
    bytes = fits ? bytes + size : size;
  }
  return batches;
}

export async function intentOf(
  kafka: KafkaCluster,
  outgoing: Outgoing[],
): Promise<Pick<Intent, 'marks' | 'writes'>> {
  const topics = await Promise.all(
    [...new Set(outgoing.map(({ topic }) => topic))].map((name) => kafka.topic(name)),
  );
  const partitions = topics.flatMap((topic) => topic.partitions);
  return {
    marks: await kafka.edges(partitions, 'latest'),
    writes: outgoing.map(({ id, topic, record, mended }) => ({
      id,
      topic,
      digest: digestOf(record),
      mended,
    })),
  };
}

/** Where each record went, by the id of its letter. */
export async function deliver(
  kafka: KafkaCluster,
  outgoing: Outgoing[],
  signal: AbortSignal,
): Promise<Map<string, RecordPosition>> {
  const written = new Map<string, RecordPosition>();
  for (const batch of batchesOf(outgoing)) {
    signal.throwIfAborted();
    const positions = await kafka.produce(
      batch[0]!.topic,
      batch.map(({ record }) => record),
    );
    batch.forEach(({ id }, index) => written.set(id, positions[index]!));
  }
  return written;
}

/** Whether Kafka said no to a write. After any other failure, such as a time-out, the write may yet take effect. */
export function isRefusal(error: unknown): boolean {
  return error instanceof KafkaError && ['invalid', 'forbidden', 'not_found'].includes(error.code);
}

async function stillThere(kafka: KafkaCluster, marks: Position[]): Promise<Position[]> {
  const { topics, failures } = await kafka.metadata([...new Set(marks.map(({ topic }) => topic))]);
  return marks.filter(({ topic }) => topics.has(topic) || failures.has(topic));
}

export async function endsOf(kafka: KafkaCluster, { marks }: Intent): Promise<Position[]> {
  return kafka.edges(await stillThere(kafka, marks), 'latest');
}

/**
 * The ids of the letters that a broken-off replay did write: those whose key and value have appeared since it began.
 * Throws `conflict` while an open transaction may hide some.
 */
export async function findDelivered(
  kafka: KafkaCluster,
  { marks, writes, interruption }: Intent,
  signal: AbortSignal,
): Promise<Set<string>> {
  const expected = new Map<string, string[]>();
  for (const { id, topic, digest } of writes.toReversed()) {
    const content = `${topic} ${digest}`;
    if (!expected.has(content)) expected.set(content, []);
    expected.get(content)!.push(id);
  }
  const live = await stillThere(kafka, marks);
  const [starts, ends] = await Promise.all([kafka.edges(live, 'earliest'), kafka.edges(live, 'latest')]);
  const found = new Set<string>();
  for (const [index, mark] of live.entries()) {
    const from = { ...mark, offset: Math.max(mark.offset, starts[index]!.offset) };
    const kept = interruption?.ends?.find(
      ({ topic, partition }) => topic === mark.topic && partition === mark.partition,
    );
    const end = Math.min(ends[index]!.offset, kept?.offset ?? Infinity);
    for await (const { records } of kafka.scan(from, end)) {
      signal.throwIfAborted();
      for (const record of records) {
        const id = expected.get(`${mark.topic} ${digestOf(record)}`)?.pop();
        if (id !== undefined) found.add(id);
      }
      if (found.size === writes.length) return found;
    }
  }
  return found;
}
