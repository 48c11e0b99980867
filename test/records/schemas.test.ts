import { afterAll, beforeEach, describe, expect, it } from 'vitest';
import { RegistryClient } from '../../src/adapters/registry/index.ts';
import type { ProduceRequest } from '../../src/contract/schemas/records.ts';
import type { SchemaType } from '../../src/contract/schemas/schema.ts';
import { refusal, unique, useHeddle } from '../support/heddle.ts';
import { startHttpProxy } from '../support/proxy.ts';
import { stack } from '../support/stack.ts';
import { avroRecord, framed, plain, useTopics } from './topics.ts';

const proxy = await startHttpProxy(stack().registryUrl);
afterAll(() => proxy.close());
beforeEach(() => void (proxy.fault = undefined));
const heddle = useHeddle({ settings: { HEDDLE_REGISTRY_URL: proxy.url, HEDDLE_POLL_SECONDS: '60' } });
const registry = new RegistryClient({ url: stack().registryUrl });
const { cluster, newTopic } = useTopics();

const ORDER = avroRecord(
  'shop.Order',
  { name: 'id', type: 'long' },
  {
    name: 'total',
    type: { type: 'bytes', logicalType: 'decimal', precision: 20, scale: 10 },
    default: '\u0000',
  },
);
const PROTO =
  'syntax = "proto3"; package shop; message Order { int32 id = 1; } message Refund { string reason = 1; }';

const register = (subject: string, schema: string, type: SchemaType = 'AVRO') =>
  registry.register(subject, { type, schema, references: [] });
const list = async (topic: string) =>
  (await heddle.api.call('records.list', { params: { topic }, query: { from: 'oldest' } })).items;
const produce = (topic: string, body: ProduceRequest, dryRun = false) =>
  heddle.api.call('records.produce', { params: { topic }, query: { dryRun }, body });
const stored = async (topic: string) => (await cluster.fetch({ topic, partition: 0, offset: 0 })).records;

describe('decoding', () => {
  it('shows each odd record correctly, or as bytes with the reason, on one page', async () => {
    const [avro, proto] = [
      await register(unique('avro'), ORDER),
      await register(unique('proto'), PROTO, 'PROTOBUF'),
    ];
    const values = [
      null,
      Buffer.from([0, 1, 2]),
      framed(2_000_000_000, '01'),
      framed(avro, '808080808080808020' + '0201'),
      framed(proto, '0202' + '0a046c617465'),
      framed(avro, '80'),
    ];
    const topic = await newTopic(values.map((value) => ({ key: null, value })));
    const bytes = (problem: string) => ({ format: 'bytes', problem: expect.stringContaining(problem) });
    expect(await list(topic)).toMatchObject([
      { value: null, valueInfo: { format: 'null', size: null, problem: null } },
      { value: 'AAEC', valueInfo: { ...bytes('not text'), size: 3 } },
      { valueInfo: { ...bytes('no schema with the id 2000000000'), schemaId: 2_000_000_000 } },
      {
        value: { id: '1152921504606846976', total: '0.0000000001' },
        valueInfo: { format: 'avro', schemaId: avro },
      },
      { value: { reason: 'late' }, valueInfo: { format: 'protobuf', messageType: 'shop.Refund' } },
      { valueInfo: bytes(`does not fit schema ${avro}`) },
    ]);
  });

  it('asks once for an unknown id that many records name', async () => {
    const topic = await newTopic(Array(50).fill({ key: null, value: framed(2_000_000_001, '01') }));
    expect(await list(topic)).toHaveLength(50);
    expect(proxy.requests.filter(({ path }) => path.endsWith('/2000000001'))).toHaveLength(1);
  });

  it('shows bytes while the registry is down, and the data once it is back', async () => {
    const schemaId = await register(
      unique('outage'),
      avroRecord('Outage', { name: unique('n').replace('-', ''), type: 'int' }),
    );
    const topic = await newTopic([{ key: null, value: framed(schemaId, '02') }, plain('plain')]);
    proxy.fault = () => 'drop';
    expect(await list(topic)).toMatchObject([
      { valueInfo: { format: 'bytes', problem: expect.stringContaining('cannot be reached') } },
      { value: 'plain' },
    ]);
    expect((await refusal(produce(topic, { value: 'unchecked' }))).status).toBe(503);
    proxy.fault = undefined;
    await expect.poll(async () => (await list(topic))[0]!.valueInfo.format).toBe('avro');
  });
});

