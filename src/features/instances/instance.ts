import type { ArrivedFile } from '../../contract/batch/arrival.ts';
import { DEFAULT_PRIORITY, type TaskGroupSpec } from '../../contract/batch/group.ts';
import type { LoadWindow } from '../../contract/batch/incremental.ts';
import type { InstanceSummary, TaskInstance } from '../../contract/batch/instance.ts';
import { builtInTypeOf, type TaskSpec } from '../../contract/batch/task.ts';
import { newId } from '../../platform/mongo.ts';
import { runtimeOf, type FrozenPath, type TaskResource } from '../tasks/index.ts';

/** What the queue needs of a task and its group. It follows them while an instance waits. */
export interface Placement {
  group: string | null;
  /** Null for an external task, which no runner takes. */
  runtime: string | null;
  priority: number;
}

type Kept =
  'id' | 'taskId' | 'taskName' | 'batchRun' | 'schedule' | 'submitBy' | 'trigger' | 'status' | 'reason';
type Result = 'executions' | 'runner' | 'progress' | 'rows' | 'rowsBad' | 'error' | 'comments' | 'range';

export interface Instance extends Placement, Pick<TaskInstance, Kept | Result> {
  /** Unique within its task: a tick, or a request, makes one instance however often it is repeated. */
  key: string;
  logicalTime: Date;
  timeZone: string;
  paths: FrozenPath[];
  file?: ArrivedFile;
  createDate: Date;
  startDate: Date | null;
  endDate: Date | null;
  /** `endDate`, unless it was skipped. */
  outcomeDate: Date | null;
  /** Orders the queue within a priority. */
  rank: Date;
  /** True while it waits for other groups. */
  gated: boolean;
  notBefore: Date;
  /** Since it was made, or retried by hand: executions that failed, and those whose runner was lost. */
  failures: number;
  losses: number;
  /** The id of the running execution. Every write of its runner names it. */
  holder: string | null;
  window: LoadWindow | null;
  canceled: boolean;
  /** Unique indexes allow one holder each. The task's is held from the first start to the end, the group's while running. */
  taskSlot: string | null;
  groupSlot: string | null;
  /** The execution that began to commit, for as long as nobody knows whether it did. Its JSON is that execution's own. */
  intent: string | null;
  /** The slot that it committed from, to which the instance returns while that is in doubt. */
  intentSlot: string | null;
}

export function placementOf(task: TaskSpec, group: TaskGroupSpec | undefined): Placement {
  return {
    group: task.group ?? null,
    runtime: builtInTypeOf(task) === 'external' ? null : runtimeOf(task),
    priority: group?.priority ?? DEFAULT_PRIORITY,
  };
}

export type Occasion = Pick<
  Instance,
  'key' | 'trigger' | 'schedule' | 'submitBy' | 'logicalTime' | 'timeZone' | 'paths'
> &
  Partial<Pick<Instance, 'batchRun' | 'range' | 'rank' | 'file'>>;

export function newInstance(
  task: TaskResource,
  group: TaskGroupSpec | undefined,
  occasion: Occasion,
  now: Date,
): Instance {
  return {
    id: newId(),
    taskId: task.id,
    taskName: task.name,
    ...placementOf(task.masked, group),
    batchRun: null,
    range: null,
    rank: occasion.logicalTime < now ? occasion.logicalTime : now,
    ...occasion,
    status: 'QUEUED',
    reason: null,
    createDate: now,
    startDate: null,
    endDate: null,
    outcomeDate: null,
    gated: Boolean(group?.dependsOn?.length),
    notBefore: new Date(0),
    failures: 0,
    losses: 0,
    executions: [],
    holder: null,
    runner: null,
    window: null,
    progress: null,
    canceled: false,
    taskSlot: null,
    groupSlot: null,
    intent: null,
    intentSlot: null,
    rows: null,
    rowsBad: null,
    error: null,
    comments: [],
  };
}

/** What an instance lets go of when no execution is running. */
export const AT_REST = {
  holder: null,
  groupSlot: null,
  window: null,
  progress: null,
  canceled: false,
} as const;

export function ending(
  status: 'SUCCEEDED' | 'FAILED' | 'SKIPPED' | 'CANCELED',
  now: Date,
  reason: string | null = null,
): Partial<Instance> {
  const outcomeDate = status === 'SKIPPED' ? null : now;
  return { ...AT_REST, status, reason, endDate: now, outcomeDate, gated: false, taskSlot: null };
}

export function summaryOf(instance: Instance): InstanceSummary {
  const { id, logicalTime, trigger, status, startDate, endDate, rows, rowsBad, error } = instance;
  return {
    id,
    logicalTime: logicalTime.toISOString(),
    trigger,
    status,
    startDate: startDate?.toISOString() ?? null,
    endDate: endDate?.toISOString() ?? null,
    rows,
    rowsBad,
    error,
  };
}

function pathOf({ paths }: Instance, end: string): string | null {
  const parts = paths.filter(({ at, value }) => at.startsWith(end) && value).map(({ value }) => value);
  return parts.length === 0
    ? null
    : parts.map((part, index) => (index < parts.length - 1 ? part.replace(/\/$/, '') : part)).join('/');
}

/** `obstacle` is what keeps a queued instance from starting, beside other groups. */
export function instanceView(instance: Instance, obstacle: string | null = null): TaskInstance {
  const {
    taskId,
    taskName,
    group,
    batchRun,
    schedule,
    submitBy,
    executions,
    runner,
    progress,
    range,
    comments,
  } = instance;
  return {
    ...summaryOf(instance),
    taskId,
    taskName,
    group,
    batchRun,
    schedule,
    submitBy,
    createDate: instance.createDate.toISOString(),
    reason: instance.reason ?? obstacle,
    nextAttempt:
      instance.status === 'RETRYING'
        ? new Date(Math.max(+instance.notBefore, +instance.createDate)).toISOString()
        : null,
    executions,
    runner,
    progress,
    range,
    file: instance.file ?? null,
    sourcePath: pathOf(instance, '/source/'),
    targetPath: pathOf(instance, '/target/'),
    comments,
  };
}
