import { Items, Nullable, Optional, Shape, Text, Time, Whole } from '../fields.ts';
import { listQuery, PageOf } from '../list.ts';
import { operationGroup } from '../operation.ts';
import { DryRunQuery, resourceOperations } from '../resource.ts';
import { executionOperations } from './execution.ts';
import { taskGroupKind, taskGroupOperations } from './group.ts';
import { LoadWindow, Watermark, WatermarkChange, WindowOverride } from './incremental.ts';
import { IDEMPOTENCY, instanceOperations, InstanceSummary, RunRequest, TaskInstance } from './instance.ts';
import { runtimeKind, runtimeOperations } from './runtime.ts';
import { scheduleKind, scheduleOperations } from './schedule.ts';
import { taskTypeKind, taskTypeOperations } from './task-type.ts';
import { StepEnd, taskFilters, taskKind } from './task.ts';

export const batchKinds = [taskTypeKind, runtimeKind, scheduleKind, taskGroupKind, taskKind] as const;

export const MAX_BACKFILL = 1000;

const GridRow = Shape({
  taskName: Text('The task.'),
  group: Nullable(Text('Its group.')),
  schedule: Nullable(Text('Its schedule.')),
  instances: Items(InstanceSummary, 'Its latest instances by logical time, oldest first.'),
});

const reading = { method: 'GET', permission: 'view' } as const;
const operating = { method: 'POST', permission: 'operate' } as const;

const taskOperations = operationGroup('tasks', {
  run: {
    ...operating,
    path: '/tasks/{name}/run',
    summary: 'Run a task',
    description: IDEMPOTENCY,
    idempotent: true,
    body: RunRequest,
    response: TaskInstance,
    status: 202,
  },
  backfill: {
    ...operating,
    path: '/tasks/{name}/backfill',
    summary: 'Run a task for a range of the past, leaving its watermark and windows alone',
    description: `An incremental task reads the rows from \`from\` up to but not including \`to\`, cut at its schedule's ticks. Any other runs once for each tick from \`from\` to \`to\`. At most ${MAX_BACKFILL} instances. ${IDEMPOTENCY}`,
    idempotent: true,
    query: DryRunQuery,
    body: Shape({ from: Time('The start of the range.'), to: Time('Its end.') }),
    response: PageOf(TaskInstance),
    status: 202,
  },
  grid: {
    ...reading,
    path: '/task-grid',
    summary: 'List tasks with their latest instances',
    query: Shape({
      ...listQuery(['name', 'group']),
      ...taskFilters,
      ticks: Optional(Whole('How many instances of each.', { minimum: 1, maximum: 100, default: 24 })),
      to: Optional(Time('Leaves out instances for later times.')),
    }),
    response: PageOf(GridRow),
  },
  watermark: {
    ...reading,
    path: '/tasks/{name}/watermark',
    summary: 'Read its watermark',
    response: Watermark,
  },
  setWatermark: {
    ...operating,
    method: 'PUT',
    path: '/tasks/{name}/watermark',
    summary: 'Set its watermark',
    body: WatermarkChange,
    response: Watermark,
  },
  window: {
    ...reading,
    path: '/tasks/{name}/window',
    summary: 'Read its running or next load window',
    response: LoadWindow,
  },
  setOverride: {
    ...operating,
    method: 'PUT',
    path: '/tasks/{name}/override',
    summary: 'Set its next load window, until a run succeeds with it',
    body: WindowOverride,
    response: LoadWindow,
  },
  clearOverride: {
    ...operating,
    method: 'DELETE',
    path: '/tasks/{name}/override',
    summary: 'Remove its override',
  },
  startStep: {
    ...operating,
    path: '/tasks/{name}/steps',
    summary: 'Start an execution of an external task, and get its window',
    description: 'It takes the oldest instance that waits, as in a running batch, or else makes one.',
    response: LoadWindow,
    status: 201,
  },
  endStep: {
    ...operating,
    path: '/tasks/{name}/steps/{auditTrailId}/end',
    summary: 'End an execution of an external task',
    body: StepEnd,
    response: TaskInstance,
  },
  windows: {
    ...reading,
    path: '/load-windows',
    summary: 'List the running or next window of each task that loads by window',
    query: Shape({
      ...listQuery(['processStepId', 'processStepLabel', 'loadBatchId']),
      group: Optional(Text('Keeps the steps of this group.')),
    }),
    response: PageOf(LoadWindow),
  },
});

export const batchOperations = {
  ...resourceOperations(taskKind),
  ...taskOperations,
  ...instanceOperations,
  ...executionOperations,
  ...taskGroupOperations,
  ...scheduleOperations,
  ...runtimeOperations,
  ...taskTypeOperations,
};