describe('producing', () => {
  it("encodes the key and the value by the topic's schemas", async () => {
    const topic = await newTopic();
    const [keyId, valueId] = [
      await register(`${topic}-key`, '"string"'),
      await register(`${topic}-value`, ORDER),
    ];
    const valueText = '{"id": 1152921504606846977, "total": 1884518522.1684267241}';
    expect(await produce(topic, { keyText: '42', valueText, headers: { by: 'test' } })).toMatchObject({
      partition: 0,
      offset: 0,
      key: '42',
      value: { id: '1152921504606846977', total: '1884518522.1684267241' },
      headers: { by: 'test' },
    });
    const unscaled = '0' + 18845185221684267241n.toString(16);
    expect(await stored(topic)).toMatchObject([
      { key: framed(keyId, '043432'), value: framed(valueId, `82808080808080802012${unscaled}`) },
    ]);
  });

  it('writes the Protobuf message that is named', async () => {
    const topic = await newTopic();
    const schemaId = await register(`${topic}-value`, PROTO, 'PROTOBUF');
    await produce(topic, { value: { id: 5 } });
    await produce(topic, { value: { reason: 'x' }, valueEncoding: { messageType: 'Refund' } });
    expect((await stored(topic)).map(({ value }) => value)).toEqual([
      framed(schemaId, '000805'),
      framed(schemaId, '02020a0178'),
    ]);
  });

  it('writes nothing that breaks the schema, and nothing in a dry run', async () => {
    const topic = await newTopic();
    await register(
      `${topic}-value`,
      '{"type":"object","required":["id"],"properties":{"id":{"type":"integer"}}}',
      'JSON',
    );
    expect(await refusal(produce(topic, { value: { id: 'x' } }))).toMatchObject({
      status: 422,
      errors: [{ path: '/value/id' }],
    });
    expect((await refusal(produce(topic, { valueText: '{"id":' }))).detail).toContain('is not JSON');
    expect(await produce(topic, { value: { id: 1 } }, true)).toMatchObject({
      offset: null,
      valueInfo: { format: 'json-schema' },
    });
    expect(await stored(topic)).toEqual([]);
  });

  it('writes text, JSON, integers, bytes and tombstones to a topic without a schema', async () => {
    const topic = await newTopic();
    await produce(topic, { key: 7, keyEncoding: { format: 'int64' }, value: 'hello' });
    await produce(topic, { value: '/w==', valueEncoding: { format: 'bytes' } });
    await produce(topic, { key: 'gone', value: null });
    const json = '{"id":1152921504606846977,"total":1884518522.1684267241}';
    await fetch(`${heddle.url}/api/v1/topics/${topic}/records`, {
      method: 'POST',
      body: `{"value":${json}}`,
    });
    expect(await stored(topic)).toMatchObject([
      { key: Buffer.from('0000000000000007', 'hex'), value: Buffer.from('hello') },
      { key: null, value: Buffer.from([0xff]) },
      { key: Buffer.from('gone'), value: null },
      { value: Buffer.from(json) },
    ]);
    expect((await list(topic))[3]!.valueInfo.exactJson).toBe(json);
  });

  it.each<[ProduceRequest, number]>([
    [{ key: 'no value' }, 422],
    [{ value: 1, valueText: '1' }, 422],
    [{ value: 1, partition: 1 }, 422],
    [{ value: 1, valueEncoding: { format: 'json', schemaId: 1 } }, 422],
    [{ value: 1, valueEncoding: { format: 'registry' } }, 404],
    [{ value: 1, valueEncoding: { subject: 'no such subject' } }, 404],
    [{ value: 'x'.repeat(2_000_000) }, 422],
  ])('refuses the request %#', async (body, status) => {
    const topic = await newTopic();
    expect((await refusal(produce(topic, body))).status).toBe(status);
    expect(await stored(topic)).toEqual([]);
  });
});
