import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { openDatabase, type Db } from '../src/platform/mongo.ts';
import { startMongo } from '../src/stack/index.ts';
import { withHeddle } from './serve.ts';

const ROUNDS = 3;
const MOST_SECONDS = 15;

/** The fence of each loop's lease, but for the runners, which are a server's own. */
async function fences(db: Db): Promise<Map<string, number>> {
  const leases = db.collection<{ _id: string; fence: number }>('leases');
  const held = await leases.find({ _id: /^loop\/(?!runners\/)/, expires: { $gt: new Date() } }).toArray();
  return new Map(held.map(({ _id, fence }) => [_id, fence]));
}

/** Seconds from the signal to the first server until the second holds every loop that the first did. */
async function takeover(url: string, dir: string, signal: NodeJS.Signals): Promise<number> {
  const db = openDatabase(url);
  const settings = (name: string): Record<string, string> => ({
    HEDDLE_MONGO_URL: url,
    HEDDLE_DATA_DIR: dir,
    HEDDLE_RUNNER_NAME: name,
  });
  return withHeddle(settings('first'), (_, pid) =>
    withHeddle(settings('second'), async () => {
      // At any moment between two renewals.
      await sleep(2500 * (1 + Math.random()));
      const before = await fences(db);
      if (before.size === 0) throw new Error('No loop is running.');
      const began = performance.now();
      process.kill(pid, signal);
      for (let now = before; [...before].some(([name, fence]) => !(now.get(name)! > fence));) {
        if (performance.now() - began > 60_000) throw new Error('The second server did not take over.');
        await sleep(50);
        now = await fences(db);
      }
      if (signal === 'SIGSTOP') process.kill(pid, 'SIGCONT');
      return (performance.now() - began) / 1000;
    }),
  ).finally(() => db.client.close());
}

export async function benchTakeover(): Promise<void> {
  const dir = await mkdtemp(join(tmpdir(), 'heddle-bench-'));
  const mongo = await startMongo({ dir: join(dir, 'mongo') });
  try {
    for (const signal of ['SIGKILL', 'SIGSTOP'] as const) {
      const seconds: number[] = [];
      for (let round = 0; round < ROUNDS; round++)
        seconds.push(await takeover(`${mongo.url}/${signal}${round}`, dir, signal));
      const verdict = Math.max(...seconds) <= MOST_SECONDS ? 'met' : 'MISSED';
      const figures = seconds.map((each) => each.toFixed(1)).join(', ');
      console.log(`Takeover after ${signal}: ${figures} s (at most ${MOST_SECONDS}: ${verdict})`);
    }
  } finally {
    await mongo.stop();
    await rm(dir, { recursive: true });
  }
}
