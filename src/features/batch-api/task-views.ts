import type { Task } from '../../contract/batch/task.ts';
import type { Clock } from '../../platform/clock.ts';
import type { ExecutionParts } from '../executions/index.ts';
import { datasetMap } from '../history/index.ts';
import { summaryOf } from '../instances/index.ts';
import { ticksBetween } from '../schedules/index.ts';
import type { TaskResource } from '../tasks/index.ts';

export async function taskViews(
  clock: Clock,
  { tasks, instances, progress }: ExecutionParts,
  resources: TaskResource[],
): Promise<Task[]> {
  if (resources.length === 0) return [];
  const ids = resources.map(({ id }) => id);
  const [open, ended, progressOf, datasetsOf, schedules, groups] = await Promise.all([
    instances.store.open(ids),
    instances.store.lastEnded(ids),
    progress.store.of(ids),
    tasks.datasets(),
    tasks.schedules.set.all(),
    tasks.groupsByName(),
  ]);
  const nextTicks = new Map<string | undefined, Date | undefined>(
    schedules
      .filter(({ masked }) => !masked.disabled)
      .map(({ name, masked }) => [name, ticksBetween(masked, clock.now(), null, 1)[0]]),
  );
  return resources.map(({ id, masked, common }) => {
    const own = open.get(id) ?? {};
    const [current, last] = [(own.RUNNING ?? own.RETRYING ?? own.QUEUED)?.first, ended.get(id)];
    const { mark, rows, rowsBad, successDate } = progressOf(id);
    const { reads, writes } = datasetsOf(masked);
    const off = masked.disabled || groups.get(masked.group)?.masked.disabled;
    return {
      ...masked,
      ...common,
      taskId: id,
      status: (current ?? last)?.status ?? null,
      openInstance: current ? summaryOf(current) : null,
      openSince: current
        ? new Date(Math.min(...Object.values(own).map(({ since }) => +since))).toISOString()
        : null,
      lastInstance: last ? summaryOf(last) : null,
      lastSuccessDate: successDate?.toISOString() ?? null,
      nextTick: off ? null : (nextTicks.get(masked.schedule)?.toISOString() ?? null),
      watermark: mark?.value ?? null,
      rows,
      rowsBad,
      sourceList: datasetMap(reads),
      targetList: datasetMap(writes),
    };
  });
}
