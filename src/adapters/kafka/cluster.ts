import { randomInt } from 'node:crypto';
import { murmur2 } from '@platformatic/kafka';
import type { KafkaSystemConfig } from '../../contract/systems.ts';
import { becomesTrue } from '../../platform/becomes-true.ts';
import type { Logger } from '../../platform/log.ts';
import { changeSettings, commitOffsets, createTopic, deleteTopic, growTopic } from './admin-writes.ts';
import { Brokers } from './brokers.ts';
import { failureOf, KafkaError, refusal } from './errors.ts';
import { GroupLeader } from './group-leader.ts';
import { committedOffsets, groupMembers, groupState, listGroups } from './group-reads.ts';
import { listOffsets, replicaSizes } from './partition-reads.ts';
import { fetchRecords, peekRecords, scanRecords } from './record-reads.ts';
import { signInFor } from './sign-in.ts';
import { areCompacted, areTransactional, topicSettings } from './topic-reads.ts';
import { Transaction } from './transaction.ts';
import type * as T from './types.ts';
import { Writer } from './writer.ts';

/** Short, because Kafka may write a value back in another form, which then never compares equal. */
const SETTINGS_WAIT_MS = 1200;

/** As the Java client chooses it. */
export function partitionOfKey(key: Buffer, partitions: number): number {
  return (murmur2(key) & 0x7fffffff) % partitions;
}

/**
 * One Kafka cluster. It connects on first use and again after any failure.
 *
 * A batched read costs one request per broker, and reports a failed item in that item. Any call throws a KafkaError
 * when no broker can be reached; a call about one thing also throws when Kafka refuses it.
 */
export class KafkaCluster {
  readonly #brokers: Brokers;
  readonly #writer: Writer;

  constructor(config: KafkaSystemConfig, log: Logger) {
    const sasl = config.sasl && signInFor(config.sasl);
    this.#brokers = new Brokers(config.brokers, { tls: config.tls, sasl });
    this.#writer = new Writer(config, sasl, log);
  }

  /** Of the named topics, or of all. `[]` gives the brokers alone. Never creates a topic. */
  metadata(topics?: string[]): Promise<T.ClusterMetadata> {
    return this.#brokers.metadata(topics ?? null);
  }

  /** Throws UNKNOWN_TOPIC_OR_PARTITION for a topic that does not exist. */
  async topic(name: string): Promise<T.TopicMetadata> {
    const { topics, failures } = await this.metadata([name]);
    const topic = topics.get(name);
    if (!topic) throw refusal(`Topic ${name}`, failures.get(name) ?? 'UNKNOWN_TOPIC_OR_PARTITION');
    return topic;
  }

