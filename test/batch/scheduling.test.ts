import { describe, expect, it, onTestFinished } from 'vitest';
import type { TaskGroupSpec } from '../../src/contract/batch/group.ts';
import type { TaskSpec } from '../../src/contract/batch/task.ts';
import { refusal, unique, useHeddle } from '../support/heddle.ts';
import { useDatabase } from './database-fixtures.ts';
import { untilInstance } from './fixtures.ts';

const HOUR = 3_600_000;
let now = Date.parse('2024-01-01T00:30:00Z');
const heddle = useHeddle({ kafka: false, clock: { now: () => new Date(now) } });
const db = useDatabase('postgres', heddle);

/** `pass` moves the clock to a second after a later tick, and waits until that has fired. */
async function hourly() {
  const params = { name: unique('hourly') };
  await heddle.api.call('schedules.put', { params, body: { cron: '0 * * * *' } });
  onTestFinished(async () => {
    await heddle.api.call('schedules.put', { params, body: { cron: '0 * * * *', disabled: true } });
  });
  const pass = async (ticks = 1, lateMs = 1000) => {
    const tick = (Math.floor(now / HOUR) + ticks) * HOUR;
    now = tick + lateMs;
    await expect
      .poll(async () => (await heddle.api.call('schedules.get', { params })).lastTick)
      .toBe(new Date(tick).toISOString());
  };
  return { schedule: params.name, pass };
}

async function task(spec: Partial<TaskSpec>) {
  const work = spec.type ? {} : { type: 'sql', target: { system: db.name }, sql: 'SELECT 1' };
  return (
    await heddle.api.call('tasks.create', { body: { name: unique('task'), ...work, ...spec } as TaskSpec })
  ).name;
}
const group = async (spec: Partial<TaskGroupSpec> = {}) =>
  (await heddle.api.call('task-groups.create', { body: { name: unique('group'), ...spec } })).name;
const instances = async (taskName: string) =>
  (await heddle.api.call('task-instances.list', { query: { taskName, sort: 'logicalTime' } })).items;
const statuses = async (taskName: string) => (await instances(taskName)).map(({ status }) => status);
const reasons = async (taskName: string) => (await instances(taskName)).map(({ reason }) => reason);

async function step(name: string, status: 'SUCCEEDED' | 'FAILED') {
  const { auditTrailId } = await heddle.api.call('tasks.startStep', { params: { name } });
  return heddle.api.call('tasks.endStep', {
    params: { name, auditTrailId: String(auditTrailId) },
    body: { status },
  });
}

