// kafkajs's transactional producer fails while any partition of the cluster lacks a leader, and the other library's
// cannot commit offsets without a consumer.
import {
  addOffsetsToTxnV3,
  addPartitionsToTxnV3,
  endTxnV3,
  findCoordinatorV4,
  initProducerIdV4,
  NumericMap,
  offsetFetchV8,
  produceV9,
  txnOffsetCommitV3,
} from '@platformatic/kafka';
import pRetry from 'p-retry';
import type { Broker } from './broker.ts';
import type { Brokers } from './brokers.ts';
import { failureOf, KafkaError, throwIfRefused } from './errors.ts';
import type { NewRecord } from './types.ts';

const GROUP = 0;
const TRANSACTION = 1;
const ALL_REPLICAS = -1;
const PRODUCE_TIMEOUT_MS = 15_000;
const RETRY_FOR_MS = 60_000;
const ABORT_FOR_MS = 5000;

/** Tools take it for no commit, so the group that holds a note shows no lag. */
const NO_OFFSET = -1n;

const BUSY = new Set(['CONCURRENT_TRANSACTIONS', 'UNSTABLE_OFFSET_COMMIT']);

type Refusable = { errorCode: number };
type PlacedRecord = Pick<NewRecord, 'key'> & { value: Buffer; partition: number };

/**
 * One transaction on one topic. It commits a note with its records: the metadata of an offset in the group that has the
 * transactional id's name. Every request may be sent twice without harm, so each is tried until Kafka takes it.
 */
export class Transaction {
  readonly #brokers: Brokers;
  readonly #id: string;
  readonly #signal: AbortSignal;
  readonly #sequences = new NumericMap();
  #producer = { producerId: -1n, producerEpoch: -1 };
  #isOpen = false;

  constructor(brokers: Brokers, id: string, signal: AbortSignal) {
    this.#brokers = brokers;
    this.#id = id;
    this.#signal = signal;
  }

  /** Ends whatever an earlier holder of the id left open, and shuts that holder out. Call it before anything else. */
  async claim(timeoutMs: number): Promise<void> {
    const { producerId, producerEpoch } = await this.#coordinate(
      TRANSACTION,
      (broker) => broker.send(initProducerIdV4.api, this.#id, timeoutMs, -1n, -1),
      (answer) => [answer],
    );
    this.#producer = { producerId, producerEpoch };
  }

