import kafkajs from 'kafkajs';
import { expect, onTestFinished } from 'vitest';
import { ConnectClient } from '../../src/adapters/connect/index.ts';
import type { RawRecord } from '../../src/adapters/kafka/index.ts';
import type { HeddleClient } from '../../src/client/index.ts';
import type { JobSpec } from '../../src/contract/jobs/job.ts';
import type { KafkaFixtures } from '../kafka/fixtures.ts';
import { unique } from '../support/heddle.ts';
import { stack } from '../support/stack.ts';

export const JSON_CONVERTER = 'org.apache.kafka.connect.json.JsonConverter';

export const worker = () => new ConnectClient({ url: stack().connectUrl });

/** A sink with dead letters, whose connector is deleted when the test ends. */
export async function createSink(
  api: HeddleClient,
  kafka: KafkaFixtures,
  connectorConfig: JobSpec['connectorConfig'],
  jobConfig: JobSpec['jobConfig'] = {},
) {
  const name = unique('letters');
  const deadLetterTopic = kafka.name('dlq');
  onTestFinished(async () => {
    await worker().delete(name);
    await worker().delete(`heddle-probe-${name}`);
  });
  await api.call('jobs.create', {
    body: {
      name,
      connectorConfig: { 'errors.deadletterqueue.topic.name': deadLetterTopic, ...connectorConfig },
      jobConfig: { deadLetters: true, ...jobConfig },
    },
  });
  // Otherwise a quick test would end, and clean up, before the connector exists.
  await expect
    .poll(async () => (await api.call('jobs.get', { params: { name } })).status)
    .not.toBe('PENDING');
  return { name, params: { name }, deadLetterTopic };
}

export async function untilStatus(api: HeddleClient, name: string, status: string) {
  await expect.poll(async () => (await api.call('jobs.get', { params: { name } })).status).toBe(status);
}

export async function recordsOf(kafka: KafkaFixtures, topic: string, partition = 0): Promise<RawRecord[]> {
  const records: RawRecord[] = [];
  for (let offset = 0; ;) {
    const fetched = await kafka.cluster.fetch({ topic, partition, offset }, { maxRecords: 10_000 });
    records.push(...fetched.records);
    offset = fetched.nextOffset;
    if (offset >= fetched.stableOffset) return records;
  }
}

/** Another producer's transaction, with one record on partition 0. */
export async function openTransaction(topic: string) {
  const client = new kafkajs.Kafka({
    brokers: stack().kafkaBrokers,
    logLevel: kafkajs.logLevel.NOTHING,
    connectionTimeout: 10_000,
  });
  const producer = client.producer({
    transactionalId: unique('producer'),
    createPartitioner: kafkajs.Partitioners.DefaultPartitioner,
  });
  onTestFinished(() => producer.disconnect());
  await producer.connect();
  const transaction = await producer.transaction();
  await transaction.send({ topic, messages: [{ partition: 0, value: '{}' }] });
  return transaction;
}
