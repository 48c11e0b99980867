import type { Access } from '../../contract/engines.ts';
import type { DesiredState, JobStatus } from '../../contract/jobs/job.ts';
import type { Count, Observed, Step } from './job-engine.ts';
import type { Orders } from './job.ts';

/** How long each phase waits for the engine before it moves on regardless. */
const PATIENCE_MS = { draining: 15_000, resetting: 10_000, leaving: 0, landing: 30_000 };
/** An engine may go on reporting a failure for a moment after the restart that cures it. */
const STALE_FAILURE_MS = 3000;

export interface Desired {
  revision: number;
  orders: Orders;
  held: boolean;
  /** STOPPED while it is held. */
  state: DesiredState;
  onlyFailed: boolean;
  managed: boolean;
  deleted: boolean;
}

/** What has been carried out. A difference from `Desired` is work to do; a difference from the engine is drift. */
export interface Applied extends Pick<Desired, 'revision' | 'orders' | 'held'> {
  /** Counts the restarts and changes, each of which begins a new run. */
  generation: number;
  cause: 'restarted' | 'changed';
  /**
   * A restart, a change, a stop or a deletion destroys the counters. So the job is first paused until they have been
   * read (`draining`), and stays paused until they are back at zero (`resetting`). Then it is told its desired state (`leaving`),
   * and Heddle waits for it to get there (`landing`).
   */
  transition: { phase: keyof typeof PATIENCE_MS; since: number } | null;
}

export interface Situation {
  desired: Desired;
  applied: Applied;
  observed: Pick<Observed, 'state' | 'status' | 'tasks' | 'stranded'> | undefined;
  configMatches: boolean;
  counts: Count['restart'];
  access: Access;
  /** The steps that failed lately, and are not to be tried yet. */
  postponed: Step['name'][];
  now: number;
}

export interface Plan {
  /** To store now. */
  applied: Applied;
  /** With what to store once it has succeeded. */
  next?: { step: Step; applied: Applied };
}

export const NOTHING_APPLIED: Applied = {
  revision: 0,
  orders: { config: 0, state: 0, restart: 0 },
  held: false,
  generation: 0,
  cause: 'changed',
  transition: null,
};

const STATE_STEPS = { RUNNING: 'resume', PAUSED: 'pause', STOPPED: 'stop' } as const;

function owed(desired: Desired, applied: Applied): Record<keyof Orders, boolean> {
  return {
    config: applied.revision !== desired.revision || applied.orders.config !== desired.orders.config,
    state: applied.held !== desired.held || applied.orders.state !== desired.orders.state,
    restart: applied.orders.restart !== desired.orders.restart,
  };
}

export function isSettled(desired: Desired, applied: Applied): boolean {
  return !applied.transition && !desired.deleted && !Object.values(owed(desired, applied)).includes(true);
}

function done({ desired, applied }: Situation, ...kinds: (keyof Orders)[]): Applied {
  const result = { ...applied, orders: { ...applied.orders } };
  for (const kind of kinds) result.orders[kind] = desired.orders[kind];
  if (kinds.includes('config')) result.revision = desired.revision;
  if (kinds.includes('state')) result.held = desired.held;
  return result;
}

const enter = (applied: Applied, phase: keyof typeof PATIENCE_MS, since: number): Applied => ({
  ...applied,
  transition: { phase, since },
});

/** Heddle has changed the job's state for its own ends, if it was draining, and then has to change it back. */
function leave(applied: Applied, now: number): Applied {
  return enter(
    applied,
    applied.transition && applied.transition.phase !== 'landing' ? 'leaving' : 'landing',
    now,
  );
}

function isWaiting({ applied: { transition }, now }: Situation, phase: keyof typeof PATIENCE_MS): boolean {
  return transition?.phase === phase && now - transition.since < PATIENCE_MS[phase];
}

function whenAbsent(situation: Situation): Plan {
  const { desired, applied, access, postponed, now } = situation;
  const all = done(situation, 'config', 'state', 'restart');
  if (owed(desired, applied).config && desired.managed && !desired.deleted && access === 'manage') {
    if (postponed.includes('create')) return { applied };
    const created = enter({ ...all, generation: applied.generation + 1 }, 'landing', now);
    return { applied, next: { step: { name: 'create', state: desired.state }, applied: created } };
  }
  return { applied: isWaiting(situation, 'landing') ? applied : { ...all, transition: null } };
}

/** The owed step that destroys the counters, if there is one. */
function disruption(situation: Situation): Plan['next'] {
  const { desired, applied, observed, access, counts, now } = situation;
  const due = owed(desired, applied);
  const anew = (kind: keyof Orders, cause: Applied['cause']): Applied => ({
    ...done(situation, kind),
    generation: applied.generation + 1,
    cause,
  });

  if (access === 'manage' && desired.deleted)
    return { step: { name: 'delete' }, applied: enter(applied, 'landing', now) };
  if (due.config) return { step: { name: 'configure' }, applied: leave(anew('config', 'changed'), now) };
  if (due.restart) {
    const restarted = anew('restart', 'restarted');
    const isDrained = counts !== 'safe' && applied.transition?.phase === 'draining';
    return {
      step: { name: 'restart', onlyFailed: desired.onlyFailed },
      applied: isDrained ? enter(restarted, 'resetting', now) : leave(restarted, now),
    };
  }
  if (due.state && desired.state === 'STOPPED' && (observed?.state !== 'STOPPED' || applied.transition)) {
    return { step: { name: 'stop' }, applied: enter(done(situation, 'state'), 'landing', now) };
  }
  return undefined;
}