describe('ticks', () => {
  it('that were missed follow catchUp, and each is recorded', async () => {
    const { schedule, pass } = await hourly();
    const [all, last, none] = [
      await task({ schedule, catchUp: 'all' }),
      await task({ schedule }),
      await task({ schedule, catchUp: 'none' }),
    ];
    await pass(3, 5 * 60_000);
    await expect.poll(() => statuses(all)).toEqual(['SUCCEEDED', 'SUCCEEDED', 'SUCCEEDED']);
    await expect.poll(() => statuses(last)).toEqual(['SKIPPED', 'SKIPPED', 'SUCCEEDED']);
    expect(await reasons(none)).toEqual(Array(3).fill('It was missed, and catchUp is none.'));
    await pass();
    await expect.poll(async () => (await statuses(none))[3]).toBe('SUCCEEDED');

    const { items } = await heddle.api.call('history.list', { query: { taskName: all } });
    expect(items[0]).toMatchObject({
      kind: 'batch',
      schedule: '0 * * * *',
      submitBy: `schedule ${schedule}`,
    });
    expect(await heddle.api.call('schedules.ticks', { params: { name: schedule } })).toMatchObject({
      total: 4,
      items: Array(4).fill({ instances: 3 }),
    });
    const grid = await heddle.api.call('tasks.grid', { query: { schedule, q: last, ticks: 3 } });
    await expect.poll(() => statuses(last)).toEqual(['SKIPPED', 'SKIPPED', 'SUCCEEDED', 'SUCCEEDED']);
    expect(grid.items.map((row) => row.instances.map(({ id }) => id))).toEqual([
      (await instances(last)).slice(1).map(({ id }) => id),
    ]);
  });

  it('that come while a task is busy wait, replace each other or are skipped', async () => {
    const { schedule, pass } = await hourly();
    const names = await Promise.all(
      (['all', 'last', 'none'] as const).map((catchUp) => task({ type: 'external', schedule, catchUp })),
    );
    await pass();
    for (const name of names) await heddle.api.call('tasks.startStep', { params: { name } });
    await pass();
    await pass();
    expect(await Promise.all(names.map(statuses))).toEqual([
      ['RUNNING', 'QUEUED', 'QUEUED'],
      ['RUNNING', 'SKIPPED', 'QUEUED'],
      ['RUNNING', 'SKIPPED', 'SKIPPED'],
    ]);
  });

  it('are not lost to a catch-up while the group is at its concurrency', async () => {
    const { schedule, pass } = await hourly();
    await db.sql('CREATE TABLE ticks (task text, tick timestamptz, alone boolean)');
    const narrow = await group({ concurrency: 1 });
    const lock = await db.connect();
    await lock.execute('SELECT pg_advisory_lock(1)');
    const sql = (name: string) =>
      `SELECT pg_advisory_xact_lock_shared(1); INSERT INTO ticks VALUES ('${name}', {logicalTime}, pg_try_advisory_xact_lock(2)); SELECT pg_sleep(0.02)`;
    const [a, b] = [
      await task({ schedule, group: narrow, catchUp: 'all', sql: sql('a') }),
      await task({ schedule, group: narrow, catchUp: 'all', sql: sql('b') }),
    ];
    await pass(3);
    await pass(2);
    await expect
      .poll(async () => [...(await reasons(a)), ...(await reasons(b))])
      .toContain(`Waits for its group "${narrow}", which is at its concurrency.`);
    await lock.execute('SELECT pg_advisory_unlock(1)');
    await expect
      .poll(async () => [...(await statuses(a)), ...(await statuses(b))])
      .toEqual(Array(10).fill('SUCCEEDED'));
    expect(await db.sql('SELECT count(*), count(DISTINCT (task, tick)), bool_and(alone) FROM ticks')).toEqual(
      [['10', '10', 't']],
    );
  });

  it('make one instance each when a scheduler dies before it has moved its cursor', async () => {
    const { schedule, pass } = await hourly();
    const name = await task({ type: 'external', schedule, catchUp: 'all', group: await group() });
    await pass(2);
    const before = await instances(name);
    await heddle.db.collection('schedule_cursors').deleteOne({
      _id: (await heddle.api.call('schedules.get', { params: { name: schedule } })).id as never,
    });
    await pass(0);
    expect(await instances(name)).toEqual(before);
  });

  it('are not owed for the time before a task was there, or while it was off', async () => {
    const { schedule, pass } = await hourly();
    const body = { type: 'external', schedule, catchUp: 'all' } as const;
    const name = await task({ ...body, disabled: true });
    await pass(2);
    await heddle.api.call('tasks.put', { params: { name }, body });
    await pass();
    expect(await statuses(name)).toEqual(['QUEUED']);
  });

  it('come once for a schedule that runs once, also for a task that joins later', async () => {
    const { name: schedule } = await heddle.api.call('schedules.create', {
      body: { name: unique('once'), at: new Date(now + 1000).toISOString() },
    });
    const early = await task({ schedule });
    now += 2000;
    await expect.poll(() => statuses(early)).toEqual(['SUCCEEDED']);
    const late = await task({ schedule, catchUp: 'last' });
    await expect.poll(() => statuses(late)).toEqual(['SUCCEEDED']);
    expect(await statuses(early)).toEqual(['SUCCEEDED']);
  });
});

