import { execFile } from 'node:child_process';
import { chmod, mkdir, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { HeddleClient } from '../src/client/index.ts';
import { openStatuses } from '../src/contract/batch/instance.ts';
import { runSql, startMongo, startPostgres, type PostgresAddress } from '../src/stack/index.ts';
import { percentile } from './http.ts';
import { withHeddle } from './serve.ts';

const ROWS = 3_000_000;
/** Memory is measured on this many times the rows. */
const MEMORY_FACTOR = 10;
const MEMORY_TARGET_MB = 1000;
const ROUNDS = 5;
const COLUMNS = `id bigint NOT NULL, customer varchar(40), zip varchar(5), amount numeric(12,2), quantity integer,
  paid boolean, day date, updated timestamptz, note text`;

const table = (name: string) => ({ system: 'database', table: name });
const file = (fileName: string) => ({ system: 'folder', fileName });
const replacing = (fileName: string) => ({ ...file(fileName), write: 'replace' as const });

/** In the order in which they run: the CSV that the first writes is read by the others. */
const LOADS = [
  {
    name: 'postgres-to-csv',
    source: table('orders'),
    target: replacing('orders.csv'),
    peer: 'out',
    most: 1.3,
  },
  { name: 'csv-to-postgres', source: file('orders.csv'), target: table('loaded'), peer: 'in', most: 1.3 },
  {
    name: 'postgres-to-parquet',
    source: table('orders'),
    target: replacing('orders.parquet'),
    peer: 'out',
    most: 2,
  },
] as const;
/** Its types are inferred, so DuckDB holds every row. It has no peer. */
const HELD = { name: 'csv-to-parquet', source: file('orders.csv'), target: replacing('inferred.parquet') };

interface Rig {
  api: HeddleClient;
  pid: number;
  root: string;
  sql(statements: string): Promise<string[]>;
}

const progress = (message: string): void => console.error(message);

async function fill({ sql }: Rig, rows: number): Promise<void> {
  progress(`Writing ${rows} rows`);
  await sql(`DROP TABLE IF EXISTS orders, loaded; CREATE TABLE orders (${COLUMNS}); CREATE TABLE loaded (${COLUMNS});
    INSERT INTO orders SELECT n, 'customer-' || n % 99991, lpad((n % 99999)::text, 5, '0'), n % 1000003 / 100.0, n % 97,
      n % 3 = 0, date '2020-01-01' + n % 2000, timestamptz '2020-01-01Z' + n * interval '1.234567 s',
      CASE n % 10 WHEN 0 THEN NULL WHEN 1 THEN 'late, "fragile" ' || n ELSE left(md5(n::text), 16) END
    FROM generate_series(1, ${rows}) n;
    VACUUM (FREEZE, ANALYZE) orders`);
}

/** So that no load pays for the writes of the one before. */
const reset = ({ sql }: Rig): Promise<unknown> => sql('TRUNCATE loaded; CHECKPOINT');

async function timed(rig: Rig, work: () => Promise<unknown>): Promise<number> {
  await reset(rig);
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

async function runTask({ api }: Rig, name: string, rows: number): Promise<void> {
  let instance = await api.call('tasks.run', { params: { name }, body: {} });
  while (openStatuses.includes(instance.status)) {
    await sleep(50);
    instance = await api.call('task-instances.get', { params: { id: instance.id } });
  }
  const run = await api.call('history.get', { params: { id: instance.executions.at(-1)! } });
  if (run.status !== 'SUCCEEDED' || run.rows !== rows || run.rowsBad !== 0)
    throw new Error(`${name} wrote ${run.rows} rows, not ${rows}. ${run.error ?? ''}`);
}

async function speeds(rig: Rig, rows: number): Promise<string[]> {
  await fill(rig, rows);
  const options = `'${join(rig.root, 'psql.csv')}' (FORMAT csv, HEADER)`;
  const turns: [string, () => Promise<unknown>][] = [
    ['out', () => rig.sql(`\\copy orders TO ${options}`)],
    ['in', () => rig.sql(`\\copy loaded FROM ${options}`)],
    ...LOADS.map(({ name }): [string, () => Promise<void>] => [name, () => runTask(rig, name, rows)]),
  ];
  const seconds = new Map(turns.map(([name]) => [name, [] as number[]]));
  for (let round = 0; round <= ROUNDS; round++) {
    progress(round === 0 ? 'Warming up' : `Round ${round}`);
    for (const [name, work] of round % 2 === 0 ? turns : turns.toReversed()) {
      const time = await timed(rig, work);
      if (round > 0) seconds.get(name)!.push(time);
    }
  }
  const median = (name: string): number => percentile(seconds.get(name)!, 0.5);
  const shown = (name: string): string => {
    const all = seconds.get(name)!;
    return `${median(name).toFixed(2)} s (${Math.min(...all).toFixed(2)} to ${Math.max(...all).toFixed(2)})`;
  };
  const lines = LOADS.map(({ name, peer, most }) => {
    const ratio = median(name) / median(peer);
    return `${name}: ${shown(name)}, psql ${shown(peer)}. Ratio: ${ratio.toFixed(2)} (at most ${most}: ${ratio <= most ? 'met' : 'MISSED'})`;
  });
  const held = await timed(rig, () => runTask(rig, HELD.name, rows));
  return [`${rows} rows; medians of ${ROUNDS} rounds`, ...lines, `${HELD.name}, once: ${held.toFixed(2)} s`];
}

/** The resident memory of a process and its children. */
async function megabytesOf(pid: number): Promise<number> {
  const { stdout } = await promisify(execFile)('ps', ['-A', '-o', 'pid=,ppid=,rss=']);
  const processes = stdout.split('\n').map((line) => line.trim().split(/\s+/).map(Number));
  return processes.reduce(
    (sum, [own, parent, kib = 0]) => sum + (own === pid || parent === pid ? (kib * 1024) / 1e6 : 0),
    0,
  );
}

async function memory(rig: Rig, rows: number): Promise<string[]> {
  await fill(rig, rows);
  const lines = [`${rows} rows; the most memory of the server and its children`];
  for (const { name } of [...LOADS, HELD]) {
    progress(name);
    let [peak, done] = [0, false];
    const running = timed(rig, () => runTask(rig, name, rows)).finally(() => (done = true));
    const watching = async (): Promise<void> => {
      for (; !done; await sleep(200)) peak = Math.max(peak, await megabytesOf(rig.pid));
    };
    const [time] = await Promise.all([running, watching()]);
    const verdict = peak < MEMORY_TARGET_MB ? 'met' : 'MISSED';
    lines.push(
      `${name}: ${peak.toFixed(0)} MB in ${time.toFixed(0)} s (under ${MEMORY_TARGET_MB}: ${verdict})`,
    );
  }
  return lines;
}

async function measure(mongoUrl: string, address: PostgresAddress, dir: string, rows: number): Promise<void> {
  const root = join(dir, 'files');
  await mkdir(root);
  await runSql(address, 'postgres', 'CREATE DATABASE loads');
  await withHeddle(
    { HEDDLE_MONGO_URL: `${mongoUrl}/loads`, HEDDLE_DATA_DIR: join(dir, 'heddle') },
    async (url, pid) => {
      const api = new HeddleClient({ url });
      await api.call('systems.create', {
        body: { name: 'database', type: 'postgres', config: { ...address, database: 'loads' } },
      });
      await api.call('systems.create', { body: { name: 'folder', type: 'files', config: { root } } });
      for (const { name, source, target } of [...LOADS, HELD])
        await api.call('tasks.create', { body: { name, type: 'copy', source, target, attempts: 1 } });
      const rig = { api, pid, root, sql: (statements: string) => runSql(address, 'loads', statements) };
      console.log((await speeds(rig, rows)).join('\n'));
      console.log((await memory(rig, rows * MEMORY_FACTOR)).join('\n'));
    },
  );
}

/** Prints the figures of docs/benchmark-loads.md. */
export async function benchLoads(size = String(ROWS)): Promise<void> {
  if (!/^[1-9]\d*$/.test(size)) throw new Error(`"${size}" is not a number of rows.`);
  const dir = await mkdtemp(join(tmpdir(), 'heddle-bench-'));
  await chmod(dir, 0o755);
  const mongo = await startMongo({ dir: join(dir, 'mongo'), progress });
  const postgres = await startPostgres({ dir: join(dir, 'postgres'), progress });
  try {
    await measure(mongo.url, postgres.address, dir, Number(size));
  } finally {
    await Promise.all([mongo.kill(), postgres.kill()]);
    await rm(dir, { recursive: true });
  }
}
