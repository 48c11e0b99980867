import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startKafka, startMongo } from '../src/stack/index.ts';
import { Load, PARTITIONS, TOPICS_PER_GROUP } from './topics-cluster.ts';
import { type HeddleFigures, measureHeddle } from './topics-heddle.ts';
import { percentile } from './http.ts';
import { timeKafkaTools, timeKminion } from './topics-peer.ts';
import { measureStorage, type StorageFigures } from './topics-storage.ts';

const GROWTH = 10;
const SMALL_SWEEPS = 30;
/** Memory counts as flat while the last fifth of the sweeps uses at most this much more than the first fifth with pages. */
const FLAT = 1.05;

interface Results {
  small: HeddleFigures;
  large: HeddleFigures;
  peerMs: number[];
  storage: StorageFigures;
}

const median = (values: number[]): number => percentile(values, 0.5);

function report({ small, large, peerMs, storage }: Results, kminion: boolean): string[] {
  const peer = median(peerMs);
  const verdict = (value: number, most: number): string =>
    `at most ${most}: ${value <= most ? 'met' : 'MISSED'}`;
  const ratio = (ms: number, most: number): string =>
    `${ms.toFixed(0)} ms, ${(ms / peer).toFixed(3)} of the peer${kminion ? ` (${verdict(ms / peer, most)})` : ''}`;
  const megabytes = large.residentBytes.map((bytes) => Math.round(bytes / 1e6));
  const fifth = Math.ceil(large.sweepMs.length * 0.4);
  const [early, late] = [megabytes.slice(-large.sweepMs.length).slice(0, fifth), megabytes.slice(-fifth)].map(
    median,
  ) as [number, number];
  const growth = median(large.sweepMs) / median(small.sweepMs);
  const kilobytes = (bytes: number): string => `${(bytes / 1000).toFixed(1)} kB`;
  return [
    `${kminion ? "kminion's scrape" : "Kafka's tools"}: ${peer.toFixed(0)} ms (${Math.min(...peerMs).toFixed(0)} to ${Math.max(...peerMs).toFixed(0)})`,
    `Sweep: ${ratio(median(large.sweepMs), 0.5)}; 95th percentile ${percentile(large.sweepMs, 0.95).toFixed(0)} ms; the first ${large.firstSweepMs.toFixed(0)} ms`,
    `/metrics: ${ratio(median(large.scrapeMs), 0.1)}; ${(large.scrapeBytes / 1e6).toFixed(1)} MB`,
    `Topic page, 95th percentile: ${ratio(percentile(large.pageMs, 0.95), 0.05)}; median ${median(large.pageMs).toFixed(0)} ms of ${large.pageMs.length}`,
    `Memory, peak: ${Math.max(...megabytes)} MB (${verdict(Math.max(...megabytes), 300)})`,
    `Memory, drift: ${early} to ${late} MB, ${(late / early).toFixed(2)} times (${verdict(late / early, FLAT)})`,
    `Growth for ${GROWTH} times the topics: ${growth.toFixed(1)} times the ${median(small.sweepMs).toFixed(0)} ms (${verdict(growth, GROWTH)})`,
    `Writes while idle: ${large.idleWrites} (${verdict(large.idleWrites, 0)})`,
    `Stored per active topic: ${kilobytes(storage.bytesPerDay)} a day, ${kilobytes(storage.bytesKept)} at most; documents ${kilobytes(storage.documentBytes)}`,
  ];
}

/** Prints the figures of docs/benchmark-topics.md. The peer is kminion if KMINION names its binary, else Kafka's own tools. */
export async function benchTopics({ topics = 5000, sweeps = 200 } = {}): Promise<void> {
  const kminion = process.env.KMINION;
  const progress = (message: string): void => console.error(message);
  const dir = await mkdtemp(join(tmpdir(), 'heddle-bench-'));
  const mongo = await startMongo({ dir: join(dir, 'mongo'), progress });
  const { brokers, nodes } = await startKafka({ dir, heapMb: 3072, fastStart: false, progress });
  try {
    const load = new Load(brokers);
    const setup = { dir, brokers, mongoUrl: mongo.url, load, topics };
    progress(`Sweeping ${topics / GROWTH} topics`);
    await load.growTo(topics / GROWTH);
    const small = await measureHeddle({ ...setup, topics: topics / GROWTH, sweeps: SMALL_SWEEPS });

    progress(`Growing to ${topics} topics`);
    await load.growTo(topics);
    const timePeer = (): Promise<number[]> =>
      kminion ? timeKminion(kminion, setup) : timeKafkaTools(brokers);
    // The two never run at once. The peer goes both before and after, so that neither has the warmer broker.
    progress('Timing the peer, then Heddle, then the peer');
    const before = await timePeer();
    const large = await measureHeddle({ ...setup, sweeps });
    const peerMs = [...before, ...(await timePeer())];
    const storage = await measureStorage(mongo.url, topics);

    console.log(
      `${topics} topics, ${topics * PARTITIONS} partitions, ${topics / TOPICS_PER_GROUP} groups, ${sweeps} sweeps`,
    );
    console.log(report({ small, large, peerMs, storage }, Boolean(kminion)).join('\n'));
  } finally {
    await Promise.all([mongo, ...nodes].map((server) => server.kill()));
    await rm(dir, { recursive: true });
  }
}
