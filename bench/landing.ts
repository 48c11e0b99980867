import { chmod, mkdir, mkdtemp, readdir, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { HeddleClient } from '../src/client/index.ts';
import type { Zone } from '../src/contract/landing/zone.ts';
import { startMongo, startPostgres, type PostgresAddress } from '../src/stack/index.ts';
import { percentile } from './http.ts';
import { withHeddle } from './serve.ts';

const ROWS = 10;
const PASSES = 20;

const zoneOf = (api: HeddleClient, name: string): Promise<Zone> =>
  api.call('landing-zones.get', { params: { name } });

/** The zone `empty` never gets a file. Its watch is measured at the same time as that of `inbox`. */
async function declare(api: HeddleClient, root: string, postgres: PostgresAddress): Promise<void> {
  const resources = [
    { kind: 'System', name: 'db', type: 'postgres', config: { ...postgres, database: 'postgres' } },
    { kind: 'System', name: 'lake', type: 'files', config: { root } },
    ...['inbox', 'empty'].flatMap((name) => [
      { kind: 'LandingZone', name, system: 'lake', basePath: name, stableSeconds: 1 },
      {
        kind: 'Entity',
        name,
        landingZone: name,
        pattern: '.*\\.csv',
        format: 'csv',
        target: { system: 'db', table: name },
      },
    ]),
  ];
  await api.call('resources.apply', { body: { resources } });
}

/** When each file's load ended, in order. Throws unless every row of every file is in. */
async function endsOf(api: HeddleClient, files: number): Promise<number[]> {
  const ends: number[] = [];
  while (ends.length < files) {
    const { items } = await api.call('assets.list', { query: { limit: 1000, offset: ends.length } });
    if (items.some(({ loads }) => loads[0]?.rows !== ROWS)) throw new Error('A file was not loaded whole.');
    ends.push(...items.map(({ endDate }) => Date.parse(endDate!)));
  }
  return ends.sort((a, b) => a - b);
}

/** The median of each zone's passes, in ms. */
async function watchTimes(api: HeddleClient, names: string[]): Promise<number[]> {
  const passes = names.map(() => new Map<string, number>());
  while (passes.some(({ size }) => size < PASSES)) {
    await sleep(500);
    for (const [at, name] of names.entries()) {
      const { date, seconds } = (await zoneOf(api, name)).watch!;
      passes[at]!.set(date, seconds * 1000);
    }
  }
  return passes.map((times) => percentile([...times.values()], 0.5));
}

async function measure(api: HeddleClient, inbox: string, files: number): Promise<void> {
  for (let loaded = 0; loaded < files; await sleep(2000)) {
    const { assets } = await zoneOf(api, 'inbox');
    if (assets.QUARANTINED > 0) throw new Error('A file went to quarantine.');
    loaded = assets.LOADED;
  }
  while ((await readdir(inbox)).length > 0) await sleep(100);
  const [ends, tenth] = [await endsOf(api, files), Math.floor(files / 10)];
  const rate = (from: number, count: number): number => (count * 1000) / (ends[from + count]! - ends[from]!);
  const [first, last] = [rate(0, tenth), rate(files - 1 - tenth, tenth)];
  const [without, withLoaded] = (await watchTimes(api, ['empty', 'inbox'])) as [number, number];
  const figures = {
    files,
    'files a second': rate(0, files - 1),
    'in the first tenth': first,
    'in the last tenth': last,
    'last to first': last / first,
    'watch pass with none loaded, ms': without,
    'with all loaded, ms': withLoaded,
    'loaded to none': withLoaded / without,
  };
  console.table(
    Object.fromEntries(Object.entries(figures).map(([name, value]) => [name, Number(value.toFixed(2))])),
  );
}

/** Works off CSV files that are all there at the start, into a PostgreSQL table. */
export async function benchLanding(size = '10000'): Promise<void> {
  const files = Number(size);
  if (!Number.isInteger(files) || files < 20) throw new Error('The number of files must be at least 20.');
  const dir = await mkdtemp(join(tmpdir(), 'heddle-bench-'));
  await chmod(dir, 0o755);
  const inbox = join(dir, 'lake', 'inbox');
  await mkdir(inbox, { recursive: true });
  for (let file = 0; file < files; file++) {
    const rows = Array.from({ length: ROWS }, (_, row) => `${file * ROWS + row},item ${row}\n`);
    await writeFile(join(inbox, `orders-${file}.csv`), `id,name\n${rows.join('')}`);
  }
  const [mongo, postgres] = await Promise.all([
    startMongo({ dir: join(dir, 'mongo') }),
    startPostgres({ dir: join(dir, 'postgres') }),
  ]);
  try {
    const settings = {
      HEDDLE_MONGO_URL: `${mongo.url}/bench`,
      HEDDLE_DATA_DIR: dir,
      HEDDLE_POLL_SECONDS: '1',
    };
    await withHeddle(settings, async (url) => {
      const api = new HeddleClient({ url });
      await declare(api, join(dir, 'lake'), postgres.address);
      await measure(api, inbox, files);
    });
  } finally {
    await Promise.all([mongo.stop(), postgres.stop()]);
    await rm(dir, { recursive: true });
  }
}
