import { randomBytes } from 'node:crypto';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import type { RecordQuery } from '../../src/contract/schemas/records.ts';
import { refusal, unique, useHeddle } from '../support/heddle.ts';
import { runKafkaTool, stack } from '../support/stack.ts';
import { fetchConnect } from '../support/worker.ts';
import { plain, useTopics } from './topics.ts';

const heddle = useHeddle();
const { kafka, cluster, newTopic } = useTopics();
const CONFIG_TOPIC = 'connect-configs';
const START = Date.now() - 3_600_000;

const list = (topic: string, query: RecordQuery = {}) =>
  heddle.api.call('records.list', { params: { topic }, query });
const numbers = ({ items }: { items: { value: unknown }[] }) =>
  items.map(({ value }) => (value as { n: number }).n);
const range = (length: number) => Array.from({ length }, (_, n) => n);

describe('a topic of 300 records in three partitions', () => {
  let topic: string;
  beforeAll(async () => {
    const records = range(300).map((n) =>
      plain(
        { n, city: n % 100 === 7 ? 'Zürich' : 'Oslo' },
        { partition: n % 3, timestamp: START + n, key: Buffer.from(`k${n}`) },
      ),
    );
    topic = await newTopic(records, { partitions: 3 });
  });

  it('shows the newest records first', async () => {
    const page = await list(topic, { limit: 4 });
    expect(numbers(page)).toEqual([299, 298, 297, 296]);
    expect(page).toMatchObject({ total: 300, totalExact: false, stoppedBy: 'limit', failures: [] });
    expect(page.items[0]).toMatchObject({
      partition: 2,
      offset: 99,
      key: 'k299',
      headers: {},
      timestamp: new Date(START + 299).toISOString(),
    });
  });

  it.each(['newest', 'oldest'] as const)('pages through all of it from the %s', async (from) => {
    let page = await list(topic, { from, limit: 70 });
    const seen = numbers(page);
    while (page.next) {
      page = await list(topic, { cursor: page.next, limit: 70 });
      seen.push(...numbers(page));
    }
    expect(seen).toEqual(from === 'oldest' ? range(300) : range(300).reverse());
  });

  it('starts at an offset or a time', async () => {
    expect(numbers(await list(topic, { partition: 1, offset: 98 }))).toEqual([295, 298]);
    expect(numbers(await list(topic, { time: new Date(START + 296).toISOString() }))).toEqual([
      296, 297, 298, 299,
    ]);
    expect(await list(topic, { offset: 5000 })).toMatchObject({ items: [], next: null });
    expect(await list(topic, { time: '2999-01-01T00:00:00Z' })).toMatchObject({ items: [], next: null });
    expect(numbers(await list(topic, { time: '1969-12-31T23:59:59.999Z', limit: 1 }))).toEqual([0]);
  });

  it('filters by text and by conditions, and counts what matched', async () => {
    const page = await list(topic, { q: 'ZÜRICH' });
    expect(numbers(page)).toEqual([207, 107, 7]);
    expect(page).toMatchObject({ total: 3, totalExact: true, scanned: 300 });
    expect(numbers(await list(topic, { where: ['value.n>=297', 'key!=k298'] }))).toEqual([299, 297]);
    expect(numbers(await list(topic, { where: ['key=k5'] }))).toEqual([5]);
  });

  it('leaves no consumer group behind', async () => {
    await list(topic);
    const [broker] = (await cluster.metadata([])).brokers;
    const offsets = await cluster.committedOffsets((await cluster.groups(broker!.id)).value!);
    expect(
      [...offsets.values()].flatMap((group) => group.offsets).filter((offset) => offset.topic === topic),
    ).toEqual([]);
  });

  it.each([
    [{ partition: 3 }, 404, 'no partition 3'],
    [{ cursor: 'nonsense!' }, 400, 'cursor'],
    [{ where: ['n>1'] }, 400, 'not a condition'],
    [{ offset: 1, time: '2024-01-01T00:00:00Z' }, 400, 'not both'],
    [{ system: 'elsewhere' }, 404, 'elsewhere'],
  ])('refuses %j', async (query, status, detail) => {
    expect(await refusal(list(topic, query))).toMatchObject({
      status,
      detail: expect.stringContaining(detail),
    });
  });
});

