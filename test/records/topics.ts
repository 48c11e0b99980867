import type { NewRecord, NewTopic } from '../../src/adapters/kafka/index.ts';
import { useKafka } from '../kafka/fixtures.ts';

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

export function useTopics() {
  const kafka = useKafka();
  async function newTopic(records: NewRecord[] = [], options: Partial<NewTopic> = {}) {
    const topic = await kafka.topic(options);
    await kafka.cluster.produce(topic, records);
    return topic;
  }
  return { kafka, cluster: kafka.cluster, newTopic };
}
