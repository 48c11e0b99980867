import { ruleDefaults } from '../../../contract/alerts/rule.ts';
import type { Job } from '../../../contract/jobs/job.ts';
import { matchesLabels } from '../../resources/index.ts';
import { selector } from '../patterns.ts';
import { CLEAR, count, duration, UNKNOWN, type ConditionOf, type Verdict } from './reading.ts';

export interface Totals {
  rows?: number | null;
  rowsBad?: number | null;
}

export function watchedJobs(jobs: Job[], condition: ConditionOf<'job-failed' | 'bad-rows'>): Job[] {
  const [named, onEngine] = [selector(condition.jobs), selector(condition.engines)];
  return jobs.filter(
    ({ name, engine, labels }) => named(name) && onEngine(engine) && matchesLabels(labels, condition.label),
  );
}

export function jobFailed({
  name,
  status,
  error,
  tasks,
}: Pick<Job, 'name' | 'status' | 'error' | 'tasks'>): Verdict {
  // A job is PENDING during each restart, which says nothing yet of how that will end.
  if (status === 'UNKNOWN' || status === 'PENDING') return UNKNOWN;
  const holds = (what: string): Verdict => ({
    is: 'holds',
    summary: `Job ${name} ${what}${error ? `: ${error}` : '.'}`,
  });
  if (status === 'FAILED') return holds('has failed');
  if (status === 'LOST') return holds('is gone from its engine');
  if (status !== 'DEGRADED') return CLEAR;
  const failed = tasks.filter(({ state }) => state === 'FAILED').length;
  // Flink restarts a job by itself, so a transform is DEGRADED without a failed task.
  return holds(
    failed > 0 ? `has lost ${failed} of its ${tasks.length} tasks` : 'is restarting after a failure',
  );
}

/** `before` is the job's totals at the start of the window; undefined if it had none yet. */
export function badRows(
  job: Pick<Job, 'name' | 'rows' | 'rowsBad' | 'exact' | 'managed'>,
  before: Totals | undefined,
  condition: ConditionOf<'bad-rows'>,
): Verdict {
  const {
    abovePercent,
    windowSeconds = ruleDefaults.windowSeconds,
    minRows = ruleDefaults.minRows,
  } = condition;
  // A connector that was found running may have brought its bad rows from long before.
  if (!before && !job.managed && job.rowsBad !== 0) return UNKNOWN;
  const start = before ?? { rows: 0, rowsBad: 0 };
  if (job.rows === null || job.rowsBad === null || start.rows == null || start.rowsBad == null)
    return UNKNOWN;
  const bad = job.rowsBad - start.rowsBad;
  const all = bad + Math.max(0, job.rows - start.rows);
  if (bad <= 0 || all < minRows || bad * 100 <= abovePercent * all) return CLEAR;
  const value = Number(((bad * 100) / all).toPrecision(3));
  const share = `${job.exact ? '' : 'about '}${count(bad)} of ${count(all)} rows (${value}%)`;
  return { is: 'holds', value, summary: `Job ${job.name} rejected ${share} in ${duration(windowSeconds)}.` };
}
