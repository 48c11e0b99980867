import { randomBytes } from 'node:crypto';
import { copyFile, mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pino } from 'pino';
import { FlinkClient } from '../src/adapters/flink/index.ts';
import { KafkaCluster } from '../src/adapters/kafka/index.ts';
import { HeddleClient } from '../src/client/index.ts';
import { compileJar, startFlink, startKafka, startMongo } from '../src/stack/index.ts';
import { percentile } from './http.ts';
import { withHeddle } from './serve.ts';

const RECORDS = 2_000_000;
const BATCH = 5000;
const WARM_UPS = 2;
const ROUNDS = 5;
const TARGET = 0.8;
const COLUMNS = { id: 'BIGINT', customer: 'STRING', amount: 'DOUBLE', paid: 'BOOLEAN' };
const SQL = 'SELECT id, customer, amount FROM orders WHERE amount > 100';
/** Every other record passes the filter. */
const ROWS = RECORDS / 2;

interface Rig {
  brokers: string[];
  kafka: KafkaCluster;
  flink: FlinkClient;
  api: HeddleClient;
  plainJar: string;
}

async function fill(kafka: KafkaCluster): Promise<void> {
  await kafka.createTopic({ topic: 'orders', partitions: 2 });
  for (let first = 0; first < RECORDS; first += BATCH) {
    const records = Array.from({ length: BATCH }, (_, index) => {
      const id = first + index;
      const order = {
        id,
        customer: `customer-${id % 9973}`,
        amount: (id % 2) * 100 + (id % 97) + 0.25,
        paid: id % 3 === 0,
      };
      return { partition: (id >> 1) % 2, key: null, value: Buffer.from(JSON.stringify(order)) };
    });
    await kafka.produce('orders', records);
  }
}

/** Records read a second, from the first row that reaches the topic to the last. A few offsets are markers. */
async function timeOutput(kafka: KafkaCluster, topic: string): Promise<number> {
  const { partitions } = await kafka.topic(topic);
  let first: { time: number; rows: number } | undefined;
  for (; ; await sleep(20)) {
    const rows = (await kafka.offsets(partitions, 'latest')).reduce((sum, { offset }) => sum + offset!, 0);
    const time = performance.now();
    if (rows > 0) first ??= { time, rows };
    if (rows >= ROWS) return ((rows - first!.rows) * (RECORDS / ROWS) * 1000) / (time - first!.time);
  }
}

async function throughHeddle({ kafka, api }: Rig, topic: string): Promise<number> {
  const params = { name: topic };
  const connectorConfig = { sql: SQL, inputs: { orders: { columns: COLUMNS } }, output: { topic } };
  await api.call('jobs.create', { body: { ...params, connectorConfig, jobConfig: { deadLetters: true } } });
  const rate = await timeOutput(kafka, topic);
  await api.call('jobs.pause', { params });
  for (; !(await api.call('jobs.get', { params })).settled; await sleep(200));
  const { rows, rowsBad } = await api.call('jobs.get', { params });
  if (rows !== ROWS || rowsBad !== 0)
    throw new Error(`Heddle counted ${rows} and ${rowsBad}, not ${ROWS} and 0`);
  return rate;
}

/** With the guarantees and the settings that Heddle's job has. */
async function plain({ brokers, kafka, flink, plainJar }: Rig, topic: string): Promise<number> {
  const columns = Object.entries(COLUMNS).map((column) => column.join(' '));
  const common = `'connector' = 'kafka', 'format' = 'json', 'properties.bootstrap.servers' = '${brokers.join()}', 'properties.enable.metrics.push' = 'false'`;
  const programArgsList = [
    `CREATE TABLE orders (${columns.join()}) WITH (${common}, 'topic' = 'orders', 'properties.group.id' = '${topic}',
       'scan.startup.mode' = 'earliest-offset', 'properties.isolation.level' = 'read_committed')`,
    `CREATE TABLE big (${columns.slice(0, 3).join()}) WITH (${common}, 'topic' = '${topic}', 'sink.delivery-guarantee' = 'exactly-once',
       'sink.transactional-id-prefix' = '${topic}', 'properties.transaction.timeout.ms' = '900000')`,
    `INSERT INTO big ${SQL}`,
  ];
  const jobId = randomBytes(16).toString('hex');
  const flinkConfiguration = { 'execution.checkpointing.interval': '5s', 'pipeline.object-reuse': 'true' };
  await flink.run(plainJar, { jobId, entryClass: 'PlainSql', programArgsList, flinkConfiguration });
  const rate = await timeOutput(kafka, topic);
  await flink.cancel(jobId);
  return rate;
}

async function measure(rig: Rig): Promise<string[]> {
  const rates = { heddle: [] as number[], plain: [] as number[] };
  for (let round = 0; round < WARM_UPS + ROUNDS; round++) {
    const turns = [['heddle', throughHeddle] as const, ['plain', plain] as const];
    for (const [name, run] of round % 2 === 0 ? turns : turns.toReversed()) {
      await rig.kafka.createTopic({ topic: `${name}-${round}`, partitions: 2 });
      const rate = await run(rig, `${name}-${round}`);
      if (round >= WARM_UPS) rates[name].push(rate);
    }
  }
  const line = (label: string, all: number[]): string =>
    `${label}: ${percentile(all, 0.5).toFixed(0)} records a second (${Math.min(...all).toFixed(0)} to ${Math.max(...all).toFixed(0)})`;
  const ratio = percentile(rates.heddle, 0.5) / percentile(rates.plain, 0.5);
  return [
    `A JSON filter over ${RECORDS} records; medians of ${ROUNDS} rounds`,
    line('Plain Flink SQL', rates.plain),
    line('Heddle, with dead letters', rates.heddle),
    `Ratio: ${ratio.toFixed(2)} (at least ${TARGET}: ${ratio >= TARGET ? 'met' : 'MISSED'})`,
  ];
}

/** Prints the figures of docs/benchmark-jobs.md. */
export async function benchTransforms(): Promise<void> {
  const progress = (message: string): void => console.error(message);
  const dir = await mkdtemp(join(tmpdir(), 'heddle-bench-'));
  const mongo = await startMongo({ dir: join(dir, 'mongo'), progress });
  const { brokers, nodes } = await startKafka({ dir, heapMb: 1024, fastStart: false, progress });
  const cluster = await startFlink({ dir: join(dir, 'flink'), fastStart: false, progress });
  const kafka = new KafkaCluster({ brokers }, pino({ level: 'silent' }));
  try {
    const flink = new FlinkClient(cluster);
    await copyFile(join(import.meta.dirname, 'PlainSql.java'), join(dir, 'PlainSql.java'));
    const plainJar = await flink.upload(
      'plain.jar',
      await readFile(await compileJar(join(dir, 'PlainSql.java'))),
    );
    progress(`Writing ${RECORDS} records`);
    await fill(kafka);
    const settings = {
      HEDDLE_MONGO_URL: `${mongo.url}/transforms`,
      HEDDLE_KAFKA_BROKERS: brokers.join(),
      HEDDLE_FLINK_URL: cluster.url,
    };
    const lines = await withHeddle(settings, (url) =>
      measure({ brokers, kafka, flink, plainJar, api: new HeddleClient({ url }) }),
    );
    console.log(lines.join('\n'));
  } finally {
    await cluster.stop();
    await Promise.all([kafka.close(), ...[mongo, ...nodes].map((server) => server.kill())]);
    await rm(dir, { recursive: true });
  }
}
