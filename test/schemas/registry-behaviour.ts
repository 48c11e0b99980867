import { expect, it } from 'vitest';
import type { NewSchema } from '../../src/contract/schemas/schema.ts';
import { avroRecord, type useTopics } from '../records/topics.ts';
import { refusal, unique, type TestHeddle } from '../support/heddle.ts';

const ID = { name: 'id', type: 'long' };
const proto = (body: string) => `syntax = "proto3";\npackage shop;\n${body}\n`;
const closed = (properties: object) =>
  JSON.stringify({ type: 'object', additionalProperties: false, properties });

/** In each language: a first version, a compatible second one that adds `note`, and one that changes the type of `id`. */
const EVOLUTIONS = [
  {
    type: 'AVRO',
    first: avroRecord('Order', ID),
    added: avroRecord('Order', ID, { name: 'note', type: 'string', default: '' }),
    broken: avroRecord('Order', { name: 'id', type: 'boolean' }),
  },
  {
    type: 'JSON',
    first: closed({ id: { type: 'integer' } }),
    added: closed({ id: { type: 'integer' }, note: { type: 'string' } }),
    broken: closed({ id: { type: 'boolean' } }),
  },
  {
    type: 'PROTOBUF',
    first: proto('message Order { int64 id = 1; }'),
    added: proto('message Order { int64 id = 1; string note = 2; }'),
    broken: proto('message Order { string id = 1; }'),
  },
] as const;

const REFERENCES = [
  {
    type: 'AVRO',
    name: 'geo.Address',
    inner: avroRecord('geo.Address', { name: 'zip', type: 'string' }),
    outer: avroRecord('Parcel', { name: 'to', type: 'geo.Address' }),
  },
  {
    type: 'JSON',
    name: 'address.json',
    inner: closed({ zip: { type: 'string' } }),
    outer: closed({ to: { $ref: 'address.json' } }),
  },
  {
    type: 'PROTOBUF',
    name: 'geo/address.proto',
    inner: proto('message Address { string zip = 1; }'),
    outer: proto('import "geo/address.proto";\nmessage Parcel { Address to = 1; }'),
  },
] as const;

