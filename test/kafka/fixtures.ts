import kafkajs, { type Consumer } from 'kafkajs';
import { pino } from 'pino';
import { afterAll, onTestFinished, vi } from 'vitest';
import { KafkaCluster, type NewTopic } from '../../src/adapters/kafka/index.ts';
import type { KafkaSystemConfig } from '../../src/contract/systems.ts';
import { unique } from '../support/heddle.ts';
import { stack } from '../support/stack.ts';

export function openCluster(config: KafkaSystemConfig): KafkaCluster {
  return new KafkaCluster(config, pino({ level: 'silent' }));
}

/** Sets up topics and groups on a cluster, behind Heddle's back. */
export class KafkaFixtures {
  readonly cluster: KafkaCluster;
  readonly #client: kafkajs.Kafka;
  readonly #topics: string[] = [];

  constructor(brokers: string[]) {
    this.cluster = openCluster({ brokers });
    this.#client = new kafkajs.Kafka({
      brokers,
      logLevel: kafkajs.logLevel.NOTHING,
      connectionTimeout: 10_000,
      retry: { retries: 15, initialRetryTime: 50, maxRetryTime: 1000 },
    });
  }

  /** A name whose topic, if there is one, is deleted at the end. */
  name(prefix = 'topic'): string {
    this.#topics.push(unique(prefix));
    return this.#topics.at(-1)!;
  }

  async topic({ topic = this.name(), partitions = 1, ...rest }: Partial<NewTopic> = {}): Promise<string> {
    await this.cluster.createTopic({ topic, partitions, ...rest });
    return topic;
  }

  async write(topic: string, count: number, { partition = 0, timestamp = Date.now(), key = 'key' } = {}) {
    const records = Array.from({ length: count }, (_, index) => ({
      partition,
      timestamp: timestamp + index,
      key: Buffer.from(key),
      value: Buffer.from(`record ${index}`),
    }));
    await this.cluster.produce(topic, records);
  }

  /** Writes each list of values to partition 0 in a transaction of its own. One that holds "abort" is aborted. */
  async transactions(topic: string, lists: string[][]) {
    const producer = this.#client.producer({
      transactionalId: unique('producer'),
      maxInFlightRequests: 1,
      idempotent: true,
      createPartitioner: kafkajs.Partitioners.DefaultPartitioner,
    });
    await producer.connect();
    for (const values of lists) {
      const transaction = await producer.transaction();
      await transaction.send({ topic, messages: values.map((value) => ({ value, partition: 0 })) });
      await (values.includes('abort') ? transaction.abort() : transaction.commit());
    }
    await producer.disconnect();
  }

  /** Commits `offsets[partition]` for each partition, as a group without members. */
  async commit(group: string, topic: string, offsets: number[]) {
    const positions = offsets.map((offset, partition) => ({ topic, partition, offset }));
    // The first group of a cluster waits for its coordinator to be made.
    await vi.waitFor(() => this.cluster.commitOffsets(group, positions), 60_000);
  }

  /** A member of a classic group until the test ends. It reads everything, unless it is `paused`. */
  async consume(groupId: string, topic: string, { paused = false } = {}): Promise<Consumer> {
    const consumer = this.#client.consumer({ groupId, maxWaitTimeInMs: 100, allowAutoTopicCreation: false });
    onTestFinished(() => consumer.disconnect());
    await consumer.subscribe({ topic, fromBeginning: true });
    await consumer.run({ autoCommit: !paused, eachBatch: async () => {} });
    return consumer;
  }

  async remove(topic: string) {
    await this.cluster.deleteTopic(await this.cluster.topic(topic));
  }

  /** Removes the records of partition 0 before this offset, as retention does. */
  async trim(topic: string, offset: number) {
    await this.admin(async (admin) => {
      // kafkajs finds the leader only of a topic that it has read before.
      await admin.fetchTopicOffsets(topic);
      await admin.deleteTopicRecords({ topic, partitions: [{ partition: 0, offset: String(offset) }] });
    });
  }

  async admin<T>(use: (admin: kafkajs.Admin) => Promise<T>): Promise<T> {
    const admin = this.#client.admin();
    await admin.connect();
    return use(admin).finally(() => admin.disconnect());
  }

  async close() {
    const { topics } = await this.cluster.metadata(this.#topics);
    await Promise.all([...topics.values()].map((topic) => this.cluster.deleteTopic(topic)));
    await this.cluster.close();
  }
}

/** Fixtures on the shared cluster, for the tests of one file. */
export function useKafka(): KafkaFixtures {
  const fixtures = new KafkaFixtures(stack().kafkaBrokers);
  afterAll(() => fixtures.close());
  return fixtures;
}
