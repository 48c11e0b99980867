import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import type { TaskSource, TaskTarget } from '../../src/contract/batch/ends/index.ts';
import type { TaskSpec } from '../../src/contract/batch/task.ts';
import { useKafka } from '../kafka/fixtures.ts';
import { refusal, unique, useHeddle } from '../support/heddle.ts';
import { startHttpProxy } from '../support/proxy.ts';
import { stack } from '../support/stack.ts';
import { committed, idsOf, orders, produce } from '../transforms/fixtures.ts';
import { folderSystem, runAgain, runTask } from './fixtures.ts';

const heddle = useHeddle({ registry: true });
const kafka = useKafka();
const { cluster } = kafka;

const at = (topic: string, more: Partial<TaskSource & TaskTarget> = {}) => ({
  system: 'default',
  topic,
  ...more,
});
const logOf = async ({ id }: { id: string }) =>
  (await heddle.api.call('history.log', { params: { id } })).items.map(({ message }) => message).join('\n');
const register = (subject: string, schema: unknown, type: 'AVRO' | 'JSON' = 'AVRO') =>
  heddle.api.call('subjects.register', {
    params: { subject },
    body: { type, schema: JSON.stringify(schema) },
  });
const recordsOf = async (topic: string) =>
  (await heddle.api.call('records.list', { params: { topic }, query: { from: 'oldest' } })).items;

async function toFile(source: TaskSource, fileName = 'rows.jsonl', more: Partial<TaskSpec> = {}) {
  const { name: system, root } = await folderSystem(heddle);
  const ran = await runTask(heddle, { source, target: { system, fileName, write: 'replace' }, ...more });
  return { ...ran, text: () => readFileSync(join(root, fileName), 'utf8') };
}

async function fromFile(content: string, target: TaskTarget, fileName = 'rows.jsonl') {
  const { name: system, root } = await folderSystem(heddle);
  writeFileSync(join(root, fileName), content);
  return runTask(heddle, { source: { system, fileName }, target });
}

