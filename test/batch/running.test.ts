import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import type { TaskSpec } from '../../src/contract/batch/task.ts';
import { startRunner } from '../../src/server/index.ts';
import { refusal, startHeddle, unique, useHeddle } from '../support/heddle.ts';
import { useKafka } from '../kafka/fixtures.ts';
import { useDatabase } from './database-fixtures.ts';
import { folderSystem, runAgain, runTask, untilInstance } from './fixtures.ts';

const heddle = useHeddle();
const db = useDatabase('postgres', heddle);
const kafka = useKafka();

const statement = (sql: string, spec: Partial<TaskSpec> = {}) => ({
  type: 'sql',
  target: { system: db.name },
  sql,
  ...spec,
});
const create = async (spec: Partial<TaskSpec>) =>
  (await heddle.api.call('tasks.create', { body: { name: unique('task'), type: 'copy', ...spec } })).name;
const start = async (name: string, logicalTime?: string) =>
  (await heddle.api.call('tasks.run', { params: { name }, body: { logicalTime } })).id;
const instance = (id: string) => heddle.api.call('task-instances.get', { params: { id } });
const runs = async (taskName: string) =>
  (await heddle.api.call('history.list', { query: { taskName, sort: 'startDate' } })).items;

let locks = 0;
/** A statement that waits until `release`. */
async function held() {
  const [session, key] = [await db.connect(), ++locks];
  await session.execute(`SELECT pg_advisory_lock(${key})`);
  return {
    sql: `SELECT pg_advisory_xact_lock_shared(${key})`,
    release: () => session.execute(`SELECT pg_advisory_unlock(${key})`),
  };
}

async function runnersFor(runtime: string, count: number) {
  const settings = {
    ...heddle.settings,
    HEDDLE_RUNNERS: String(count),
    HEDDLE_RUNNER_NAME: unique('host'),
    HEDDLE_LOG_LEVEL: 'error',
  };
  const runners = await startRunner(settings, runtime);
  onTestFinished(() => runners.stop());
  return runners;
}
const runtime = async () =>
  (await heddle.api.call('runtimes.create', { body: { name: unique('site'), systems: ['*'] } })).name;

describe('an instance', () => {
  it('is retried with a growing wait, to the same place, and can be retried by hand', async () => {
    const folder = await folderSystem(heddle);
    const { name: group } = await heddle.api.call('task-groups.create', {
      body: { name: unique('group'), retryDelaySeconds: 0.2 },
    });
    const ends = {
      source: { system: folder.name, path: 'in/{yyyy}{MM}', fileName: 'a.csv' },
      target: { system: folder.name, path: 'out/{dd}', fileName: 'a.csv' },
    };
    const name = await create({ ...ends, group });
    const id = await start(name, '2024-03-05T00:00:00Z');
    expect(await untilInstance(heddle, id)).toMatchObject({
      status: 'FAILED',
      sourcePath: 'in/202403/a.csv',
      targetPath: 'out/05/a.csv',
    });
    const attempts = await runs(name);
    expect(attempts.map(({ status, execution }) => [status, execution?.attempt])).toEqual([
      ['FAILED', 1],
      ['FAILED', 2],
      ['FAILED', 3],
    ]);
    expect(Date.parse(attempts[2]!.startDate) - Date.parse(attempts[1]!.endDate!)).toBeGreaterThanOrEqual(
      400,
    );
    expect(
      (await heddle.api.call('history.log', { params: { id: attempts[0]!.id } })).items.at(-1),
    ).toMatchObject({ level: 'error', message: attempts[0]!.error });

    mkdirSync(join(folder.root, 'in/202403'), { recursive: true });
    writeFileSync(join(folder.root, 'in/202403/a.csv'), 'id,name\n1,a\n');
    await heddle.api.call('task-instances.retry', {
      params: { id },
      body: { comment: 'The file is there now' },
    });
    expect(await untilInstance(heddle, id)).toMatchObject({
      status: 'SUCCEEDED',
      rows: 1,
      error: null,
      comments: [{ action: 'retried' }],
    });
    expect(readFileSync(join(folder.root, 'out/05/a.csv'), 'utf8')).toBe('id,name\n1,a\n');
    expect(
      (await refusal(heddle.api.call('task-instances.retry', { params: { id }, body: {} }))).status,
    ).toBe(409);
  });

  it('is checked again before it runs, and not retried if it has become invalid', async () => {
    const site = await runtime();
    const name = await create(statement('SELECT 1', { runtime: site }));
    await heddle.api.call('runtimes.put', { params: { name: site }, body: { systems: [] } });
    await runnersFor(site, 1);
    const { instance: ended } = await runAgain(heddle, name);
    expect(ended).toMatchObject({
      status: 'FAILED',
      executions: [expect.any(String)],
      error: expect.stringContaining('has no mapping'),
    });
  });

  it('can be canceled while it waits or runs, and times out', async () => {
    const { sql } = await held();
    const [name, slow] = [
      await create(statement(sql)),
      await create(statement(sql, { timeoutSeconds: 1, attempts: 1 })),
    ];
    const [timed, first] = [await start(slow), await start(name)];
    await untilInstance(heddle, first, 'RUNNING');
    const second = await start(name);
    expect((await instance(second)).reason).toBe('Waits for an earlier instance of its task.');
    for (const id of [second, first])
      await heddle.api.call('task-instances.cancel', { params: { id }, body: {} });
    expect((await untilInstance(heddle, first)).status).toBe('CANCELED');
    expect(await instance(second)).toMatchObject({ status: 'CANCELED', executions: [] });
    expect(await runs(name)).toMatchObject([{ status: 'CANCELED', rows: 0, error: null }]);
    expect(await untilInstance(heddle, timed)).toMatchObject({
      status: 'FAILED',
      error: 'It took longer than 1 s.',
    });
  });

  it('runs beside others of its task up to maxOpen, and ends with its task, whose history stays', async () => {
    const name = await create(statement((await held()).sql, { maxOpen: 2 }));
    const ids = [await start(name), await start(name), await start(name)];
    const statuses = async () => (await Promise.all(ids.map(instance))).map(({ status }) => status);
    await expect.poll(statuses).toEqual(['RUNNING', 'RUNNING', 'QUEUED']);
    await heddle.api.call('tasks.delete', { params: { name } });
    await expect.poll(statuses).toEqual(['CANCELED', 'CANCELED', 'CANCELED']);
    await expect.poll(() => heddle.db.collection('resources').countDocuments({ name })).toBe(0);
    expect(await runs(name)).toHaveLength(2);
  });
});

