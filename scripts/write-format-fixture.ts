// Has a release fill a database, and keeps that for later releases to open. See docs/backup.md.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import pRetry from 'p-retry';
import pg from 'pg';
import { KafkaCluster } from '../src/adapters/kafka/index.ts';
import { resourceKinds } from '../src/contract/kinds.ts';
import { createLog } from '../src/platform/log.ts';
import { openDatabase } from '../src/platform/mongo.ts';
import { writeBackup } from '../src/server/backups.ts';
import type { TestStack } from '../test/support/stack.ts';
import { NOWHERE, OFFLINE_RESOURCES, type Declared } from '../test/upkeep/every-kind.ts';
import { FIXTURE_KEY, FORMATS_DIR, type Recorded } from '../test/upkeep/format-fixture.ts';

const [name, checkout = '.'] = process.argv.slice(2);
if (!name || !process.env.HEDDLE_TEST_STACK) {
  console.error('Usage: HEDDLE_TEST_STACK=<file> npm run test:fixture -- <name> [<checkout>]');
  process.exit(2);
}

/** Fields that follow the clock, or what a running server sees. */
const PASSING =
  /^(nextTicks?|lastSeen|statusDate|throughput|watch|runners|waiting|firing|lastSuccess|age\w*|stale|error)$/;
const OWN = 'format_fixture';

const stack = JSON.parse(readFileSync(process.env.HEDDLE_TEST_STACK, 'utf8')) as TestStack;
const dataDir = mkdtempSync(join(tmpdir(), 'heddle-'));
const settings = {
  HEDDLE_PORT: '0',
  HEDDLE_MONGO_URL: `${stack.mongoUrl}/${OWN}`,
  HEDDLE_SECRET_KEY: FIXTURE_KEY,
  HEDDLE_DATA_DIR: dataDir,
  HEDDLE_RUNNER_NAME: 'host',
  HEDDLE_POLL_SECONDS: '1',
  HEDDLE_LOG_LEVEL: 'error',
};
const db = openDatabase(settings.HEDDLE_MONGO_URL);
const kafka = new KafkaCluster({ brokers: stack.kafkaBrokers }, createLog('silent'));
const planted = new Set<string>();
let url = '';

