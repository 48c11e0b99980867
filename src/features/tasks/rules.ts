import { taskGroupKind } from '../../contract/batch/group.ts';
import { runtimeKind } from '../../contract/batch/runtime.ts';
import { scheduleKind } from '../../contract/batch/schedule.ts';
import { taskKind, type Task, type TaskSpec } from '../../contract/batch/task.ts';
import { EMBEDDED_ENGINE, engineKind } from '../../contract/engines.ts';
import type { Narrowed } from '../../contract/list.ts';
import { DEFAULT_NAME, systemKind } from '../../contract/systems.ts';
import type { Clock } from '../../platform/clock.ts';
import { invalidField } from '../../platform/errors.ts';
import type { KindRules, Resource } from '../resources/index.ts';
import { groupsByName, type Since } from './groups.ts';
import { CLASH_HINT, scheduleClash } from './links.ts';
import { endsOf } from './paths.ts';
import { resolveTask, type ResolveParts } from './resolve.ts';
import { needed } from './runtimes.ts';

export type TaskResource = Resource<TaskSpec, Since>;

export interface TaskFilter {
  type?: string;
  group?: string;
  schedule?: string;
  system?: string;
}

export function matchesFilter(task: TaskSpec, filter: Narrowed<TaskFilter>): boolean {
  return (
    (filter.only?.includes(task.name) ?? true) &&
    (['type', 'group', 'schedule'] as const).every(
      (field) => (filter[field] ?? task[field]) === task[field],
    ) &&
    (filter.system === undefined || endsOf(task).some(([, { system }]) => system === filter.system))
  );
}

const ticking = ({ schedule, disabled }: TaskSpec): string | undefined => (disabled ? undefined : schedule);

/** A deleted task stays as a tombstone until its instances have ended. */
export function taskRules(
  clock: Clock,
  parts: ResolveParts,
  hooks: Required<Pick<KindRules<TaskSpec, Task, Since>, 'present' | 'changed'>>,
): KindRules<TaskSpec, Task, Since> {
  return {
    ...hooks,
    kind: taskKind,
    keepsTombstone: () => true,
    destinations: (spec) => endsOf(spec).map(([, { system }]) => system),
    prepare: (spec, { previous }) => ({
      spec: parts.types.some(({ name }) => name === spec.type) ? { ...spec, runsAs: undefined } : spec,
      control:
        previous && ticking(previous.masked) === ticking(spec) ? previous.control : { since: clock.now() },
    }),
    needs: (spec) => [
      ...endsOf(spec).flatMap(([at, { system }]) => needed(systemKind, system, `${at}/system`)),
      ...needed(taskGroupKind, spec.group, '/group'),
      ...needed(scheduleKind, spec.schedule, '/schedule'),
      ...needed(runtimeKind, spec.runtime, '/runtime', DEFAULT_NAME),
      ...needed(engineKind, spec.engine, '/engine', EMBEDDED_ENGINE),
    ],
    async check(spec, context) {
      await resolveTask(spec, context.find, parts);
      if (spec.group === undefined) return;
      const groups = await groupsByName(context);
      if (![...groups.values()].some(({ dependsOn }) => dependsOn?.length)) return;
      const clash = scheduleClash([spec], await context.all<TaskSpec>(taskKind), groups);
      if (clash) throw invalidField('/schedule', clash, CLASH_HINT);
    },
    list: {
      searched: (task) => [task.group ?? null, ...Object.keys({ ...task.sourceList, ...task.targetList })],
      keeps: (task, query: TaskFilter & { status?: Task['status'][] }) =>
        matchesFilter(task, query) && (query.status?.includes(task.status) ?? true),
    },
  };
}