describe('runners', () => {
  it('are four by default, show their task, and can be switched off', async () => {
    const list = async (site: string) =>
      (await heddle.api.call('runners.list', { query: { runtime: site } })).items;
    expect(await list('default')).toHaveLength(4);
    const [site, gate] = [await runtime(), await held()];
    const name = await create(statement(gate.sql, { runtime: site }));
    const id = await start(name);
    expect((await instance(id)).reason).toBe(
      `Waits for a runner: the runtime "${site}" has none that is on.`,
    );

    const runners = await runnersFor(site, 1);
    const params = { name: `${runners.name}.1` };
    await expect
      .poll(() => list(site))
      .toMatchObject([{ ...params, state: 'BUSY', taskName: name, instanceId: id }]);
    await heddle.api.call('runners.disable', { params });
    const next = await start(name);
    await gate.release();
    await untilInstance(heddle, id, 'SUCCEEDED');
    expect(await list(site)).toMatchObject([{ state: 'OFF' }]);
    expect(await instance(next)).toMatchObject({
      status: 'QUEUED',
      reason: expect.stringContaining('has none that is on'),
    });
    await heddle.api.call('runners.enable', { params });
    expect(await untilInstance(heddle, next)).toMatchObject({ status: 'SUCCEEDED', runner: params.name });
    await runners.stop();
    expect(await list(site)).toMatchObject([{ state: 'OFFLINE' }]);
  });

  it('take the lower priority first', async () => {
    const site = await runtime();
    await db.sql('CREATE TABLE turns (turn serial, priority int)');
    const ids = [];
    for (const priority of [200, undefined, 5]) {
      const { name: group } = await heddle.api.call('task-groups.create', {
        body: { name: unique('group'), priority },
      });
      ids.push(
        await start(
          await create(
            statement(`INSERT INTO turns (priority) VALUES (${priority ?? 100})`, { group, runtime: site }),
          ),
        ),
      );
    }
    await runnersFor(site, 1);
    for (const id of ids) await untilInstance(heddle, id);
    expect((await db.sql('SELECT priority FROM turns ORDER BY turn')).flat()).toEqual(['5', '100', '200']);
  });

  it('hand their work back when they are stopped, at no cost to its attempts', async () => {
    const [site, gate] = [await runtime(), await held()];
    const id = await start(await create(statement(gate.sql, { runtime: site, attempts: 1 })));
    const first = await runnersFor(site, 1);
    await untilInstance(heddle, id, 'RUNNING');
    await first.stop();
    expect((await instance(id)).status).toBe('RETRYING');
    await gate.release();
    await runnersFor(site, 1);
    expect((await untilInstance(heddle, id)).status).toBe('SUCCEEDED');
  });

  it('refuse a runtime that is not there, and a wrong key', async () => {
    await expect(startRunner(heddle.settings, 'nowhere')).rejects.toThrow('There is no runtime "nowhere".');
    await expect(
      startRunner({ ...heddle.settings, HEDDLE_SECRET_KEY: 'another' }, 'default'),
    ).rejects.toThrow('another key');
  });

  it('of two servers run each instance once, and one of a task at a time', async () => {
    const other = await startHeddle({ settings: { ...heddle.settings, HEDDLE_RUNNER_NAME: 'other' } });
    onTestFinished(() => other.stop({ keepData: true }));
    await db.sql('CREATE TABLE turns_of_two (tick timestamptz, alone boolean)');
    const name = await create(
      statement(
        'INSERT INTO turns_of_two VALUES ({logicalTime}, pg_try_advisory_xact_lock(999)); SELECT pg_sleep(0.02)',
      ),
    );
    const asked = Array.from({ length: 10 }, (_, day) =>
      [heddle, other].map(({ api }) =>
        api.call('tasks.run', {
          params: { name },
          body: { logicalTime: `2024-01-1${day}T00:00:00Z` },
          idempotencyKey: `${day}`,
        }),
      ),
    );
    for (const { id } of await Promise.all(asked.flat())) await untilInstance(heddle, id, 'SUCCEEDED');
    expect(await db.sql('SELECT count(*), count(DISTINCT tick), bool_and(alone) FROM turns_of_two')).toEqual([
      ['10', '10', 't'],
    ]);
    expect(await runs(name)).toHaveLength(10);
  });
});

