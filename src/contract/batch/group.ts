import type { Static } from 'typebox';
import { Choice, Flag, Items, Nullable, Optional, Shape, Text, Time, Whole } from '../fields.ts';
import { PageOf, pagingQuery } from '../list.ts';
import { operationGroup } from '../operation.ts';
import { commonSpecFields, commonViewFields, resourceOperations } from '../resource.ts';
import { Moment } from './incremental.ts';
import { IDEMPOTENCY, retryFields, RunRequest } from './instance.ts';

export const DEFAULT_PRIORITY = 100;

const Dependency = Shape({
  group: Text('The group to wait for.'),
  on: Optional(
    Choice(
      ['group', 'chain'],
      'Each task waits for that whole group (the default), or for its tasks with the same chain tag.',
    ),
  ),
});
export type Dependency = Static<typeof Dependency>;

const ownFields = {
  priority: Optional(
    Whole(`Lower runs first; ${DEFAULT_PRIORITY} unless given.`, { minimum: -1e6, maximum: 1e6 }),
  ),
  concurrency: Optional(
    Whole('The most of its tasks that run at once. No limit unless given.', { minimum: 1, maximum: 10_000 }),
  ),
  ...retryFields,
  dependsOn: Optional(Items(Dependency, 'What must have succeeded at the same tick.', { maxItems: 100 })),
  disabled: Optional(Flag('Switches its tasks off: they get no ticks meanwhile.')),
};

const TaskGroupSpec = Shape({ ...commonSpecFields, ...ownFields });
export type TaskGroupSpec = Static<typeof TaskGroupSpec>;
const TaskGroup = Shape({ ...commonViewFields, ...ownFields, tasks: Whole('How many tasks it has.') });
export type TaskGroup = Static<typeof TaskGroup>;

const BatchRun = Shape({
  id: Text('The id of the batch run.'),
  group: Text('The group.'),
  logicalTime: Time('The tick that it is for.'),
  start: Nullable(Moment("When it started, which is where its steps' windows end.")),
  status: Choice(
    ['RUNNING', 'SUCCEEDED', 'FAILED', 'SKIPPED'],
    'SUCCEEDED once every step has; RUNNING while any is open.',
  ),
  steps: Whole('How many instances it has.'),
});
export type BatchRun = Static<typeof BatchRun>;

export const taskGroupKind = {
  kind: 'TaskGroup',
  collection: 'task-groups',
  noun: 'task group',
  spec: TaskGroupSpec,
  view: TaskGroup,
  filters: {},
  sortable: ['name', 'priority', 'tasks', 'updateDate'],
  permission: 'edit',
} as const;

export const taskGroupOperations = {
  ...resourceOperations(taskGroupKind),
  ...operationGroup('task-groups', {
    run: {
      method: 'POST',
      path: '/task-groups/{name}/run',
      summary: 'Start a batch run of its tasks',
      description: IDEMPOTENCY,
      permission: 'operate',
      idempotent: true,
      body: RunRequest,
      response: BatchRun,
      status: 202,
    },
    runs: {
      method: 'GET',
      path: '/task-groups/{name}/runs',
      summary: 'List its batch runs, newest first',
      permission: 'view',
      query: Shape(pagingQuery),
      response: PageOf(BatchRun),
    },
  }),
};