describe.concurrent('a topic as a source', () => {
  it('gives its committed records with every digit, and sets aside those that are no rows', async () => {
    const topic = await kafka.topic();
    await kafka.transactions(topic, [
      ['{"id":0}', 'abort'],
      ['{\n"id": 1, "sum": 1884518522.1684267241, "zip": "00501"}'],
    ]);
    await produce(cluster, topic, [null, '{"id":', '[1]', Buffer.from([0, 0, 1, 0, 0, 7]), { id: 2 }]);
    const { run, text } = await toFile(at(topic));

    expect(run).toMatchObject({ status: 'SUCCEEDED', rows: 2, rowsBad: 3, execution: { rowsRead: 5 } });
    expect(text()).toBe(
      '{"id":1,"sum":1884518522.1684267241,"zip":"00501"}\n{"id":2,"sum":null,"zip":null}\n',
    );
    expect(await logOf(run)).toContain('Tombstones left out: 1.');
    const file = `${topic}, partition 0`;
    expect((await heddle.api.call('history.badRows', { params: run })).items).toMatchObject([
      { file, line: 6, text: '{"id":', reason: expect.stringContaining('cannot be read as JSON') },
      { file, line: 7, text: '[1]', reason: 'The value is not a JSON object.' },
      { file, line: 8, text: 'AAABAAAH', reason: 'The registry has no schema with the id 65536.' },
    ]);
    expect(run.sourceList).toEqual({
      [`kafka://${stack().kafkaBrokers[0]}/${topic}`]: expect.objectContaining({
        name: topic,
        system: 'default',
      }),
    });
  });

  it("adds the record's key, place and time, under names that its value does not have", async () => {
    const topic = await kafka.topic({ partitions: 2 });
    const record = { partition: 1, timestamp: 1_700_000_000_123, value: Buffer.from('{"id":1}') };
    await cluster.produce(topic, [{ ...record, key: Buffer.from([0, 0, 0, 42]) }]);
    const recordColumns = { key: 'k', partition: 'p', offset: 'o', timestamp: 't' };

    expect((await toFile(at(topic, { recordColumns, keyFormat: 'int32' }))).text()).toBe(
      '{"id":1,"k":"42","p":1,"o":0,"t":"2023-11-14T22:13:20.123Z"}\n',
    );
    expect((await toFile(at(topic, { recordColumns }))).run).toMatchObject({ rows: 0, rowsBad: 1 });
    expect((await toFile(at(topic, { recordColumns: { offset: 'id' } }))).run.error).toContain(
      'has a field "id" already',
    );
  });

  it('goes on from its offsets through new partitions, retention and being made again', async () => {
    const [from, to] = [await kafka.topic(), kafka.name()];
    await produce(cluster, from, orders(0, 2));
    const { name } = await runTask(heddle, {
      source: at(from),
      target: at(to),
      incremental: { by: 'watermark' },
    });
    expect((await runAgain(heddle, name)).run).toMatchObject({ status: 'SUCCEEDED', rows: 0 });

    await cluster.growTopic(from, 2);
    await produce(cluster, from, orders(2, 3), 0);
    await produce(cluster, from, orders(5, 1), 1);
    await kafka.trim(from, 4);
    expect(await logOf((await runAgain(heddle, name)).run)).toContain(
      `Offsets 2 to 3 of partition 0 of ${from} were deleted`,
    );
    const { value } = await heddle.api.call('tasks.watermark', { params: { name } });
    expect(JSON.parse(value!)).toMatchObject({ 0: 5, 1: 1 });

    await kafka.remove(from);
    await kafka.topic({ topic: from });
    await produce(cluster, from, orders(6, 1));
    expect(await logOf((await runAgain(heddle, name)).run)).toContain('deleted and made again');
    expect((await runAgain(heddle, name)).run.rows).toBe(0);
    expect(await idsOf(cluster, to)).toEqual([0, 1, 4, 5, 6]);
  });

  it('fails on a loss if told to, until its watermark is set past it', async () => {
    const [from, to] = [await kafka.topic(), kafka.name()];
    const source = at(from, { failOnLoss: true });
    const { name } = await runTask(heddle, { source, target: at(to), incremental: { by: 'watermark' } });
    await produce(cluster, from, orders(0, 4));
    await kafka.trim(from, 2);
    expect((await runAgain(heddle, name)).run.error).toContain('Offsets 0 to 1');

    const runFrom = async (value: string) => {
      await heddle.api.call('tasks.setWatermark', { params: { name }, body: { value } });
      return (await runAgain(heddle, name)).run;
    };
    expect((await runFrom('{"0":9}')).error).toContain('which ends at 4');
    expect((await runFrom('3')).error).toContain('the next offset by partition');
    expect(await runFrom('{"0":3}')).toMatchObject({ status: 'SUCCEEDED', rows: 1 });
    expect(await idsOf(cluster, to)).toEqual([3]);
  });

  it("is cut at a window by its records' times, in whatever order they came", async () => {
    const [from, to] = [await kafka.topic({ settings: { 'retention.ms': '-1' } }), kafka.name()];
    const noon = Date.parse('2024-01-01T12:00:00Z');
    const record = (id: number) => ({ key: null, timestamp: noon + id, value: Buffer.from(`{"id":${id}}`) });
    await cluster.produce(from, [0, 4, 2, 0, 1, 3].map(record));
    const params = { name: unique('task') };
    const body = { type: 'copy', source: at(from), target: at(to), incremental: { by: 'window' } } as const;
    await heddle.api.call('tasks.put', { params, body });
    const window = { from: '2024-01-01T12:00:00.0000001Z', before: '2024-01-01T12:00:00.003Z' };
    await heddle.api.call('tasks.setOverride', { params, body: window });

    expect((await runAgain(heddle, params.name)).run).toMatchObject({ status: 'SUCCEEDED', rows: 2 });
    expect(await idsOf(cluster, to)).toEqual([1, 2]);
  });

  it('starts from a time that is set as its watermark, and then goes on by offsets', async () => {
    const [from, to] = [await kafka.topic({ settings: { 'retention.ms': '-1' } }), kafka.name()];
    const record = (id: number) => ({
      key: null,
      timestamp: Date.UTC(2024, id),
      value: Buffer.from(`{"id":${id}}`),
    });
    await cluster.produce(from, [0, 1, 2].map(record));
    const params = { name: unique('task') };
    const body = {
      type: 'copy',
      source: at(from),
      target: at(to),
      incremental: { by: 'watermark' },
    } as const;
    await heddle.api.call('tasks.put', { params, body });
    await heddle.api.call('tasks.setWatermark', {
      params,
      body: { value: '2024-02-15T00:00:00Z', type: 'timestamp' },
    });
    expect((await runAgain(heddle, params.name)).run.rows).toBe(1);
    expect((await runAgain(heddle, params.name)).run.rows).toBe(0);
  });

  it('must exist, and have a name that Kafka allows', async () => {
    const { run, instance } = await toFile(at(kafka.name()), 'rows.csv', { attempts: 3 });
    expect([run.error, instance.executions.length]).toEqual([
      expect.stringContaining('there is no topic'),
      1,
    ]);
    const body = { name: unique('task'), type: 'copy', source: at('a b'), target: at('c') };
    expect((await refusal(heddle.api.call('tasks.create', { body }))).errors).toMatchObject([
      { path: '/source/topic' },
    ]);
  });
});