/** What must hold on every registry. */
export function behavesOnARegistry(heddle: TestHeddle, { newTopic }: ReturnType<typeof useTopics>) {
  const register = (subject: string, body: NewSchema) =>
    heddle.api.call('subjects.register', { params: { subject }, body });
  const check = (subject: string, body: NewSchema) =>
    heddle.api.call('subjects.check', { params: { subject }, body });
  const get = (subject: string) => heddle.api.call('subjects.get', { params: { subject } });
  const setLevel = (subject: string, compatibility: 'BACKWARD' | 'BACKWARD_TRANSITIVE' | 'NONE') =>
    heddle.api.call('subjects.setCompatibility', { params: { subject }, body: { compatibility } });

  it.each(EVOLUTIONS)(
    'checks, registers and compares versions of a $type schema',
    async ({ type, first, added, broken }) => {
      const subject = unique('evolving');
      expect(await check(subject, { type, schema: first })).toMatchObject({
        compatible: true,
        latestVersion: null,
      });
      expect((await refusal(get(subject))).status).toBe(404);
      const registered = await register(subject, { type, schema: first });
      expect(registered).toMatchObject({ version: 1, created: true });
      expect(await register(subject, { schema: `\uFEFF${first.replaceAll('\n', '\r\n')}` })).toEqual({
        ...registered,
        created: false,
      });

      const shown = await heddle.api.call('subjects.version', { params: { subject, version: '1' } });
      expect(await register(subject, { schema: shown.schema })).toEqual({ ...registered, created: false });

      expect(await check(subject, { schema: broken })).toMatchObject({
        compatible: true,
        compatibility: 'NONE',
      });
      expect((await setLevel(subject, 'BACKWARD')).compatibility).toBe('BACKWARD');
      expect(await check(subject, { schema: broken })).toMatchObject({
        compatible: false,
        changes: [{ op: 'replace', path: expect.stringMatching(/id$/) }],
      });
      expect(await refusal(register(subject, { schema: broken }))).toMatchObject({
        status: 409,
        detail: expect.stringContaining('BACKWARD'),
      });

      expect(await check(subject, { schema: added })).toMatchObject({
        compatible: true,
        latestVersion: 1,
        existingVersion: null,
      });
      const { schemaId } = await register(subject, { schema: added });
      expect(await get(subject)).toMatchObject({ type, version: 2, schemaId, versions: [1, 2], error: null });
      expect(await heddle.api.call('subjects.diff', { params: { subject } })).toMatchObject({
        from: { version: 1 },
        to: { version: 2, schema: expect.stringContaining('\n') },
        changes: [{ op: 'add', path: expect.stringMatching(/note$/), from: null }],
      });
      const byId = await heddle.api.call('subjects.schema', { params: { id: String(schemaId) } });
      expect(byId).toMatchObject({ type, versions: expect.arrayContaining([{ subject, version: 2 }]) });
    },
  );

  it('checks against every version under a transitive level', async () => {
    const subject = unique('transitive');
    await register(subject, { schema: avroRecord('R', ID) });
    await register(subject, { schema: avroRecord('R', ID, { name: 'note', type: 'string', default: '' }) });
    const required = { schema: avroRecord('R', ID, { name: 'note', type: 'string' }) };
    await setLevel(subject, 'BACKWARD');
    expect((await check(subject, required)).compatible).toBe(true);
    await setLevel(subject, 'BACKWARD_TRANSITIVE');
    expect((await check(subject, required)).compatible).toBe(false);
  });

  it.each(REFERENCES)('follows the references of a $type schema', async ({ type, name, inner, outer }) => {
    const [subject, topic] = [unique('address'), await newTopic()];
    const references = [{ name, subject, version: 1 }];
    expect(await refusal(register(`${topic}-value`, { type, schema: outer, references }))).toMatchObject({
      errors: [{ path: '/references' }],
    });
    await register(subject, { type, schema: inner });
    await register(`${topic}-value`, { type, schema: outer, references });

    const value = { to: { zip: '00501' } };
    await heddle.api.call('records.produce', { params: { topic }, body: { value } });
    expect((await heddle.api.call('records.list', { params: { topic } })).items).toMatchObject([{ value }]);
    const version = await heddle.api.call('subjects.version', { params: { subject, version: 'latest' } });
    expect(version.referencedBy).toEqual([{ subject: `${topic}-value`, version: 1 }]);
    await expect
      .poll(async () => (await heddle.api.call('subjects.usage', { params: { subject } })).items)
      .toMatchObject([{ topic, through: `${topic}-value` }]);
  });

  it.each(['google/protobuf/any.proto', 'a b#c?d%e', '订单'])(
    'handles a subject named like %s',
    async (name) => {
      const subject = `${unique('odd')}.${name}`;
      await register(subject, { schema: '"string"' });
      await setLevel(subject, 'BACKWARD');
      expect(await get(subject)).toMatchObject({ subject, versions: [1], compatibility: 'BACKWARD' });
      await heddle.api.call('subjects.delete', { params: { subject } });
      expect((await refusal(get(subject))).status).toBe(404);
    },
  );

  it.each<NewSchema>([
    { schema: '{"type":"record"' },
    { schema: '{"type":"record","name":"R","fields":[{"name":"a","type":"strng"}]}' },
    { schema: '{"type":"record","fields":[]}' },
    { type: 'JSON', schema: '{"type":"strng"}' },
    { type: 'JSON', schema: '[]' },
    { type: 'PROTOBUF', schema: 'message {' },
  ])('registers nothing for the text $schema', async (body) => {
    const subject = unique('broken');
    expect(await refusal(register(subject, body))).toMatchObject({
      status: 422,
      errors: [{ path: '/schema' }],
    });
    expect((await refusal(get(subject))).status).toBe(404);
  });

  it('answers 404 for what the registry does not have', async () => {
    const subject = unique('one');
    await register(subject, { schema: '"int"' });
    const requests = [
      heddle.api.call('subjects.version', { params: { subject, version: '2' } }),
      heddle.api.call('subjects.diff', { params: { subject: 'no such subject' } }),
      heddle.api.call('subjects.schema', { params: { id: '2000000000' } }),
      heddle.api.call('subjects.delete', { params: { subject: 'no such subject' } }),
      setLevel('no such subject', 'NONE'),
    ];
    expect(await Promise.all(requests.map(refusal))).toMatchObject(requests.map(() => ({ status: 404 })));
  });

  it('deletes a subject that a topic uses only when forced, and still decodes its records', async () => {
    const topic = await newTopic();
    const params = { subject: `${topic}-value` };
    const { schemaId } = await register(params.subject, { schema: avroRecord(topic.replace('-', '_'), ID) });
    await expect.poll(async () => (await get(params.subject)).topics).toHaveLength(1);
    expect((await refusal(heddle.api.call('subjects.delete', { params }))).status).toBe(409);
    await heddle.api.call('subjects.delete', { params, query: { force: true } });
    const body = { value: { id: 1 }, valueEncoding: { schemaId } };
    expect(await heddle.api.call('records.produce', { params: { topic }, body })).toMatchObject({
      value: { id: 1 },
    });
  });
}
