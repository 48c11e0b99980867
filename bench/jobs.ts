import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pino } from 'pino';
import { JOLOKIA_REQUEST } from '../src/adapters/connect/jolokia.ts';
import { KafkaCluster } from '../src/adapters/kafka/index.ts';
import { HeddleClient } from '../src/client/index.ts';
import { startKafka, startMongo, startWorker, type ConnectWorker } from '../src/stack/index.ts';
import { withHeddle } from './serve.ts';
import { percentile, timedGet, valueOf } from './http.ts';

const CONNECTORS = 200;
const TOPICS = 10;
const POLL_SECONDS = 2;
const WARM_UPS = 20;
const ROUNDS = 40;

type Round = Record<'sweep' | 'list' | 'expanded' | 'counters', number>;

const topicOf = (index: number): string => `events-${index % TOPICS}`;

async function timeCounters(jolokiaUrl: string): Promise<number> {
  const start = performance.now();
  await (
    await fetch(`${jolokiaUrl}/`, { method: 'POST', body: JSON.stringify(JOLOKIA_REQUEST) })
  ).arrayBuffer();
  return performance.now() - start;
}

async function createSinks(api: HeddleClient): Promise<void> {
  const resources = Array.from({ length: CONNECTORS }, (_, index) => ({
    kind: 'Job',
    name: `sink-${index}`,
    connectorConfig: { 'connector.class': 'FileStreamSink', topics: topicOf(index), file: '/dev/null' },
    jobConfig: { deadLetters: true },
  }));
  await api.call('resources.apply', { body: { resources } });
  const running = async (): Promise<number> =>
    (await api.call('jobs.list', { query: { limit: CONNECTORS } })).items.filter(
      ({ status, settled }) => status === 'RUNNING' && settled,
    ).length;
  while ((await running()) < CONNECTORS) await sleep(2000);
}

/** Each round writes to every topic, waits for a sweep to end, and then times the requests while no sweep runs. */
async function measure(url: string, worker: ConnectWorker, kafka: KafkaCluster): Promise<Round[]> {
  const api = new HeddleClient({ url });
  await createSinks(api);
  const lastSweep = async (): Promise<string | null | undefined> =>
    (await api.call('server.status')).sources.find(({ source }) => source === 'connect')?.lastSuccess;
  const rounds: Round[] = [];
  let before = { count: 0, seconds: 0 };
  for (let round = 0; round < WARM_UPS + ROUNDS; round++) {
    for (let index = 0; index < TOPICS; index++)
      await kafka.produce(topicOf(index), [{ key: null, value: Buffer.from('row') }]);
    for (const seen = await lastSweep(); (await lastSweep()) === seen;) await sleep(200);

    const expanded = (await timedGet(`${worker.url}/connectors?expand=status&expand=info`)).ms;
    const counters = await timeCounters(worker.jolokiaUrl);
    const list = (await timedGet(`${url}/api/v1/jobs?limit=${CONNECTORS}`)).ms;
    const { body } = await timedGet(`${url}/metrics`);
    const read = (part: string): number =>
      valueOf(body, `heddle_sweep_duration_seconds_${part}{source="connect"`);
    const after = { count: read('count'), seconds: read('sum') };
    rounds.push({
      expanded,
      counters,
      list,
      sweep: ((after.seconds - before.seconds) * 1000) / (after.count - before.count),
    });
    before = after;
  }
  const counted = async (): Promise<boolean> =>
    (await api.call('jobs.list', { query: { limit: CONNECTORS } })).items.every(
      ({ rows, exact }) => exact && rows === rounds.length,
    );
  await sleep(POLL_SECONDS * 2000);
  if (!(await counted()))
    throw new Error(`Not every job shows exactly the ${rounds.length} rows that it moved`);
  return rounds.slice(WARM_UPS);
}

function report(rounds: Round[]): string[] {
  const median = (field: keyof Round): number =>
    percentile(
      rounds.map((round) => round[field]),
      0.5,
    );
  const line = (label: string, ms: number, base: number, most: number): string =>
    `${label}: ${ms.toFixed(0)} ms, ${(ms / base).toFixed(2)} times (at most ${most}: ${ms / base <= most ? 'met' : 'MISSED'})`;
  return [
    `${CONNECTORS} running sinks, all moving rows; medians of ${rounds.length} rounds`,
    `Connect's expanded list: ${median('expanded').toFixed(0)} ms; Jolokia's counters: ${median('counters').toFixed(0)} ms`,
    line('Sweep, against the two together', median('sweep'), median('expanded') + median('counters'), 3),
    line('Job list, against the expanded list', median('list'), median('expanded'), 1),
  ];
}

/** Prints the figures of docs/benchmark-jobs.md. */
export async function benchJobs(): Promise<void> {
  const progress = (message: string): void => console.error(message);
  const dir = await mkdtemp(join(tmpdir(), 'heddle-bench-'));
  const mongo = await startMongo({ dir: join(dir, 'mongo'), progress });
  const { brokers, nodes } = await startKafka({ dir, heapMb: 1024, fastStart: false, progress });
  const properties = { 'offset.flush.interval.ms': '60000' };
  const worker = await startWorker({
    dir: join(dir, 'connect'),
    brokers,
    heapMb: 2048,
    properties,
    progress,
  });
  const kafka = new KafkaCluster({ brokers }, pino({ level: 'silent' }));
  try {
    for (let index = 0; index < TOPICS; index++)
      await kafka.createTopic({ topic: topicOf(index), partitions: 1 });
    progress(`Starting ${CONNECTORS} connectors`);
    const settings = {
      HEDDLE_MONGO_URL: `${mongo.url}/jobs`,
      HEDDLE_KAFKA_BROKERS: brokers.join(),
      HEDDLE_CONNECT_URL: worker.url,
      HEDDLE_CONNECT_METRICS_URLS: worker.jolokiaUrl,
      HEDDLE_POLL_SECONDS: String(POLL_SECONDS),
    };
    console.log(report(await withHeddle(settings, (url) => measure(url, worker, kafka))).join('\n'));
  } finally {
    await Promise.all([kafka.close(), ...[worker, mongo, ...nodes].map((server) => server.kill())]);
    await rm(dir, { recursive: true });
  }
}