describe.concurrent('a topic as a target', () => {
  it('is created, and gets JSON under keys that are placed as a Java producer would', async () => {
    const [topic, like] = [kafka.name(), await kafka.topic({ partitions: 3 })];
    const content = 'zip,sum\n00501,1884518522.1684267241\n10001,\n94105,2\n';
    const { run } = await fromFile(content, at(topic, { key: ['zip'], partitions: 3 }), 'rows.csv');
    expect(run).toMatchObject({
      status: 'SUCCEEDED',
      rows: 3,
      validation: { 'row-count': { passed: true } },
    });

    const written = await committed(cluster, topic);
    expect(written.find(({ key }) => String(key) === '00501')!.value!.toString()).toBe(
      '{"zip":"00501","sum":1884518522.1684267241}',
    );
    await cluster.produce(
      like,
      written.map(({ key }) => ({ key, value: null })),
    );
    const places = async (name: string) =>
      Object.fromEntries((await recordsOf(name)).map(({ key, partition }) => [key, partition]));
    expect(await places(topic)).toEqual(await places(like));
    const group = `heddle-task-${run.taskId}-0`;
    expect((await cluster.committedOffsets([group])).get(group)).toEqual({ offsets: [], error: null });
  });

  it('is written with its Avro schemas, whose times and decimals read back as they were', async () => {
    const topic = await kafka.topic();
    const typed = (name: string, type: string, logicalType: string, more = {}) => ({
      name,
      type: ['null', { type, logicalType, ...more }],
    });
    await register(`${topic}-key`, 'long');
    await register(`${topic}-value`, {
      type: 'record',
      name: 'Sale',
      fields: [
        { name: 'id', type: 'long' },
        typed('sum', 'bytes', 'decimal', { precision: 20, scale: 10 }),
        typed('day', 'int', 'date'),
        typed('clock', 'int', 'time-millis'),
        typed('sold', 'long', 'timestamp-micros'),
        { name: 'tags', type: { type: 'array', items: 'string' } },
      ],
    });
    const rows = [
      '{"id":9007199254740993,"sum":1884518522.1684267241,"day":"1969-12-31","clock":"20:17:40.123","sold":"2017-01-01T00:00:00.00001Z","tags":["a"]}\n',
      '{"id":2,"sum":null,"day":null,"clock":null,"sold":null,"tags":[]}\n',
    ].join('');
    expect((await fromFile(rows, at(topic, { key: ['id'] }))).run).toMatchObject({ error: null, rows: 2 });

    expect((await recordsOf(topic))[0]).toMatchObject({
      key: '9007199254740993',
      keyInfo: { format: 'avro' },
      value: { day: -1, clock: 73_060_123, sold: 1_483_228_800_000_010 },
    });
    expect((await toFile(at(topic))).text()).toBe(rows);
  });

  it('gets nothing if one row breaks its schema, or Kafka refuses it', async () => {
    const [topic, compacted] = [
      await kafka.topic(),
      await kafka.topic({ settings: { 'cleanup.policy': 'compact' } }),
    ];
    await register(`${topic}-value`, { type: 'object', properties: { id: { maximum: 1 } } }, 'JSON');
    const errorOf = async (target: TaskTarget) => (await fromFile('{"id":1}\n{"id":2}\n', target)).run.error;

    expect(await errorOf(at(topic))).toBe(`Row 2 does not fit the schema of ${topic}: /id must be <= 1.`);
    expect(await errorOf(at(compacted))).toContain("A compacted topic needs the target's key");
    expect(await errorOf(at(compacted, { key: ['ID2'] }))).toContain('the rows have no column "ID2"');
    expect(await errorOf(at(compacted, { transactionTimeoutSeconds: 2_000_000 }))).toContain(
      'transaction.max.timeout.ms',
    );
    expect([await committed(cluster, topic), await committed(cluster, compacted)]).toEqual([[], []]);
  });
});

it('a registry that does not answer fails the run, and makes no record a bad row', async () => {
  const proxy = await startHttpProxy(stack().registryUrl);
  onTestFinished(() => proxy.close());
  const config = { brokers: stack().kafkaBrokers, registry: { url: proxy.url } };
  const { name: system } = await heddle.api.call('systems.create', {
    body: { name: unique('kafka'), type: 'kafka', config },
  });
  const topic = await kafka.topic();
  await produce(cluster, topic, [Buffer.from([0, 0, 1, 0, 0, 2])]);
  proxy.fault = () => 'drop';
  expect((await toFile({ system, topic })).run).toMatchObject({ status: 'FAILED', rowsBad: null });
});