describe('a task', () => {
  it('has a watermark that can be read and set, and that a backfill leaves alone', async () => {
    await db.sql(
      "CREATE TABLE days AS SELECT n AS id, timestamptz '2024-01-01Z' + n * interval '1 day' AS at FROM generate_series(1, 5) n",
    );
    const spec = {
      type: 'copy',
      source: { system: db.name, table: 'days' },
      target: { system: db.name, table: 'days_copy' },
      incremental: { by: 'watermark', column: 'at', key: ['id'] },
    } satisfies Partial<TaskSpec>;
    const { name, run } = await runTask(heddle, spec);
    const params = { name };
    const first = await heddle.api.call('tasks.watermark', { params });
    expect(first).toMatchObject({
      type: 'timestamp',
      value: run.execution!.markAfter,
      updatedBy: `execution ${run.execution!.auditTrailId}`,
    });

    const { items } = await heddle.api.call('tasks.backfill', {
      params,
      body: { from: '2024-01-02T00:00:00Z', to: '2024-01-04T00:00:00Z' },
    });
    expect((await untilInstance(heddle, items[0]!.id)).rows).toBe(2);
    expect(await heddle.api.call('tasks.watermark', { params })).toEqual(first);

    await heddle.api.call('tasks.setWatermark', { params, body: { value: '2024-01-05T01:00:00+01:00' } });
    expect((await runAgain(heddle, name)).run.rows).toBe(1);
    await heddle.api.call('tasks.put', {
      params,
      body: { ...spec, incremental: { by: 'watermark', column: 'id' } },
    });
    expect((await runAgain(heddle, name)).run.error).toContain('The watermark was kept for at');
    await heddle.api.call('tasks.setWatermark', { params, body: { value: null } });
    expect((await runAgain(heddle, name)).run.rows).toBe(5);
    expect(await heddle.api.call('tasks.get', { params })).toMatchObject({
      watermark: '5',
      rows: 13,
      status: 'SUCCEEDED',
    });
    expect(await heddle.metrics()).toContain(`heddle_task_rows_total{name="${name}",group=""} 13`);
    expect(await heddle.db.collection('task_keys.files').countDocuments({ filename: run.taskId })).toBe(0);
  });

  it('keeps its bad rows, to page through and to download', async () => {
    const folder = await folderSystem(heddle);
    await db.sql('CREATE TABLE numbers (n int)');
    writeFileSync(
      join(folder.root, 'n.csv'),
      `n\n1\n${Array.from({ length: 1500 }, (_, n) => `=x${n}\n`).join('')}`,
    );
    const { run } = await runTask(heddle, {
      source: { system: folder.name, fileName: 'n.csv' },
      target: { system: db.name, table: 'numbers' },
    });
    expect(run).toMatchObject({
      status: 'SUCCEEDED',
      rows: 1,
      rowsBad: 1500,
      execution: { badRowsKept: 1500, rowsRead: 1501 },
    });
    const params = { id: run.id };
    const page = await heddle.api.call('history.badRows', { params, query: { offset: 999, limit: 2 } });
    expect(page).toMatchObject({
      total: 1500,
      items: [
        { line: 1002, text: '=x999' },
        { line: 1003, text: '=x1000' },
      ],
    });
    const file = await heddle.api.download('history.downloadBadRows', { params });
    const lines = (await file.text()).trimEnd().split('\n');
    expect([file.headers.get('content-disposition'), lines.length]).toEqual([
      expect.stringContaining('.csv'),
      1501,
    ]);
    expect(lines[1]).toMatch(/,"'=x0"$/);
  });

  it("is in a topic's source and target lists", async () => {
    const topic = await kafka.topic();
    const writer = await create({
      source: { system: db.name, table: 'any' },
      target: { system: 'default', topic },
    });
    const reader = await create({
      source: { system: 'default', topic },
      target: { system: db.name, table: 'any' },
    });
    const lists = () => heddle.api.call('topics.get', { params: { topic } }).catch(() => undefined);
    await expect.poll(lists).toMatchObject({
      sourceList: { [writer]: { kind: 'task', type: 'copy' } },
      targetList: { [reader]: { kind: 'task' } },
    });
    await heddle.api.call('tasks.delete', { params: { name: writer } });
    await expect.poll(async () => (await lists())?.sourceList).toEqual({});
  });
});
