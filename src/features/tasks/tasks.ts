import type { TaskGroup, TaskGroupSpec } from '../../contract/batch/group.ts';
import type { Runner, Runtime, RuntimeSpec } from '../../contract/batch/runtime.ts';
import type { Task, TaskSpec } from '../../contract/batch/task.ts';
import type { AnyEngineSpec } from '../../contract/engines.ts';
import { systemKind, type SystemSpec } from '../../contract/systems.ts';
import type { Platform } from '../../platform/feature.ts';
import { same } from '../../platform/same.ts';
import type { Lookup, Resources, ResourceSet } from '../resources/index.ts';
import { Schedules } from '../schedules/index.ts';
import type { TaskTypes } from '../task-types/index.ts';
import { datasetFinder, type DatasetsOf } from './datasets.ts';
import { groupRules, type GroupResource, type Since } from './groups.ts';
import { placeOf, resolveTask, type ResolvedTask, type ResolveParts } from './resolve.ts';
import { taskRules, type TaskResource } from './rules.ts';
import { runtimeRules } from './runtimes.ts';
import { UserTypes } from './user-types.ts';

/** What the features that run tasks add to their views. */
export interface TaskHooks {
  present: (tasks: TaskResource[]) => Promise<Task[]>;
  changed: () => void;
  runners: () => Promise<Runner[]>;
}

/** What users declare of batch: runtimes, schedules, groups and tasks. */
export class Tasks {
  readonly runtimes: ResourceSet<RuntimeSpec, Runtime, undefined>;
  readonly schedules: Schedules;
  readonly groups: ResourceSet<TaskGroupSpec, TaskGroup, Since>;
  readonly set: ResourceSet<TaskSpec, Task, Since>;
  readonly #stored: Lookup;
  readonly #parts: ResolveParts;
  #datasets: { systems: SystemSpec[]; of: DatasetsOf } | undefined;
  readonly #userTypes: UserTypes;

  constructor(
    platform: Platform,
    resources: Resources,
    parts: ResolveParts & { taskTypes: TaskTypes },
    { runners, ...hooks }: TaskHooks,
  ) {
    this.#stored = resources.lookup;
    this.#parts = parts;
    this.#userTypes = new UserTypes(parts.taskTypes);
    resources.addMaker(this.#userTypes);
    this.runtimes = resources.register(runtimeRules(runners));
    this.schedules = new Schedules(platform, resources);
    this.groups = resources.register({
      ...groupRules(platform.clock, resources.lookup),
      changed: hooks.changed,
    });
    this.set = resources.register(taskRules(platform.clock, parts, hooks));
  }

  /** Checks the task against everything as it is now. Throws `invalid`. */
  async resolve({ spec }: TaskResource): Promise<ResolvedTask> {
    if (spec.runsAs) await this.#userTypes.check(spec, this.#stored);
    return resolveTask(spec, this.#stored.find, this.#parts);
  }

  /** Likewise a task that is not stored, against what `lookup` sees. */
  async check(spec: TaskSpec, { find }: Lookup): Promise<void> {
    await resolveTask(spec, find, this.#parts);
  }

  /** Throws `invalid` unless the task's runtime has its systems. */
  engineFor(task: TaskSpec): Promise<AnyEngineSpec> {
    return placeOf(task, this.#stored.find);
  }

  async groupOf({ group }: TaskSpec): Promise<GroupResource | undefined> {
    return group === undefined ? undefined : this.groups.find(group);
  }

  async groupsByName(): Promise<Map<string | undefined, GroupResource>> {
    return new Map((await this.groups.all()).map((group) => [group.name, group]));
  }

  /** Reads the systems once, for any number of tasks. Callers share the results, and must not change them. */
  async datasets(): Promise<DatasetsOf> {
    const systems = await this.#stored.all<SystemSpec>(systemKind);
    if (!same(systems, this.#datasets?.systems))
      this.#datasets = { systems, of: datasetFinder(systems, this.#parts.drivers) };
    return this.#datasets!.of;
  }
}
