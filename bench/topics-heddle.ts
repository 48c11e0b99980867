import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import pRetry from 'p-retry';
import { topicSortFields } from '../src/contract/topics/index.ts';
import { type Db, openDatabase } from '../src/platform/mongo.ts';
import { withHeddle } from './serve.ts';
import { type Bench, PARTITIONS, topicName } from './topics-cluster.ts';
import { requireSeries, timedGet, valueOf } from './http.ts';

/** Shorter than the default of 5, so that the run ends sooner. More of the page requests meet a sweep for it. */
const POLL_SECONDS = 2;
/** Until the code is compiled and the record that waits at each commit has been read. */
const WARM_UPS = 25;
const IDLE_SWEEPS = 5;
const PAGE_EVERY_MS = 50;
const SEARCHES = ['events', 'team1', 'events-42', 'TEAM7.'];

export interface HeddleFigures {
  firstSweepMs: number;
  sweepMs: number[];
  scrapeMs: number[];
  scrapeBytes: number;
  pageMs: number[];
  /** After each sweep, the warm-up included. */
  residentBytes: number[];
  /** To topics, groups and samples, over the sweeps in which nothing was produced. */
  idleWrites: number;
}

interface Setup extends Bench {
  mongoUrl: string;
  sweeps: number;
}

/** Follows the sweeps of a server from outside. */
class Watch {
  readonly #url: string;
  #observed: string | null = null;
  #count = 0;
  #seconds = 0;

  constructor(url: string) {
    this.#url = url;
  }

  /** Waits for the next sweep to end, then scrapes. The sweep's time is what it added to the server's histogram. */
  async next(): Promise<{ sweepMs: number; scrapeMs: number; metrics: Buffer }> {
    for (const before = this.#observed; this.#observed === before; await sleep(100)) {
      const { body } = await timedGet(`${this.#url}/api/v1/topics/${topicName(0)}`);
      this.#observed = (JSON.parse(body.toString()) as { observedDate: string }).observedDate;
    }
    const { ms: scrapeMs, body: metrics } = await timedGet(`${this.#url}/metrics`);
    const [count, seconds] = ['count', 'sum'].map((part) =>
      valueOf(metrics, `heddle_sweep_duration_seconds_${part}{source="kafka"`),
    ) as [number, number];
    if (count === this.#count) return this.next();
    const sweepMs = ((seconds - this.#seconds) * 1000) / (count - this.#count);
    [this.#count, this.#seconds] = [count, seconds];
    return { sweepMs, scrapeMs, metrics };
  }
}

/** Asks for pages, with every search in every order, until the function that it returns collects their times. */
function requestPages(url: string): () => Promise<number[]> {
  const urls = topicSortFields.flatMap((field) =>
    SEARCHES.map((q) => `${url}/api/v1/topics?q=${q}&sort=-${field}`),
  );
  const worker = new Worker(new URL('page-requests.mjs', import.meta.url), {
    workerData: { urls, everyMs: PAGE_EVERY_MS },
  });
  return async () => {
    worker.postMessage('stop');
    return ((await once(worker, 'message')) as [number[]])[0];
  };
}

/** As MongoDB counts them. */
async function writeCount(db: Db): Promise<number> {
  type Counts = Record<'insert' | 'update' | 'remove', { count: number }>;
  const { totals } = (await db.admin().command({ top: 1 })) as { totals: Record<string, Counts | undefined> };
  const count = ['topics', 'groups', 'samples', 'system.buckets.samples']
    .flatMap((name) => totals[`${db.databaseName}.${name}`] ?? [])
    .reduce((sum, { insert, update, remove }) => sum + insert.count + update.count + remove.count, 0);
  if (count === 0)
    throw new Error('MongoDB has counted no write at all, so it cannot show that there are none');
  return count;
}

async function measure(url: string, db: Db, { load, topics, sweeps }: Setup): Promise<HeddleFigures> {
  const watch = new Watch(url);
  const first = await pRetry(() => watch.next(), { retries: 60, minTimeout: 500, factor: 1 });
  requireSeries(first.metrics, 'kafka_consumergroup_lag', topics * PARTITIONS);
  const rounds: { sweepMs: number; scrapeMs: number; residentBytes: number }[] = [];
  async function run(count: number): Promise<void> {
    for (let left = count; left > 0; left--) {
      await load.writeATenth();
      const { metrics, ...times } = await watch.next();
      rounds.push({ ...times, residentBytes: valueOf(metrics, 'process_resident_memory_bytes') });
    }
  }

  await run(WARM_UPS + sweeps / 2);
  const timed = rounds.slice(WARM_UPS);
  const stopPages = requestPages(url);
  await run(sweeps / 2);
  const pageMs = await stopPages();

  await watch.next();
  const writes = await writeCount(db);
  for (let left = IDLE_SWEEPS; left > 0; left--) await watch.next();
  return {
    firstSweepMs: first.sweepMs,
    sweepMs: timed.map(({ sweepMs }) => sweepMs),
    scrapeMs: timed.map(({ scrapeMs }) => scrapeMs),
    scrapeBytes: first.metrics.length,
    pageMs,
    residentBytes: rounds.map(({ residentBytes }) => residentBytes),
    idleWrites: (await writeCount(db)) - writes,
  };
}

/** Runs the built `heddle serve` on an empty database. Pages are requested during the second half of the sweeps. */
export async function measureHeddle(setup: Setup): Promise<HeddleFigures> {
  const settings = {
    HEDDLE_MONGO_URL: `${setup.mongoUrl}/topics-${setup.topics}`,
    HEDDLE_KAFKA_BROKERS: setup.brokers.join(),
    HEDDLE_POLL_SECONDS: String(POLL_SECONDS),
  };
  const db = openDatabase(settings.HEDDLE_MONGO_URL);
  return withHeddle(settings, (url) => measure(url, db, setup)).finally(() => db.client.close());
}
