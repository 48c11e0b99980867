import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { useDatabase } from '../batch/database-fixtures.ts';
import { commandFor, folderWith } from '../cli/heddle-command.ts';
import { button, cells, confirm } from '../console/page-helpers.ts';
import { useKafka } from '../kafka/fixtures.ts';
import { useBrowser } from '../support/browser.ts';
import { refusal, startHeddle, unique, useHeddle, type TestHeddle } from '../support/heddle.ts';
import { scratchDir, stack } from '../support/stack.ts';
import { until } from '../support/until.ts';
import { OFFLINE_RESOURCES } from '../upkeep/every-kind.ts';
import { removeStreams } from './streams.ts';
import { everyPage, tour } from './tour.ts';

// Each test goes on from the one before.
const SERVERS = { connect: true, flink: true, registry: true, settings: { HEDDLE_POLL_SECONDS: '1' } };
const server = useHeddle(SERVERS);
const heddle = commandFor(server);
const [shop, dw] = [useDatabase('postgres'), useDatabase('postgres')];
const kafka = useKafka();
const open = useBrowser();
const lake = scratchDir();
const [prefix, large] = [unique('changes'), kafka.name('large')];
/** The worker and Flink are shared, and Heddle imports what the other tests run there. */
const SET = '--set journey';

const removeJobs = (from: TestHeddle) => removeStreams(from, { pipeline: 'orders', job: large });
afterAll(() => removeJobs(server));

test(
  'two tables are synced into one, transformed, landed in files, and followed in lineage',
  { timeout: 240_000 },
  async () => {
    for (const table of ['orders_eu', 'orders_us'])
      await shop.sql(
        `CREATE TABLE ${table} (id bigint PRIMARY KEY, amount int)`,
        `INSERT INTO ${table} VALUES (1, 50), (2, 500)`,
      );
    const systems = [
      { kind: 'System', ...shop.system, name: 'shop' },
      { kind: 'System', ...dw.system, name: 'dw' },
      { kind: 'System', name: 'lake', type: 'files', config: { root: lake } },
    ];
    const example = readFileSync('examples/pipelines/orders.yaml', 'utf8')
      .replaceAll(/\bchanges\b/g, prefix)
      .replaceAll(/large-orders\b(?!-)/g, large);
    const others = OFFLINE_RESOURCES.filter(({ name }) => name !== 'lake');
    const folder = folderWith({
      'others.json': JSON.stringify([...systems, ...others]),
      'orders.yaml': example,
    });
    expect(await heddle(`apply -f ${folder} ${SET} --wait`)).toMatchObject({ code: 0 });
    await shop.sql('INSERT INTO orders_us VALUES (3, 700)');
    await expect
      .poll(() => dw.sql('SELECT count(*), count(DISTINCT _origin) FROM orders'))
      .toEqual([['5', '2']]);
    await expect.poll(async () => (await heddle.json(`get job ${large}`)).rows).toBe(3);
    await expect.poll(async () => (await heddle.json(`records ${large}`)).items).toHaveLength(3);

    await expect
      .poll(async () => (await heddle.json('get runs --task-name orders-copy-1')).items)
      .toMatchObject([{ status: 'SUCCEEDED', endReason: 'finished' }]);

    expect((await heddle.json('get task large-orders-to-lake')).nextTick).toMatch(/:00:00.000Z$/);
    expect(await heddle('run large-orders-to-lake --logical-time 2020-03-01T02:00Z')).toMatchObject({
      code: 0,
    });
    const lines = readdirSync(lake, { recursive: true, encoding: 'utf8' })
      .filter((file) => /^orders.*\.csv$/.test(file))
      .flatMap((file) => readFileSync(join(lake, file), 'utf8').trimEnd().split('\n').slice(1));
    expect(lines.sort()).toEqual(['eu,2,500', 'us,2,500', 'us,3,700']);

    const { stdout } = await heddle('lineage downstream table:public.orders_eu');
    for (const node of [
      'orders-source',
      `${dw.name}.public.orders`,
      large,
      'large-orders-to-lake',
      '{hh}.csv',
    ])
      expect(stdout).toContain(node);
    const page = await open(`${server.url}/tasks/large-orders-to-lake`);
    await page.getByRole('main').getByRole('link', { name: 'Lineage' }).click();
    await expect
      .poll(async () => (await cells(page, 'Nodes')).join())
      .toMatch(new RegExp(`(?=.*${shop.name}.public.orders_eu)(?=.*${shop.name}.public.orders_us)`, 's'));

    const rival = {
      name: 'rival',
      source: { system: 'shop' },
      target: { system: 'dw' },
      tables: [{ source: 'orders_eu' }],
    };
    for (const [topicPrefix, reason] of [
      [`${prefix}.eu`, 'overlaps'],
      [(await kafka.topic({ topic: `${kafka.name()}.a` })).slice(0, -2), 'is the start of'],
    ])
      expect(
        (await refusal(server.api.call('pipelines.create', { body: { ...rival, topicPrefix } }))).detail,
      ).toContain(reason);
  },
);

