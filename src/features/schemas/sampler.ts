import { isDeepStrictEqual } from 'node:util';
import type { KafkaCluster, RawRecord } from '../../adapters/kafka/index.ts';
import type { TopicLink } from '../../contract/schemas/subjects.ts';
import { hasCode } from '../../platform/errors.ts';
import type { Context, LiveTopic } from './context.ts';
import { schemaIdOf } from './formats/wire.ts';
import type { Registry } from './registries.ts';

const TOPICS_A_SWEEP = 10;
const RECORDS_A_TOPIC = 20;
const BYTES_A_TOPIC = 64 * 1024;
/** A topic that could not be read, perhaps for lack of an ACL, is left alone this long. */
const RETRY_MS = 5 * 60_000;

interface Sample {
  at: number;
  /** The topic's `dataUpdateDate` then. Null if it could not be read, and absent if an outage got in the way. */
  upTo?: number | null;
  recordNames: Record<TopicLink['part'], Set<string>>;
}

/** The last records of one partition that has any. `turn` picks the partition. */
async function lastRecords(cluster: KafkaCluster, topic: string, turn: number): Promise<RawRecord[]> {
  const { partitions } = await cluster.topic(topic);
  const [starts, ends] = await Promise.all([
    cluster.offsets(partitions, 'earliest'),
    cluster.offsets(partitions, 'stable'),
  ]);
  const positions = ends.flatMap(({ partition, offset: end }, index) => {
    const start = starts[index]!.offset;
    return start !== null && end !== null && start < end
      ? { topic, partition, offset: Math.max(start, end - RECORDS_A_TOPIC) }
      : [];
  });
  const position = positions[turn % positions.length];
  return position
    ? (await cluster.fetch(position, { maxBytes: BYTES_A_TOPIC, maxRecords: RECORDS_A_TOPIC })).records
    : [];
}

/**
 * Links topics to subjects that are named after a record, which only the records themselves can do.
 * It reads nothing while the registry has no such subject, and nothing of a topic that has a `<topic>-value`.
 */
export class TopicSampler {
  readonly #context: Context;
  readonly #registry: Registry;
  readonly #samples = new Map<string, Sample>();
  #turn = 0;

  constructor(context: Context, registry: Registry) {
    this.#context = context;
    this.#registry = registry;
  }

  async run(signal: AbortSignal): Promise<void> {
    const { store, topics } = this.#context;
    const { system } = this.#registry;
    const subjects = await store.all(system);
    const byRecord = subjects.filter(({ latest }) => latest?.naming);
    if (byRecord.length === 0) return;
    const names = new Set(subjects.map(({ subject }) => subject));
    const live = await topics.liveTopics(system);
    const liveNames = new Set(live.map(({ topic }) => topic));
    for (const topic of this.#samples.keys()) if (!liveNames.has(topic)) this.#samples.delete(topic);
    this.#turn++;
    for (const topic of this.#due(live.filter(({ topic }) => !names.has(`${topic}-value`)))) {
      signal.throwIfAborted();
      await this.#sample(topic);
    }

    const found = this.#links(names);
    for (const { subject, seenIn } of byRecord) {
      const kept = seenIn.filter(({ topic }) => liveNames.has(topic));
      const added = (found.get(subject) ?? []).filter(
        (link) => !kept.some((old) => isDeepStrictEqual(old, link)),
      );
      if (added.length > 0 || kept.length < seenIn.length)
        await store.setSeenIn(system, subject, [...kept, ...added]);
    }
  }

  /** Topics written since their last sample, the longest unsampled first. */
  #due(topics: LiveTopic[]): LiveTopic[] {
    const sampledAt = ({ topic }: LiveTopic): number => this.#samples.get(topic)?.at ?? 0;
    return topics
      .filter(({ topic, dataUpdateDate }) => {
        const sample = this.#samples.get(topic);
        if (sample?.upTo === null) return performance.now() - sample.at > RETRY_MS;
        return dataUpdateDate !== null && dataUpdateDate.getTime() !== sample?.upTo;
      })
      .sort((a, b) => sampledAt(a) - sampledAt(b))
      .slice(0, TOPICS_A_SWEEP);
  }

  /** Throws while Kafka or the registry is out of reach, and the topic stays due behind the others. */
  async #sample({ topic, dataUpdateDate }: LiveTopic): Promise<void> {
    const recordNames = this.#samples.get(topic)?.recordNames ?? {
      key: new Set<string>(),
      value: new Set<string>(),
    };
    const cluster = await this.#context.systems.kafka(this.#registry.system);
    this.#samples.set(topic, { at: performance.now(), recordNames });
    const records = await lastRecords(cluster, topic, this.#turn).catch(unlessOutage);
    for (const record of records ?? []) {
      for (const part of ['key', 'value'] as const) {
        const name = await this.#recordName(record[part]).catch(unlessOutage);
        if (name) recordNames[part].add(name);
      }
    }
    this.#samples.set(topic, {
      at: performance.now(),
      upTo: (records && dataUpdateDate?.getTime()) ?? null,
      recordNames,
    });
  }

  async #recordName(bytes: Buffer | null): Promise<string | null> {
    const schemaId = bytes && schemaIdOf(bytes);
    if (!bytes || schemaId === null) return null;
    return (await (await this.#registry.codecs.byId(schemaId)).decode(bytes)).messageType;
  }

  /** By subject. A record's subject behind the topic's name wins over the one under its bare name. */
  #links(subjects: Set<string>): Map<string, TopicLink[]> {
    const links = new Map<string, TopicLink[]>();
    for (const [topic, { recordNames }] of this.#samples) {
      for (const part of ['key', 'value'] as const) {
        for (const name of recordNames[part]) {
          const own = subjects.has(`${topic}-${name}`);
          const subject = own ? `${topic}-${name}` : name;
          if (!links.has(subject)) links.set(subject, []);
          links.get(subject)!.push({ topic, part, strategy: own ? 'topic-record' : 'record' });
        }
      }
    }
    return links;
  }
}

function unlessOutage(error: unknown): null {
  if (hasCode(error, 'unavailable')) throw error;
  return null;
}
