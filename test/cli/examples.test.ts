import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { flights, flightsCsv } from '../../src/cli/local/demo/data.ts';
import { useDatabase } from '../batch/database-fixtures.ts';
import { useKafka } from '../kafka/fixtures.ts';
import { useHeddle } from '../support/heddle.ts';
import { scratchDir } from '../support/stack.ts';
import { commandFor } from './heddle-command.ts';

const server = useHeddle({ registry: true });
const heddle = commandFor(server);
const kafka = useKafka();
const shop = useDatabase('postgres');

const actionsOf = ({ items }: { items: { action: string }[] }) => [
  ...new Set(items.map(({ action }) => action)),
];

test('examples/batch applies, runs, is listed, exports as it is, and is deleted by its file', async () => {
  await shop.sql(
    'CREATE TABLE orders (id integer, amount numeric(9, 2), updated_at timestamp)',
    "INSERT INTO orders VALUES (1, 10.50, '2026-03-01 09:00'), (2, 4.25, '2026-03-01 10:00')",
  );
  const { host, port, database, user, password } = shop.system.config;
  const env = {
    PGHOST: host,
    PGPORT: String(port),
    PGDATABASE: database,
    PGUSER: user,
    PGPASSWORD: password,
  };
  expect(actionsOf(await heddle.json('apply -f examples/batch', { env }))).toEqual(['create']);

  const at = '--logical-time 2026-03-02T01:00Z';
  await heddle.json(`run --group report ${at} --no-wait --idempotency-key report`);
  expect((await heddle.json(`run --group extract ${at}`)).items).toMatchObject([
    { rows: 2, targetPath: 'orders/2026/03/02.parquet' },
  ]);
  await expect.poll(() => heddle.json('get task daily-sales')).toMatchObject({ status: 'SUCCEEDED' });
  expect(await shop.sql('SELECT * FROM daily_sales')).toEqual([['2026-03-01', '14.75']]);
  const { auditTrailId } = await heddle.json('step start invoices');
  await heddle.json(`step end invoices ${auditTrailId} --status succeeded`);
  expect((await heddle.json(`run --group report ${at} --idempotency-key report`)).total).toBe(2);

  for (const [command, shown] of [
    ['get systems', new RegExp(`shop +postgres +${host}:${port}/${database}`)],
    ['get tasks', /orders +SUCCEEDED +copy +extract +nightly +\S+Z +2 +0/],
    ['get task-groups', /report +2 +- +- +extract/],
    ['get schedules', /nightly .*Europe\/Berlin\) +- +\S+Z/],
    ['get task-types', /copy +\d+[^]*sql +\d+/],
    ['describe task daily-sales', /SQL:\n {2}DROP TABLE[^]*Latest instances:\n.*\n.*SUCCEEDED/],
    ['describe schedule nightly', /cron: +0 2 \* \* \*/],
    ['revisions task orders', /^1 /m],
    ['test system shop', /^ok +system shop/],
  ] as const) {
    expect((await heddle(command)).stdout).toMatch(shown);
  }

  const exported = await heddle('export');
  const [, secret] = /set: (\w+)/.exec(exported.stderr)!;
  const again = await heddle.json('apply -f -', { stdin: exported.stdout, env: { [secret!]: password } });
  expect(actionsOf(again)).toEqual(['unchanged']);
  expect((await heddle.json('delete -f examples/batch')).total).toBe(14);
});

test("the demo's tasks run by themselves, one after the other, and are left alone by a second start", async () => {
  const [dir, topic] = [scratchDir(), kafka.name()];
  writeFileSync(join(dir, 'flights.csv'), await flightsCsv());
  const schema = { schema: readFileSync('examples/demo/flights.avsc', 'utf8') };
  await server.api.call('topics.create', { body: { topic, partitions: 3, schema } });
  for (const value of (await flights()).slice(0, 3))
    await server.api.call('records.produce', { params: { topic }, body: { key: value.origin, value } });

  // With a topic of its own, and a tick that need not be waited for.
  const stdin = readFileSync('examples/demo/tasks.yaml', 'utf8')
    .replace('topic: demo.flights', `topic: ${topic}`)
    .replace("cron: '* * * * *'", 'at: 2026-03-01T09:30:00Z');
  const apply = () => heddle.json('apply -f - --set demo', { stdin, env: { DEMO_DIR: dir } });
  await apply();
  await expect
    .poll(async () => (await heddle.json('get tasks -l demo=flights --sort name')).items)
    .toMatchObject([
      { name: 'flights-archive', status: 'SUCCEEDED', rows: 3 },
      { name: 'flights-from-csv', status: 'SUCCEEDED', rows: 1995, rowsBad: 5 },
    ]);
  expect(readdirSync(join(dir, 'lake'), { recursive: true })).toEqual(
    expect.arrayContaining(['flights.parquet', 'archive/2026-03-01/0930.parquet']),
  );
  expect(actionsOf(await apply())).toEqual(['unchanged']);
  expect(await heddle.json('run flights-archive')).toMatchObject({ rows: 0 });
});
