import type { Run } from '../../contract/history.ts';
import type { JobStatus } from '../../contract/jobs/job.ts';
import { newId } from '../../platform/mongo.ts';
import { throughputOf, unmeasuredRun, type RunRecord, type RunWrite } from '../history/index.ts';
import type { Count, Totals } from './job-engine.ts';
import type { JobResource } from './job.ts';
import type { JobState } from './state-store.ts';

/** What the newest run carries so that counting can go on. A run's counts are the job's totals less `start`. */
export interface Carried {
  engine: unknown;
  totals: Totals;
  start: { rows: number; rowsBad: number; flaws: number };
  generation: number;
}

export interface Sighting {
  job: JobResource;
  kind: Run['kind'];
  state: Pick<JobState, 'status' | 'error' | 'applied' | 'datasets'>;
  count: Count;
  /** The job is deleted, and gone from its engine. */
  gone: boolean;
  /** A step is under way, and what the engine shows may be its work. */
  busy: boolean;
  now: Date;
}

const ENDINGS: Partial<Record<JobStatus, [reason: string, status: Run['status']]>> = {
  PAUSED: ['paused', 'SUCCEEDED'],
  STOPPED: ['stopped', 'SUCCEEDED'],
  FINISHED: ['finished', 'SUCCEEDED'],
  FAILED: ['failed', 'FAILED'],
  LOST: ['lost', 'CANCELED'],
};

export function carriedBy(run: RunRecord | undefined): Carried | undefined {
  return run?.ledger ? (JSON.parse(run.ledger) as Carried) : undefined;
}

function blankRun({ job, kind, now }: Sighting, number: number): RunRecord {
  return {
    ...unmeasuredRun(),
    id: newId(),
    owner: job.id,
    number,
    version: 0,
    taskId: job.masked.taskId ?? job.id,
    taskName: job.name,
    kind,
    status: null,
    revision: job.revision,
    startDate: now,
    measuredBy: null,
    schedule: 'continuous',
    submitBy: job.control.by,
    sources: [],
    targets: [],
    validation: {},
  };
}

function counted(run: RunRecord, carried: Carried, { job, state }: Sighting): RunRecord {
  const { totals, start } = carried;
  const since = (field: 'rows' | 'rowsBad'): number | null =>
    totals[field] === null ? null : Math.max(0, totals[field] - start[field]);
  const inexactReason = totals.doubt ?? (totals.flaws > start.flaws ? totals.flaw : null);
  const counts = {
    rows: since('rows'),
    rowsBad: since('rowsBad'),
    measuredBy: totals.measuredBy,
    exact: !inexactReason,
    inexactReason,
  };
  const updated = { ...run, ...counts, ledger: JSON.stringify(carried) };
  if (run.endDate) return updated;

  const limit = job.masked.jobConfig?.maxBadRows;
  const validation: Run['validation'] = {};
  if (limit !== undefined && counts.rowsBad !== null) {
    validation.maxBadRows = {
      passed: counts.rowsBad < limit,
      detail: `${counts.rowsBad} bad rows; the job pauses at ${limit}`,
    };
  }
  return { ...updated, validation, sources: state.datasets.reads, targets: state.datasets.writes };
}

function ended(run: RunRecord, carried: Carried, { job, state, gone, now }: Sighting): RunRecord {
  if (run.status !== 'RUNNING') return run;
  const superseded = carried.generation !== state.applied.generation;
  const deleted = job.control.finished ? ENDINGS.FINISHED : (['deleted', 'CANCELED'] as const);
  const ending = gone
    ? deleted
    : superseded
      ? ([state.applied.cause, 'SUCCEEDED'] as const)
      : ENDINGS[state.status];
  const error = superseded
    ? run.error
    : (state.error ?? (ending || state.status === 'PENDING' ? run.error : null));
  if (!ending) return { ...run, error };
  const failed = error !== null || Object.values(run.validation).some(({ passed }) => !passed);
  return { ...run, error, endDate: now, endReason: ending[0], status: failed ? 'FAILED' : ending[1] };
}

function isDue(
  run: RunRecord,
  carried: Carried,
  { state: { status, applied }, gone, busy }: Sighting,
): boolean {
  if (run.status === 'RUNNING' || gone || busy) return false;
  // A job can start and fail between two sweeps. That is a run too, but one failure is only one run.
  if (status === 'FAILED') return run.endReason !== 'failed' || carried.generation !== applied.generation;
  return status === 'RUNNING' || status === 'DEGRADED';
}

/**
 * A job's runs after one more sweep: its newest, and before that the one that it replaces, if any.
 * Rows that are confirmed after a run has ended still go to that run, until the next begins.
 */
export function advanceRuns(
  newest: RunRecord | undefined,
  sighting: Sighting,
): { run: RunRecord; replaced?: RunRecord } {
  const { count, state, now } = sighting;
  const before = carriedBy(newest);
  const { generation } = state.applied;
  const carried: Carried = {
    start: { rows: 0, rowsBad: 0, flaws: 0 },
    generation,
    ...before,
    engine: count.ledger,
    totals: count.totals,
  };
  const current = newest ?? blankRun(sighting, 1);
  const run = ended(counted(current, carried, sighting), carried, sighting);
  if (!isDue(run, carried, sighting)) return { run };

  const begin = (blank: RunRecord, start: Carried['start']): RunRecord => {
    const next = { ...carried, start, generation };
    return ended(counted({ ...blank, status: 'RUNNING' }, next, sighting), next, sighting);
  };
  if (!before || current.status === null) {
    const { id, version } = current;
    return {
      run: begin(
        { ...blankRun(sighting, 1), id, version, startDate: newest ? now : (count.since ?? now) },
        carried.start,
      ),
    };
  }
  // What moved since the last sweep is the new run's work.
  const replaced = ended(counted(current, before, sighting), before, sighting);
  const { rows, rowsBad, flaws } = before.totals;
  return {
    replaced,
    run: begin(blankRun(sighting, current.number + 1), { rows: rows ?? 0, rowsBad: rowsBad ?? 0, flaws }),
  };
}

/**
 * The writes that store an advance, in an order that is safe to cut off anywhere: the old run ends, the new one takes
 * the ledger, and only then does the old one give it up.
 */
export function runWrites(
  { run, replaced }: { run: RunRecord; replaced?: RunRecord },
  stored: RunRecord | undefined,
  now: Date,
): { writes: RunWrite[]; newest: RunRecord } {
  const stamp = (record: RunRecord): RunRecord => ({
    ...record,
    throughput: throughputOf(record, now),
    version: record.version + 1,
  });
  const newest = stamp(run);
  if (!replaced) return { writes: [{ record: newest, stored }], newest };
  const closed = stamp(replaced);
  return {
    writes: [closed, newest, stamp({ ...closed, ledger: null })].map((record) => ({ record })),
    newest,
  };
}
