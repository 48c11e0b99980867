import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium, type Browser } from 'playwright-core';
import { HeddleClient } from '../src/client/index.ts';
import { openDatabase } from '../src/platform/mongo.ts';
import { startMongo } from '../src/stack/index.ts';
import { tool } from '../test/support/stack.ts';
import { percentile, timedGet } from './http.ts';
import { withHeddle } from './serve.ts';

const SIZES = [500, 5000];
const ROUNDS = 7;
const NODES_PER_CHAIN = 5;
const HUB = 'task:summary';

/** Chains of a table, a task, dated files, a task and a table. One more task reads the last table of each, which links all. */
async function create(api: HeddleClient, nodes: number): Promise<void> {
  const chains = Array.from({ length: nodes / NODES_PER_CHAIN }, (_, at) => at);
  const table = (name: string): object => ({ system: 'db', table: name });
  const files = (path: string): object => ({ system: 'lake', format: 'csv', path, fileName: 'rows.csv' });
  const copy = (name: string, source: object, target: object): object => ({
    kind: 'Task',
    name,
    type: 'copy',
    source,
    target,
  });
  const resources = [
    // No task runs, so nothing connects to it.
    {
      kind: 'System',
      name: 'db',
      type: 'postgres',
      config: { host: '127.0.0.1', port: 1, database: 'shop', user: 'none' },
    },
    { kind: 'System', name: 'lake', type: 'files', config: { root: 'lake' } },
    ...chains.flatMap((at) => [
      copy(`export-${at}`, table(`raw.t${at}`), files(`t${at}/{yyyy}/{MM}`)),
      copy(`load-${at}`, files(`t${at}/*/*`), table(`dw.t${at}`)),
    ]),
    {
      kind: 'Task',
      name: 'summary',
      type: 'sql',
      target: { system: 'db' },
      sql: `INSERT INTO dw.summary ${chains.map((at) => `SELECT n FROM dw.t${at}`).join(' UNION ALL ')}`,
    },
  ];
  for (let at = 0; at < resources.length; at += 500)
    await api.call('resources.apply', { body: { resources: resources.slice(at, at + 500) as never } });
  const { total } = await api.call('lineage.get', { query: { limit: 1 } });
  if (total !== nodes + 2) throw new Error(`The graph has ${total} nodes, not ${nodes + 2}.`);
}

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** A visit in a fresh profile: the widest focus, a search, and the focus that it finds. */
async function visit(browser: Browser, url: string): Promise<Record<string, number>> {
  const page = await browser.newPage();
  const card = (name: string): Promise<void> => page.getByRole('group', { name, exact: true }).waitFor();
  await page.addInitScript(`globalThis.longest = 0;
    new PerformanceObserver((list) => list.getEntries().forEach((task) => (longest = Math.max(longest, task.duration))))
      .observe({ type: 'longtask' })`);
  const open = await timed(async () => {
    await page.goto(`${url}/lineage?focus=${HUB}`);
    await Promise.all([card('Task summary'), page.getByRole('table', { name: 'Nodes' }).waitFor()]);
  });
  const elements = await page.locator('*').count();
  const found = page.getByRole('option', { name: /^load-77/ }).first();
  const search = await timed(async () => {
    await page.getByLabel('Focus on').first().fill('load-77');
    await found.waitFor();
  });
  const refocus = await timed(async () => {
    await found.click();
    await card('Task export-77');
  });
  const longest = await page.evaluate<number>('longest');
  await page.close();
  return {
    'page: open on the hub, ms': open,
    'page: search, ms': search,
    'page: change the focus, ms': refocus,
    'page: longest freeze, ms': longest,
    'page: elements': elements,
  };
}

async function round(browser: Browser, url: string): Promise<Record<string, number>> {
  const get = async (query: string): Promise<number> => (await timedGet(`${url}/api/v1/lineage${query}`)).ms;
  return {
    'API: whole graph, ms': await get(''),
    'API: one chain, ms': await get('?focus=task:load-77'),
    ...(await visit(browser, url)),
  };
}

/** The median of each figure. */
async function measure(
  browser: Browser,
  mongoUrl: string,
  dir: string,
  nodes: number,
): Promise<Record<string, number>> {
  const db = openDatabase(`${mongoUrl}/bench-lineage-${nodes}`);
  const settings = { HEDDLE_MONGO_URL: `${mongoUrl}/${db.databaseName}`, HEDDLE_DATA_DIR: dir };
  try {
    return await withHeddle(settings, async (url) => {
      await create(new HeddleClient({ url }), nodes);
      const rounds: Record<string, number>[] = [];
      while (rounds.length < ROUNDS) rounds.push(await round(browser, url));
      const median = (figure: string): number =>
        percentile(
          rounds.map((one) => one[figure]!),
          0.5,
        );
      return Object.fromEntries(
        Object.keys(rounds[0]!).map((figure) => [figure, Math.round(median(figure))]),
      );
    });
  } finally {
    await db.dropDatabase();
    await db.client.close();
  }
}

/** It starts a MongoDB, unless BENCH_MONGO_URL names a server. */
export async function benchLineage(): Promise<void> {
  const dir = await mkdtemp(join(tmpdir(), 'heddle-bench-'));
  const given = process.env.BENCH_MONGO_URL;
  const mongo = given ? undefined : await startMongo({ dir: join(dir, 'mongo') });
  const browser = await chromium.launch({ executablePath: await tool('chromium') });
  try {
    const results: Record<string, number>[] = [];
    for (const nodes of SIZES) results.push(await measure(browser, given ?? mongo!.url, dir, nodes));
    console.table(
      Object.keys(results[0]!).map((figure) => {
        const [small, large] = results.map((result) => result[figure]!) as [number, number];
        return { figure, [SIZES[0]!]: small, [SIZES[1]!]: large, ratio: Number((large / small).toFixed(2)) };
      }),
    );
  } finally {
    await Promise.all([browser.close(), mongo?.stop()]);
    await rm(dir, { recursive: true });
  }
}
