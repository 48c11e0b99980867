import {
  DEFAULT_PRIORITY,
  taskGroupKind,
  type TaskGroup,
  type TaskGroupSpec,
} from '../../contract/batch/group.ts';
import { taskKind, type TaskSpec } from '../../contract/batch/task.ts';
import type { Clock } from '../../platform/clock.ts';
import { invalidField } from '../../platform/errors.ts';
import type { KindRules, Lookup, Resource } from '../resources/index.ts';
import { CLASH_HINT, cycleFrom, scheduleClash } from './links.ts';

/** When it was last switched on, or put on its schedule. No tick before that counts as missed. */
export interface Since {
  since: Date;
}
export type GroupResource = Resource<TaskGroupSpec, Since>;

export async function groupsByName({ all }: Lookup): Promise<Map<string, TaskGroupSpec>> {
  return new Map((await all<TaskGroupSpec>(taskGroupKind)).map((group) => [group.name, group]));
}

async function check(spec: TaskGroupSpec, lookup: Lookup): Promise<void> {
  if (!spec.dependsOn?.length) return;
  const groups = (await groupsByName(lookup)).set(spec.name, spec);
  const cycle = cycleFrom(spec.name, groups);
  if (cycle) throw invalidField('/dependsOn', `would make a cycle: ${cycle.join(' waits for ')}`);
  const tasks = await lookup.all<TaskSpec>(taskKind);
  const clash = scheduleClash(
    tasks.filter(({ group }) => group === spec.name),
    tasks,
    groups,
  );
  if (clash) throw invalidField('/dependsOn', clash, CLASH_HINT);
}

export function groupRules(clock: Clock, stored: Lookup): KindRules<TaskGroupSpec, TaskGroup, Since> {
  return {
    kind: taskGroupKind,
    destinations: () => null,
    prepare: (spec, { previous }) => ({
      spec,
      control:
        previous?.masked.disabled && !spec.disabled
          ? { since: clock.now() }
          : (previous?.control ?? { since: new Date(0) }),
    }),
    check,
    needs: ({ dependsOn = [] }) =>
      dependsOn.map(({ group }, index) => ({
        kind: taskGroupKind,
        name: group,
        path: `/dependsOn/${index}/group`,
      })),
    async present(groups) {
      const counts = new Map<string | undefined, number>();
      for (const { group } of await stored.all<TaskSpec>(taskKind))
        counts.set(group, (counts.get(group) ?? 0) + 1);
      return groups.map(({ name, masked, common }) => ({
        ...masked,
        ...common,
        tasks: counts.get(name) ?? 0,
      }));
    },
    list: { sortValues: { priority: ({ priority = DEFAULT_PRIORITY }: TaskGroup) => priority } },
  };
}
