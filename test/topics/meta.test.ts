import { describe, expect, it, onTestFinished } from 'vitest';
import { Datasets } from '../../src/features/datasets/index.ts';
import { useKafka } from '../kafka/fixtures.ts';
import { refusal, startHeddle, unique, useHeddle } from '../support/heddle.ts';
import { MovableClock, sweeps } from './sweeps.ts';

const DAY_MS = 86_400_000;
const kafka = useKafka();
const clock = new MovableClock();
const heddle = useHeddle({ clock });
const meta = (topic: string) => heddle.api.call('topics.get', { params: { topic } });
const iso = (time: number) => new Date(time).toISOString();

describe('the meta document', () => {
  it('has the counts, the volume and the times of the records', async () => {
    // A topic with the broker's own settings shows what the other one would inherit.
    await kafka.topic();
    await sweeps(heddle, 1);
    const topic = await kafka.topic({
      topic: kafka.name('shop.eu.orders'),
      partitions: 3,
      settings: { 'retention.ms': '-1' },
    });
    const first = Date.now() - 30 * DAY_MS;
    await kafka.write(topic, 5, { partition: 0, timestamp: first });
    await kafka.write(topic, 2, { partition: 2, timestamp: first + 60_000 });

    await expect
      .poll(() => meta(topic))
      .toMatchObject({
        kafkaTopicId: (await kafka.cluster.topic(topic)).id,
        namespace: 'shop.eu',
        partitions: 3,
        replicationFactor: 1,
        records: 7,
        recordsExact: true,
        dataCreateDate: iso(first),
        dataUpdateDate: iso(first + 60_001),
        topicCreateDateExact: true,
        topicStatus: 'ACTIVE',
        retentionMs: -1,
        settings: [{ name: 'retention.ms', value: '-1', inherited: '604800000' }],
        schemaId: null,
        consumeList: [],
      });
    await sweeps(heddle, 2);
    const { items } = await heddle.api.call('topics.partitions', { params: { topic } });
    expect(items.map(({ records }) => records)).toEqual([5, 0, 2]);
    const { volume, volumeBytes, writeRate } = await meta(topic);
    expect(volumeBytes).toBeGreaterThan(7 * 'record 0'.length);
    expect(volumeBytes).toBe(items[0]!.volumeBytes! + items[2]!.volumeBytes!);
    expect(volume).toBe(`${volumeBytes} B`);
    expect(writeRate).not.toBeNull();
  });

  it("keeps the first record's time after the record is removed", async () => {
    const topic = await kafka.topic();
    const first = Date.now() - DAY_MS;
    await kafka.write(topic, 10, { timestamp: first });
    await expect.poll(() => meta(topic)).toMatchObject({ dataCreateDate: iso(first) });

    await kafka.trim(topic, 6);
    await expect.poll(() => meta(topic)).toMatchObject({ records: 4, dataCreateDate: iso(first) });
  });

  it('marks the count of a compacted topic as an upper bound', async () => {
    const topic = await kafka.topic({ settings: { 'cleanup.policy': 'compact' } });
    await kafka.write(topic, 4, { key: 'the same key' });
    await expect
      .poll(() => meta(topic))
      .toMatchObject({
        records: 4,
        recordsExact: false,
        recordsReason: expect.stringContaining('compaction'),
      });
  });

  it('stops calling a count exact once a transaction is written', async () => {
    const topic = await kafka.topic();
    await kafka.write(topic, 1);
    await expect.poll(() => meta(topic)).toMatchObject({ records: 1, recordsExact: true });
    await kafka.transactions(topic, [['a']]);
    await expect.poll(() => meta(topic)).toMatchObject({ records: 3, recordsExact: false });
  });

  it('finds a transaction whose check was lost with the server that saw it written', async () => {
    const topic = await kafka.topic();
    await kafka.transactions(topic, [['a']]);
    const first = await startHeddle();
    await expect
      .poll(() => first.api.call('topics.get', { params: { topic } }))
      .toMatchObject({ records: 2 });
    await first.stop({ keepData: true });
    await heddle.db.client
      .db(first.db.databaseName)
      .collection('topics')
      .updateOne({ topic }, { $set: { transactional: false } });
    const second = await startHeddle({ settings: first.settings });
    onTestFinished(() => second.stop());
    await expect
      .poll(() => second.api.call('topics.get', { params: { topic } }))
      .toMatchObject({ recordsExact: false });
  });

  it('is a new document for a topic that is deleted and made again', async () => {
    const topic = await kafka.topic();
    await kafka.write(topic, 3);
    await expect.poll(() => meta(topic)).toMatchObject({ records: 3 });
    const { topicId } = await meta(topic);

    await kafka.remove(topic);
    await expect.poll(() => meta(topic)).toMatchObject({ topicId, topicStatus: 'DELETED' });
    expect((await heddle.api.call('topics.list', { query: { q: topic } })).total).toBe(0);

    await kafka.topic({ topic });
    await expect
      .poll(() => meta(topic))
      .toMatchObject({ topicStatus: 'DEACTIVE', records: 0, dataCreateDate: null });
    expect((await meta(topic)).topicId).not.toBe(topicId);
    const deleted = await heddle.api.call('topics.list', { query: { q: topic, topicStatus: 'DELETED' } });
    expect(deleted.items).toMatchObject([{ topicId }]);
    expect(await heddle.api.call('topics.get', { params: { topic }, query: { topicId } })).toMatchObject({
      topicStatus: 'DELETED',
    });
  });

  it('follows a setting that is changed behind its back', async () => {
    const topic = await kafka.topic();
    await expect.poll(() => meta(topic)).toMatchObject({ settings: [] });
    await kafka.cluster.changeSettings(topic, { 'max.message.bytes': '2000' });
    await expect
      .poll(() => meta(topic))
      .toMatchObject({ settings: [{ name: 'max.message.bytes', value: '2000', inherited: '1048588' }] });
  });

  it('names the jobs that write and read the topic, and is active while one runs', async () => {
    const topic = await kafka.topic();
    await expect.poll(() => meta(topic)).toMatchObject({ topicStatus: 'DEACTIVE' });
    const dataset = { system: 'default', name: topic, namespace: 'kafka://broker' };
    const job = { kind: 'job' as const, type: 'CONNECT_SINK_FILE', group: null, reads: [], writes: [] };
    await new Datasets(heddle.db).record({
      ...job,
      id: '1',
      name: 'to.file',
      running: true,
      reads: [dataset],
    });
    await new Datasets(heddle.db).record({
      ...job,
      id: '2',
      name: '$from',
      running: false,
      writes: [dataset],
    });
    await expect
      .poll(() => meta(topic))
      .toMatchObject({
        topicStatus: 'ACTIVE',
        targetList: { 'to.file': { kind: 'job', running: true } },
        sourceList: { $from: { running: false } },
      });
  });

  it('does not claim to know when a topic was made that was there before Heddle', async () => {
    const topic = await kafka.topic();
    await kafka.write(topic, 1, { timestamp: Date.now() - 8 * DAY_MS + 3_600_000 * 12 });
    const later = await startHeddle();
    const seen = await later.api.call('topics.get', { params: { topic } }).finally(() => later.stop());
    expect(seen).toMatchObject({ topicCreateDateExact: false, topicStatus: 'DEACTIVE' });
  });

  it('answers 404 for a topic or a system that does not exist', async () => {
    expect(await refusal(meta(unique('none')))).toMatchObject({ status: 404 });
    expect(await refusal(heddle.api.call('topics.list', { query: { system: 'none' } }))).toMatchObject({
      status: 404,
    });
  });
});

