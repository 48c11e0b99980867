import { describe, expect, it } from 'vitest';
import { RegistryClient } from '../../src/adapters/registry/index.ts';
import { Datasets } from '../../src/features/datasets/index.ts';
import { avroRecord, framed, useTopics } from '../records/topics.ts';
import { refusal, unique, useHeddle } from '../support/heddle.ts';
import { stack } from '../support/stack.ts';
import { behavesOnARegistry } from './registry-behaviour.ts';

const heddle = useHeddle({ registry: true });
const topics = useTopics();
const { kafka, newTopic } = topics;

describe('on Apicurio 2', () => behavesOnARegistry(heddle, topics));

describe('the topics of a subject', () => {
  const registry = new RegistryClient({ url: stack().registryUrl });
  const newRecordName = () => `shop.${unique('Order').replace('-', '_')}`;
  const register = (subject: string, recordName: string) =>
    registry.register(subject, {
      type: 'AVRO',
      schema: avroRecord(recordName, { name: 'id', type: 'int' }),
      references: [],
    });
  const linksOf = async (topic: string) =>
    (await heddle.api.call('subjects.list', { query: { topic } })).items.map(({ subject, topics }) => ({
      subject,
      ...topics[0],
    }));

  it.each([
    ['topic', (topic: string) => `${topic}-value`],
    ['topic-record', (topic: string, record: string) => `${topic}-${record}`],
    ['record', (_: string, record: string) => record],
  ])(
    "are found under the %s strategy, and the topic's meta names the schema",
    async (strategy, subjectOf) => {
      const [topic, record] = [kafka.name(), newRecordName()];
      const subject = subjectOf(topic, record);
      const schemaId = await register(subject, record);
      await newTopic(strategy === 'record' ? [{ key: null, value: framed(schemaId, '02') }] : [], { topic });
      await expect.poll(() => linksOf(topic)).toEqual([{ subject, topic, part: 'value', strategy }]);
      await expect
        .poll(() => heddle.api.call('topics.get', { params: { topic } }))
        .toMatchObject({ schemaId, schemaName: subject, schemaVersion: 1, namespace: 'shop' });
      const produced = await heddle.api.call('records.produce', {
        params: { topic },
        body: { value: { id: 2 } },
      });
      expect(produced.valueInfo.schemaId).toBe(schemaId);
    },
  );

  it("tell a key's record from a value's, and ask which of several to write", async () => {
    const topic = kafka.name();
    const [key, paid, sent] = [newRecordName(), newRecordName(), newRecordName()];
    const [keyId, paidId, sentId] = [
      await register(`${topic}-${key}`, key),
      await register(paid, paid),
      await register(sent, sent),
    ];
    await newTopic(
      [paidId, sentId].map((id) => ({ key: framed(keyId, '02'), value: framed(id, '02') })),
      { topic },
    );
    await expect
      .poll(async () =>
        Object.fromEntries((await linksOf(topic)).map(({ subject, part }) => [subject, part])),
      )
      .toEqual({ [`${topic}-${key}`]: 'key', [paid]: 'value', [sent]: 'value' });
    const produce = heddle.api.call('records.produce', { params: { topic }, body: { value: { id: 1 } } });
    expect((await refusal(produce)).detail).toContain(paid);
  });

  it('come with their jobs and groups before a change', async () => {
    const [topic, group] = [await newTopic(), unique('billing')];
    await kafka.commit(group, topic, [0]);
    const dataset = { system: 'default', namespace: 'kafka://local', name: topic };
    const job = { kind: 'job', type: 'CONNECT_SINK_FILE', running: true, group: null } as const;
    await new Datasets(heddle.db).record({ ...job, id: 'a', name: 'archive', reads: [dataset], writes: [] });
    await new Datasets(heddle.db).record({ ...job, id: 'b', name: 'feed', reads: [], writes: [dataset] });
    const check = () =>
      heddle.api.call('subjects.check', { params: { subject: `${topic}-value` }, body: { schema: '"int"' } });
    await expect
      .poll(async () => (await check()).usage)
      .toEqual([
        {
          topic,
          part: 'value',
          strategy: 'topic',
          through: null,
          readers: ['archive'],
          writers: ['feed'],
          groups: [group],
        },
      ]);
  });
});
