import type { Job } from '../../contract/jobs/job.ts';
import { MAX_SET_ASIDE } from '../../contract/dead-letters/set-aside.ts';
import type { StoredSearch } from './store.ts';

/** After a search that got nowhere. Each search stops and starts the job. */
const REST_MS = 60_000;

/** Whether the policy should look at a job now. */
export function isDue(
  { status, settled, desiredState }: Pick<Job, 'status' | 'settled' | 'desiredState'>,
  last: Pick<StoredSearch, 'endDate' | 'rows'> | undefined,
  now: Date,
): boolean {
  if (!settled || desiredState !== 'RUNNING' || (status !== 'FAILED' && status !== 'DEGRADED')) return false;
  if (!last) return true;
  return last.endDate !== null && (last.rows.length > 0 || now.getTime() - last.endDate.getTime() >= REST_MS);
}

/** How many rows the policy may still set aside. A count per run would not bound it, since every failure ends a run. */
export function allowance(maxBadRows: number, openLetters: number): number {
  return Math.max(0, Math.min(MAX_SET_ASIDE, maxBadRows - openLetters));
}