test(
  'every page passes axe in dark colours, fits 1,024 pixels, and loads nothing from elsewhere',
  { timeout: 400_000 },
  async () => {
    const [run] = (await heddle.json('get runs --task-name large-orders-to-lake')).items;
    const [group, topic] = [unique('readers'), kafka.name()];
    await server.api.call('topics.create', { body: { topic, schema: { schema: '"string"' } } });
    await kafka.commit(group, large, [0]);
    await until(() => heddle.json(`get group ${group}`));
    const operators = {
      rows: { type: 'input', source: { system: 'dw', table: 'orders' } },
      out: { type: 'output', from: 'rows', target: { system: 'lake', fileName: 'all.csv' } },
    } as const;
    await server.api.call('tasks.create', { body: { name: 'flow', type: 'dataflow', operators } });
    const pages = everyPage({
      jobs: large,
      history: run.id,
      tasks: 'large-orders-to-lake',
      'tasks/:name/canvas': 'flow',
      'task-instances': run.execution.instanceId,
      'task-groups': 'extract',
      schedules: 'hourly',
      'task-types': 'by-hand',
      templates: 'database',
      topics: large,
      groups: group,
      schemas: `${topic}-value`,
      pipelines: 'orders',
    });
    const page = await open(server.url, { colorScheme: 'dark', viewport: { width: 1024, height: 768 } });
    expect(pages.length).toBeGreaterThan(40);
    expect(await tour(page, server.url, pages)).toEqual([]);
  },
);

test('the first page needs at most 250 kB of script', async () => {
  const page = await open(server.url);
  await page
    .getByRole('table', { name: 'Busiest' })
    .getByRole('link', { name: 'large-orders-to-lake' })
    .waitFor();
  const sizes = await page.evaluate<number[]>(
    `performance.getEntriesByType('resource').filter(({ name }) => name.endsWith('.js')).map((one) => one.encodedBodySize)`,
  );
  expect(sizes.reduce((sum, size) => sum + size)).toSatisfy((bytes) => bytes > 0 && bytes <= 250_000);
});

test(
  'everything is exported, applied to an empty Heddle, and gives no diff',
  { timeout: 240_000 },
  async (context) => {
    const [dir, file] = [folderWith(), join(folderWith(), 'export.json')];
    const { stderr } = await heddle(`export ${SET} --dir ${dir}`);
    const variables = /To apply this, set: (.*)/.exec(stderr)![1]!.split(', ');
    const secretOf = (name: string) =>
      /SHOP|DW/.test(name) ? stack().postgres.password : 'http://127.0.0.1:1/another';
    const env = Object.fromEntries(variables.map((name) => [name, secretOf(name)]));
    const before = (await heddle.json(`export ${SET}`)).items;

    const first = await open(`${server.url}/configuration`);
    const [download] = await Promise.all([
      first.waitForEvent('download'),
      button(first, 'Export everything').click(),
    ]);
    expect(JSON.parse(readFileSync(await download.path(), 'utf8')).items).toEqual(
      expect.arrayContaining(before),
    );
    writeFileSync(file, JSON.stringify({ items: before }));
    await removeJobs(server);

    const empty = await startHeddle(SERVERS);
    context.onTestFinished(() => removeJobs(empty).then(() => empty.stop()));
    const page = await open(`${empty.url}/configuration`);
    await page.locator('input[type=file]').setInputFiles(file);
    for (const [name, secret] of Object.entries(env))
      await page.getByLabel(name, { exact: true }).fill(secret);
    await button(page, 'List the changes').click();
    await confirm(page, `Apply ${before.length} changes`);

    const second = commandFor(empty);
    expect(await second(`diff -f ${dir} --exit-code`, { env })).toMatchObject({ code: 0 });
    expect((await second.json('export')).items).toEqual(expect.arrayContaining(before));
  },
);
