import type { TaskGroup, TaskGroupSpec } from '../../contract/batch/group.ts';
import type { Runner, Runtime, RuntimeSpec } from '../../contract/batch/runtime.ts';
import type { Task, TaskSpec } from '../../contract/batch/task.ts';
import type { AnyEngineSpec } from '../../contract/engines.ts';
import type { DatasetRef } from '../../contract/history.ts';
import { systemKind, type SystemSpec } from '../../contract/systems.ts';
import type { Platform } from '../../platform/feature.ts';
import { driverOf } from '../loads/index.ts';
import type { Lookup, Resources, ResourceSet } from '../resources/index.ts';
import { Schedules } from '../schedules/index.ts';
import type { TaskTypes } from '../task-types/index.ts';
import { groupRules, type GroupResource, type Since } from './groups.ts';
import { endsOf, isTarget } from './paths.ts';
import { placeOf, resolveTask, withFormats, type ResolvedTask, type ResolveParts } from './resolve.ts';
import { taskRules, type TaskResource } from './rules.ts';
import { runtimeRules } from './runtimes.ts';
import { UserTypes } from './user-types.ts';

/** What the features that run tasks add to their views. */
export interface TaskHooks {
  present: (tasks: TaskResource[]) => Promise<Task[]>;
  changed: () => void;
  runners: () => Promise<Runner[]>;
}

export type DatasetsOf = (task: TaskSpec) => { reads: DatasetRef[]; writes: DatasetRef[] };

/** What users declare of batch: runtimes, schedules, groups and tasks. */
export class Tasks {
  readonly runtimes: ResourceSet<RuntimeSpec, Runtime, undefined>;
  readonly schedules: Schedules;
  readonly groups: ResourceSet<TaskGroupSpec, TaskGroup, Since>;
  readonly set: ResourceSet<TaskSpec, Task, Since>;
  readonly #stored: Lookup;
  readonly #parts: ResolveParts;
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

  /** Reads the systems once, for any number of tasks. */
  async datasets(): Promise<DatasetsOf> {
    const systems = new Map(
      (await this.#stored.all<SystemSpec>(systemKind)).map((system) => [system.name, system]),
    );
    return (task) => {
      const ends = endsOf(withFormats(task)).flatMap(([at, end]) => {
        const system = systems.get(end.system);
        return system && end.format
          ? { at, dataset: driverOf(this.#parts.drivers, system).dataset(system, end) }
          : [];
      });
      return {
        reads: ends.filter(({ at }) => !isTarget(at)).map(({ dataset }) => dataset),
        writes: ends.filter(({ at }) => isTarget(at)).map(({ dataset }) => dataset),
      };
    };
  }
}
