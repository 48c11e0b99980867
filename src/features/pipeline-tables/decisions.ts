import type { Job } from '../../contract/jobs/job.ts';
import { lacksColumn, type SyncedTable } from '../pipelines/index.ts';
import { isOutage, tableNamedIn } from '../rejected-rows/index.ts';
import type { Reading } from './reading.ts';
import type { TableState } from './store.ts';

/** Each sink of its own takes connections to the target. A stopped table has none, and does not count. */
export const MAX_OWN_SINKS = 20;
/** How many tables leave at once for a failure that names none. */
const GUESSES = 5;
/** A table that has had no trouble for this long returns to the shared sink. */
export const CALM_MS = 30 * 60_000;
/** The pipeline adds a column that the source has gained, and restarts the sink. That is given this long. */
const ADD_COLUMN_MS = 8000;

export function hasFailed(job: Job | undefined): job is Job & { status: 'FAILED' | 'DEGRADED' } {
  return job?.status === 'FAILED' || job?.status === 'DEGRADED';
}

/**
 * The next step of a table towards its goal. It is in one sink at a time, so that its changes stay in order:
 * it leaves one, its offset is taken when that sink has let go, and the next sink starts there.
 */
export function nextMove(
  placement: SyncedTable['placement'],
  { goal, carried }: Pick<TableState, 'goal' | 'carried'>,
): 'leave' | 'take-offset' | 'enter' | null {
  if (placement !== 'none') return placement === goal ? null : 'leave';
  if (carried === null) return 'take-offset';
  return goal === 'none' ? null : 'enter';
}

/**
 * The tables to take out of a shared sink that failed with this trace, given all that belong to it. A wrong guess
 * costs only a sink for a while. Where the trace names no table, the guilty one is among those that have waited longest.
 */
export function suspects(tables: Reading[], trace: string): Reading[] {
  if (isOutage(trace)) return [];
  const named = tableNamedIn(trace)?.replaceAll('"', '');
  const isNamed = ({ table: { target } }: Reading): boolean =>
    named === target.name || named === `${target.schema}.${target.name}`;
  const pool = tables.some(isNamed) ? tables.filter(isNamed) : tables;
  return pool
    .filter(({ table, progress }) => table.placement === 'shared' && progress && progress.at < progress.end)
    .sort((a, b) => (b.progress?.delaySeconds ?? 0) - (a.progress?.delaySeconds ?? 0))
    .slice(0, GUESSES);
}

export function awaitsColumn({ error, statusDate }: Pick<Job, 'error' | 'statusDate'>, now: Date): boolean {
  return lacksColumn(error ?? '') && now.getTime() - Date.parse(statusDate ?? '') < ADD_COLUMN_MS;
}

export function isTroubleOver({ state: { trouble }, job, progress }: Reading): boolean {
  if (!trouble || !progress || job?.status !== 'RUNNING') return false;
  return progress.at > trouble.offset || progress.at === progress.end;
}

export function freeSinks(tables: Reading[]): number {
  return Math.max(0, MAX_OWN_SINKS - tables.filter(({ state }) => state.goal === 'own').length);
}

/** The tables that no longer need a sink of their own. When none is free, they need not have been calm for long. */
export function recovered(tables: Reading[], now: Date): Reading[] {
  const calmMs = freeSinks(tables) === 0 ? 0 : CALM_MS;
  return tables.filter(
    ({ state: { goal, trouble, calmDate }, job }) =>
      goal === 'own' &&
      job?.status === 'RUNNING' &&
      !trouble &&
      calmDate !== null &&
      now.getTime() - calmDate.getTime() >= calmMs,
  );
}

/** Null unless retention has removed records that the sink had not read, and that are not yet counted. */
export function newlyMissed({ state: { missed }, progress }: Reading): TableState['missed'] | null {
  if (!progress) return null;
  const count = progress.start - Math.max(progress.at, missed.upTo);
  return count > 0 ? { count: missed.count + count, upTo: progress.start } : null;
}
