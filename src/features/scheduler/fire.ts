import type { CatchUp, ScheduleSpec } from '../../contract/batch/schedule.ts';
import type { TaskSpec } from '../../contract/batch/task.ts';
import { batchRunId, ending, newInstance, type Instance, type Instances } from '../instances/index.ts';
import { ticksBetween, type Cursor, type ScheduleResource } from '../schedules/index.ts';
import { pathFreezer, type GroupResource, type TaskResource, type Tasks } from '../tasks/index.ts';
import { skipReason, type DueTick } from './catch-up.ts';

/** A long outage is caught up in passes of about this many instances. */
const INSTANCES_A_PASS = 5000;
const TICKS_A_PASS = 500;

interface Member {
  task: TaskResource;
  group: GroupResource | undefined;
}

export function catchUpOf(task: TaskSpec, schedule: ScheduleSpec | undefined): CatchUp {
  return task.catchUp ?? schedule?.catchUp ?? 'last';
}

/** The first `most` ticks that are due and have not fired. */
export function dueTicks(
  { masked, control }: ScheduleResource,
  cursor: Cursor | undefined,
  now: Date,
  most: number,
): DueTick[] {
  if (masked.disabled) return [];
  const after = masked.at
    ? new Date(-8e15)
    : cursor && cursor.through > control.since
      ? cursor.through
      : control.since;
  const ticks = ticksBetween(masked, after, now, most + 1);
  return ticks.slice(0, most).map((time, index) => ({ time, overtaken: index < ticks.length - 1 }));
}

/**
 * Makes the instances of a schedule's due ticks, and only then moves its cursor. Keys make a repeat harmless, so a
 * scheduler may die anywhere in here. Says whether more ticks are due.
 */
export async function fire(
  { tasks, instances }: { tasks: Tasks; instances: Instances },
  schedule: ScheduleResource,
  cursor: Cursor | undefined,
  candidates: Member[],
  now: Date,
): Promise<boolean> {
  const { at, cron = 'once', timeZone = 'UTC' } = schedule.masked;
  const served = at && cursor?.through.getTime() === Date.parse(at) ? cursor.served : [];
  const members = candidates.filter(
    ({ task, group }) =>
      task.masked.schedule === schedule.name &&
      !task.masked.disabled &&
      !group?.masked.disabled &&
      !served.includes(task.id),
  );
  if (at && members.length === 0) return false;
  const ticks = dueTicks(
    schedule,
    cursor,
    now,
    Math.min(TICKS_A_PASS, Math.ceil(INSTANCES_A_PASS / members.length)),
  );
  const open = await instances.store.open(members.map(({ task }) => task.id));

  const instanceOf = (
    { task, group }: Member,
    tick: DueTick,
    freeze: ReturnType<typeof pathFreezer>,
  ): Instance => {
    const { time: logicalTime } = tick;
    const key = `tick/${logicalTime.toISOString()}`;
    const catchUp = catchUpOf(task.masked, schedule.masked);
    const own = open.get(task.id) ?? {};
    // It takes the place in the queue of the tick that it replaces, or a long queue would never reach it.
    const replaced =
      catchUp === 'last' && own.QUEUED?.first.trigger === 'schedule' && !own.QUEUED.first.gated;
    const instance = newInstance(
      task,
      group?.masked,
      {
        key,
        trigger: 'schedule',
        schedule: cron,
        submitBy: `schedule ${schedule.name}`,
        logicalTime,
        timeZone,
        paths: freeze(task.masked),
        batchRun: group ? batchRunId(group.id, key) : null,
        rank: replaced ? own.QUEUED!.first.rank : at ? now : logicalTime,
      },
      now,
    );
    const busy = Object.values(own).reduce((sum, { count }) => sum + count, 0) >= (task.masked.maxOpen ?? 1);
    const reason = skipReason(catchUp, tick, now, busy);
    return reason ? { ...instance, ...ending('SKIPPED', now, reason) } : instance;
  };

  const made = ticks.map((tick) => {
    const freeze = pathFreezer(tick.time, timeZone);
    const present = members.filter(
      ({ task, group }) => at || [task, group].every((one) => !one || one.control.since <= tick.time),
    );
    return { tick, present, instances: present.map((member) => instanceOf(member, tick, freeze)) };
  });
  const batches = new Map<string, Parameters<Instances['batches']['add']>[0][number]>();
  for (const { present, instances: steps } of made) {
    for (const [index, { batchRun: _id, logicalTime }] of steps.entries()) {
      const { group } = present[index]!;
      if (!group || !_id) continue;
      const count = (batches.get(_id)?.steps ?? 0) + 1;
      batches.set(_id, {
        _id,
        groupId: group.id,
        group: group.name,
        logicalTime,
        createDate: now,
        start: null,
        steps: count,
      });
    }
  }
  await instances.batches.add([...batches.values()]);
  await instances.store.add(made.flatMap((one) => one.instances));

  const last = made.at(-1)!;
  const replacing = last.instances.filter(
    ({ status, gated }, index) =>
      status === 'QUEUED' &&
      !gated &&
      catchUpOf(last.present[index]!.task.masked, schedule.masked) === 'last',
  );
  await instances.store.supersede(
    replacing.map(({ taskId }) => taskId),
    last.tick.time,
    now,
  );
  await tasks.schedules.ticks.fired(
    schedule.id,
    made.map(({ tick, present }) => ({ time: tick.time, fireDate: now, instances: present.length })),
    at ? [...served, ...members.map(({ task }) => task.id)] : undefined,
  );
  return last.tick.overtaken;
}
