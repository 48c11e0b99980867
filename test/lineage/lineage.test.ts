import { join } from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import type { GraphQuery } from '../../src/contract/lineage.ts';
import { runAgain } from '../batch/fixtures.ts';
import { useDatabase } from '../batch/database-fixtures.ts';
import { commandFor } from '../cli/heddle-command.ts';
import { button, cells } from '../console/page-helpers.ts';
import { jsonLines, untilJob, useJobs } from '../jobs/fixtures.ts';
import { folderZone } from '../landing/fixtures.ts';
import { accessibilityViolations, useBrowser } from '../support/browser.ts';
import { refusal, useHeddle } from '../support/heddle.ts';
import { stack } from '../support/stack.ts';

const heddle = useHeddle({ connect: true });
const db = useDatabase('postgres', heddle);
const jobs = useJobs();
const open = useBrowser();
const command = commandFor(heddle);

const [source, sink, archive] = [jobs.name('changes'), jobs.name('warehouse'), jobs.name('archive')];
const [events, app] = [jobs.kafka.name('events'), jobs.kafka.name('app')];
let zone: Awaited<ReturnType<typeof folderZone>>;
/** What the sink makes of the topic of the table `orders`. */
let copy: string;

const graph = (query: GraphQuery) => heddle.api.call('lineage.get', { query });
const names = async (query: GraphQuery) =>
  (await graph(query)).nodes.map(({ kind, name }) => `${kind} ${name.replace(zone.root, '')}`);

beforeAll(async () => {
  const { host, port, user, password } = stack().postgres;
  copy = `${db.name}_public_orders`;
  await db.sql(
    'CREATE TABLE orders (id int PRIMARY KEY)',
    'CREATE TABLE customers (id int PRIMARY KEY)',
    'INSERT INTO orders VALUES (1), (2)',
    'INSERT INTO customers VALUES (1)',
  );
  zone = await folderZone(heddle);
  await jobs.kafka.topic({ topic: events });
  await jobs.produce(events, jsonLines(10, { isBroken: (id) => id === 3 }));
  await jobs.kafka.commit(app, events, [4]);
  const json = 'org.apache.kafka.connect.json.JsonConverter';
  const converters = { 'key.converter': json, 'value.converter': json };
  const topics = ['orders', 'customers'].map((table) => `${db.name}.public.${table}`);
  for (const topic of topics) await jobs.kafka.topic({ topic });
  const table = (name: string) => ({ system: db.name, table: name });
  const file = (path: string, fileName: string) => ({ system: zone.system, format: 'csv', path, fileName });
  const resources = [
    {
      kind: 'Job',
      name: source,
      connectorConfig: {
        'connector.class': 'io.debezium.connector.postgresql.PostgresConnector',
        'database.hostname': 'localhost',
        'database.port': port,
        'database.user': user,
        'database.password': password,
        'database.dbname': db.name,
        'table.include.list': 'public\\.orders,public\\.cust.*',
        'topic.prefix': db.name,
        'plugin.name': 'pgoutput',
        'slot.name': db.name,
        'snapshot.mode': 'initial_only',
        ...converters,
      },
    },
    {
      kind: 'Job',
      name: sink,
      connectorConfig: {
        'connector.class': 'io.debezium.connector.jdbc.JdbcSinkConnector',
        topics: topics.join(),
        'connection.url': `jdbc:postgresql://${host}:${port}/${db.name}`,
        'connection.username': user,
        'connection.password': password,
        'primary.key.mode': 'record_key',
        'schema.evolution': 'basic',
        ...converters,
      },
    },
    {
      kind: 'Job',
      ...jobs.sink(events, {
        name: archive,
        config: { file: join(zone.root, 'events.json') },
        jobConfig: { deadLetters: true },
      }),
    },
    {
      kind: 'Task',
      name: 'export',
      type: 'copy',
      source: table(copy),
      target: file('out/{yyyy}/{MM}', 'o.csv'),
    },
    {
      kind: 'Task',
      name: 'hand-over',
      type: 'dataflow',
      operators: {
        in: { type: 'input', source: file('./out/*/*/', '*.csv') },
        out: { type: 'output', from: 'in', target: file('landing/orders', '{yyyy}.csv') },
      },
    },
    {
      kind: 'Entity',
      name: 'report',
      landingZone: zone.name,
      pattern: '.*',
      format: 'csv',
      target: table('Report'),
    },
    {
      kind: 'Task',
      name: 'tidy',
      type: 'sql',
      target: { system: db.name },
      sql: 'DELETE FROM public.report r USING report o WHERE r.id > o.id',
    },
    {
      kind: 'Task',
      name: 'replay',
      type: 'copy',
      attempts: 1,
      source: file('absent', 'events.csv'),
      target: { system: 'default', topic: events },
    },
  ];
  await heddle.api.call('resources.apply', { body: { resources } });
});

afterAll(async () => {
  for (const name of [source, sink]) await jobs.connect.delete(name);
  const streaming = `SELECT 1 FROM pg_replication_slots WHERE database = '${db.name}' AND active`;
  await vi.waitFor(async () => expect(await db.sql(streaming)).toEqual([]), { timeout: 60_000 });
});

