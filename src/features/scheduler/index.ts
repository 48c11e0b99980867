import type { Feature, Platform } from '../../platform/feature.ts';
import { SCHEDULER_LOOP } from '../instances/index.ts';
import { dueTicks, fire } from './fire.ts';
import { openGates } from './open-gates.ts';
import { pendingLoads, type SchedulerParts } from './pending.ts';

/** Which ticks are due follows from the stored cursors and the clock, never from a timer. */
export function schedulerFeature({ clock, loops }: Platform, parts: SchedulerParts): Feature {
  const { tasks, instances } = parts;

  async function pass(signal: AbortSignal): Promise<void> {
    const now = clock.now();
    const [schedules, cursors] = await Promise.all([
      tasks.schedules.set.all(),
      tasks.schedules.ticks.cursors(),
    ]);
    const due = schedules.filter(
      (schedule) => dueTicks(schedule, cursors.get(schedule.id), now, 1).length > 0,
    );
    let more = false;
    if (due.length > 0) {
      const [all, groups] = await Promise.all([tasks.set.all(), tasks.groupsByName()]);
      const members = all.map((task) => ({ task, group: groups.get(task.masked.group) }));
      for (const schedule of due) {
        signal.throwIfAborted();
        if (await fire(parts, schedule, cursors.get(schedule.id), members, now)) more = true;
      }
      instances.wakeRunners();
    }
    // Only after the ticks: an ancestor whose instance is still to be made would count as absent.
    if (await openGates(parts, schedules, now)) instances.stir();
    if (more) loops.wake(SCHEDULER_LOOP);
  }

  return {
    loops: [
      {
        name: SCHEDULER_LOOP,
        everySeconds: 0.5,
        pending: () => pendingLoads(parts, clock.now()),
        begin: () => pass,
      },
    ],
  };
}