describe('a descendant', () => {
  it('waits for its ancestors at the same tick, says so, and does not run after one has failed', async () => {
    const { schedule, pass } = await hourly();
    const first = await group();
    const [eu, us] = [
      await task({ type: 'external', schedule, group: first, chain: 'eu' }),
      await task({ type: 'external', schedule, group: first, chain: 'us' }),
    ];
    const whole = await task({ schedule, group: await group({ dependsOn: [{ group: first }] }) });
    const chained = await task({
      schedule,
      chain: 'eu',
      group: await group({ dependsOn: [{ group: first, on: 'chain' }] }),
    });
    await pass();
    await expect.poll(() => reasons(chained)).toEqual([`Waits for the task "${eu}", which is queued.`]);

    await step(eu, 'SUCCEEDED');
    const failed = await step(us, 'FAILED');
    await expect.poll(() => statuses(chained)).toEqual(['SUCCEEDED']);
    await expect.poll(() => reasons(whole)).toEqual([`Waits for the task "${us}", which failed.`]);

    const marked = await heddle.api.call('task-instances.mark', {
      params: { id: failed.id },
      body: { status: 'SUCCEEDED', comment: 'Loaded by hand' },
    });
    expect(marked.comments).toMatchObject([{ action: 'marked as SUCCEEDED', comment: 'Loaded by hand' }]);
    await expect.poll(() => statuses(whole)).toEqual(['SUCCEEDED']);

    await pass();
    await step(eu, 'SUCCEEDED');
    await step(us, 'FAILED');
    await pass();
    await expect
      .poll(async () => (await instances(whole))[1])
      .toMatchObject({
        status: 'SKIPPED',
        reason: `It needed the task "${us}", which failed.`,
        executions: [],
      });
  });

  it('still runs when its ancestor takes longer than a tick', async () => {
    const { schedule, pass } = await hourly();
    const first = await group();
    const name = await task({ type: 'external', schedule, group: first });
    const descendant = await task({ schedule, group: await group({ dependsOn: [{ group: first }] }) });
    await pass();
    const { auditTrailId } = await heddle.api.call('tasks.startStep', { params: { name } });
    await pass();
    await pass();
    await heddle.api.call('tasks.endStep', {
      params: { name, auditTrailId: String(auditTrailId) },
      body: { status: 'SUCCEEDED' },
    });
    await expect.poll(() => statuses(descendant)).toEqual(['SUCCEEDED', 'SKIPPED', 'QUEUED']);
  });
});

describe('a request', () => {
  it('with the Idempotency-Key of an earlier one makes nothing new', async () => {
    const params = { name: await task({}) };
    const run = (idempotencyKey: string) =>
      heddle.api.exchange('tasks.run', {
        params,
        body: { logicalTime: '2020-05-01T00:00:00Z' },
        idempotencyKey,
      });
    const [first, again] = await Promise.all([run('a'), run('a')]);
    expect([first.status, again.data.id, first.data.logicalTime]).toEqual([
      202,
      first.data.id,
      '2020-05-01T00:00:00.000Z',
    ]);
    await untilInstance(heddle, first.data.id);
    expect((await run('a')).data).toMatchObject({ id: first.data.id, status: 'SUCCEEDED' });
    expect((await run('b')).data.id).not.toBe(first.data.id);
  });

  it("for a backfill runs a range tick by tick, and leaves the task's window alone", async () => {
    const { schedule } = await hourly();
    await db.sql('CREATE TABLE slices (starts timestamptz, ends timestamptz)');
    const params = {
      name: await task({
        schedule,
        incremental: { by: 'window' },
        sql: 'INSERT INTO slices VALUES ({windowFrom}, {windowBefore})',
      }),
    };
    const body = { from: '2020-01-01T00:30:00Z', to: '2020-01-01T02:15:00Z' };
    expect((await heddle.api.call('tasks.backfill', { params, body, query: { dryRun: true } })).total).toBe(
      3,
    );
    expect(await statuses(params.name)).toEqual([]);
    await heddle.api.call('tasks.backfill', { params, body });
    await expect.poll(() => statuses(params.name)).toEqual(Array(3).fill('SUCCEEDED'));
    expect(await db.sql("SELECT to_char(starts, 'HH24:MI'), to_char(ends, 'HH24:MI') FROM slices")).toEqual([
      ['00:30', '01:00'],
      ['01:00', '02:00'],
      ['02:00', '02:15'],
    ]);
    expect((await heddle.api.call('tasks.window', { params })).deltaExportTimeStampFrom).toBe(
      '0001-01-01T00:00:00.0000000Z',
    );
    const tooLong = heddle.api.call('tasks.backfill', {
      params,
      body: { from: '2000-01-01T00:00:00Z', to: body.to },
    });
    expect((await refusal(tooLong)).detail).toBe('to: makes more than 1000 instances');
  });
});
