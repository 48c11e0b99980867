import type { RestartAttempt } from '../../contract/jobs/index.ts';
import type { JobConfig } from '../../contract/jobs/job.ts';

const DEFAULTS = { maxAttempts: 5, delaySeconds: 10, maxDelaySeconds: 600 };
/** A job that ran this long after a restart has recovered, and its next failure begins a new streak. */
const RECOVERED_MS = 10 * 60_000;

/** An attempt, with the revision and the restart order that it left the job at. */
export interface Attempt extends RestartAttempt {
  revision: number;
  order: number;
}

export interface Failure {
  since: string;
  revision: number;
  /** The job's latest restart order. */
  order: number;
}

/** The next automatic restart of a failed job; `gaveUp` once the limit is reached. */
export function nextRestart(
  policy: NonNullable<JobConfig['autoRestart']>,
  failure: Failure,
  last: Attempt | undefined,
): { attempt: number; due: Date } | 'gaveUp' {
  const { maxAttempts, delaySeconds, maxDelaySeconds } = {
    ...DEFAULTS,
    ...(typeof policy === 'object' && policy),
  };
  const since = Date.parse(failure.since);
  const untouched = last?.revision === failure.revision && last.order === failure.order;
  const done = untouched && since - Date.parse(last.date) < RECOVERED_MS ? last.attempt : 0;
  if (done >= maxAttempts) return 'gaveUp';
  return {
    attempt: done + 1,
    due: new Date(since + 1000 * Math.min(maxDelaySeconds, delaySeconds * 2 ** done)),
  };
}
