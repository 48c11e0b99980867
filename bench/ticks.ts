import { mkdtemp, chmod, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { HeddleClient } from '../src/client/index.ts';
import { openDatabase, type Db } from '../src/platform/mongo.ts';
import { startMongo, startPostgres, type PostgresAddress } from '../src/stack/index.ts';
import { percentile } from './http.ts';
import { withHeddle } from './serve.ts';

const TASKS = 1000;
const ROUNDS = 2;

async function createTasks(api: HeddleClient, postgres: PostgresAddress): Promise<void> {
  const tasks = Array.from({ length: TASKS }, (_, index) => ({
    kind: 'Task',
    name: `task-${index}`,
    type: 'sql',
    group: `group-${index % 10}`,
    schedule: 'burst',
    target: { system: 'db' },
    sql: 'SELECT 1',
  }));
  const resources = [
    { kind: 'System', name: 'db', type: 'postgres', config: { ...postgres, database: 'postgres' } },
    { kind: 'Schedule', name: 'burst', cron: '0 0 1 1 *' },
    ...Array.from({ length: 10 }, (_, index) => ({
      kind: 'TaskGroup',
      name: `group-${index}`,
      concurrency: 2,
    })),
    ...tasks,
  ];
  await api.call('resources.apply', { body: { resources } });
}

/** What MongoDB alone takes to store the same documents under the same indexes. */
async function bareInsert(db: Db, logicalTime: Date): Promise<number> {
  const instances = db.collection('task_instances');
  const [documents, indexes] = [await instances.find({ logicalTime }).toArray(), await instances.indexes()];
  const copy = db.collection('baseline');
  await copy.createIndexes(indexes.filter(({ name }) => name !== '_id_'));
  const start = performance.now();
  await copy.insertMany(documents, { ordered: false });
  const ms = performance.now() - start;
  await copy.drop();
  return ms;
}

/** From the end of each execution to the start of the next on the same runner. */
async function handovers(api: HeddleClient, from: Date): Promise<number[]> {
  const { items } = await api.call('history.list', {
    query: { limit: TASKS, from: from.toISOString(), sort: 'startDate' },
  });
  const freed = new Map<string, number>();
  return items.flatMap(({ status, startDate, endDate, execution }) => {
    if (status !== 'SUCCEEDED') throw new Error('An execution did not succeed.');
    const since = freed.get(execution!.runner!);
    freed.set(execution!.runner!, Date.parse(endDate!));
    return since === undefined ? [] : Date.parse(startDate) - since;
  });
}

async function round(api: HeddleClient, db: Db): Promise<Record<string, number>> {
  const logicalTime = new Date(Math.ceil(Date.now() / 1000) * 1000 + 3000);
  const cron = `${logicalTime.getUTCSeconds()} ${logicalTime.getUTCMinutes()} ${logicalTime.getUTCHours()} * * *`;
  await api.call('schedules.put', { params: { name: 'burst' }, body: { cron } });
  const count = (filter = {}): Promise<number> =>
    db.collection('task_instances').countDocuments({ logicalTime, ...filter });
  while ((await count()) < TASKS) await sleep(10);
  const made = Date.now() - logicalTime.getTime();
  while ((await count({ endDate: null })) > 0) await sleep(500);
  const drained = Date.now() - logicalTime.getTime();
  const [bare, gaps] = [await bareInsert(db, logicalTime), await handovers(api, logicalTime)];
  return {
    'all instances exist, ms': made,
    'bare insert, ms': Math.round(bare),
    ratio: Number((made / bare).toFixed(1)),
    'handover p50, ms': percentile(gaps, 0.5),
    'p99, ms': percentile(gaps, 0.99),
    'max, ms': Math.max(...gaps),
    'all have run, s': drained / 1000,
  };
}

export async function benchTicks(): Promise<void> {
  const dir = await mkdtemp(join(tmpdir(), 'heddle-bench-'));
  await chmod(dir, 0o755);
  const [mongo, postgres] = await Promise.all([
    startMongo({ dir: join(dir, 'mongo') }),
    startPostgres({ dir: join(dir, 'postgres') }),
  ]);
  const db = openDatabase(`${mongo.url}/bench`);
  try {
    await withHeddle({ HEDDLE_MONGO_URL: `${mongo.url}/bench`, HEDDLE_DATA_DIR: dir }, async (url) => {
      const api = new HeddleClient({ url });
      await createTasks(api, postgres.address);
      const rounds = [];
      while (rounds.length < ROUNDS) rounds.push(await round(api, db));
      console.table(rounds);
    });
  } finally {
    await db.client.close();
    await Promise.all([mongo.stop(), postgres.stop()]);
    await rm(dir, { recursive: true });
  }
}
