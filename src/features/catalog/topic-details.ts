import type { KafkaCluster, OffsetQuery, Position } from '../../adapters/kafka/index.ts';
import type { TopicConfig, TopicDocument } from './documents.ts';
import type { TopicReading } from './read-cluster.ts';
import type { Refusals } from './refusals.ts';
import { ConfigReader } from './topic-configs.ts';

/** How many topics each sweep reads again in full, in rotation, since Kafka does not say whose settings changed. */
const ROTATION = 50;
/** How many topics that were written each sweep checks for transactions. The others wait their turn. */
const TRANSACTION_CHECKS = 100;

/** A field is absent when it was not read. */
export interface TopicDetails {
  config?: TopicConfig | null;
  transactional?: boolean;
  firstRecordAt?: number;
  newestRecordAt?: number;
}

/** Reads what is too costly to read of every topic in every sweep: for new topics, written ones and a rotating few. */
export class DetailReader {
  readonly #refusals: Refusals;
  readonly #unchecked = new Set<string>();
  readonly #configs = new ConfigReader();
  #rotation: string[] = [];

  constructor(refusals: Refusals) {
    this.#refusals = refusals;
  }

  /** `known` has the stored document of each topic that is not new. */
  async read(
    kafka: KafkaCluster,
    readings: Map<string, TopicReading>,
    known: ReadonlyMap<string, TopicDocument>,
    requested: string[],
    now: number,
  ): Promise<Map<string, TopicDetails>> {
    if (this.#rotation.length === 0) this.#rotation = [...readings.keys()];
    const inFull = new Set(
      [...this.#rotation.splice(0, ROTATION), ...requested].filter((name) => readings.has(name)),
    );
    const newest: Position[] = [];
    const first: Position[] = [];
    const firstChecks: string[] = [];

    for (const [name, reading] of readings) {
      const before = known.get(name);
      if (!before) inFull.add(name);
      const full = inFull.has(name);
      const written = reading.partitions.some(
        ({ end }, index) => end !== null && end !== before?.partitions[index]?.end,
      );
      if (!full && !written) continue;
      const ends = filledEnds(reading);
      for (const end of ends) {
        if (full || end.offset !== before?.partitions[end.partition]?.end) newest.push(end);
        if (before?.firstRecordAt == null) first.push(end);
      }
      if (ends.length === 0 || before?.transactional || this.#refusals.has(name)) continue;
      if (before?.transactional == null) firstChecks.push(name);
      // Also in rotation, which makes up for a queue that was lost with its server.
      else this.#unchecked.add(name);
    }
    const laterChecks = [...this.#unchecked].slice(0, TRANSACTION_CHECKS);
    for (const name of laterChecks) this.#unchecked.delete(name);
    const checked = [...firstChecks, ...laterChecks].flatMap((name) =>
      readings.has(name) ? filledEnds(readings.get(name)!) : [],
    );

    const [configs, transactions, firstTimes, newestTimes] = await Promise.all([
      this.#configs.read(kafka, [...inFull]),
      kafka.areTransactional(checked),
      readTimes(kafka, first, { time: 0 }, Math.min),
      readTimes(kafka, newest, 'newest', Math.max),
    ]);
    for (const [name, { error }] of transactions) {
      this.#refusals.note(name, error, now);
      if (error !== null && !this.#refusals.has(name)) this.#unchecked.add(name);
    }
    const names = new Set([
      ...configs.keys(),
      ...transactions.keys(),
      ...firstTimes.keys(),
      ...newestTimes.keys(),
    ]);
    return new Map(
      [...names].map((name) => [
        name,
        {
          config: configs.get(name),
          transactional: transactions.get(name)?.value ?? undefined,
          firstRecordAt: firstTimes.get(name),
          newestRecordAt: newestTimes.get(name),
        },
      ]),
    );
  }
}

/** The ends of the partitions that hold records. */
function filledEnds({ metadata, partitions }: TopicReading): Position[] {
  return partitions.flatMap(({ leader, start, end }, partition) =>
    start !== null && end !== null && end > start
      ? [{ topic: metadata.name, partition, leader, offset: end }]
      : [],
  );
}

async function readTimes(
  kafka: KafkaCluster,
  partitions: Position[],
  query: OffsetQuery,
  pick: (a: number, b: number) => number,
): Promise<Map<string, number>> {
  const times = new Map<string, number>();
  for (const { topic, timestamp } of await kafka.offsets(partitions, query)) {
    if (timestamp !== null) times.set(topic, pick(timestamp, times.get(topic) ?? timestamp));
  }
  return times;
}