describe('browsing', () => {
  it('answers 404 for a topic that does not exist, and does not create it', async () => {
    const topic = unique('absent');
    expect((await refusal(list(topic))).status).toBe(404);
    expect((await refusal(list('not a topic'))).status).toBeOneOf([404, 422]);
    expect((await cluster.metadata([topic])).topics.size).toBe(0);
  });

  it('shows an empty topic as empty', async () => {
    expect(await list(await newTopic())).toMatchObject({ items: [], total: 0, totalExact: true, next: null });
  });

  it('reads what the Java client wrote with gzip, snappy, lz4 and zstd', async () => {
    const topic = await newTopic();
    const codecs = ['gzip', 'snappy', 'lz4', 'zstd'];
    for (const codec of codecs) {
      const args = [
        '--bootstrap-server',
        stack().kafkaBrokers.join(),
        '--topic',
        topic,
        '--compression-codec',
        codec,
      ];
      await runKafkaTool('org.apache.kafka.tools.ConsoleProducer', args, {
        input: `{"codec":"${codec}"}\n`.repeat(20),
      });
    }
    const { items } = await list(topic, { from: 'oldest' });
    expect(items.map(({ value }) => value)).toEqual(codecs.flatMap((codec) => Array(20).fill({ codec })));
  });

  it('shows committed transactions only', async () => {
    const topic = await newTopic();
    await kafka.transactions(topic, [['{"n":0}'], ['abort'], ['{"n":2}'], ['abort']]);
    await expect.poll(async () => numbers(await list(topic))).toEqual([2, 0]);
    expect(numbers(await list(topic, { limit: 1 }))).toEqual([2]);
    expect(await list(topic, { from: 'oldest' })).toMatchObject({ total: 2, totalExact: true });
  });

  it('bounds a page of large records, cuts each, and gives one whole when asked for alone', async () => {
    const topic = await newTopic();
    const values = range(8).map(() => randomBytes(450_000).toString('hex'));
    for (const value of values) await cluster.produce(topic, [plain(value)]);
    const page = await list(topic);
    expect(page.stoppedBy).toBe('bytes');
    expect(page.items.map(({ offset, valueInfo }) => [offset, valueInfo.truncated])).toEqual(
      [7, 6, 5, 4, 3].map((offset) => [offset, true]),
    );
    expect((await list(topic, { cursor: page.next! })).items.map(({ offset }) => offset)).toEqual([2, 1, 0]);
    expect((await list(topic, { offset: 3, limit: 1 })).items[0]!.value === values[3]).toBe(true);
  });

  it('never shows the passwords that Connect keeps in its own topics, in any format or through a filter', async () => {
    const [name, password] = [unique('secretive'), unique('password')];
    const config = { 'connector.class': 'FileStreamSink', topics: name, 'database.password': password };
    const body = JSON.stringify({ name, config, initial_state: 'STOPPED' });
    const connectors = `${stack().connectUrl}/connectors`;
    const create = () =>
      fetchConnect(connectors, { method: 'POST', headers: { 'content-type': 'application/json' }, body });
    expect((await create()).status).toBe(201);
    onTestFinished(async () => {
      await fetchConnect(`${connectors}/${name}`, { method: 'DELETE' });
    });

    const where = [`key=connector-${name}`];
    const [shown] = (await list(CONFIG_TOPIC, { where })).items;
    expect(shown!.value).toEqual({ properties: { ...config, name, 'database.password': '********' } });
    const [bytes] = (await list(CONFIG_TOPIC, { where, valueFormat: 'bytes' })).items;
    expect(JSON.parse(atob(bytes!.value as string))).toEqual(shown!.value);
    expect((await list(CONFIG_TOPIC, { q: password })).items).toEqual([]);
  });

  it('shows a time that is no date as null', async () => {
    const settings = { 'message.timestamp.after.max.ms': '9223372036854775807' };
    const topic = await newTopic([plain('a', { timestamp: 9e15 })], { settings });
    expect((await list(topic)).items).toMatchObject([{ value: 'a', timestamp: null }]);
  });
});