async function withServer<T>(work: () => Promise<T>): Promise<T> {
  const child = spawn(process.execPath, ['--import', 'tsx', 'src/cli/main.ts', 'serve'], {
    cwd: checkout,
    env: { ...process.env, ...settings },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  try {
    for await (const line of createInterface(child.stdout))
      if ((url = /http:\/\/[\d.:]+/.exec(line)?.[0] ?? '')) break;
    return await work();
  } finally {
    child.kill();
    await exited;
  }
}

/** Plain HTTP, since the release may know other routes than this checkout's client. */
async function call<T = Record<string, unknown>>(method: string, path: string, body?: unknown): Promise<T> {
  const content = body instanceof Uint8Array ? Buffer.from(body) : JSON.stringify(body);
  const response = await fetch(`${url}/api/v1${path}`, { method, ...(content && { body: content }) });
  const text = await response.text();
  if (!response.ok) throw new Error(`${method} ${path}: ${text}`);
  return JSON.parse(text || 'null') as T;
}

const itemsOf = async (path: string) => (await call<{ items: Record<string, unknown>[] }>('GET', path)).items;

function until(path: string, holds: (answer: Record<string, unknown>) => unknown): Promise<void> {
  const check = async () => {
    const answer = await call('GET', path);
    if (!holds(answer)) throw new Error(`${path} stays at ${JSON.stringify(answer)}`);
  };
  return pRetry(check, { retries: 240, factor: 1 });
}

async function sql(database: string, ...statements: string[]): Promise<void> {
  const client = new pg.Client({ ...stack.postgres, database });
  await client.connect();
  for (const statement of statements) await client.query(statement);
  await client.end();
}

const routes = async () => Object.keys((await call<{ paths: object }>('GET', '/openapi.json')).paths);

async function knownKinds() {
  const known = await routes();
  return resourceKinds.filter(({ collection }) => known.includes(`/${collection}`));
}

async function declare(resources: Declared[]): Promise<void> {
  const kinds = await knownKinds();
  // The first release had no tasks, and none of the systems and engines that are for them.
  const hasTasks = kinds.some(({ kind }) => kind === 'Task');
  for (const resource of resources) {
    const { collection } = kinds.find(({ kind }) => kind === resource.kind) ?? {};
    const isForTasks = /^(System|Engine)$/.test(resource.kind) && !/^(default|flink)$/.test(resource.name);
    if (!collection || (isForTasks && !hasTasks)) continue;
    await call('PUT', `/${collection}/${resource.name}`, resource);
    for (const secret of JSON.stringify(resource).match(/secret-of-[a-z-]+/g) ?? []) planted.add(secret);
  }
}

function servers(real: boolean): Declared[] {
  const { host, port } = real ? stack.postgres : NOWHERE;
  const password = real ? stack.postgres.password : 'secret-of-a-database';
  const database = { host, port, database: OWN, user: stack.postgres.user, password };
  const brokers = real ? stack.kafkaBrokers : [`${NOWHERE.host}:${NOWHERE.port}`];
  const connect = real
    ? { url: stack.connectUrl, metricsUrls: [stack.jolokiaUrl] }
    : { url: NOWHERE.url, token: 'secret-of-an-engine' };
  return [
    { kind: 'System', name: 'default', type: 'kafka', config: { brokers } },
    { kind: 'System', name: 'shop', type: 'postgres', config: database },
    { kind: 'Engine', name: 'default', type: 'connect', config: connect },
    { kind: 'Engine', name: 'flink', type: 'flink', config: { url: real ? stack.flinkUrl : NOWHERE.url } },
  ];
}

async function runJobs(): Promise<void> {
  const topic = OWN;
  await kafka.createTopic({ topic, partitions: 1 });
  const records = ['{"id":1}', '{"id":2}', '{"id'].map((text) => ({
    partition: 0,
    key: null,
    value: Buffer.from(text),
  }));
  await kafka.produce(topic, records);
  const connectorConfig = {
    'connector.class': 'FileStreamSink',
    topics: topic,
    file: '/dev/null',
    'value.converter': 'org.apache.kafka.connect.json.JsonConverter',
    'value.converter.schemas.enable': 'false',
    'api.password': 'secret-of-a-job',
  };
  const transform = {
    sql: `SELECT id FROM ${topic}`,
    inputs: { [topic]: { format: 'json', columns: { id: 'BIGINT' } } },
    output: { topic: `${OWN}_out`, format: 'json' },
  };
  await declare([
    { kind: 'Job', name: OWN, connectorConfig, jobConfig: { deadLetters: true } },
    { kind: 'Job', name: `${OWN}_sql`, connectorConfig: transform, desiredState: 'STOPPED' },
  ]);
  await until(`/jobs/${OWN}`, ({ rows, rowsBad }) => rows === 2 && rowsBad === 1);
  await until(`/jobs/${OWN}/dead-letters`, ({ total }) => total === 1);
  await call('POST', `/jobs/${OWN}/stop`, {});
  for (const job of [OWN, `${OWN}_sql`])
    await until(`/jobs/${job}`, ({ status, settled }) => status === 'STOPPED' && settled);
}

async function runTasks(): Promise<void> {
  const lake = join(dataDir, 'files', 'lake');
  mkdirSync(join(lake, 'inbox'), { recursive: true });
  for (const folder of ['.', 'inbox'])
    writeFileSync(join(lake, folder, 'orders.csv'), 'id,amount\n1,9.5\n2,3\n');
  await declare([
    {
      kind: 'Task',
      name: 'new-orders',
      type: 'copy',
      source: { system: 'shop', table: 'orders' },
      target: { system: 'lake', path: 'new', fileName: 'orders.csv' },
      incremental: { by: 'watermark', column: 'made', key: ['id'], lookBack: '15m' },
    },
    { kind: 'Task', name: 'broken', type: 'sql', target: { system: 'shop' }, sql: 'SELECT 1/0', attempts: 1 },
  ]);
  for (const task of ['to-json', 'new-orders', 'broken']) {
    const { id } = await call<{ id: string }>('POST', `/tasks/${task}/run`, {});
    await until(
      `/task-instances/${id}`,
      ({ status }) => status === (task === 'broken' ? 'FAILED' : 'SUCCEEDED'),
    );
  }
  const { auditTrailId } = await call<{ auditTrailId: number }>('POST', '/tasks/invoices/steps', {});
  await call('POST', `/tasks/invoices/steps/${auditTrailId}/end`, { status: 'SUCCEEDED', rows: 7 });
  await until('/assets?status=LOADED', ({ total }) => total === 1);
}

async function runPipeline(): Promise<void> {
  const [name, shop] = [`${OWN}_sync`, { system: 'shop' }];
  const tables = [{ source: 'orders', target: 'copied' }];
  await declare([{ kind: 'Pipeline', name, source: shop, target: shop, tables, topicPrefix: name }]);
  await until(
    `/pipelines/${name}/tables/public.orders`,
    ({ phase, rows }) => phase === 'FOLLOWING' && rows === 1,
  );
  await call('POST', `/pipelines/${name}/pause`, {});
  await until(`/pipelines/${name}`, ({ status, settled }) => status === 'PAUSED' && settled);
}

/** On servers that others use too, Heddle has seen their connectors, topics and groups. */
async function idsOfOthers(): Promise<string[]> {
  const lists = ['/jobs?limit=1000', '/topics?internal=true&limit=1000', '/groups?limit=1000'];
  const items = (await Promise.all(lists.map(itemsOf))).flat();
  const others = items.filter((item) => !String(item.name ?? item.topic ?? item.group).includes(OWN));
  return others.flatMap(({ id }) => (typeof id === 'string' ? id : []));
}

async function forget(ids: string[]): Promise<void> {
  for (const { name: collection, type } of await db.listCollections().toArray()) {
    if (/^system\.|^job_figures$/.test(collection)) continue;
    for (const document of await db.collection(collection).find().toArray()) {
      const text = JSON.stringify(document);
      const isObserved =
        ['topics', 'groups'].includes(collection) || /^(topic|group)\//.test(String(document.series));
      if (isObserved ? text.includes(OWN) : !ids.some((id) => text.includes(id))) continue;
      await db
        .collection(collection)
        .deleteMany(type === 'timeseries' ? { series: document.series } : { _id: document._id });
    }
  }
}

async function record(): Promise<Recorded['answers']> {
  const ofTasks = ['/task-instances', '/assets', '/load-windows', '/tasks/new-orders/watermark'];
  const paths = [
    '/export',
    '/history',
    '/jars',
    `/topics/${OWN}`,
    ...((await routes()).includes('/tasks') ? ofTasks : []),
  ];
  for (const { collection } of await knownKinds()) {
    const stored = (await itemsOf(`/${collection}`)).filter(({ revision, ownedBy }) => revision && !ownedBy);
    if (stored.length === 0) throw new Error(`The fixture has nothing at /${collection}. Add one.`);
    paths.push(
      ...stored.flatMap((one) =>
        ['', '/revisions'].map((part) => `/${collection}/${String(one.name)}${part}`),
      ),
    );
  }
  const answers = await Promise.all(paths.map(async (path) => [path, await call('GET', path)] as const));
  // A task's are derived from the data folder of the server that answers.
  for (const [path, answer] of answers)
    if (path.startsWith('/tasks/')) Object.assign(answer, { sourceList: undefined, targetList: undefined });
  return Object.fromEntries(answers);
}

try {
  await sql('postgres', `CREATE DATABASE ${OWN}`);
  await sql(OWN, "CREATE TABLE orders AS SELECT 1 AS id, timestamp '2026-01-01 09:30' AS made");
  await sql(OWN, 'ALTER TABLE orders ADD PRIMARY KEY (id)');
  const others = await withServer(async () => {
    await declare([...servers(true), ...OFFLINE_RESOURCES]);
    await call('POST', '/jars?name=functions.jar', zipSync({ 'Function.class': Buffer.from('not run') }));
    await runJobs();
    if ((await routes()).includes('/tasks')) await runTasks();
    if ((await routes()).includes('/pipelines')) await runPipeline();
    // Whoever opens the fixture must reach nothing.
    await declare(servers(false));
    await until(`/jobs/${OWN}`, ({ status }) => status === 'UNKNOWN');
    await until('/alerts', ({ total }) => total);
    await call('POST', '/silences', { rule: 'outages', seconds: 60 });
    return idsOfOthers();
  });
  await forget(others);
  const answers = await withServer(record);
  const { date } = await writeBackup(settings, join(FORMATS_DIR, `${name}.heddle`));
  const recorded: Recorded = { date: date.toISOString(), secrets: [...planted], answers };
  const text = JSON.stringify(recorded, (key, value: unknown) => (PASSING.test(key) ? undefined : value));
  writeFileSync(join(FORMATS_DIR, `${name}.json.gz`), gzipSync(text));
} finally {
  const isOwn = (name: string): boolean => name.replaceAll('-', '_').includes(OWN);
  const connectors = (await (await fetch(`${stack.connectUrl}/connectors`)).json()) as string[];
  for (const connector of connectors.filter(isOwn))
    await fetch(`${stack.connectUrl}/connectors/${connector}`, { method: 'DELETE' });
  for (const topic of (await kafka.metadata()).topics.values())
    if (isOwn(topic.name)) await kafka.deleteTopic(topic);
  await kafka.close();
  // Its slot is in use until the connector has gone.
  await pRetry(() => sql('postgres', `DROP DATABASE IF EXISTS ${OWN} (FORCE)`), { retries: 5 });
  await db.dropDatabase();
  await db.client.close();
  rmSync(dataDir, { recursive: true });
}
