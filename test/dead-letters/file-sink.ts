import { readFile } from 'node:fs/promises';
import { expect } from 'vitest';
import type { NewRecord } from '../../src/adapters/kafka/index.ts';
import type { HeddleClient } from '../../src/client/index.ts';
import type { ReplayRequest } from '../../src/contract/dead-letters/replay.ts';
import type { KafkaFixtures } from '../kafka/fixtures.ts';
import { scratchDir } from '../support/stack.ts';
import { createSink, JSON_CONVERTER } from './fixtures.ts';

export const record = (key: string | null, value: string, rest: Partial<NewRecord> = {}): NewRecord => ({
  partition: 0,
  key: key === null ? null : Buffer.from(key),
  value: Buffer.from(value),
  ...rest,
});

/** A file sink that takes JSON, once it has dead-lettered `bad` of the records. */
export async function fileSink(
  api: HeddleClient,
  kafka: KafkaFixtures,
  records: NewRecord[],
  bad: number,
  config = {},
) {
  const topic = await kafka.topic({ partitions: 2 });
  const file = `${scratchDir()}/out`;
  await kafka.cluster.produce(topic, records);
  const sink = await createSink(api, kafka, {
    'connector.class': 'FileStreamSink',
    topics: topic,
    file,
    'value.converter': JSON_CONVERTER,
    'value.converter.schemas.enable': false,
    ...config,
  });
  const { params } = sink;
  const list = (query = {}) => api.call('deadLetters.list', { params, query: { sort: 'offset', ...query } });
  await expect.poll(async () => (await list({ limit: 1 })).total).toBe(bad);
  const { items } = await list();
  const replay = (body: ReplayRequest) => api.call('deadLetters.replay', { params, body });
  return { ...sink, topic, list, replay, letters: items, written: () => readFile(file, 'utf8') };
}
