import type { Static } from 'typebox';
import { Choice, Count, Decimal, Items, Nullable, Optional, Shape, Text, Time, Whole } from '../fields.ts';
import { listQuery, PageOf } from '../list.ts';
import { operationGroup } from '../operation.ts';
import { ArrivedFile } from './arrival.ts';

export const instanceStatuses = [
  'QUEUED',
  'RUNNING',
  'RETRYING',
  'SUCCEEDED',
  'FAILED',
  'SKIPPED',
  'CANCELED',
] as const;
export const InstanceStatus = Choice(instanceStatuses, 'Where the instance stands.');
export type InstanceStatus = Static<typeof InstanceStatus>;

/** Those of an instance that has not ended. */
export const openStatuses: readonly InstanceStatus[] = ['QUEUED', 'RUNNING', 'RETRYING'];

export const InstanceSummary = Shape({
  id: Text('The id of the instance.'),
  logicalTime: Time('The tick that it is for. Paths are made from this time.'),
  trigger: Choice(['schedule', 'manual', 'backfill', 'file'], 'What made it.'),
  status: InstanceStatus,
  startDate: Nullable(Time('When its first execution started.')),
  endDate: Nullable(Time('When it ended.')),
  rows: Count('Rows written.'),
  rowsBad: Count('Rows set aside.'),
  error: Nullable(Text('Why its latest execution failed.')),
});
export type InstanceSummary = Static<typeof InstanceSummary>;

export const Progress = Shape(
  {
    phase: Text('What the load is doing, such as reading or committing.'),
    rows: Count('Rows so far.'),
    fraction: Nullable(Decimal('How much is done, from 0 to 1, where that can be estimated.')),
  },
  'How far the running execution is.',
);
export type Progress = Static<typeof Progress>;

export const TaskInstance = Shape({
  ...InstanceSummary.properties,
  taskId: Text('The id of its task.'),
  taskName: Text('The name of its task.'),
  group: Nullable(Text("Its task's group.")),
  batchRun: Nullable(Text('The id of the batch run that it is a step of.')),
  schedule: Text('The cron text, `once`, `manual`, `backfill` or the name of its trigger.'),
  submitBy: Text('Who or what made it.'),
  createDate: Time('When it was made.'),
  reason: Nullable(Text('What it waits for, or why it was skipped.')),
  nextAttempt: Nullable(Time('When a retry is due.')),
  executions: Items(Text('The id of a history document.'), 'Its attempts, oldest first.'),
  runner: Nullable(Text('The runner of its latest execution.')),
  progress: Nullable(Progress),
  range: Nullable(
    Shape(
      { from: Time('Its first moment.'), before: Time('The first moment after it.') },
      'What a backfill reads.',
    ),
  ),
  file: Nullable(ArrivedFile),
  sourcePath: Nullable(Text('The file that it reads, with the times filled in.')),
  targetPath: Nullable(Text('The file that it writes, before any suffix.')),
  comments: Items(
    Shape({
      date: Time('When.'),
      by: Text('Who.'),
      action: Text('What was done: retried, canceled or marked.'),
      comment: Nullable(Text('Why.')),
    }),
    'What operators did to it.',
  ),
});
export type TaskInstance = Static<typeof TaskInstance>;

const InstanceQuery = Shape({
  ...listQuery(['logicalTime', 'createDate', 'taskName', 'status']),
  taskName: Optional(Text('Keeps those of this task.')),
  group: Optional(Text('Keeps those of this group.')),
  batchRun: Optional(Text('Keeps the steps of this batch run.')),
  status: Optional(Items(InstanceStatus, 'Keeps those with one of these statuses.')),
  from: Optional(Time('Keeps those for this time or later.')),
  to: Optional(Time('Keeps those for this time or earlier.')),
});
export type InstanceQuery = Static<typeof InstanceQuery>;

const comment = Optional(Text('Why, for whoever looks later.', { maxLength: 2000 }));
const action = {
  method: 'POST',
  permission: 'operate',
  body: Shape({ comment }),
  response: TaskInstance,
} as const;

export const instanceOperations = operationGroup('task-instances', {
  list: {
    method: 'GET',
    path: '/task-instances',
    summary: 'List instances, newest first',
    permission: 'view',
    query: InstanceQuery,
    response: PageOf(TaskInstance),
  },
  get: {
    method: 'GET',
    path: '/task-instances/{id}',
    summary: 'Read one instance',
    permission: 'view',
    response: TaskInstance,
  },
  retry: {
    ...action,
    path: '/task-instances/{id}/retry',
    summary: 'Run a failed, canceled or skipped instance, or one that waits to retry, now',
  },
  cancel: {
    ...action,
    path: '/task-instances/{id}/cancel',
    summary: 'Cancel an instance',
    description:
      'A running one stays RUNNING until its runner has stopped, and succeeds if it had begun to commit.',
  },
  mark: {
    ...action,
    path: '/task-instances/{id}/mark',
    summary: 'Set the status of an instance that is not running',
    description: 'The instances that wait for it go by the new status. No watermark or window moves.',
    body: Shape({ status: Choice(['SUCCEEDED', 'FAILED', 'SKIPPED'], 'The new status.'), comment }),
  },
});

export const retryDefaults = { attempts: 3, retryDelaySeconds: 10 } as const;

export const retryFields = {
  attempts: Optional(
    Whole(`How often to try an instance in all; ${retryDefaults.attempts} unless given.`, {
      minimum: 1,
      maximum: 100,
    }),
  ),
  retryDelaySeconds: Optional(
    Decimal(
      `The wait before the first retry, which doubles up to an hour; ${retryDefaults.retryDelaySeconds} unless given.`,
      {
        minimum: 0,
        maximum: 3600,
      },
    ),
  ),
};

export const RunRequest = Shape({
  logicalTime: Optional(Time('The time that it runs for, as in paths; now unless given.')),
});

export const IDEMPOTENCY =
  'A request with the `Idempotency-Key` of an earlier one answers with what that one made.';
