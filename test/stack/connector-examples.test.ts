import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import type { ConnectorConfig } from '../../src/contract/jobs/job.ts';
import { runSql } from '../../src/stack/index.ts';
import { unique, useHeddle } from '../support/heddle.ts';
import { scratchDir, stack } from '../support/stack.ts';
import { exampleOf, manifestOf } from './connector-folders.ts';

const heddle = useHeddle({ connect: true });

/** Runs an example as a user would: with other names and addresses, and nothing else changed. */
async function runExample(folder: string, changes: ConnectorConfig, secret?: string) {
  const example = await exampleOf(folder, secret);
  expect(Object.keys(example.connectorConfig)).toEqual(expect.arrayContaining(Object.keys(changes)));
  const name = unique(example.name);
  const body = { ...example, name, connectorConfig: { ...example.connectorConfig, ...changes } };
  const job = await heddle.api.call('jobs.create', { body });
  onTestFinished(async () => {
    await heddle.api.call('jobs.delete', { params: { name } });
  });
  expect(job.connectorType).toBe(manifestOf(folder).type);
  return () => heddle.api.call('jobs.get', { params: { name } });
}

test('the file, MirrorMaker and MongoDB examples carry orders from a file to a file and to a collection', async () => {
  const [topic, dir, brokers] = [unique('orders'), scratchDir(), stack().kafkaBrokers.join()];
  const [input, output] = [join(dir, 'in'), join(dir, 'out')];
  writeFileSync(input, '{"id":1}\n{"id":\n{"id":3}\n');
  await runExample('file-source', { file: input, topic });
  await runExample('file-sink', { file: output, topics: topic });
  await expect.poll(() => existsSync(output) && readFileSync(output, 'utf8')).toBe('{id=1}\n{id=3}\n');

  const clusters = {
    'source.cluster.bootstrap.servers': brokers,
    'target.cluster.bootstrap.servers': brokers,
  };
  const mirror = await runExample('mirrormaker', { ...clusters, topics: topic });
  const database = heddle.db.databaseName;
  const sink = await runExample('mongodb-sink', { topics: `east.${topic}`, database }, stack().mongoUrl);
  await expect.poll(() => heddle.db.collection('orders').distinct('id')).toEqual([1, 3]);
  expect(Object.keys((await mirror()).sourceList)).toEqual([`kafka://${brokers}/${topic}`]);
  expect(Object.keys((await sink()).targetList)).toContain(`${stack().mongoUrl}/${database}.orders`);
});

test('the Debezium examples keep a table equal to another, with its NULLs and deletes', async () => {
  const { postgres } = stack();
  const { host, port, user, password } = postgres;
  const [shop, warehouse] = [unique('shop').replace('-', '_'), unique('warehouse').replace('-', '_')];
  await runSql(postgres, 'postgres', `CREATE DATABASE ${shop}; CREATE DATABASE ${warehouse};`);
  await runSql(
    postgres,
    shop,
    `CREATE TABLE customers (id int PRIMARY KEY, tier text DEFAULT 'basic');
     CREATE TABLE orders (id int PRIMARY KEY);
     INSERT INTO customers VALUES (1, 'gold'), (2, NULL), (3, 'silver');`,
  );
  const source = await runExample(
    'debezium-postgres',
    {
      'database.hostname': host,
      'database.port': port,
      'database.user': user,
      'database.dbname': shop,
      'topic.prefix': shop,
      'slot.name': shop,
    },
    password,
  );
  const sink = await runExample(
    'debezium-jdbc-sink',
    {
      topics: `${shop}.public.customers`,
      'connection.url': `jdbc:postgresql://${host}:${port}/${warehouse}`,
      'connection.username': user,
    },
    password,
  );
  const copied = () => runSql(postgres, warehouse, 'SELECT id, tier FROM customers ORDER BY id');
  await expect.poll(copied, { interval: 500 }).toEqual(['1|gold', '2|', '3|silver']);
  await runSql(
    postgres,
    shop,
    "DELETE FROM customers WHERE id = 1; UPDATE customers SET tier = 'gold' WHERE id = 3",
  );
  await expect.poll(copied, { interval: 500 }).toEqual(['2|', '3|gold']);

  const server = `postgres://${host}:${port}`;
  expect(Object.keys((await source()).sourceList)).toContain(`${server}/${shop}.public.customers`);
  expect(Object.keys((await sink()).targetList)).toContain(`${server}/${warehouse}.public.customers`);
});