describe('the list of topics', () => {
  it('is searched, sorted, paged and browsed by namespace', async () => {
    const namespace = unique('Team');
    const names = [];
    for (const count of [2, 9, 0]) {
      names.push(await kafka.topic({ topic: kafka.name(`${namespace}.t`) }));
      if (count > 0) await kafka.write(names.at(-1)!, count);
    }
    const list = async (query: object) =>
      (await heddle.api.call('topics.list', { query })).items.map(({ topic }) => topic);
    await expect
      .poll(() => list({ q: namespace.toLowerCase(), sort: '-records' }))
      .toEqual([names[1], names[0], names[2]]);
    expect(await list({ namespace, sort: 'records', offset: 1, limit: 1 })).toEqual([names[0]]);
    expect(await list({ namespace, topicStatus: 'DEACTIVE' })).toEqual([names[2]]);
    const namespaces = await heddle.api.call('topics.namespaces', { query: { q: namespace } });
    expect(namespaces.items).toMatchObject([{ namespace, topics: 3, unusedTopics: 1 }]);
  });

  it('is empty on a server without Kafka', async () => {
    const alone = await startHeddle({ kafka: false });
    onTestFinished(() => alone.stop());
    expect(await alone.api.call('topics.list')).toEqual({ items: [], total: 0 });
  });

  it('has internal topics only when asked', async () => {
    const q = await kafka.topic({ topic: kafka.name('_private') });
    const total = async (internal: boolean) =>
      (await heddle.api.call('topics.list', { query: { q, internal } })).total;
    await expect.poll(() => total(true)).toBe(1);
    expect(await total(false)).toBe(0);
  });
});

