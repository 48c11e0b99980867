import { describe, expect, it, onTestFinished } from 'vitest';
import type { NewTopic, TopicChange } from '../../src/contract/topics/topic.ts';
import { useKafka } from '../kafka/fixtures.ts';
import { refusal, unique, useHeddle } from '../support/heddle.ts';

const kafka = useKafka();
// Nothing here may wait for the next regular sweep.
const heddle = useHeddle({ registry: true, settings: { HEDDLE_POLL_SECONDS: '600' } });
const create = (body: NewTopic, dryRun?: boolean) =>
  heddle.api.call('topics.create', { body, query: { dryRun } });
const update = (topic: string, body: TopicChange, dryRun?: boolean) =>
  heddle.api.call('topics.update', { params: { topic }, body, query: { dryRun } });
const remove = (topic: string, query = {}) => heddle.api.call('topics.delete', { params: { topic }, query });
const meta = (topic: string) => heddle.api.call('topics.get', { params: { topic } });
const exists = async (topic: string) => (await kafka.cluster.metadata([topic])).topics.has(topic);

describe('creating a topic', () => {
  it('answers with its meta document', async () => {
    const topic = kafka.name();
    const created = await create({
      topic,
      partitions: 3,
      settings: { 'cleanup.policy': 'compact' },
      owner: 'payments',
    });
    expect(created).toMatchObject({ partitions: 3, cleanupPolicy: 'compact', owner: 'payments', records: 0 });
    expect(await meta(topic)).toMatchObject({ topicId: created.topicId, owner: 'payments' });
    expect(await refusal(create({ topic }))).toMatchObject({ status: 409, code: 'already_exists' });
  });

  it('registers its schema, and creates nothing if the schema is refused', async () => {
    const topic = kafka.name();
    const schema = JSON.stringify({
      type: 'record',
      name: 'Order',
      namespace: 'com.shop',
      fields: [{ name: 'id', type: 'long' }],
    });
    expect(await refusal(create({ topic, schema: { schema: '{"type":"nothing"}' } }))).toMatchObject({
      status: 422,
    });
    expect(await exists(topic)).toBe(false);
    expect(await create({ topic, schema: { schema } })).toMatchObject({
      schemaId: expect.any(Number),
      schemaName: `${topic}-value`,
      schemaVersion: 1,
      namespace: 'com.shop',
    });
  });

  it("fills in the broker's defaults in a dry run, and creates nothing", async () => {
    const topic = kafka.name('a.b');
    expect(await create({ topic }, true)).toMatchObject({
      topicId: '',
      namespace: 'a',
      partitions: 1,
      replicationFactor: 1,
    });
    expect(await exists(topic)).toBe(false);
  });

  it.each<[Partial<NewTopic>, string, RegExp]>([
    [{ replicationFactor: 9 }, '/replicationFactor', /only 1 broker/],
    [{ settings: { 'retention.ms': 'long' } }, '/settings', /retention\.ms/],
    [{ settings: { 'no.such': '1' } }, '/settings', /no\.such/],
    [{ topic: '..' }, '/topic', /not allowed|cannot be/],
  ])("refuses %j with Kafka's reason", async (fields, path, reason) => {
    const topic = kafka.name();
    expect(await refusal(create({ topic, ...fields }))).toMatchObject({
      status: 422,
      errors: [{ path, message: expect.stringMatching(reason) }],
    });
    expect(await exists(topic)).toBe(false);
  });
});

describe('changing a topic', () => {
  it('keeps the notes that are not given, and finds the topic by them', async () => {
    const [topic, owner] = [await kafka.topic({ topic: kafka.name('derived.t') }), unique('owner')];
    await update(topic, { description: 'Orders <b>', owner, namespace: 'chosen' });
    expect(await update(topic, { description: null })).toMatchObject({
      description: null,
      owner,
      namespace: 'chosen',
    });
    expect(await update(topic, { namespace: null })).toMatchObject({ namespace: 'derived' });
    for (const query of [{ owner }, { q: owner.toUpperCase() }]) {
      expect((await heddle.api.call('topics.list', { query })).items).toMatchObject([{ topic }]);
    }
  });

  it('adds partitions and changes some settings, leaving the others', async () => {
    const topic = await kafka.topic({ settings: { 'retention.ms': '1000000', 'segment.ms': '2000000' } });
    expect(
      await update(topic, { partitions: 4, settings: { 'retention.ms': null, 'max.message.bytes': '5000' } }),
    ).toMatchObject({
      partitions: 4,
      retentionMs: 604_800_000,
      settings: [
        { name: 'max.message.bytes', value: '5000' },
        { name: 'segment.ms', value: '2000000' },
      ],
    });
  });

  it('changes nothing in a dry run, or when any part is refused', async () => {
    const topic = await kafka.topic({ partitions: 2 });
    const settings = { 'retention.ms': '5000000' };
    await update(topic, { partitions: 3, settings, owner: 'x' }, true);
    expect(await refusal(update(topic, { partitions: 1, settings, owner: 'x' }))).toMatchObject({
      errors: [{ path: '/partitions' }],
    });
    expect(await refusal(update(topic, { partitions: 3, settings: { 'retention.ms': 'x' } }))).toMatchObject({
      status: 422,
    });
    expect(await update(topic, { settings: { 'flush.ms': null } })).toMatchObject({
      partitions: 2,
      settings: [],
      owner: null,
    });
  });

  it('answers 404 for a topic that does not exist', async () => {
    expect(await refusal(update(unique('none'), { owner: 'x' }))).toMatchObject({ status: 404 });
    expect(await refusal(remove(unique('none')))).toMatchObject({ status: 404 });
  });
});

describe('deleting a topic', () => {
  it('goes ahead when nothing depends on it', async () => {
    const topic = await kafka.topic();
    await remove(topic, { dryRun: true });
    expect(await exists(topic)).toBe(true);
    await remove(topic);
    expect(await exists(topic)).toBe(false);
    expect(await meta(topic)).toMatchObject({ topicStatus: 'DELETED', topicDeleteDate: expect.any(String) });
  });

  it.each([
    ['my-connect', true],
    ['workers', false],
  ])("is refused for what looks like Connect's storage, %s-configs", async (prefix, internal) => {
    const topic = await kafka.topic({
      topic: `${unique(prefix)}-configs`,
      settings: { 'cleanup.policy': 'compact' },
    });
    onTestFinished(() => kafka.remove(topic));
    expect(await refusal(remove(topic))).toMatchObject({
      status: 409,
      detail: expect.stringContaining('Kafka Connect'),
    });
    expect(await meta(topic)).toMatchObject({ internal });
  });

  it('is refused with the reasons while it is in use, unless forced', async () => {
    const [topic, group] = [await kafka.topic(), unique('group')];
    await kafka.write(topic, 2);
    await kafka.consume(group, topic);
    expect(await refusal(remove(topic))).toMatchObject({
      status: 409,
      detail: expect.stringContaining(group),
    });
    expect(await heddle.api.call('topics.dependents', { params: { topic } })).toMatchObject({
      inUse: true,
      records: 2,
      reasons: [expect.stringContaining(group), expect.stringContaining('written')],
    });
    await remove(topic, { force: true });
    expect(await meta(topic)).toMatchObject({ topicStatus: 'DELETED' });
  });
});