function drainFirst(situation: Situation, next: NonNullable<Plan['next']>): Plan {
  const { applied, observed, counts, access, postponed, now } = situation;
  const sparesRunningTasks = next.step.name === 'restart' && next.step.onlyFailed;
  if (counts === 'safe' || sparesRunningTasks || access !== 'manage' || postponed.includes('pause'))
    return { applied, next };
  if (applied.transition?.phase !== 'draining') {
    const draining = enter(applied, 'draining', now);
    const isPaused = observed?.state === 'PAUSED' && !applied.transition;
    return { applied: draining, next: isPaused ? undefined : { step: { name: 'pause' }, applied: draining } };
  }
  const isPatient = isWaiting(situation, 'draining');
  if (isPatient && counts === 'moving') return { applied };
  // Paused tasks keep their old config, and would run with it for a moment when they are resumed.
  if (
    isPatient &&
    next.step.name === 'configure' &&
    observed?.state === 'PAUSED' &&
    !postponed.includes('stop')
  ) {
    return { applied, next: { step: { name: 'stop' }, applied } };
  }
  return { applied, next };
}

function recovery({ desired, applied, observed, access, postponed, now }: Situation): Plan | undefined {
  const isDue = observed?.stranded && desired.state === 'RUNNING' && access === 'manage';
  if (!isDue || desired.deleted || postponed.includes('recover')) return undefined;
  const anew = { ...applied, generation: applied.generation + 1, cause: 'restarted' as const };
  return { applied, next: { step: { name: 'recover' }, applied: enter(anew, 'landing', now) } };
}

function hasLanded({ desired, applied, observed, now }: Situation): boolean {
  const { status, tasks } = observed!;
  if (status === 'FAILED' || status === 'DEGRADED')
    return now - (applied.transition?.since ?? 0) >= STALE_FAILURE_MS;
  return status === 'FINISHED' || (status === desired.state && (status !== 'RUNNING' || tasks.length > 0));
}

function land(situation: Situation): Plan {
  const { desired, applied, observed, access, postponed, now } = situation;
  const name = STATE_STEPS[desired.state];
  const stateOwed = owed(desired, applied).state;
  const begins = stateOwed || (applied.transition !== null && applied.transition.phase !== 'landing');
  if (begins) {
    const landing = enter(done(situation, 'state'), 'landing', now);
    // After a pause of Heddle's own, the engine may still report the state from before it.
    const isThere = observed?.state === desired.state && !applied.transition;
    if (isThere || access !== 'manage') return { applied: landing };
    const leaving = applied.transition ? leave(applied, now) : applied;
    return {
      applied: leaving,
      next: postponed.includes(name) ? undefined : { step: { name }, applied: landing },
    };
  }
  return {
    applied:
      isWaiting(situation, 'landing') && !hasLanded(situation) ? applied : { ...applied, transition: null },
  };
}

/** The one next thing to do for a job. It is asked again after each sweep, so a crash at any point loses nothing. */
export function plan(given: Situation): Plan {
  if (!given.observed) return whenAbsent(given);
  const { desired, configMatches, access } = given;
  const moot: (keyof Orders)[] = [];
  if (configMatches || !desired.managed || access !== 'manage') moot.push('config');
  if (access === 'observe' || given.observed.state === 'STOPPED') moot.push('restart');
  if (access !== 'manage') moot.push('state');
  const situation = { ...given, applied: done(given, ...moot) };

  const next = disruption(situation);
  // A step that keeps failing must not keep the job paused, so the job lands until it is time to try again.
  if (next && !situation.postponed.includes(next.step.name)) return drainFirst(situation, next);
  if (isWaiting(situation, 'resetting') && given.counts !== 'fresh' && given.observed.status !== 'FAILED')
    return { applied: situation.applied };
  return recovery(situation) ?? land(situation);
}

/** What to show. Heddle's own brief pauses, and what the engine says while a step takes effect, are PENDING. */
export function shownStatus(desired: Desired, applied: Applied, observed: Situation['observed']): JobStatus {
  const { transition } = applied;
  if (!observed) return desired.managed && (transition || owed(desired, applied).config) ? 'PENDING' : 'LOST';
  const { status, tasks } = observed;
  if (!transition) return status;
  const isHalted = status === 'PAUSED' || status === 'STOPPED';
  if (transition.phase === 'draining' && !isHalted) return status;
  if (status === 'RUNNING') return tasks.length > 0 ? status : 'PENDING';
  return status === desired.state ? status : 'PENDING';
}
