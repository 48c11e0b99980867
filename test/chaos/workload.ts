import { appendFile, mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ApiError, type HeddleClient } from '../../src/client/index.ts';
import { createDatabase } from '../batch/database-fixtures.ts';
import { until } from '../support/until.ts';
import type { Servers } from './servers.ts';

const PAYMENT = { type: 'record', name: 'Payment', fields: [{ name: 'id', type: 'long' }] };

export const isBroken = (id: number) => id % 10 === 3;
const timeOf = (id: number) => new Date(id * 1000).toISOString();

/** Jobs, a pipeline and scheduled tasks, whose names all start with `prefix`. */
export async function declareWorkload({ dir, postgres, heddles }: Servers, prefix: string) {
  const { api } = heddles[0]!;
  const named = (name: string) => `${prefix}_${name}`;
  const root = join(dir, prefix);
  await mkdir(root);
  const files = { in: join(root, 'in.txt'), out: join(root, 'out.txt'), lake: join(root, 'events') };
  await writeFile(files.in, '');
  const db = await createDatabase('postgres', undefined, postgres);
  const replica = await createDatabase('postgres', undefined, postgres);
  await db.sql(
    'CREATE TABLE events (id int PRIMARY KEY, n int)',
    'CREATE TABLE ticks (at timestamptz)',
    'CREATE TABLE asked (at timestamptz)',
  );
  await api.call('topics.create', { body: { topic: named('orders'), partitions: 2 } });
  await api.call('topics.create', { body: { topic: named('lines') } });
  await api.call('topics.create', {
    body: { topic: named('payments'), schema: { schema: JSON.stringify(PAYMENT) } },
  });

  const table = (name: string) => ({ system: db.name, table: name });
  const task = (name: string, fields: object) => ({
    kind: 'Task',
    name: named(name),
    type: 'copy',
    schedule: named('often'),
    attempts: 20,
    retryDelaySeconds: 0.2,
    ...fields,
  });
  const noting = (into: string) => ({
    type: 'sql',
    target: { system: db.name },
    sql: `INSERT INTO ${into} VALUES ({logicalTime})`,
  });
  const events = { source: table('events'), incremental: { by: 'watermark', column: 'id' } };
  const job = (name: string, connectorConfig: object, deadLetters = true) => ({
    kind: 'Job',
    name: named(name),
    connectorConfig,
    jobConfig: { deadLetters, autoRestart: { delaySeconds: 2 } },
  });
  const resources = [
    ...[db, replica].map(({ system }) => ({ kind: 'System', ...system })),
    { kind: 'System', name: named('folder'), type: 'files', config: { root } },
    { kind: 'Schedule', name: named('often'), cron: '*/5 * * * * *' },
    task('ticks', { ...noting('ticks'), catchUp: 'all' }),
    task('asked', { ...noting('asked'), schedule: undefined }),
    task('to_table', { ...events, target: table('copied') }),
    task('to_files', {
      ...events,
      target: { system: named('folder'), path: 'events', fileName: 'rows.csv' },
    }),
    task('from_topic', {
      source: { system: 'default', topic: named('payments') },
      target: table('payments'),
      incremental: { by: 'watermark' },
    }),
    job('source', { 'connector.class': 'FileStreamSource', topic: named('lines'), file: files.in }, false),
    job('sink', {
      'connector.class': 'FileStreamSink',
      topics: named('orders'),
      file: files.out,
      'value.converter': 'org.apache.kafka.connect.json.JsonConverter',
      'value.converter.schemas.enable': 'false',
    }),
    job('transform', {
      sql: `SELECT id FROM ${named('orders')}`,
      inputs: { [named('orders')]: { columns: { id: 'BIGINT' } } },
      output: { topic: named('passed') },
      checkpointSeconds: 2,
    }),
    {
      kind: 'Pipeline',
      name: named('sync'),
      source: { system: db.name },
      target: { system: replica.name },
      tables: [{ source: 'events' }],
    },
  ];
  await api.call('resources.apply', { body: { resources } });
  await until(async () => {
    const { items } = await api.call('jobs.list', { query: { q: named('') } });
    const { status } = await api.call('pipelines.get', { params: { name: named('sync') } });
    const waiting = items.filter((each) => each.status !== 'RUNNING');
    if (status !== 'RUNNING' || waiting.length > 0)
      throw new Error(`Not running: ${JSON.stringify(waiting)}`);
  }, 180_000);
  return { named, files, db, replica };
}

export type Workload = Awaited<ReturnType<typeof declareWorkload>>;

/** Writes through each Heddle, and past them, until `stop`. That gives the ids of the writes that were accepted. */
export function startWriting({ heddles }: Servers, { named, files, db }: Workload) {
  const accepted = { orders: [], payments: [], templates: [], runs: [], lines: [] } as Record<
    'orders' | 'payments' | 'templates' | 'runs' | 'lines',
    number[]
  >;
  const internalErrors: string[] = [];
  let [last, writing] = [0, true];

  async function repeat(
    kind: keyof typeof accepted,
    everyMs: number,
    write: (id: number) => Promise<unknown>,
  ) {
    for (; writing; await sleep(everyMs)) {
      const id = ++last;
      try {
        await write(id);
        accepted[kind].push(id);
      } catch (error) {
        if (!(error instanceof ApiError)) throw error;
        if (error.problem.code !== 'unavailable')
          internalErrors.push(`${kind}: ${JSON.stringify(error.problem)}`);
      }
    }
  }
  const produce = (api: HeddleClient, topic: string, valueText: string) =>
    api.call('records.produce', { params: { topic: named(topic) }, body: { valueText } });
  const writers = [
    ...heddles.flatMap((heddle) => [
      repeat('orders', 150, (id) => produce(heddle.api, 'orders', `{"id":${id}${isBroken(id) ? '' : '}'}`)),
      repeat('payments', 400, (id) => produce(heddle.api, 'payments', `{"id":${id}}`)),
      repeat('templates', 150, (id) =>
        heddle.api.call('templates.create', { body: { name: named(String(id)), body: 'text' } }),
      ),
      repeat('runs', 4000, (id) =>
        heddle.api.call('tasks.run', { params: { name: named('asked') }, body: { logicalTime: timeOf(id) } }),
      ),
    ]),
    repeat('lines', 100, async (id) => {
      await appendFile(files.in, `${id}\n`);
      await db.sql(`INSERT INTO events VALUES (${id}, 0); UPDATE events SET n = n + 1 WHERE id = ${id - 20}`);
    }),
  ];
  return async function stop() {
    writing = false;
    await Promise.all(writers);
    return { accepted, internalErrors };
  };
}

export type Accepted = Awaited<ReturnType<ReturnType<typeof startWriting>>>['accepted'];
