import { describe, expect, it } from 'vitest';
import type { TaskSpec } from '../../src/contract/batch/task.ts';
import { refusal, unique, useHeddle } from '../support/heddle.ts';
import { addChannel, addRule, fastClock, startReceiver } from './fixtures.ts';

const clock = fastClock();
const settings = { HEDDLE_PUBLIC_URL: 'https://heddle.test', HEDDLE_POLL_SECONDS: '0.1' };
const heddle = useHeddle({ kafka: false, clock, settings });

async function addTask(fields: Partial<TaskSpec> = {}) {
  const body = { name: unique('task'), type: 'external', ...fields };
  return (await heddle.api.call('tasks.create', { body })).name;
}

async function step(name: string, status: 'SUCCEEDED' | 'FAILED') {
  const { auditTrailId } = await heddle.api.call('tasks.startStep', { params: { name } });
  const body = { status, error: status === 'FAILED' ? 'The disk is full.' : undefined };
  await heddle.api.call('tasks.endStep', { params: { name, auditTrailId: String(auditTrailId) }, body });
}

describe('a rule about tasks', () => {
  it('fires for a failed task of its group and label, with the cause and a link, until a run succeeds', async () => {
    const { name: group } = await heddle.api.call('task-groups.create', { body: { name: 'staging' } });
    const labels = { team: 'data' };
    const tasks = await Promise.all([{ group, labels }, { group }, { labels }].map(addTask));
    const task = tasks[0]!;
    await Promise.all(tasks.map((name) => step(name, 'FAILED')));
    const receiver = await startReceiver();
    const { alerts } = await addRule(heddle, {
      condition: { type: 'task-failed', groups: ['stag*'], label: 'team=data' },
      channels: [await addChannel(heddle, receiver.url)],
    });
    await expect
      .poll(() => receiver.taken)
      .toMatchObject([
        {
          subject: { task },
          summary: expect.stringMatching(/^Task \S+ has failed for \S+Z: The disk is full\.$/),
          url: `https://heddle.test/tasks/${task}`,
        },
      ]);
    expect(await heddle.api.call('alerts.list', { query: { task } })).toMatchObject({ total: 1 });

    await step(task, 'SUCCEEDED');
    await expect.poll(alerts).toMatchObject([{ resolution: 'cleared' }]);
  });

  it('fires while an instance is open past its time', async () => {
    const [late, recent] = [await addTask(), await addTask()];
    await heddle.api.call('tasks.run', { params: { name: late }, body: {} });
    clock.skip(601);
    // It is due when it is asked for, however long ago its logical time is.
    await heddle.api.call('tasks.run', {
      params: { name: recent },
      body: { logicalTime: '2020-01-01T00:00:00Z' },
    });
    const { alerts } = await addRule(heddle, {
      condition: { type: 'task-late', seconds: 600, tasks: [late, recent] },
    });
    await expect
      .poll(alerts)
      .toMatchObject([{ summary: `Task ${late} was due 10 minutes ago, and has not ended.` }]);
    await step(late, 'SUCCEEDED');
    await expect.poll(alerts).toMatchObject([{ resolution: 'cleared' }]);
  });

  it('fires for a task without a recent success, unless it or its schedule is switched off', async () => {
    await heddle.api.call('schedules.create', { body: { name: 'off', cron: '0 0 * * *', disabled: true } });
    const tasks = await Promise.all([{}, {}, { disabled: true }, { schedule: 'off' }].map(addTask));
    const [stale, never] = tasks as [string, string];
    await step(stale, 'SUCCEEDED');
    clock.skip(7201);
    const { alerts } = await addRule(heddle, {
      condition: { type: 'task-late', noSuccessSeconds: 7200, tasks },
    });
    await expect.poll(alerts).toHaveLength(2);
    expect((await alerts()).map(({ summary }) => summary).sort()).toEqual(
      [
        `Task ${stale} has not succeeded for 2 hours.`,
        `Task ${never} has not succeeded in its first 2 hours.`,
      ].sort(),
    );
  });

  it('is refused if it is about late tasks and has no limit', async () => {
    expect(await refusal(addRule(heddle, { condition: { type: 'task-late' } }))).toMatchObject({
      errors: [{ path: '/condition', message: 'needs seconds, noSuccessSeconds or both' }],
    });
  });
});