  /** The note last committed with each topic that still exists. */
  async notes(): Promise<string[]> {
    const request = [{ groupId: this.#id, memberEpoch: -1, topics: null }];
    const { groups } = await this.#coordinate(
      GROUP,
      (broker) => broker.send(offsetFetchV8.api, request, true),
      (answer) => answer.groups.flatMap((group) => [group, ...group.topics.flatMap((t) => t.partitions)]),
    );
    return groups[0]!.topics.flatMap(({ partitions }) =>
      partitions.flatMap(({ metadata }) => metadata || []),
    );
  }

  /** One call at a time. Each partition's records go in one batch, which must fit the topic's `max.message.bytes`. */
  async send(topic: string, records: PlacedRecord[]): Promise<void> {
    const batches = new Map<number, { topic: string; partition: number; key?: Buffer; value: Buffer }[]>();
    for (const { partition, key, value } of records) {
      if (!batches.has(partition)) batches.set(partition, []);
      batches.get(partition)!.push({ topic, partition, key: key ?? undefined, value });
    }
    const fresh = [...batches.keys()].filter((partition) => !this.#sequences.has(`${topic}:${partition}`));
    if (fresh.length > 0) await this.#addPartitions(topic, fresh);

    const options = { ...this.#producer, transactionalId: this.#id, sequences: this.#sequences };
    await this.#persist(async () => {
      const waiting = [...batches.keys()].map((partition) => ({ topic, partition }));
      const outcomes = await this.#brokers.askLeaders(waiting, async (broker, topics) => {
        const messages = topics[0]![1].flatMap(({ partition }) => batches.get(partition)!);
        const answer = await broker.send(produceV9.api, ALL_REPLICAS, PRODUCE_TIMEOUT_MS, messages, options);
        return (answer as produceV9.ProduceResponse).responses.map(({ name, partitionResponses }) => ({
          name,
          partitions: partitionResponses.map(({ index, errorCode }) => ({
            partitionIndex: index,
            errorCode,
          })),
        }));
      });
      let failure: KafkaError | undefined;
      waiting.forEach(({ partition }, index) => {
        const { error } = outcomes[index]!;
        if (error !== null) return void (failure ??= failureOf(`Partition ${partition} of ${topic}`, error));
        this.#sequences.preIncrement(`${topic}:${partition}`, batches.get(partition)!.length, 0);
        batches.delete(partition);
      });
      if (failure) throw failure;
    });
  }

  /** When it resolves, committed readers see the records. Brokers take a note of up to 4,096 characters by default. */
  async commit(topic: string, note: string): Promise<void> {
    const [id, { producerId, producerEpoch }] = [this.#id, this.#producer];
    this.#isOpen = true;
    await this.#coordinate(
      TRANSACTION,
      (broker) => broker.send(addOffsetsToTxnV3.api, id, producerId, producerEpoch, id),
      (answer) => [answer],
    );
    const commit = { committedOffset: NO_OFFSET, committedLeaderEpoch: -1, committedMetadata: note };
    const topics = [{ name: topic, partitions: [{ partitionIndex: 0, ...commit }] }];
    await this.#coordinate(
      GROUP,
      (broker) => broker.send(txnOffsetCommitV3.api, id, id, producerId, producerEpoch, -1, '', null, topics),
      (answer) => answer.topics[0]!.partitions,
    );
    await this.#end(true, this.#signal);
    this.#isOpen = false;
    // The coordinator answers before it has told the partitions, and answers a repeat only afterwards.
    await this.#end(true, this.#signal).catch(() => {});
  }

  /** Never rejects: what it cannot abort ends with the next claim, or with its time-out. */
  async abort(): Promise<void> {
    if (!this.#isOpen) return;
    this.#isOpen = false;
    await this.#end(false, AbortSignal.timeout(ABORT_FOR_MS)).catch(() => {});
  }

  async #addPartitions(name: string, partitions: number[]): Promise<void> {
    const request = { ...this.#producer, transactionalId: this.#id, verifyOnly: false };
    this.#isOpen = true;
    await this.#coordinate(
      TRANSACTION,
      (broker) => broker.send(addPartitionsToTxnV3.api, [{ ...request, topics: [{ name, partitions }] }]),
      ({ resultsByTransaction }) =>
        resultsByTransaction[0]!.topicResults[0]!.resultsByPartition.map((result) => ({
          errorCode: result.partitionErrorCode,
        })),
    );
  }

  async #end(commits: boolean, signal: AbortSignal): Promise<void> {
    const { producerId, producerEpoch } = this.#producer;
    await this.#coordinate(
      TRANSACTION,
      (broker) => broker.send(endTxnV3.api, this.#id, producerId, producerEpoch, commits),
      (answer) => [answer],
      signal,
    );
  }

  /** Asks the coordinator of the group or of the transaction, and throws if any of the answer's `parts` is a refusal. */
  #coordinate<Answer>(
    type: typeof GROUP | typeof TRANSACTION,
    ask: (broker: Broker) => Promise<Answer>,
    parts: (answer: Answer) => Refusable[],
    signal = this.#signal,
  ): Promise<Answer> {
    const subject = `${type === GROUP ? 'Group' : 'Transaction'} ${this.#id}`;
    return this.#persist(async () => {
      const found = await this.#brokers.any((broker) => broker.send(findCoordinatorV4.api, type, [this.#id]));
      const coordinator = found.coordinators[0]!;
      throwIfRefused(subject, coordinator);
      const answer = await ask(await this.#brokers.byId(coordinator.nodeId));
      for (const part of parts(answer)) throwIfRefused(subject, part);
      return answer;
    }, signal);
  }

  #persist<T>(work: () => Promise<T>, signal = this.#signal): Promise<T> {
    return pRetry(work, {
      signal,
      retries: Infinity,
      maxRetryTime: RETRY_FOR_MS,
      minTimeout: 10,
      maxTimeout: 1000,
      shouldRetry: ({ error }) =>
        error instanceof KafkaError && (error.code === 'unavailable' || BUSY.has(error.kafkaCode ?? '')),
    });
  }
}
