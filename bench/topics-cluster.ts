import kafkajs from 'kafkajs';
import pLimit from 'p-limit';
import pRetry from 'p-retry';
import { pino } from 'pino';
import { KafkaCluster } from '../src/adapters/kafka/index.ts';

export const PARTITIONS = 2;
export const TOPICS_PER_GROUP = 5;
const BATCH = 250;
const PATIENT = { retries: 60, minTimeout: 500, maxTimeout: 2000 };

export const topicName = (index: number): string => `team${index % 50}.events-${index}`;
const range = (from: number, to: number): number[] =>
  Array.from({ length: to - from }, (_, index) => from + index);

/** A filled cluster, and a folder for the log of whatever is measured on it. */
export interface Bench {
  dir: string;
  brokers: string[];
  load: Load;
  topics: number;
}

/** Fills a cluster with topics and groups, and writes to a tenth of the topics at a time. */
export class Load {
  readonly #brokers: string[];
  readonly #client: kafkajs.Kafka;
  #topics = 0;
  #turn = 0;

  constructor(brokers: string[]) {
    this.#brokers = brokers;
    this.#client = new kafkajs.Kafka({
      brokers,
      logLevel: kafkajs.logLevel.NOTHING,
      connectionTimeout: 30_000,
      requestTimeout: 120_000,
    });
  }

  /** Each new topic gets records on every partition, and a group that has read the first of them. */
  async growTo(topics: number): Promise<void> {
    const admin = this.#client.admin();
    const cluster = new KafkaCluster({ brokers: this.#brokers }, pino({ level: 'silent' }));
    await admin.connect();
    for (; this.#topics < topics; this.#topics = Math.min(topics, this.#topics + BATCH)) {
      const indexes = range(this.#topics, Math.min(topics, this.#topics + BATCH));
      const created = indexes.map((index) => ({ topic: topicName(index), numPartitions: PARTITIONS }));
      await admin.createTopics({ topics: created, waitForLeaders: false, timeout: 120_000 });
      await pRetry(() => this.#write(indexes), PATIENT);
      await pLimit(4).map(
        indexes.filter((index) => index % TOPICS_PER_GROUP === 0),
        (first) => {
          const positions = range(first, first + TOPICS_PER_GROUP).flatMap((index) =>
            range(0, PARTITIONS).map((partition) => ({ topic: topicName(index), partition, offset: 1 })),
          );
          return pRetry(() => cluster.commitOffsets(`group-${first / TOPICS_PER_GROUP}`, positions), PATIENT);
        },
      );
    }
    await Promise.all([admin.disconnect(), cluster.close()]);
  }

  /** Every tenth topic, and another tenth each time, so that half of the groups are touched. */
  writeATenth(): Promise<void> {
    const turn = this.#turn++ % 10;
    return this.#write(range(0, this.#topics).filter((index) => index % 10 === turn));
  }

  /** With a connection of its own, since an idle kafkajs client uses processor time. */
  async #write(indexes: number[]): Promise<void> {
    const producer = this.#client.producer({
      allowAutoTopicCreation: false,
      createPartitioner: kafkajs.Partitioners.DefaultPartitioner,
    });
    const messages = range(0, 2 * PARTITIONS).map((index) => ({
      partition: index % PARTITIONS,
      value: 'x'.repeat(100),
    }));
    await producer.connect();
    await producer
      .sendBatch({ topicMessages: indexes.map((index) => ({ topic: topicName(index), messages })) })
      .finally(() => producer.disconnect());
  }
}
