import type { Task } from '../contract/batch/task.ts';
import { batchHandlers, batchMetrics, taskViews } from '../features/batch-api/index.ts';
import { DataflowChecks, dataflowsFeature } from '../features/dataflows/index.ts';
import type { Datasets } from '../features/datasets/index.ts';
import { Actions, Executions, KEEPER_LOOP, keeperLoop } from '../features/executions/index.ts';
import { checkFlinkTask } from '../features/flink-batch/index.ts';
import { HistoryStore, retentionLoop } from '../features/history/index.ts';
import { Instances } from '../features/instances/index.ts';
import { Progress, progressHandlers } from '../features/progress/index.ts';
import type { Resources } from '../features/resources/index.ts';
import { Runners } from '../features/runners/index.ts';
import { schedulerFeature } from '../features/scheduler/index.ts';
import type { Systems } from '../features/systems/index.ts';
import { TaskTypes } from '../features/task-types/index.ts';
import { Tasks, type ResolvedTask } from '../features/tasks/index.ts';
import type { Templates } from '../features/templates/index.ts';
import type { Feature, Platform } from '../platform/feature.ts';
import type { wireLoads } from './wire-loads.ts';

export interface WiredTasks {
  tasks: Tasks;
  instances: Instances;
  actions: Actions;
  runners: Runners;
  views(): Promise<Task[]>;
  features: Feature[];
}

export function wireTasks(
  platform: Platform,
  {
    resources,
    templates,
    systems,
    datasets,
  }: { resources: Resources; templates: Templates; systems: Systems; datasets: Datasets },
  { drivers, loads }: ReturnType<typeof wireLoads>,
): WiredTasks {
  const { clock, db, loops, validator } = platform;
  const taskTypes = new TaskTypes(resources, templates);
  const checks = new DataflowChecks(validator, drivers);
  const checkLoad = (resolved: ResolvedTask): void => {
    if (resolved.task.type === 'dataflow') checks.task(resolved);
    if (resolved.engine.type === 'flink') checkFlinkTask(resolved.task, resolved.systems, resolved.engine);
  };
  const tasks: Tasks = new Tasks(
    platform,
    resources,
    { validator, taskTypes, types: taskTypes.builtIn, drivers, checkLoad },
    {
      present: (chosen) => taskViews(clock, foundations, chosen),
      changed: () => loops.wakeAll(KEEPER_LOOP),
      runners: () => runners.views(),
    },
  );
  const instances = new Instances(platform);
  const progress = new Progress(platform, tasks, instances);
  const foundations = { tasks, instances, progress, history: new HistoryStore(db) };
  const executions = new Executions(platform, foundations);
  const parts = { ...foundations, executions, systems, loads };
  const actions = new Actions(clock, parts);
  const runners: Runners = new Runners(platform, parts);
  const views = async (): Promise<Task[]> => tasks.set.present(await tasks.set.all());

  const stores = [instances.store, instances.batches, executions.logs, executions.badRows];
  const batch: Feature = {
    async prepare() {
      await Promise.all(stores.map((store) => store.prepare()));
    },
    handlers: {
      ...batchHandlers(clock, { ...parts, runners, actions }),
      ...progressHandlers(clock, tasks, progress),
    },
    loops: [
      keeperLoop(platform, { ...parts, actions, datasets }),
      retentionLoop('instance-expiry', platform, async (before) => {
        for (const store of stores) await store.expire(before);
      }),
    ],
    metrics: async () => batchMetrics(await views(), await runners.views(), clock.now()),
  };
  const features = [
    tasks.schedules.feature(),
    taskTypes.feature(),
    batch,
    schedulerFeature(platform, parts),
    runners.feature(),
    dataflowsFeature(platform, { tasks, systems, drivers, checks }),
  ];
  return { tasks, instances, actions, runners, views, features };
}
