import { KafkaError, type KafkaCluster, type RawRecord } from '../../adapters/kafka/index.ts';
import type { Letter, LetterStore, Shelf } from './letter-store.ts';
import { sightingOf } from './sighting.ts';
import type { LetterSource } from './source.ts';

const FETCH_BYTES = 256 * 1024;

/**
 * Brings the stored index of a job's dead letters up to date with their topic, for about `budgetMs` at most.
 * Gives how many offsets are still unread.
 */
export async function catchUp(store: LetterStore, source: LetterSource, budgetMs: number): Promise<number> {
  const { kafka, shelf, system, topic, topicId } = source;
  const until = performance.now() + budgetMs;
  const { partitions } = await kafka.topic(topic);
  const [{ next }, starts, ends] = await Promise.all([
    store.openShelf({ _id: shelf, system, topic, topicId }),
    kafka.edges(partitions, 'earliest'),
    kafka.edges(partitions, 'stable'),
  ]);
  let unread = 0;
  for (const { partition, offset: end } of ends) {
    let offset = Math.max(next[partition] ?? 0, starts[partition]!.offset);
    for await (const { records, nextOffset } of kafka.scan({ topic, partition, offset }, end)) {
      const sightings = records.flatMap((record) => sightingOf(source, partition, record) ?? []);
      offset = nextOffset;
      await store.add(shelf, sightings, { partition, offset });
      if (performance.now() > until) break;
    }
    unread += Math.max(0, end - offset);
  }
  // After reading, so that a letter with a newer copy has moved there and keeps its status.
  if (unread === 0) await store.dropBefore(shelf, starts);
  return unread;
}

/** Forgets a shelf whose topic is gone, and the letters of any other that retention has removed. */
export async function tidy(store: LetterStore, shelf: Shelf, kafka: KafkaCluster): Promise<void> {
  const { topics, failures } = await kafka.metadata([shelf.topic]);
  if (failures.size > 0) return;
  const topic = topics.get(shelf.topic);
  if (topic?.id !== shelf.topicId) return store.dropShelf(shelf._id);
  await store.dropBefore(shelf._id, await kafka.edges(topic.partitions, 'earliest'));
}

/** Each letter with its record, in the order of the topic. One that is no longer there is forgotten and left out. */
export async function* withRecords(
  store: LetterStore,
  { kafka, topic, shelf }: LetterSource,
  letters: Letter[],
): AsyncGenerator<[Letter, RawRecord]> {
  const inOrder = letters.toSorted((a, b) => a.at.partition - b.at.partition || a.at.offset - b.at.offset);
  const gone: string[] = [];
  let held = { partition: -1, nextOffset: 0, records: new Map<number, RawRecord>() };
  for (const letter of inOrder) {
    const { partition, offset } = letter.at;
    if (partition !== held.partition || offset >= held.nextOffset) {
      const { records, nextOffset } = await kafka
        .fetch({ topic, partition, offset }, { maxBytes: FETCH_BYTES })
        .catch((error: unknown) => {
          if (error instanceof KafkaError && error.kafkaCode === 'OFFSET_OUT_OF_RANGE')
            return { records: [], nextOffset: offset };
          throw error;
        });
      held = { partition, nextOffset, records: new Map(records.map((record) => [record.offset, record])) };
    }
    const record = held.records.get(offset);
    if (record) yield [letter, record];
    else gone.push(letter.id);
  }
  if (gone.length > 0) await store.drop({ shelf, ids: gone });
}
