import type { Access } from '../../contract/engines.ts';
import type { Drift, JobTask } from '../../contract/jobs/job.ts';
import { same } from '../../platform/same.ts';
import type { RunRecord, RunWrite } from '../history/index.ts';
import { scrub, secretsOf } from '../resources/index.ts';
import { findDrift, hasConfigOf, observedPair, type OpenEngine } from './drift.ts';
import type { Count, Observed } from './job-engine.ts';
import { activeHold, type JobResource } from './job.ts';
import {
  isSettled,
  NOTHING_APPLIED,
  plan,
  shownStatus,
  type Applied,
  type Desired,
  type Plan,
} from './plan.ts';
import { rootCause, shortenTrace } from './root-cause.ts';
import { advanceRuns, carriedBy, runWrites } from './runs.ts';
import type { JobState } from './state-store.ts';
import type { StepOutcome, StepRunner } from './step-runner.ts';
import { ThroughputWindow } from './throughput.ts';

export function desiredOf({ revision, control, deleted }: JobResource, now: Date): Desired {
  const { orders, onlyFailed, managed, desiredState } = control;
  const held = activeHold(control, now) !== null;
  return { revision, orders, held, state: held ? 'STOPPED' : desiredState, onlyFailed, managed, deleted };
}

export interface SweepContext {
  engine: OpenEngine;
  access: Access;
  steps: StepRunner;
  now: Date;
  signal: AbortSignal;
}

/** What one sweep decided for one job. Nothing of it is stored or started yet. */
export interface Verdict {
  job: JobResource;
  observed: Observed | undefined;
  before: JobState | undefined;
  state: JobState;
  run: RunRecord;
  runWrites: RunWrite[];
  next: Plan['next'];
  settled: boolean;
  /** The engine has differed from the job in two sweeps running, so this is no passing read of a worker that lags. */
  differs: boolean;
  /** The job is deleted, and nothing is left to do on the engine. */
  gone: boolean;
}

const higher = (a: number | null, b: number | null | undefined): number | null =>
  a === null ? null : Math.max(a, b ?? 0);

/** What the holder of an engine's lease remembers of one job between sweeps. */
export class TrackedJob {
  #state: JobState | undefined;
  #run: RunRecord | undefined;
  #applied: Applied;
  #stepError: string | null;
  #differed = false;
  #traces = new Map<string, { error: string; trace: string }>();
  readonly #window = new ThroughputWindow();

  constructor(state: JobState | undefined, run: RunRecord | undefined) {
    this.#state = state;
    this.#run = run;
    this.#applied = state?.applied ?? NOTHING_APPLIED;
    this.#stepError = state?.stepError ?? null;
  }

  get state(): JobState | undefined {
    return this.#state;
  }

  get ledger(): unknown {
    return carriedBy(this.#run)?.engine;
  }

  absorb({ applied, error }: StepOutcome): void {
    this.#applied = applied ?? this.#applied;
    this.#stepError = error ?? this.#stepError;
  }

  /** Call it once the verdict is stored. */
  commit({ state, run }: Pick<Verdict, 'state' | 'run'>): void {
    this.#state = state;
    this.#run = run;
    this.#applied = state.applied;
    this.#stepError = state.stepError;
  }

  async judge(
    job: JobResource,
    observed: Observed | undefined,
    count: Count,
    context: SweepContext,
  ): Promise<Verdict> {
    const { engine, access, steps, now, signal } = context;
    const before = this.#state;
    const desired = desiredOf(job, now);
    const configMatches = hasConfigOf(engine, job, observed);
    const busy = steps.isBusy(job.id);
    const situation = { desired, applied: this.#applied, observed, configMatches, access };
    const { applied, next }: Plan =
      busy || (observed && !observed.config && !job.deleted)
        ? { applied: this.#applied }
        : plan({ ...situation, counts: count.restart, postponed: steps.postponed(job), now: now.getTime() });

    const settled = !busy && !observed?.stranded && isSettled(desired, applied);
    const difference =
      settled && !desired.held ? await findDrift(engine, job, observed, configMatches, signal) : null;
    const differs = difference !== null && (this.#differed || Boolean(before?.drift));
    this.#differed = difference !== null;
    const drift: Drift | null =
      differs && desired.managed ? { ...difference, since: before?.drift?.since ?? now.toISOString() } : null;

    const status = shownStatus(desired, applied, observed);
    const { totals } = count;
    const peak = {
      rows: higher(totals.rows, before?.peak.rows),
      rowsBad: higher(totals.rowsBad, before?.peak.rowsBad),
    };
    const rate = this.#window.add(now.getTime(), totals.rows, totals.measuredBy);
    const state: JobState = {
      id: job.id,
      applied,
      status,
      statusDate: before?.status === status ? before.statusDate : now.toISOString(),
      direction: observed?.direction ?? before?.direction ?? null,
      ...(await this.#failures(job, observed, context)),
      stepError: settled ? null : this.#stepError,
      drift,
      datasets: engine.session.datasets(job, observed),
      totals,
      peak,
      throughput: ['RUNNING', 'DEGRADED', 'PENDING'].includes(status)
        ? rate && Math.max(0, rate)
        : totals.rows === null
          ? null
          : 0,
    };
    if (status === 'PENDING' && applied.transition) state.error = null;

    const gone = job.deleted && !busy && (!observed || access !== 'manage');
    const advance = advanceRuns(this.#run, {
      job,
      kind: engine.type.category,
      state,
      count,
      gone,
      busy,
      now,
    });
    const { writes, newest } = same(advance.run, this.#run)
      ? { writes: [], newest: advance.run }
      : runWrites(advance, this.#run, now);
    return {
      job,
      observed,
      before,
      state,
      run: newest,
      runWrites: writes,
      next: gone ? undefined : next,
      settled,
      differs,
      gone,
    };
  }

  /** A trace can be megabytes long and comes again with every sweep, so each is cleaned only once. */
  async #failures(
    job: JobResource,
    observed: Observed | undefined,
    { engine, signal }: SweepContext,
  ): Promise<Pick<JobState, 'tasks' | 'error'>> {
    const raw = [observed?.trace, ...(observed?.tasks ?? []).map(({ trace }) => trace)].filter(
      (trace) => trace != null,
    );
    const unseen = raw.some((trace) => !this.#traces.has(trace));
    const secrets = unseen
      ? [job, await observedPair(engine, job, observed?.config ?? {}, signal)].flatMap(secretsOf)
      : [];
    const clean = (trace: string): { error: string; trace: string } => {
      const scrubbed = scrub(trace, secrets);
      return { error: rootCause(scrubbed), trace: shortenTrace(scrubbed) };
    };
    this.#traces = new Map(raw.map((trace) => [trace, this.#traces.get(trace) ?? clean(trace)]));

    const tasks = (observed?.tasks ?? []).map(({ trace, ...task }): JobTask => ({
      ...task,
      error: null,
      trace: null,
      ...(trace !== null && this.#traces.get(trace)),
    }));
    return { tasks, error: raw[0] === undefined ? null : this.#traces.get(raw[0])!.error };
  }
}
