import type { Runner } from '../../contract/batch/runtime.ts';
import type { Task } from '../../contract/batch/task.ts';
import { renderMetrics, type MetricFamily } from '../../platform/metrics.ts';

const STATES = ['IDLE', 'BUSY', 'OFF', 'OFFLINE'] as const;

const secondsOf = (time: string | null | undefined): number | null => (time ? Date.parse(time) / 1000 : null);

export function batchMetrics(tasks: Task[], runners: Runner[], now: Date): Promise<string> {
  const family = (name: string, help: string, value: (task: Task) => number | null): MetricFamily => ({
    name: `heddle_task_${name}`,
    help,
    series: tasks.map((task) => [{ name: task.name, group: task.group ?? '' }, value(task)]),
  });
  const runtimes = [...new Set(runners.map(({ runtime }) => runtime))];
  return renderMetrics([
    {
      name: 'heddle_task_status',
      help: "1 for the status of the task's open instance, else of its last.",
      series: tasks
        .filter(({ status }) => status)
        .map(({ name, group = '', status }) => [{ name, group, status: status! }, 1]),
    },
    family('rows_total', 'Rows written, over all runs.', ({ rows }) => rows),
    family('bad_rows_total', 'Rows set aside, over the runs that succeeded.', ({ rowsBad }) => rowsBad),
    family(
      'failed',
      '1 when the instance that ended last has failed.',
      ({ lastInstance }) => lastInstance && Number(lastInstance.status === 'FAILED'),
    ),
    family('last_success_timestamp_seconds', 'When a run last succeeded.', ({ lastSuccessDate }) =>
      secondsOf(lastSuccessDate),
    ),
    family(
      'last_duration_seconds',
      'From the first start to the end of the instance that ended last.',
      ({ lastInstance: last }) =>
        last?.startDate ? secondsOf(last.endDate)! - secondsOf(last.startDate)! : null,
    ),
    family('open_seconds', 'How long ago its oldest open instance was due; 0 with none.', ({ openSince }) =>
      Math.max(0, now.getTime() / 1000 - (secondsOf(openSince) ?? Infinity)),
    ),
    {
      name: 'heddle_runners',
      help: "The runtime's runners in each state.",
      series: runtimes.flatMap((runtime) =>
        STATES.map((state): MetricFamily['series'][number] => [
          { runtime, state },
          runners.filter((runner) => runner.runtime === runtime && runner.state === state).length,
        ]),
      ),
    },
  ]);
}
