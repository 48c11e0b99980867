import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { DuckDb, literal } from '../src/adapters/duckdb/index.ts';
import { HeddleClient } from '../src/client/index.ts';
import type { Operators } from '../src/contract/batch/dataflow-operators.ts';
import { startMongo } from '../src/stack/index.ts';
import { percentile } from './http.ts';
import { withHeddle } from './serve.ts';

const ROWS = 3_000_000;
const CUSTOMERS = 100_000;
const ROUNDS = 5;

/** In a new process with the embedded engine's settings, as a script would run it. */
async function inDuckDb(dir: string, sql: string): Promise<number> {
  const db = new DuckDb({}, dir, new AbortController().signal);
  return db.count(sql).finally(() => db.close());
}

const EVENTS = `SELECT n AS id, ['view', 'cart', 'buy', 'buy'][1 + (hash(n) % 4)::INT] AS kind,
  json_object('customer', 'c' || hash(n, 1) % ${CUSTOMERS}, 'item', json_object('sku', 'sku-' || hash(n, 2) % 5000),
    'amount', (hash(n, 3) % 100000) / 100, 'note', 'bought on a ' || dayname(DATE '2026-01-01' + (n % 7)::INT))::VARCHAR AS payload
  FROM range(${ROWS}) numbers(n)`;
const PEOPLE = `SELECT 'c' || n AS customer, 'Customer ' || n AS name, 'region ' || n % 50 AS region FROM range(${CUSTOMERS}) numbers(n)`;

function byHand(dir: string, format: string): string {
  const file = (name: string): string => literal(join(dir, `${name}.${format}`));
  return `COPY (SELECT id, v[1] AS customer, v[2] AS sku, v[3] AS amount, name, region
    FROM (SELECT id, json_extract_string(payload, ['$.customer', '$.item.sku', '$.amount']) AS v FROM ${file('events')} WHERE kind = 'buy')
    JOIN ${file('people')} people ON people.customer = v[1]) TO ${literal(join(dir, 'by-hand.parquet'))}`;
}

function operatorsFor(format: string): Operators {
  return {
    events: { type: 'input', source: { system: 'lake', fileName: `events.${format}` } },
    people: { type: 'input', source: { system: 'lake', fileName: `people.${format}` } },
    bought: { type: 'filter', from: 'events', where: "kind = 'buy'" },
    parsed: {
      type: 'parse-json',
      from: 'bought',
      column: 'payload',
      fields: { customer: 'customer', sku: 'item.sku', amount: 'amount' },
    },
    slim: { type: 'fields', from: 'parsed', drop: ['kind', 'payload'] },
    joined: { type: 'join', from: ['slim', 'people'], on: { customer: 'customer' } },
    result: {
      type: 'output',
      from: 'joined',
      target: { system: 'lake', fileName: 'flow.parquet', write: 'replace' },
    },
  };
}

/** From the request to the end of the instance. */
async function timeFlow(api: HeddleClient, name: string): Promise<number> {
  const start = Date.now();
  let instance = await api.call('tasks.run', { params: { name }, body: {} });
  while (!instance.endDate)
    instance = await sleep(200).then(() => api.call('task-instances.get', { params: instance }));
  if (instance.status !== 'SUCCEEDED') throw new Error(instance.error ?? instance.status);
  return Date.parse(instance.endDate) - start;
}

async function compare(api: HeddleClient, dir: string, format: string): Promise<Record<string, unknown>> {
  for (const [name, select] of Object.entries({ events: EVENTS, people: PEOPLE }))
    await inDuckDb(dir, `COPY (${select}) TO ${literal(join(dir, `${name}.${format}`))}`);
  await api.call('tasks.create', {
    body: { name: format, type: 'dataflow', attempts: 1, operators: operatorsFor(format) },
  });
  const [hand, flow]: [number[], number[]] = [[], []];
  for (let round = 0; round <= ROUNDS; round++) {
    // Lets the runner start its spare process, which would otherwise slow the query by hand.
    await sleep(1000);
    const start = Date.now();
    await inDuckDb(dir, byHand(dir, format));
    hand.push(Date.now() - start);
    flow.push(await timeFlow(api, format));
  }
  const digest = (name: string): string =>
    `(SELECT [count(*), bit_xor(hash(t))] FROM ${literal(join(dir, name))} t)`;
  if (!(await inDuckDb(dir, `SELECT (${digest('by-hand.parquet')} = ${digest('flow.parquet')})::INT`)))
    throw new Error('The two results differ.');
  const [baseline, heddle] = [hand, flow].map((times) => percentile(times.slice(1), 0.5)) as [number, number];
  return {
    inputs: format,
    'by hand, ms': baseline,
    'dataflow, ms': heddle,
    ratio: Number((heddle / baseline).toFixed(2)),
  };
}

export async function benchDataflows(): Promise<void> {
  const dir = await mkdtemp(join(tmpdir(), 'heddle-bench-'));
  const mongo = await startMongo({ dir: join(dir, 'mongo') });
  try {
    await withHeddle({ HEDDLE_MONGO_URL: `${mongo.url}/bench`, HEDDLE_DATA_DIR: dir }, async (url) => {
      const api = new HeddleClient({ url });
      await api.call('systems.create', { body: { name: 'lake', type: 'files', config: { root: dir } } });
      console.table([await compare(api, dir, 'parquet'), await compare(api, dir, 'csv')]);
    });
  } finally {
    await mongo.stop();
    await rm(dir, { recursive: true });
  }
}
