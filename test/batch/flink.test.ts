import { spawn } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it, onTestFinished } from 'vitest';
import type { TaskSpec } from '../../src/contract/batch/task.ts';
import { jobIdOf } from '../../src/features/flink-batch/job-id.ts';
import { useKafka } from '../kafka/fixtures.ts';
import { refusal, unique, useHeddle } from '../support/heddle.ts';
import { stack } from '../support/stack.ts';
import { committed, flinkAt, liveJobs, produce, rowsOf } from '../transforms/fixtures.ts';
import { folderSystem, runAgain, runTask, untilInstance } from './fixtures.ts';

const heddle = useHeddle({ flink: true, registry: true });
const kafka = useKafka();
const { cluster } = kafka;

const ON_FLINK = { type: 'sql', engine: 'flink', attempts: 1 } as const;

async function folderWith(files: Record<string, string | Buffer>) {
  const { name: system, root } = await folderSystem(heddle);
  mkdirSync(join(root, 'in'));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(root, 'in', name), content);
  const namesIn = (folder: string) => (existsSync(join(root, folder)) ? readdirSync(join(root, folder)) : []);
  return {
    root,
    input: (fileName: string, columns: Record<string, string>) => ({ system, path: 'in', fileName, columns }),
    target: { system, path: 'out', fileName: 'result.csv' },
    written: () => namesIn('out').map((name) => readFileSync(join(root, 'out', name), 'utf8')),
    staged: () => namesIn('.heddle/flink'),
  };
}

const badRowsOf = async (run: { id: string }) =>
  (await heddle.api.call('history.badRows', { params: run })).items;