  /** In the order asked. Pass the partitions from `metadata` to save looking up their leaders. */
  offsets(partitions: T.TopicPartition[], query: T.OffsetQuery): Promise<T.PartitionOffset[]> {
    return listOffsets(this.#brokers, partitions, query);
  }

  /** As `offsets`, for work that can leave no partition out: it throws if one cannot be read. */
  async allOffsets(partitions: T.TopicPartition[], query: T.OffsetQuery): Promise<T.PartitionOffset[]> {
    const offsets = await this.offsets(partitions, query);
    const failed = offsets.find(({ error }) => error !== null);
    if (!failed) return offsets;
    throw new KafkaError(`Partition ${failed.partition} of ${failed.topic} cannot be read: ${failed.error}`);
  }

  /** Where each partition starts or ends. Throws if one cannot be read. */
  async edges(partitions: T.TopicPartition[], edge: 'earliest' | 'latest' | 'stable'): Promise<T.Position[]> {
    const offsets = await this.allOffsets(partitions, edge);
    return offsets.map(({ topic, partition, offset }) => ({ topic, partition, offset: offset! }));
  }

  /** What a committed reader can read of each partition now. Throws if one cannot be read. */
  async spans(partitions: T.TopicPartition[]): Promise<T.Span[]> {
    const [starts, ends] = await Promise.all([
      this.edges(partitions, 'earliest'),
      this.edges(partitions, 'stable'),
    ]);
    return ends.map(({ topic, partition, offset: end }, index) => ({
      topic,
      partition,
      start: Math.min(starts[index]!.offset, end),
      end,
    }));
  }

  replicaSizes(brokerId: number): Promise<T.Outcome<T.ReplicaSizes>> {
    return replicaSizes(this.#brokers, brokerId);
  }

  /** Every setting of each topic, or only those named. */
  settings(topics: string[], names?: string[]): Promise<Map<string, T.Outcome<T.TopicSetting[]>>> {
    return topicSettings(this.#brokers, topics, names);
  }

  areCompacted(topics: string[]): Promise<Map<string, T.Outcome<boolean>>> {
    return areCompacted(this.#brokers, topics);
  }

  /** By topic, from the end offsets of its partitions that hold records. Needs Read on the topic. */
  areTransactional(ends: T.Position[]): Promise<Map<string, T.Outcome<boolean>>> {
    return areTransactional(this.#brokers, ends);
  }

  /** The topics, of those named, whose offsets are known to count records: neither compacted nor transactional. */
  async denseTopics(names: string[]): Promise<Set<string>> {
    const [{ topics }, compacted] = await Promise.all([this.metadata(names), this.areCompacted(names)]);
    const dense = new Set([...topics.keys()].filter((name) => compacted.get(name)?.value === false));
    const partitions = [...dense].flatMap((name) => topics.get(name)!.partitions);
    const ends: T.Position[] = [];
    (await this.offsets(partitions, 'latest')).forEach(({ topic, offset }, index) => {
      if (offset === null) dense.delete(topic);
      else if (offset > 0) ends.push({ ...partitions[index]!, offset });
    });
    for (const [topic, { value }] of await this.areTransactional(ends))
      if (value !== false) dense.delete(topic);
    return dense;
  }

  /** The groups, of every type, that one broker coordinates. */
  groups(brokerId: number): Promise<T.Outcome<T.GroupListing[]>> {
    return listGroups(this.#brokers, brokerId);
  }

  /** Null for a group that does not exist. */
  groupState(group: string): Promise<string | null> {
    return groupState(this.#brokers, group);
  }

  members(groups: T.GroupListing[]): Promise<Map<string, T.Outcome<T.GroupMember[]>>> {
    return groupMembers(this.#brokers, groups);
  }

  /** Every group asked for is in the result. Pass listings from `groups` to save looking up their coordinators. */
  committedOffsets(groups: (string | T.GroupListing)[]): Promise<Map<string, T.GroupOffsets>> {
    return committedOffsets(this.#brokers, groups);
  }

  /** The partitions on which one group has a commit. Throws if they cannot all be read. */
  async commitsOf(group: string): Promise<T.Position[]> {
    const { offsets, error } = (await this.committedOffsets([group])).get(group)!;
    if (error !== null) throw failureOf(`The commits of the group "${group}" cannot be read`, error);
    return offsets;
  }

  /**
   * Committed records from an offset on, without a group and without waiting for new ones.
   * Throws OFFSET_OUT_OF_RANGE for an offset before the partition's start or after its end.
   */
  fetch(from: T.Position, limits: T.FetchLimits = {}): Promise<T.FetchResult> {
    return fetchRecords(this.#brokers, from, limits);
  }

  /**
   * The committed records from a position up to `end`, a fetch at a time, each with the offset to go on from.
   * Throws `conflict` on reaching an open transaction, which hides every producer's records behind it.
   */
  scan(from: T.Position, end: number): AsyncGenerator<Pick<T.FetchResult, 'records' | 'nextOffset'>> {
    return scanRecords(this.#brokers, from, end);
  }

  /** What a read-committed consumer would get next at each position. One position per partition. */
  peek(positions: T.Position[]): Promise<T.NextRecord[]> {
    return peekRecords(this.#brokers, positions);
  }

  /**
   * Each partition's records go in one batch, which must fit the topic's `max.message.bytes`. It is sent once, so
   * nothing is written twice; after a failure, some partitions may have theirs.
   */
  async produce(topic: string, records: T.NewRecord[]): Promise<T.RecordPosition[]> {
    if (records.length === 0) return [];
    const count = (await this.topic(topic)).partitions.length;
    const placed = records.map((record) => {
      const partition =
        record.partition ?? (record.key ? partitionOfKey(record.key, count) : randomInt(count));
      if (partition < 0 || partition >= count) {
        throw refusal(`Topic ${topic}`, 'INVALID_PARTITIONS', `it has no partition ${partition}`);
      }
      return { ...record, partition };
    });
    return this.#writer.produce(topic, placed);
  }

  transaction(id: string, signal: AbortSignal): Transaction {
    return new Transaction(this.#brokers, id, signal);
  }

  /** Throws what Kafka would answer to creating it, TOPIC_ALREADY_EXISTS included. */
  checkNewTopic(topic: T.NewTopic): Promise<T.TopicLayout> {
    return createTopic(this.#brokers, topic, true);
  }

  /** False if it was there already. A new topic can be written and read when this resolves. */
  async createTopic(topic: T.NewTopic): Promise<boolean> {
    try {
      await createTopic(this.#brokers, topic, false);
    } catch (error) {
      if (error instanceof KafkaError && error.kafkaCode === 'TOPIC_ALREADY_EXISTS') return false;
      throw error;
    }
    await this.#untilServed(topic.topic, 1);
    return true;
  }

  /** It has no dry run, because the KRaft controller of Kafka 3.1 carries out a request that only asks for a check. */
  async growTopic(topic: string, partitions: number): Promise<void> {
    await growTopic(this.#brokers, topic, partitions);
    await this.#untilServed(topic, partitions);
  }

  /** Throws what Kafka would answer to the change. */
  checkSettings(topic: string, settings: Record<string, string | null>): Promise<void> {
    return changeSettings(this.#brokers, topic, settings, true);
  }

  /** Leaves other settings alone. Null returns a setting to the broker's default. */
  async changeSettings(topic: string, settings: Record<string, string | null>): Promise<void> {
    await changeSettings(this.#brokers, topic, settings, false);
    await untilVisible(async () => {
      const shown = (await this.settings([topic], Object.keys(settings))).get(topic)?.value ?? [];
      return shown.every(({ name, value, source }) => (source === 'topic' ? value : null) === settings[name]);
    }, SETTINGS_WAIT_MS);
  }

  /** By id, so that a topic made again under the same name is safe. */
  async deleteTopic({ name, id }: Pick<T.TopicMetadata, 'name' | 'id'>): Promise<void> {
    await deleteTopic(this.#brokers, name, id);
    await untilVisible(async () => (await this.metadata([name])).topics.get(name)?.id !== id);
  }

  /** Kafka refuses with UNKNOWN_MEMBER_ID while the group has members. */
  commitOffsets(group: string, positions: T.Position[]): Promise<void> {
    return commitOffsets(this.#brokers, group, positions);
  }

  /** Joins a group that has no members, as its leader. */
  leadGroup(group: string): Promise<GroupLeader> {
    return GroupLeader.join(this.#brokers, group);
  }

  close(): Promise<void> {
    this.#brokers.close();
    return Promise.resolve();
  }

  #untilServed(topic: string, count: number): Promise<void> {
    return untilVisible(async () => {
      const { partitions } = await this.topic(topic);
      const ends = await this.offsets(partitions, 'latest');
      return partitions.length >= count && ends.every((end) => end.error === null);
    });
  }
}

/** Brokers learn of a change a moment after the controller. The change stands even if they are slow to. */
async function untilVisible(isVisible: () => Promise<boolean>, withinMs = 10_000): Promise<void> {
  await becomesTrue(() => isVisible().catch(() => false), { withinMs, everyMs: 40 });
}