describe('over time', () => {
  it('writes nothing for an idle topic or group, and charts a written one', async () => {
    const [topic, group] = [await kafka.topic(), unique('group')];
    await kafka.write(topic, 10);
    await kafka.commit(group, topic, [4]);
    await expect
      .poll(() => meta(topic))
      .toMatchObject({ lag: 6, recordsExact: true, consumers: [{ lagSecondsExact: true }] });
    await sweeps(heddle, 2);
    const { topicId } = await meta(topic);
    const stored = async () => [
      await heddle.db.collection('topics').findOne({ topic }),
      await heddle.db.collection('groups').findOne({ group }),
      await heddle.db.collection('samples').countDocuments({ series: `topic/${topicId}` }),
    ];
    const idle = await stored();
    clock.advance(50_000);
    await sweeps(heddle, 3);
    expect(await stored()).toEqual(idle);

    await kafka.write(topic, 30);
    await expect.poll(() => meta(topic)).toMatchObject({ records: 40 });
    const { points } = await heddle.api.call('topics.series', { params: { topic }, query: { step: 10 } });
    expect(points.at(-1)).toMatchObject({ records: 40, lag: 36 });
    expect(points.at(-3)).toMatchObject({ records: 10, lag: 6, writeRate: 0 });
    expect(points.slice(-2).map(({ writeRate }) => writeRate)).toContain(3);
  });

  it('leaves a gap in the chart for what was written while Heddle was down', async () => {
    const [topic, own] = [await kafka.topic(), new MovableClock()];
    const first = await startHeddle({ clock: own });
    await first.api.call('topics.get', { params: { topic } });
    await first.stop({ keepData: true });
    await kafka.write(topic, 50);
    own.advance(600_000);
    const second = await startHeddle({ clock: own, settings: first.settings });
    onTestFinished(() => second.stop());

    const points = async () =>
      (await second.api.call('topics.series', { params: { topic }, query: { step: 60 } })).points;
    await expect.poll(async () => (await points()).at(-1)).toMatchObject({ records: 50, writeRate: null });
    expect((await points()).at(-5)).toMatchObject({ records: null, writeRate: null });
  });

  it('finds a topic unused after seven days without a write or a consumer', async () => {
    const [quiet, read] = [await kafka.topic(), await kafka.topic()];
    await kafka.write(quiet, 1);
    await kafka.consume(unique('group'), read);
    await expect.poll(() => meta(quiet)).toMatchObject({ topicStatus: 'ACTIVE' });
    clock.advance(7 * DAY_MS);
    await expect.poll(() => meta(quiet)).toMatchObject({ topicStatus: 'DEACTIVE', writeRate: 0 });
    await expect.poll(() => meta(read)).toMatchObject({ topicStatus: 'ACTIVE' });
  });
});
