import type { KafkaCluster, Position, RawRecord } from '../../adapters/kafka/index.ts';
import type { Conflict } from '../../contract/dead-letters/replay.ts';
import { HeddleError, messageOf } from '../../platform/errors.ts';

const BUDGET_SECONDS = 20;

export interface KeyedLetter {
  id: string;
  origin: Position;
  key: Buffer;
  timestamp: number;
}

/** In a topic of changes to rows: the part of a key that tells them apart. A record without a key empties the table. */
export type RowOf = (key: Buffer) => Buffer;

/** Finds the letters of one topic that a newer record has overtaken. Show it the topic's records, in any order. */
export class Overtaken {
  readonly conflicts: Conflict[] = [];
  readonly #waiting = new Map<string, KeyedLetter[]>();
  readonly #replayed: Set<string>;
  readonly #rowOf: RowOf | undefined;

  constructor(letters: KeyedLetter[], rowOf?: RowOf) {
    this.#rowOf = rowOf;
    this.#replayed = new Set(letters.map(({ origin }) => `${origin.partition}:${origin.offset}`));
    for (const letter of letters) {
      const key = this.#textOf(letter.key);
      if (!this.#waiting.has(key)) this.#waiting.set(key, []);
      this.#waiting.get(key)!.push(letter);
    }
  }

  get isSettled(): boolean {
    return this.#waiting.size === 0;
  }

  see(partition: number, record: RawRecord): void {
    if (record.key) this.#overtake(this.#textOf(record.key), partition, record);
    else if (this.#rowOf) for (const key of this.#waiting.keys()) this.#overtake(key, partition, record);
  }

  #textOf(key: Buffer): string {
    return (this.#rowOf?.(key) ?? key).toString('latin1');
  }

  #overtake(key: string, partition: number, { offset, timestamp }: RawRecord): void {
    const letters = this.#waiting.get(key);
    if (!letters) return;
    // A newer letter of the same replay and partition is written after the older, so their order is kept.
    const isReplayedToo = this.#replayed.has(`${partition}:${offset}`);
    const left = letters.filter(({ id, origin, timestamp: own }) => {
      const isNewer =
        origin.partition === partition ? offset > origin.offset && !isReplayedToo : timestamp > own;
      if (isNewer) {
        const message = `Offset ${offset} of partition ${partition} is newer than offset ${origin.offset} of partition ${origin.partition} and has the same key.`;
        this.conflicts.push({ kind: 'newer-record', id, message });
      }
      return !isNewer;
    });
    if (left.length > 0) this.#waiting.set(key, left);
    else this.#waiting.delete(key);
  }
}

/** A key moves to another partition when the topic grows, so the others are read too, from the oldest letter's time. */
async function spansToRead(
  kafka: KafkaCluster,
  topic: string,
  letters: KeyedLetter[],
): Promise<{ from: Position; start: number; end: number }[]> {
  const { partitions } = await kafka.topic(topic);
  const time = Math.max(0, Math.min(...letters.map(({ timestamp }) => timestamp)));
  const [starts, ends, since] = await Promise.all([
    kafka.edges(partitions, 'earliest'),
    kafka.edges(partitions, 'latest'),
    kafka.offsets(partitions, { time }),
  ]);
  return ends.map(({ partition, offset: end }) => {
    const start = starts[partition]!.offset;
    const { offset: byTime, error } = since[partition]!;
    const here = letters.filter(({ origin }) => origin.partition === partition);
    const firsts = here.map(({ origin }) => origin.offset + 1);
    if (here.length < letters.length) firsts.push(error ? start : (byTime ?? end));
    return { from: { topic, partition, offset: Math.max(start, Math.min(...firsts)) }, start, end };
  });
}

/** The letters of one topic that would overwrite something newer, or for which that cannot be ruled out. */
export async function newerRecords(
  kafka: KafkaCluster,
  topic: string,
  letters: KeyedLetter[],
  signal: AbortSignal,
  rowOf?: RowOf,
): Promise<Conflict[]> {
  if (letters.length === 0) return [];
  const overtaken = new Overtaken(letters, rowOf);
  const until = performance.now() + BUDGET_SECONDS * 1000;
  const unchecked = (why: string): Conflict[] => [
    ...overtaken.conflicts,
    { kind: 'unchecked', id: null, message: `${topic} may have had newer records with these keys: ${why}` },
  ];
  const spans = await spansToRead(kafka, topic, letters);
  try {
    for (const { from, end } of spans) {
      for await (const { records, nextOffset } of kafka.scan(from, end)) {
        signal.throwIfAborted();
        for (const record of records) overtaken.see(from.partition, record);
        if (overtaken.isSettled) return overtaken.conflicts;
        if (nextOffset < end && performance.now() > until) {
          return unchecked(`it was not read to its end in ${BUDGET_SECONDS} s.`);
        }
      }
    }
  } catch (error) {
    if (!(error instanceof HeddleError)) throw error;
    return unchecked(messageOf(error));
  }
  const hasGap = letters.some(({ origin }) => origin.offset + 1 < (spans[origin.partition]?.start ?? 0));
  return hasGap ? unchecked('retention has removed records that came after them.') : overtaken.conflicts;
}
