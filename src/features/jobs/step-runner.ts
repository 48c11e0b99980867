import pLimit from 'p-limit';
import { messageOf } from '../../platform/errors.ts';
import type { Logger } from '../../platform/log.ts';
import type { Clock } from '../../platform/clock.ts';
import { scrub, secretsOf } from '../resources/index.ts';
import type { Step } from './job-engine.ts';
import type { JobResource } from './job.ts';
import type { Applied } from './plan.ts';
import { rootCause } from './root-cause.ts';

const STEPS_AT_ONCE = 8;
const MAX_DELAY_MS = 300_000;

export interface StepOutcome {
  /** Undefined if the step failed. */
  applied: Applied | undefined;
  error: string | null;
}

interface Failure {
  /** A new write or order is tried at once. */
  jobVersion: number;
  count: number;
  retryAt: number;
}

/** Carries out steps beside the sweeps, one per job at a time, so that a step that hangs delays no other job. */
export class StepRunner {
  readonly #limit = pLimit(STEPS_AT_ONCE);
  readonly #busy = new Set<string>();
  readonly #failures = new Map<string, Map<Step['name'], Failure>>();
  readonly #clock: Clock;
  readonly #log: Logger;
  readonly #finished: () => void;
  #outcomes = new Map<string, StepOutcome>();

  constructor(clock: Clock, log: Logger, finished: () => void) {
    this.#clock = clock;
    this.#log = log;
    this.#finished = finished;
  }

  /** A job stays busy until its outcome is collected, so that no plan rests on an observation from before the step. */
  isBusy(id: string): boolean {
    return this.#busy.has(id);
  }

  /** Call it before observing. */
  collect(): Map<string, StepOutcome> {
    const outcomes = this.#outcomes;
    this.#outcomes = new Map();
    for (const id of outcomes.keys()) this.#busy.delete(id);
    return outcomes;
  }

  postponed({ id, version }: JobResource): Step['name'][] {
    const now = this.#clock.now().getTime();
    return [...(this.#failures.get(id) ?? [])].flatMap(([step, { jobVersion, retryAt }]) =>
      jobVersion === version && now < retryAt ? step : [],
    );
  }

  start(
    job: JobResource,
    { step, applied }: { step: Step; applied: Applied },
    carryOut: () => Promise<void>,
  ): void {
    this.#busy.add(job.id);
    void this.#limit(carryOut)
      .then(
        () => this.#succeeded(job, step, applied),
        (error: unknown) => this.#failed(job, step, error),
      )
      .then((outcome) => {
        this.#outcomes.set(job.id, outcome);
        this.#finished();
      });
  }

  forget(id: string): void {
    this.#failures.delete(id);
  }

  #succeeded(job: JobResource, step: Step, applied: Applied): StepOutcome {
    this.#log.info({ job: job.name, step: step.name }, 'carried out');
    this.#failures.get(job.id)?.delete(step.name);
    const transition = applied.transition && { ...applied.transition, since: this.#clock.now().getTime() };
    return { applied: { ...applied, transition }, error: null };
  }

  #failed(job: JobResource, step: Step, cause: unknown): StepOutcome {
    const error = `Heddle could not ${step.name} it: ${rootCause(scrub(messageOf(cause), secretsOf(job)))}`;
    const failures = this.#failures.get(job.id) ?? new Map<Step['name'], Failure>();
    const before = failures.get(step.name);
    const count = before?.jobVersion === job.version ? before.count + 1 : 1;
    const retryAt = this.#clock.now().getTime() + Math.min(MAX_DELAY_MS, 1000 * 2 ** count);
    this.#failures.set(job.id, failures.set(step.name, { jobVersion: job.version, count, retryAt }));
    this.#log.warn({ job: job.name, step: step.name, error }, 'a step failed');
    return { applied: undefined, error };
  }
}
