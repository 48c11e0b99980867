import type { Static } from 'typebox';
import { Choice, Count, Flag, Items, Nullable, Optional, Shape, Text, Time, Whole } from '../fields.ts';
import { datasetFields } from '../history.ts';
import { commonSpecFields, commonViewFields, Parameters } from '../resource.ts';
import { qualityFields } from './checks.ts';
import { dataflowFields } from './dataflow-operators.ts';
import { Sql } from './ends/common.ts';
import { TaskSource, TaskTarget } from './ends/index.ts';
import { flinkTaskFields } from './flink-task.ts';
import { Incremental } from './incremental.ts';
import { InstanceStatus, InstanceSummary, retryFields } from './instance.ts';
import { CatchUp } from './schedule.ts';

export const Statement = Sql(
  "The statements to run on the target's database, or on Flink the SELECT whose rows to write.",
);

/** What a task does. The schema of its mapping narrows these. */
export const workFields = {
  source: Optional(TaskSource),
  target: Optional(TaskTarget),
  sql: Optional(Statement),
  ...flinkTaskFields,
  ...dataflowFields,
  incremental: Optional(Incremental),
  ...qualityFields,
};

/** When and where any task runs. */
export const placementFields = {
  group: Optional(Text('Its task group.')),
  chain: Optional(Text('Its tag, for groups that depend on each other by chain.', { maxLength: 200 })),
  schedule: Optional(Text('Its schedule. Without one it runs only when asked to.')),
  catchUp: Optional(CatchUp),
  engine: Optional(Text("Its engine; the runtime's unless given.")),
  runtime: Optional(Text('Where it runs; `default` unless given.')),
  ...retryFields,
  maxOpen: Optional(
    Whole('How many of its instances may be under way at once; 1 unless given.', {
      minimum: 1,
      maximum: 100,
    }),
  ),
  timeoutSeconds: Optional(
    Whole('How long an execution may take; a day unless given.', { minimum: 1, maximum: 2_000_000 }),
  ),
  disabled: Optional(Flag('Switches it off: it gets no ticks meanwhile, and nothing waits for it.')),
};

const ownFields = {
  type: Text('Its task type: copy, sql, dataflow, external, or one that a user defined.'),
  document: Optional({
    ...Parameters,
    description: "For a type that a user defined: what that type's schema asks for.",
  }),
  runsAs: Optional(Text("The built-in type that a user's type has made of it. Heddle sets it.")),
  ...workFields,
  ...placementFields,
};

const TaskSpec = Shape({ ...commonSpecFields, ...ownFields });
export type TaskSpec = Static<typeof TaskSpec>;

export const builtInTypeOf = ({ type, runsAs }: Pick<TaskSpec, 'type' | 'runsAs'>): string => runsAs ?? type;

const Task = Shape({
  ...commonViewFields,
  ...ownFields,
  taskId: Text('The id that history uses.'),
  status: Nullable({ ...InstanceStatus, description: 'That of `openInstance`, else of `lastInstance`.' }),
  openInstance: Nullable({
    ...InstanceSummary,
    description: 'Of its open instances, the one that is furthest along.',
  }),
  openSince: Nullable(Time('When its oldest open instance was due.')),
  lastInstance: Nullable({
    ...InstanceSummary,
    description: 'The instance that ended last, skipped ones aside.',
  }),
  lastSuccessDate: Nullable(Time('When a run last succeeded.')),
  nextTick: Nullable(Time('When its schedule next starts it.')),
  watermark: Nullable(Text('The greatest cursor loaded.')),
  rows: Count('Rows written by all its runs.'),
  rowsBad: Count('Rows set aside by its runs that succeeded.'),
  ...datasetFields,
});
export type Task = Static<typeof Task>;

export const taskFilters = {
  type: Optional(Text('Keeps the tasks of this type.')),
  group: Optional(Text('Keeps the tasks of this group.')),
  schedule: Optional(Text('Keeps the tasks on this schedule.')),
  system: Optional(Text('Keeps the tasks that read or write this system.')),
};

export const taskKind = {
  kind: 'Task',
  collection: 'tasks',
  noun: 'task',
  spec: TaskSpec,
  view: Task,
  filters: {
    ...taskFilters,
    status: Optional(Items(InstanceStatus, 'Keeps the tasks with one of these statuses.')),
  },
  sortable: ['name', 'type', 'group', 'schedule', 'status', 'nextTick', 'rows', 'rowsBad', 'updateDate'],
  permission: 'edit',
} as const;

export const StepEnd = Shape({
  status: Choice(['SUCCEEDED', 'FAILED'], 'How the step ended.'),
  rows: Optional(Count('Rows that it loaded.')),
  rowsBad: Optional(Count('Rows that it rejected.')),
  error: Optional(Text('Why it failed.', { maxLength: 10_000 })),
});
export type StepEnd = Static<typeof StepEnd>;