describe.concurrent('a sql task on Flink', () => {
  it.sequential('joins files and a topic into a file, with exact counts and its bad rows', async () => {
    const topic = await kafka.topic({ partitions: 3 });
    await kafka.transactions(topic, [
      ['{"zip":"00501","name":"aborted"}', 'abort'],
      ['{"zip":"00501","name":"Holts, \\"NY\\""}'],
    ]);
    await produce(cluster, topic, [{ zip: '10001', name: 'New York' }, null, { zip: 7 }], 1);
    const folder = await folderWith({
      'sales-1.csv': '\uFEFFZip;Note;Sum\r\n00501;"two\r\nlines";1884518522.1684267241\r\n\r\n10001;;1,5\r\n',
      'sales-2.csv.gz': gzipSync('sum;zip\n1;10001\n2;10001\n'),
    });
    const { run } = await runTask(heddle, {
      ...ON_FLINK,
      sql: 'SELECT s.zip, name, SUM(`sum`) AS total FROM sales s JOIN post-codes p ON s.zip = p.zip GROUP BY s.zip, name ORDER BY total DESC',
      inputs: {
        sales: {
          ...folder.input('sales-*', { zip: 'STRING', sum: 'DECIMAL(20, 10)' }),
          format: 'csv',
          delimiter: ';',
        },
        'post-codes': { system: 'default', topic, columns: { zip: 'STRING', name: 'STRING' } },
      },
      target: folder.target,
    });

    expect(run).toMatchObject({ error: null, rows: 2, rowsBad: 2, exact: true, execution: { rowsRead: 7 } });
    expect(run.validation).toEqual({
      'row-count': { passed: true, detail: 'Rows: 7 read, 2 rejected, 2 selected, 2 staged, 2 written.' },
    });
    expect(folder.written()).toEqual([
      'zip,name,total\n00501,"Holts, ""NY""",1884518522.1684267241\n10001,New York,3.0000000000\n',
    ]);
    expect((await badRowsOf(run)).toSorted((a, b) => a.line! - b.line!)).toMatchObject([
      {
        file: `${topic}, partition 1`,
        line: 2,
        text: '{"zip":7}',
        reason: 'zip: expected STRING, found a number',
      },
      {
        file: 'sales-1.csv',
        line: 5,
        text: '10001;;1,5',
        reason: expect.stringContaining('sum: expected DECIMAL'),
      },
    ]);
    expect(Object.values(run.sourceList).map(({ name }) => name.split('/').at(-1))).toEqual([
      'sales-1.csv',
      'sales-2.csv.gz',
      topic,
    ]);
    expect(folder.staged()).toEqual([]);
  });

  it("loads a window from a topic's schema to a topic, and leaves no staging topic", async () => {
    const [from, to] = [await kafka.topic({ settings: { 'retention.ms': '-1' } }), kafka.name()];
    const schema = JSON.stringify({ type: 'record', name: 'R', fields: [{ name: 'id', type: 'int' }] });
    const { schemaId } = await heddle.api.call('subjects.register', {
      params: { subject: `${from}-value` },
      body: { schema },
    });
    const noon = Date.parse('2024-01-01T12:00:00Z');
    const record = (id: number) => ({
      key: null,
      timestamp: noon + id,
      value: Buffer.from([0, 0, 0, schemaId >> 8, schemaId & 255, id * 2]),
    });
    await cluster.produce(from, [...[0, 1, 2, 3].map(record), { key: null, value: Buffer.from('oops') }]);
    const params = { name: unique('task') };
    const body = {
      ...ON_FLINK,
      sql: "SELECT id, sent, {logicalTime} AS tick FROM t WHERE sent >= {windowFrom} AND sent < '{windowBefore}' ORDER BY id",
      inputs: { t: { system: 'default', topic: from, timeColumn: 'sent' } },
      target: { system: 'default', topic: to, partitions: 1 },
      incremental: { by: 'window' },
      parallelism: 2,
    } as const;
    await heddle.api.call('tasks.put', { params, body });
    const window = { from: '2024-01-01T12:00:00.0000001Z', before: '2024-01-01T12:00:00.003Z' };
    await heddle.api.call('tasks.setOverride', { params, body: window });
    const { run } = await runAgain(heddle, params.name, { logicalTime: '2024-02-03T04:05:06Z' });

    expect(run).toMatchObject({ error: null, rows: 2, rowsBad: 1 });
    expect(await rowsOf(cluster, to)).toEqual(
      [1, 2].map((id) => ({ id, sent: `2024-01-01T12:00:00.00${id}Z`, tick: '2024-02-03T04:05:06' })),
    );
    expect(await badRowsOf(run)).toMatchObject([{ line: 4, text: 'oops' }]);
    const staging = `heddle-staging-${jobIdOf({ taskId: run.taskId, slot: 0, fence: run.execution!.auditTrailId })}`;
    expect((await cluster.metadata([staging])).topics.size).toBe(0);
  });

  it('writes nothing past maxBadRows, and keeps the bad rows', async () => {
    const [folder, empty, to] = [
      await folderWith({ 'a.jsonl': '{"id":1}\n\nnonsense\n' }),
      await kafka.topic(),
      kafka.name(),
    ];
    const columns = { id: 'INT' };
    const { run } = await runTask(heddle, {
      ...ON_FLINK,
      sql: 'SELECT * FROM a UNION ALL SELECT * FROM b',
      inputs: { a: folder.input('a.jsonl', columns), b: { system: 'default', topic: empty, columns } },
      target: { system: 'default', topic: to },
      maxBadRows: 0,
    });
    expect(run).toMatchObject({
      error: expect.stringContaining('max-bad-rows failed'),
      rows: 0,
      rowsBad: 1,
      validation: { 'max-bad-rows': { passed: false } },
    });
    expect(await badRowsOf(run)).toMatchObject([{ file: 'a.jsonl', line: 3, text: 'nonsense' }]);
    expect(await committed(cluster, to)).toEqual([]);
  });

  it('is not retried for a mistake in its SQL, or a file with another header', async () => {
    const folder = await folderWith({ 'a.csv': 'id;name\n1;x\n' });
    const errorOf = async (sql: string) => {
      const inputs = { a: folder.input('a.csv', { id: 'INT' }) };
      const { run, instance } = await runTask(heddle, {
        ...ON_FLINK,
        attempts: 3,
        sql,
        inputs,
        target: folder.target,
      });
      expect(instance.executions).toHaveLength(1);
      return run.error;
    };
    expect(await errorOf('SELECT {logicalTime}, idd FROM a')).toBe(
      "sql: line 1, column 23: Column 'idd' not found in any table",
    );
    expect(await errorOf('SELECT id FROM a')).toBe(
      "a.csv cannot be read: line 1, split at ',', names no column id: id;name",
    );
    expect([folder.written(), folder.staged()]).toEqual([[], []]);
  });

  it('is refused when saved if Flink could not run it', async () => {
    const folder = await folderWith({});
    const create = (body: object) =>
      heddle.api.call('engines.create', { body: { name: unique('flink'), type: 'flink', ...body } as never });
    const [watched, elsewhere] = await Promise.all([
      create({ config: { url: stack().flinkUrl }, access: 'observe' }),
      heddle.api.call('systems.create', {
        body: { name: unique('kafka'), type: 'kafka', config: { brokers: stack().kafkaBrokers } },
      }),
    ]);
    const a = folder.input('a.csv', { id: 'INT' });
    const pathOf = async (change: Partial<TaskSpec>) => {
      const body = {
        ...ON_FLINK,
        name: unique('task'),
        sql: 'SELECT 1',
        inputs: { a },
        target: folder.target,
        ...change,
      };
      return (await refusal(heddle.api.call('tasks.create', { body }))).errors![0]!.path;
    };
    expect(await pathOf({ engine: watched.name })).toBe('/engine');
    expect(await pathOf({ inputs: {} })).toBe('/inputs');
    expect(await pathOf({ inputs: { a: { ...a, columns: undefined } } })).toBe('/inputs/a/columns');
    expect(await pathOf({ inputs: { a: { ...a, fileName: 'a.parquet' } } })).toBe('/inputs/a/format');
    expect(await pathOf({ inputs: { a: { system: elsewhere.name, topic: 't' } } })).toBe('/inputs/a/system');
    expect(await pathOf({ inputs: { a: { ...a, path: '../up' } } })).toBe('/inputs/a/path');
    expect(await pathOf({ sql: 'SELECT {windowFrom}' })).toBe('/sql');
    expect(await pathOf({ incremental: { by: 'window', column: 'at' } })).toBe('/incremental/column');
    await heddle.api.call('engines.delete', { params: watched });
    await heddle.api.call('systems.delete', { params: elsewhere });
  });
});

