import type { Job } from '../../contract/jobs/job.ts';
import { renderMetrics, type Labels, type MetricFamily } from '../../platform/metrics.ts';
import type { JobState } from './state-store.ts';

/** Of a job whose engine cannot be reached, only the status is reported: its other series would be stale. */
export function jobMetrics(jobs: Job[], states: Map<string, JobState>): Promise<string> {
  const labels = ({ name, engine }: Job): Labels => ({ name, engine });
  const current = jobs.filter(({ status }) => status !== 'UNKNOWN');
  const family = (
    name: string,
    help: string,
    value: (job: Job) => number | null | undefined,
  ): MetricFamily => ({
    name: `heddle_job_${name}`,
    help,
    series: current.map((job) => [labels(job), value(job)]),
  });
  const taskStates = (job: Job): MetricFamily['series'] =>
    [...new Set(job.tasks.map(({ state }) => state))].map((state) => [
      { ...labels(job), state },
      job.tasks.filter((task) => task.state === state).length,
    ]);

  return renderMetrics([
    {
      name: 'heddle_job_status',
      help: "1 for the job's current status.",
      series: jobs.map((job) => [{ ...labels(job), status: job.status }, 1]),
    },
    { name: 'heddle_job_tasks', help: "The job's tasks in each state.", series: current.flatMap(taskStates) },
    family(
      'rows_total',
      'Rows processed successfully, over all runs.',
      ({ id }) => states.get(id)?.peak.rows,
    ),
    family('bad_rows_total', 'Rows rejected, over all runs.', ({ id }) => states.get(id)?.peak.rowsBad),
    family('rows_per_second', 'Good rows a second, now.', ({ throughput }) => throughput),
    family('counts_exact', '0 when the row counts are an estimate.', ({ exact, rows }) =>
      rows === null ? null : Number(exact),
    ),
    family('drifted', '1 when the engine differs from the spec.', ({ drift }) => Number(drift !== null)),
  ]);
}