test('a table is followed through connectors, tasks, dated files and a landing zone, without its neighbours', async () => {
  // The sink has made the table under the name that the graph gives it.
  await expect.poll(() => db.sql(`SELECT count(*) FROM ${copy}`).catch(String)).toEqual([['2']]);
  const chain = [
    `table ${db.name}.public.orders`,
    `job ${source}`,
    `topic ${db.name}.public.orders`,
    `job ${sink}`,
    `table ${db.name}.public.${copy}`,
    'task export',
    'file /out/{yyyy}/{MM}/o.csv',
    'task hand-over',
    'file /landing/',
    'task ingest-report',
    `table ${db.name}.public.Report`,
    'task tidy',
  ];
  await expect.poll(() => names({ focus: `table:${db.name}.public.orders` }).catch(String)).toEqual(chain);
  expect(await names({ focus: 'ingest-report', direction: 'upstream' })).toEqual(chain.slice(0, 10));
  expect(await names({ focus: 'export', depth: 1 })).toEqual(chain.slice(4, 7));
  expect(await names({ focus: `file://${zone.root}/out/2026/01/o.csv`, depth: 1 })).toEqual(
    chain.slice(5, 8),
  );

  // A table that only a pattern names is known by its topic.
  await expect
    .poll(() => names({ focus: `${db.name}_public_customers`, direction: 'upstream' }))
    .toEqual(chain.slice(0, 5).map((name) => name.replace(/orders$/, 'customers')));

  const { nodes, edges, total } = await graph({});
  const ids = new Set(nodes.map(({ id }) => id));
  expect([ids.size, total]).toEqual([nodes.length, nodes.length]);
  expect(edges.filter((edge) => !ids.has(edge.source) || !ids.has(edge.target))).toEqual([]);
  expect(nodes.find(({ name }) => name.endsWith(copy))).toMatchObject({ system: db.name, status: null });
});

test("nodes carry status, rows and lag, and a job's own group is not a second reader", async () => {
  await runAgain(heddle, 'replay');
  await untilJob(heddle.api, archive, { rows: 9, rowsBad: 1 });
  await heddle.api.call('groups.get', { params: { group: `connect-${archive}` } });
  await expect
    .poll(async () => (await graph({ focus: events, depth: 1 })).nodes)
    .toMatchObject([
      {
        id: 'task:replay',
        status: 'FAILED',
        health: 'failed',
        error: expect.stringContaining('absent'),
        distance: -1,
      },
      { id: `topic:default/${events}`, status: 'ACTIVE', rows: 10, rate: expect.any(Number), distance: 0 },
      { id: `group:default/${app}`, lag: 6 },
      {
        id: `job:${archive}`,
        status: 'RUNNING',
        health: 'ok',
        rows: 9,
        rowsBad: 1,
        rate: expect.any(Number),
      },
    ]);
  const { edges } = await graph({ focus: archive, direction: 'downstream' });
  expect(edges.map(({ kind }) => kind)).toEqual(['writes', 'dead-letters']);
  const failed = await heddle.api.call('lineage.nodes', { query: { kind: 'task', limit: 1 } });
  expect(failed).toMatchObject({ total: 5, items: [{ name: 'replay' }] });
});

test('a focus that names nothing or several nodes is refused, and so is a depth without one', async () => {
  expect(await refusal(graph({ focus: 'no such thing' }))).toMatchObject({ status: 404 });
  expect((await refusal(graph({ focus: `${db.name}.public.orders` }))).hint).toContain(
    `topic:default/${db.name}.public.orders`,
  );
  expect((await refusal(graph({ depth: 2 }))).detail).toBe('depth: needs a focus');
});

test('the command draws trees, and ends a cycle where it meets itself', async () => {
  const { stdout } = await command('lineage upstream table:report --depth 2');
  expect(stdout.replace(/ {2}postgres:\S+/g, '').split('\n')).toEqual([
    `table ${db.name}.public.Report`,
    '',
    'What feeds it:',
    '  ├─ task ingest-report  NEVER_RUN',
    `  │  └─ file ${zone.root}/landing/`,
    '  └─ task tidy  NEVER_RUN',
    `     └─ table ${db.name}.public.Report  (goes on as above)`,
    '',
  ]);
  expect((await command(`lineage ${archive}`)).stdout).toMatch(
    /task replay {2}FAILED[^]*if it stops:[^]*\(dead letters\)/,
  );
  expect((await command.json('lineage nodes hand --kind task')).items).toMatchObject([
    { id: 'task:hand-over' },
  ]);
  expect(await command('lineage downstream nothing')).toMatchObject({ code: 1, stdout: '' });
});

test('the console goes from a topic to its lineage, shows changes live, searches, and leads back to a page', async () => {
  const page = await open(`${heddle.url}/topics/${events}`);
  await page.getByRole('main').getByRole('link', { name: 'Lineage' }).click();
  const card = page.getByRole('group', { name: `Job ${archive}`, exact: true });
  await expect.poll(() => card.innerText()).toMatch(/Running[^]*\/s[^]*1 bad/);
  expect(await accessibilityViolations(page)).toEqual([]);
  await heddle.api.call('jobs.pause', { params: { name: archive } });
  await card.getByText('Paused').waitFor();

  await page.getByLabel('Focus on').first().fill('hand-o');
  await page.getByRole('option', { name: /hand-over/ }).click();
  await button(page, 'What breaks if it stops').click();
  expect(new URL(page.url()).search).toBe('?focus=task%3Ahand-over&direction=downstream');
  await expect.poll(async () => (await cells(page, 'Nodes')).length).toBe(5);
  await page.getByRole('link', { name: 'Open task tidy' }).click();
  await page.waitForURL('**/tasks/tidy');
});
