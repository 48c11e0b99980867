import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, type TestContext } from 'vitest';
import type { TaskSpec } from '../../src/contract/batch/task.ts';
import { useKafka } from '../kafka/fixtures.ts';
import { spawnHeddle } from '../support/heddle-process.ts';
import { heddleSettings, startHeddle, unique, useHeddle } from '../support/heddle.ts';
import { useDatabase } from './database-fixtures.ts';
import { folderSystem, runAgain, untilInstance } from './fixtures.ts';

const heddle = useHeddle();
const db = useDatabase('postgres', heddle);
const kafka = useKafka();

type Place = 'table' | 'folder' | 'topic';

/** A target, and the ids that a reader finds in it. */
async function targetOf(
  place: Place,
): Promise<{ target: TaskSpec['target']; ids: () => Promise<unknown[]> }> {
  if (place === 'table') {
    const table = unique('to').replace('-', '_');
    return {
      target: { system: db.name, table },
      ids: async () => (await db.sql(`SELECT id FROM ${table}`)).flat(),
    };
  }
  if (place === 'topic') {
    const topic = await kafka.topic();
    const read = async () => (await heddle.api.call('records.list', { params: { topic } })).items;
    return {
      target: { system: 'default', topic },
      ids: async () => (await read()).map(({ value }) => (value as { id: number }).id),
    };
  }
  const { name, root } = await folderSystem(heddle);
  const lines = (file: string) =>
    readFileSync(join(root, 'out', file), 'utf8')
      .trimEnd()
      .split('\n')
      .slice(1);
  return {
    target: { system: name, path: 'out', fileName: 'rows.csv' },
    ids: async () =>
      readdirSync(join(root, 'out'))
        .flatMap(lines)
        .map((line) => line.split(',')[0]),
  };
}