/** A task whose job runs for as long as its file has many rows. */
async function slowTask(more: Partial<TaskSpec> = {}) {
  const folder = await folderWith({
    'a.csv': `id\n${Array.from({ length: 3000 }, (_, id) => `${id}\n`).join('')}`,
  });
  const params = { name: unique('task') };
  const body = {
    ...ON_FLINK,
    sql: 'SELECT MAX(x.id + y.id + z.id) AS most FROM a x, a y, a z',
    inputs: { a: folder.input('a.csv', { id: 'INT' }) },
    target: folder.target,
  };
  await heddle.api.call('tasks.put', { params, body: { ...body, ...more } });
  const { id } = await heddle.api.call('tasks.run', { params, body: {} });
  const live = () => liveJobs(`heddle-task: ${params.name}`);
  onTestFinished(async () => {
    for (const { jid } of await live()) await flinkAt().cancel(jid);
  });
  return { folder, params, body, id, live };
}

it('a Flink task shows progress, is not imported as a job, and is cancelled with its instance', async () => {
  const { folder, params, id, live } = await slowTask();
  await expect
    .poll(() => heddle.api.call('task-instances.get', { params: { id } }))
    .toMatchObject({ progress: { phase: 'running on Flink', rows: 3000 } });
  expect(await live()).toHaveLength(1);
  expect((await heddle.api.call('jobs.list', { query: { q: params.name } })).items).toEqual([]);

  await heddle.api.call('task-instances.cancel', { params: { id }, body: {} });
  expect(await untilInstance(heddle, id)).toMatchObject({ status: 'CANCELED' });
  expect([await live(), folder.written(), folder.staged()]).toEqual([[], [], []]);
});

it("the job of a killed runner is cancelled by the next attempt, and only that one's result is written", async () => {
  const runtime = { name: unique('site'), engine: 'flink', systems: ['*'] };
  await heddle.api.call('runtimes.create', { body: runtime });
  const runner = spawn(process.execPath, ['test/batch/doomed-runner.mjs', runtime.name, 'never', 'SIGKILL'], {
    env: { ...process.env, ...heddle.settings },
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  onTestFinished(() => void runner.kill('SIGKILL'));
  const { folder, params, body, id, live } = await slowTask({ runtime: runtime.name });
  await expect.poll(live).toMatchObject([{ state: 'RUNNING' }]);
  runner.kill('SIGKILL');

  await heddle.api.call('tasks.put', { params, body: { ...body, sql: 'SELECT MAX(id) AS most FROM a' } });
  // Saves waiting out the lease.
  await heddle.db
    .collection<{ _id: string }>('task_instances')
    .updateOne({ _id: id }, { $set: { leaseUntil: new Date(0) } });
  expect(await untilInstance(heddle, id)).toMatchObject({ status: 'SUCCEEDED', rows: 1 });
  expect([await live(), folder.written(), folder.staged()]).toEqual([[], ['most\n2999\n'], []]);
});
