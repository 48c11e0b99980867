import { taskKind, type TaskSpec } from '../../contract/batch/task.ts';
import type { PendingChange } from '../../contract/upkeep.ts';
import type { Instances } from '../instances/index.ts';
import type { Progress } from '../progress/index.ts';
import { onlyAppends, withFormats, type Tasks } from '../tasks/index.ts';
import { skipReason } from './catch-up.ts';
import { catchUpOf, dueTicks } from './fire.ts';

const MOST_TICKS = 1000;

export interface SchedulerParts {
  tasks: Tasks;
  instances: Instances;
  progress: Progress;
}

/** A receipt is found by its instance, so it protects only the instances that the backup holds. */
function riskOf(task: TaskSpec): string | null {
  if (onlyAppends(withFormats(task)))
    return task.incremental
      ? 'It appends, so rows that it loaded after the backup would arrive twice. Move its watermark or window first.'
      : 'It appends, so a tick that ran after the backup would load its rows twice.';
  return task.target ? null : 'What it did after the backup may be done again.';
}

/** The loads that would start, and where the incremental ones would go on from. */
export async function pendingLoads(
  { tasks, instances, progress }: SchedulerParts,
  now: Date,
): Promise<PendingChange[]> {
  const [all, groups, schedules, cursors, open] = await Promise.all([
    tasks.set.all(),
    tasks.groupsByName(),
    tasks.schedules.set.all(),
    tasks.schedules.ticks.cursors(),
    instances.store.open(),
  ]);
  const progressOf = await progress.store.of(all.map(({ id }) => id));
  const due = new Map(schedules.map((one) => [one, dueTicks(one, cursors.get(one.id), now, MOST_TICKS)]));

  return all.flatMap(({ id, name, masked, control }) => {
    const schedule = schedules.find((one) => one.name === masked.schedule);
    const isOn = schedule && !masked.disabled && !groups.get(masked.group)?.masked.disabled;
    const isServed = schedule && cursors.get(schedule.id)?.served.includes(id);
    const ticks = (isOn && !isServed ? due.get(schedule)! : []).filter(
      (tick) =>
        (schedule!.masked.at || control.since <= tick.time) &&
        !skipReason(catchUpOf(masked, schedule!.masked), tick, now, false),
    );
    const unfinished = Object.values(open.get(id) ?? {}).reduce((sum, { count }) => sum + count, 0);
    const { mark, before } = progressOf(id);
    const position = mark?.value ?? before;
    const runs = ticks.length + unfinished > 0;
    if (!runs && !masked.incremental) return [];

    const atLeast = ticks.length === MOST_TICKS ? 'at least ' : '';
    const details = [
      unfinished > 0 && `Unfinished instances: ${unfinished}.`,
      ticks.length > 0 && `Missed ticks: ${atLeast}${ticks.length}, from ${ticks[0]!.time.toISOString()}.`,
      masked.incremental && `It goes on from ${position ?? 'the start'}.`,
    ];
    const detail = details.filter(Boolean).join(' ');
    return { kind: taskKind.kind, name, action: runs ? 'run' : 'go back', detail, risk: riskOf(masked) };
  });
}