/** A task that has loaded rows 1 to 3 by watermark, and whose run for rows 4 to 6 has been struck at `step`. */
async function struck(test: TestContext, place: Place, step: string, signal: NodeJS.Signals) {
  const table = unique('from').replace('-', '_');
  // Every third row ties with the mark that the run before left.
  const insert = (from: number, to: number) =>
    db.sql(
      `INSERT INTO ${table} SELECT n, timestamptz '2024-01-01Z' + n / 3 * interval '1 day' FROM generate_series(${from}, ${to}) n`,
    );
  await db.sql(`CREATE TABLE ${table} (id int, at timestamptz)`);
  await insert(1, 3);
  const { target, ids } = await targetOf(place);
  const params = { name: unique('task') };
  const body = {
    type: 'copy',
    source: { system: db.name, table },
    target,
    attempts: 1,
    incremental: { by: 'watermark', column: 'at', key: ['id'] },
  } satisfies Partial<TaskSpec>;
  await heddle.api.call('tasks.put', { params, body });
  await runAgain(heddle, params.name);
  await insert(4, 6);

  const { name: runtime } = await heddle.api.call('runtimes.create', {
    body: { name: unique('site'), systems: ['*'] },
  });
  await heddle.api.call('tasks.put', { params, body: { ...body, runtime } });
  const { id } = await heddle.api.call('tasks.run', { params, body: {} });
  const runner = spawn(process.execPath, ['test/batch/doomed-runner.mjs', runtime, step, signal], {
    env: { ...process.env, ...heddle.settings },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  test.onTestFinished(() => void runner.kill('SIGKILL'));
  await once(runner.stdout, 'data');
  await heddle.api.call('tasks.put', { params, body });

  return {
    id,
    runner,
    name: params.name,
    /** Saves waiting out the lease. */
    lapse: () =>
      heddle.db
        .collection<{ _id: string }>('task_instances')
        .updateOne({ _id: id }, { $set: { leaseUntil: new Date(0) } }),
    /** After one more run, the target, the history and the task's totals must each have every row once. */
    async expectEachRowOnce() {
      await insert(7, 8);
      expect((await runAgain(heddle, params.name)).instance.status).toBe('SUCCEEDED');
      await test.expect
        .poll(async () => (await ids()).map(Number).sort((a, b) => a - b))
        .toEqual([1, 2, 3, 4, 5, 6, 7, 8]);
      const { items } = await heddle.api.call('history.list', { query: { taskName: params.name } });
      expect(items.filter(({ status }) => status === 'RUNNING')).toEqual([]);
      expect(items.reduce((sum, { rows }) => sum + (rows ?? 0), 0)).toBe(8);
      expect((await heddle.api.call('tasks.get', { params })).rows).toBe(8);
    },
  };
}

describe.concurrent('no row is lost or doubled', () => {
  it('when a killed runner is taken over as its lease lapses', async (test) => {
    const load = await struck(test, 'table', 'committed', 'SIGKILL');
    expect(await untilInstance(heddle, load.id)).toMatchObject({ status: 'SUCCEEDED', rows: 3 });
    const { items } = await heddle.api.call('history.list', {
      query: { taskName: load.name, status: 'FAILED' },
    });
    expect(items).toMatchObject([
      { endReason: 'lost', rows: null, error: expect.stringContaining('stopped answering') },
    ]);
    await load.expectEachRowOnce();
  });

  it.for<[Place, string]>([
    ['table', 'started'],
    ['table', 'settled'],
    ['table', 'staged'],
    ['table', 'committing'],
    ['table', 'advanced'],
    ['folder', 'committing'],
    ['folder', 'committed'],
    ['topic', 'committing'],
    ['topic', 'committed'],
  ])('when the runner of a load into a %s is killed at the step "%s"', async ([place, step], test) => {
    const load = await struck(test, place, step, 'SIGKILL');
    await load.lapse();
    expect(await untilInstance(heddle, load.id)).toMatchObject({ status: 'SUCCEEDED', rows: 3 });
    await load.expectEachRowOnce();
  });

  it.for<Place>(['table', 'folder', 'topic'])(
    'when a runner freezes just before its commit into a %s, and wakes late',
    async (place, test) => {
      const load = await struck(test, place, 'committing', 'SIGSTOP');
      await load.lapse();
      expect(await untilInstance(heddle, load.id)).toMatchObject({ status: 'SUCCEEDED', rows: 3 });
      const [first] = (await untilInstance(heddle, load.id)).executions;
      load.runner.kill('SIGCONT');
      // Its log is the last that it writes.
      const log = async () =>
        (await heddle.api.call('history.log', { params: { id: first! } })).items.map(({ level }) => level);
      await test.expect.poll(log).toContain('error');
      await load.expectEachRowOnce();
    },
  );

  it('when an instance is canceled while its commit is in doubt', async (test) => {
    const load = await struck(test, 'table', 'committed', 'SIGKILL');
    await heddle.api.call('task-instances.cancel', { params: { id: load.id }, body: {} });
    await load.lapse();
    expect(await untilInstance(heddle, load.id)).toMatchObject({ status: 'CANCELED', rows: null });
    await load.expectEachRowOnce();
    expect(await untilInstance(heddle, load.id)).toMatchObject({ status: 'SUCCEEDED', rows: 3 });
  });
});

it('loses and doubles no tick when two schedulers are killed in turn', async () => {
  const settings = heddleSettings({ kafka: false });
  const named = (name: string) => ({ ...settings, HEDDLE_RUNNER_NAME: name });
  await db.sql('CREATE TABLE seconds (tick timestamptz)');
  const first = await spawnHeddle(named('first'));
  const resources = [
    { kind: 'System', ...db.system },
    { kind: 'Schedule', name: 'secondly', cron: '* * * * * *', catchUp: 'all' },
    {
      kind: 'Task',
      name: 'note',
      type: 'sql',
      schedule: 'secondly',
      target: { system: db.name },
      sql: 'INSERT INTO seconds VALUES ({logicalTime})',
    },
  ];
  await first.api.call('resources.apply', { body: { resources } });
  const noted = async () => Number((await db.sql('SELECT count(*) FROM seconds'))[0]![0]);
  const goesOn = async () => {
    const since = new Date().toISOString();
    await expect.poll(() => db.sql(`SELECT max(tick) > '${since}' FROM seconds`)).toEqual([['t']]);
  };

  const second = await spawnHeddle(named('second'));
  await goesOn();
  await first.kill();
  await goesOn();
  const third = await startHeddle({ kafka: false, settings: named('third') });
  onTestFinished(() => third.stop());
  await second.kill();
  await goesOn();

  await third.api.call('schedules.put', {
    params: { name: 'secondly' },
    body: { cron: '* * * * * *', disabled: true },
  });
  const instances = async () =>
    (await third.api.call('task-instances.list', { query: { limit: 1000 } })).items;
  await expect
    .poll(
      async () => (await instances()).filter(({ status }) => status === 'SUCCEEDED').length - (await noted()),
    )
    .toBe(0);
  await expect
    .poll(async () => new Set((await instances()).map(({ status }) => status)))
    .toEqual(new Set(['SUCCEEDED']));
  const [[rows, distinct, span]] = (await db.sql(
    'SELECT count(*), count(DISTINCT tick), extract(epoch FROM max(tick) - min(tick))::int + 1 FROM seconds',
  )) as [string[]];
  expect([distinct, span]).toEqual([rows, rows]);
  expect(Number(rows)).toBeGreaterThan(10);
});
