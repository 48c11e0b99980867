import { describe, expect, it } from 'vitest';
import { runKafkaTool, stack } from '../support/stack.ts';
import { useKafka } from './fixtures.ts';

const kafka = useKafka();
const { cluster } = kafka;
const valuesOf = async (topic: string, offset = 0, maxRecords = 5000) =>
  (await cluster.fetch({ topic, partition: 0, offset }, { maxRecords })).records.map(({ value }) =>
    String(value),
  );

describe('fetching records', () => {
  it.concurrent.each(['gzip', 'snappy', 'lz4', 'zstd'])(
    'reads what the Java client wrote with %s',
    async (codec) => {
      const topic = await kafka.topic();
      // Enough for a batch of several compression blocks.
      const lines = Array.from({ length: 2000 }, (_, index) => `${index} ${'filler '.repeat(20)}`);
      const args = [
        '--bootstrap-server',
        stack().kafkaBrokers.join(),
        '--topic',
        topic,
        '--compression-codec',
        codec,
        '--batch-size',
        '200000',
      ];
      await runKafkaTool('org.apache.kafka.tools.ConsoleProducer', args, { input: lines.join('\n') });
      expect(await valuesOf(topic)).toEqual(lines);
    },
  );

  it('gives back keys, tombstones and repeated headers as they were produced', async () => {
    const topic = await kafka.topic();
    const headers = [
      { key: 'a', value: Buffer.from('1') },
      { key: 'a', value: Buffer.from('2') },
      { key: 'empty', value: Buffer.alloc(0) },
    ];
    const timestamp = Date.now() - 5000;
    const records = [
      { key: Buffer.from([0, 255]), value: null, timestamp, headers },
      { key: null, value: Buffer.alloc(0), timestamp: timestamp - 1000, headers: [] },
    ];
    expect(await cluster.produce(topic, records)).toEqual([
      { partition: 0, offset: 0 },
      { partition: 0, offset: 1 },
    ]);
    expect((await cluster.fetch({ topic, partition: 0, offset: 0 })).records).toEqual(
      records.map((record, offset) => ({ ...record, offset })),
    );
  });

  it('writes a header without a value as an empty one', async () => {
    const topic = await kafka.topic();
    await cluster.produce(topic, [{ key: null, value: null, headers: [{ key: 'a', value: null }] }]);
    const { records } = await cluster.fetch({ topic, partition: 0, offset: 0 });
    expect(records[0]?.headers).toEqual([{ key: 'a', value: Buffer.alloc(0) }]);
  });

  it('starts and stops inside a batch', async () => {
    const topic = await kafka.topic();
    await kafka.write(topic, 10);
    expect(await valuesOf(topic, 4, 2)).toEqual(['record 4', 'record 5']);
  });

  it('skips markers and aborted records', async () => {
    const topic = await kafka.topic();
    await kafka.transactions(topic, [['a'], ['b', 'abort'], ['c']]);
    await expect.poll(() => valuesOf(topic)).toEqual(['a', 'c']);
    expect(await cluster.denseTopics([topic])).toEqual(new Set());
  });

  it('names what is wrong with an offset, a partition or a record', async () => {
    const topic = await kafka.topic({ settings: { 'max.message.bytes': '1000' } });
    await expect(valuesOf(topic, 5)).rejects.toMatchObject({ kafkaCode: 'OFFSET_OUT_OF_RANGE' });
    await expect(cluster.fetch({ topic, partition: 3, offset: 0 })).rejects.toMatchObject({
      code: 'not_found',
    });
    await expect(cluster.produce(topic, [{ key: null, value: Buffer.alloc(5000) }])).rejects.toMatchObject({
      code: 'invalid',
      kafkaCode: 'MESSAGE_TOO_LARGE',
    });
  });
});

describe('a batched read', () => {
  it('reports a topic that was deleted meanwhile, and answers for the others', async () => {
    const [kept, deleted] = [await kafka.topic(), await kafka.topic()];
    await kafka.write(kept, 2);
    const partitions = [
      ...(await cluster.topic(deleted)).partitions,
      ...(await cluster.topic(kept)).partitions,
    ];
    await kafka.remove(deleted);
    expect(await cluster.offsets(partitions, 'latest')).toMatchObject([
      { topic: deleted, offset: null, error: expect.any(String) },
      { topic: kept, offset: 2, error: null },
    ]);
    const settings = await cluster.settings([deleted, kept]);
    expect([settings.get(deleted)?.error, settings.get(kept)?.error]).toEqual([
      'UNKNOWN_TOPIC_OR_PARTITION',
      null,
    ]);
  });
});
