import { pino } from 'pino';
import { afterAll } from 'vitest';
import { KafkaCluster, type NewRecord, type NewTopic } from '../../src/adapters/kafka/index.ts';
import { unique } from '../support/heddle.ts';
import { stack } from '../support/stack.ts';

export const plain = (value: unknown, more: Partial<NewRecord> = {}): NewRecord => ({
  key: null,
  value: Buffer.from(typeof value === 'string' ? value : JSON.stringify(value)),
  ...more,
});

/** Confluent's wire format around data given in hex. */
export function framed(schemaId: number, hex: string): Buffer {
  return Buffer.from(`00${schemaId.toString(16).padStart(8, '0')}${hex}`, 'hex');
}

export function avroRecord(name: string, ...fields: object[]): string {
  return JSON.stringify({ type: 'record', name, fields });
}

/** Makes topics on the shared Kafka, and deletes them after the file's tests. */
export function useTopics() {
  const cluster = new KafkaCluster({ brokers: stack().kafkaBrokers }, pino({ level: 'silent' }));
  const made: string[] = [];
  afterAll(async () => {
    const { topics } = await cluster.metadata(made);
    await Promise.all([...topics.values()].map((topic) => cluster.deleteTopic(topic)));
    await cluster.close();
  });
  async function newTopic(records: NewRecord[] = [], options: Partial<NewTopic> = {}) {
    const topic = options.topic ?? unique('records');
    made.push(topic);
    await cluster.createTopic({ partitions: 1, ...options, topic });
    await cluster.produce(topic, records);
    return topic;
  }
  return { cluster, newTopic };
}
