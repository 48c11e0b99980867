import type { Dependency, TaskGroupSpec } from '../../contract/batch/group.ts';
import type { TaskSpec } from '../../contract/batch/task.ts';

type Linkable = Pick<TaskSpec, 'name' | 'group' | 'chain' | 'schedule' | 'disabled'>;

/** Whether a task of a group with these dependencies waits for `ancestor`. */
export function waitsFor(task: Linkable, dependsOn: Dependency[] | undefined, ancestor: Linkable): boolean {
  if (ancestor.disabled || !dependsOn) return false;
  return dependsOn.some(
    ({ group, on }) =>
      group === ancestor.group &&
      (on !== 'chain' || (task.chain !== undefined && task.chain === ancestor.chain)),
  );
}

/** A way from `start` back to itself along the dependencies, if there is one. */
export function cycleFrom(start: string, groups: Map<string, TaskGroupSpec>): string[] | undefined {
  const cameFrom = new Map<string, string>();
  const queue = [start];
  for (const name of queue) {
    for (const { group } of groups.get(name)?.dependsOn ?? []) {
      if (cameFrom.has(group)) continue;
      cameFrom.set(group, name);
      queue.push(group);
    }
  }
  if (!cameFrom.has(start)) return undefined;
  const way = [start];
  do way.unshift(cameFrom.get(way[0]!)!);
  while (way[0] !== start);
  return way;
}

/** In words, the first link between one of `own` and any task that is on another schedule. */
export function scheduleClash(
  own: Linkable[],
  tasks: Linkable[],
  groups: Map<string, TaskGroupSpec>,
): string | undefined {
  const waits = (a: Linkable, b: Linkable): boolean =>
    !a.disabled && waitsFor(a, groups.get(a.group!)?.dependsOn, b);
  const named = ({ name, schedule }: Linkable): string =>
    `"${name}" (${schedule === undefined ? 'no schedule' : `schedule "${schedule}"`})`;
  for (const task of own) {
    for (const other of tasks) {
      if (other.schedule === task.schedule || other.name === task.name) continue;
      if (waits(task, other)) return `the task ${named(task)} would wait for ${named(other)}`;
      if (waits(other, task)) return `the task ${named(other)} would wait for ${named(task)}`;
    }
  }
  return undefined;
}

export const CLASH_HINT =
  'A dependency concerns one tick, so the tasks that it links need one schedule. To move them all, apply them together.';
