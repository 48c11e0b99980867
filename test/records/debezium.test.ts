import { expect, it, onTestFinished } from 'vitest';
import { runSql } from '../../src/stack/index.ts';
import { unique, useHeddle } from '../support/heddle.ts';
import { stack } from '../support/stack.ts';
import { useTopics } from './topics.ts';

const heddle = useHeddle({ registry: true });
const { cluster, newTopic } = useTopics();

function avroConverter(part: string) {
  return {
    [`${part}.converter`]: 'io.apicurio.registry.utils.converter.AvroConverter',
    [`${part}.converter.apicurio.registry.url`]: new URL('/apis/registry/v2', stack().registryUrl).href,
    [`${part}.converter.apicurio.registry.auto-register`]: 'true',
    [`${part}.converter.apicurio.registry.as-confluent`]: 'true',
    [`${part}.converter.apicurio.registry.use-id`]: 'contentId',
    [`${part}.converter.apicurio.registry.headers.enabled`]: 'false',
  };
}

it("reads Debezium's Avro exactly, and writes what it read back as the same bytes", async () => {
  const { postgres, connectUrl } = stack();
  const name = unique('avro').replace('-', '_');
  await runSql(postgres, 'postgres', `create database ${name}`);
  await runSql(
    postgres,
    name,
    `create table orders (id bigint primary key, total numeric(20, 10), zip text, tags text[]);
     insert into orders values (1152921504606846977, -1884518522.1684267241, '00501', '{a,b}')`,
  );
  const topic = await newTopic([], { topic: `${name}.public.orders` });
  const config = {
    'connector.class': 'io.debezium.connector.postgresql.PostgresConnector',
    'database.hostname': postgres.host,
    'database.port': String(postgres.port),
    'database.user': postgres.user,
    'database.password': postgres.password,
    'database.dbname': name,
    'topic.prefix': name,
    'plugin.name': 'pgoutput',
    'slot.name': name,
    'slot.drop.on.stop': 'true',
    'schema.name.adjustment.mode': 'avro',
    ...avroConverter('key'),
    ...avroConverter('value'),
  };
  const request = {
    method: 'PUT',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(config),
  };
  await expect
    .poll(async () => (await fetch(`${connectUrl}/connectors/${name}/config`, request)).ok)
    .toBe(true);
  onTestFinished(async () => {
    await fetch(`${connectUrl}/connectors/${name}`, { method: 'DELETE' });
  });

  const params = { topic };
  const list = async () => (await heddle.api.call('records.list', { params })).items;
  const after = {
    id: '1152921504606846977',
    total: '-1884518522.1684267241',
    zip: '00501',
    tags: ['a', 'b'],
  };
  await expect
    .poll(list)
    .toMatchObject([
      { key: { id: after.id }, value: { before: null, after, ts_ns: expect.stringMatching(/^\d{19}$/) } },
    ]);

  const { key, value } = (await list())[0]!;
  await heddle.api.call('records.produce', { params, body: { key, value } });
  const [java, ours] = (await cluster.fetch({ topic, partition: 0, offset: 0 })).records;
  expect([ours!.key, ours!.value]).toEqual([java!.key, java!.value]);
  const version = await heddle.api.call('subjects.version', {
    params: { subject: `${topic}-value`, version: 'latest' },
  });
  expect(version.fields).toContainEqual(expect.objectContaining({ path: 'op', type: 'string' }));
});
