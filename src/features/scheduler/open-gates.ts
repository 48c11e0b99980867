import type { InstanceStatus } from '../../contract/batch/instance.ts';
import { ending, type Instance, type Instances } from '../instances/index.ts';
import type { ScheduleResource } from '../schedules/index.ts';
import { waitsFor, type TaskResource, type Tasks } from '../tasks/index.ts';
import { catchUpOf } from './fire.ts';
import { gateOf } from './gate.ts';

const tickOf = (taskId: string, time: Date): string => `${taskId}/${time.getTime()}`;

/** Decides on every instance that waits for other groups. Says whether any was let through or skipped. */
export async function openGates(
  { tasks, instances: { store } }: { tasks: Tasks; instances: Instances },
  schedules: ScheduleResource[],
  now: Date,
): Promise<boolean> {
  const gated = await store.gated();
  if (gated.length === 0) return false;
  const [all, groups] = await Promise.all([tasks.set.all(), tasks.groupsByName()]);
  const active = all.filter(({ masked }) => !groups.get(masked.group)?.masked.disabled);
  const waiting = new Set(gated.map(({ taskId }) => taskId));
  const descendants = new Map<string, { task: TaskResource; ancestors: TaskResource[] }>();
  for (const task of all.filter(({ id }) => waiting.has(id))) {
    const dependsOn = groups.get(task.masked.group)?.masked.dependsOn;
    descendants.set(task.id, {
      task,
      ancestors: active.filter(({ masked }) => waitsFor(task.masked, dependsOn, masked)),
    });
  }

  const times = [...new Set(gated.map(({ logicalTime }) => logicalTime.getTime()))].map(
    (time) => new Date(time),
  );
  const ancestorIds = new Set(
    [...descendants.values()].flatMap(({ ancestors }) => ancestors.map(({ id }) => id)),
  );
  const statuses = new Map<string, InstanceStatus[]>();
  for (const { taskId, logicalTime, status } of await store.at(times, [...ancestorIds]))
    statuses.set(tickOf(taskId, logicalTime), [...(statuses.get(tickOf(taskId, logicalTime)) ?? []), status]);
  const cursors = await tasks.schedules.ticks.cursors();

  const decide = async (
    instance: Instance,
    { task, ancestors }: { task: TaskResource; ancestors: TaskResource[] },
  ): Promise<boolean> => {
    const { logicalTime, trigger } = instance;
    const schedule = schedules.find(({ name }) => name === task.masked.schedule);
    const catchUp = trigger === 'schedule' ? catchUpOf(task.masked, schedule?.masked) : 'all';
    const gate = gateOf(
      ancestors.map(({ id, name }) => ({ name, statuses: statuses.get(tickOf(id, logicalTime)) ?? [] })),
      catchUp !== 'all' && (cursors.get(schedule?.id ?? '')?.through ?? now) > logicalTime,
    );
    if (gate.to === 'wait') {
      if (gate.reason !== instance.reason) await store.change(instance, { reason: gate.reason });
      return false;
    }
    await store.change(
      instance,
      gate.to === 'open' ? { gated: false, reason: null } : ending('SKIPPED', now, gate.reason),
    );
    if (gate.to === 'open' && catchUp === 'last') await store.supersede([task.id], logicalTime, now);
    return true;
  };

  let moved = false;
  for (const instance of gated) {
    const descendant = descendants.get(instance.taskId);
    if (descendant && (await decide(instance, descendant))) moved = true;
  }
  return moved;
}
