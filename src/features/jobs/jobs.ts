import { setTimeout as sleep } from 'node:timers/promises';
import type { JobAction } from '../../contract/jobs/index.ts';
import type { Job, JobSlot } from '../../contract/jobs/job.ts';
import { withDeadline } from '../../platform/deadline.ts';
import { HeddleError } from '../../platform/errors.ts';
import type { Feature, Platform } from '../../platform/feature.ts';
import type { Datasets } from '../datasets/index.ts';
import { requireAccess, type EngineResource, type Engines } from '../engines/index.ts';
import type { Health } from '../health/index.ts';
import type { HistoryStore } from '../history/index.ts';
import type { Resources } from '../resources/index.ts';
import type { Samples } from '../samples/index.ts';
import { adopt } from './drift.ts';
import { engineLoop, type SweepListener } from './engine-loop.ts';
import type { JobEngine, JobEngines } from './job-engine.ts';
import { connectorOf, engineOf, ordered, type JobControl, type JobResource } from './job.ts';
import { jobMetrics } from './metrics.ts';
import { refuseOwned } from './owned.ts';
import { jobRules, type JobSet } from './rules.ts';
import { JobStateStore, type JobState } from './state-store.ts';
import { jobView } from './view.ts';

const HOLD_MS = 20_000;
const SETTLE_LIMIT_MS = 90_000;
const DESIRED_STATES = { pause: 'PAUSED', resume: 'RUNNING', stop: 'STOPPED' } as const;

export interface JobParts {
  resources: Resources;
  engines: Engines;
  jobEngines: JobEngines;
  health: Health;
  history: HistoryStore;
  samples: Samples;
  datasets: Datasets;
}

/** Gives the slots of those jobs that have one, by the job's id. */
type SlotReader = (jobs: JobResource[]) => Promise<Map<string, JobSlot>>;

export interface Order {
  by: string;
  /** Why, when Heddle itself gives the order. It is shown with the job. */
  notice?: string;
  onlyFailed?: boolean;
  dryRun?: boolean;
}

/** Jobs, for the other features. Every change is stored as an order, which the engine's sweep then carries out. */
export class Jobs {
  readonly set: JobSet;
  readonly #platform: Platform;
  readonly #parts: JobParts;
  readonly #states: JobStateStore;
  readonly #listeners: SweepListener[] = [];
  #slotsOf: SlotReader | undefined;

  constructor(platform: Platform, parts: JobParts) {
    this.#platform = platform;
    this.#parts = parts;
    this.#states = new JobStateStore(platform.db);
    this.set = parts.resources.register(
      jobRules({
        ...parts,
        platform,
        states: this.#states,
        present: async (jobs, brief) => (await this.#present(jobs, brief)).views,
        isLeaving: (claim) => this.set.isLeaving(claim),
      }),
    );
    parts.health.watch(async () =>
      (await parts.engines.all()).map(({ name, masked }) => ({ source: masked.type, name })),
    );
  }

  /** Every job, without traces. */
  async views(): Promise<Job[]> {
    return this.set.present(await this.set.all(), true);
  }

  engineOf(job: JobResource): Promise<EngineResource> {
    return this.#parts.engines.get(engineOf(job.masked));
  }

  typeOf(engine: EngineResource): JobEngine {
    return this.#parts.jobEngines[engine.masked.type];
  }

  /** For policies. The listener runs after each sweep, under the engine's lease. */
  afterSweep(listener: SweepListener): void {
    this.#listeners.push(listener);
  }

  showSlots(reader: SlotReader): void {
    this.#slotsOf = reader;
  }

  act(
    name: string,
    action: JobAction,
    { by, notice, onlyFailed = false, dryRun }: Order,
  ): Promise<JobResource> {
    return this.set.steer(name, async (job) => {
      const { control } = job;
      if (action !== 'restart') refuseOwned(job);
      await this.#requireOrderable(job, action === 'restart' ? 'operate' : 'manage');
      if (action === 'restart' && control.desiredState === 'STOPPED') {
        throw new HeddleError('conflict', `The job "${name}" is stopped, so it has nothing to restart.`, {
          hint: 'Resume it.',
        });
      }
      if (dryRun) return control;
      if (action === 'restart') return { ...ordered(control, ['restart'], by, notice), onlyFailed };
      return { ...ordered(control, ['state'], by, notice), desiredState: DESIRED_STATES[action] };
    });
  }

  /** Has the config sent again if the engine's differs, even before a sweep has seen that. */
  reassert(name: string, by: string): Promise<JobResource> {
    return this.set.steer(name, ({ control }) => ordered(control, ['config'], by, control.notice));
  }

  revertDrift(name: string, by: string): Promise<JobResource> {
    return this.set.steer(name, async (job) => {
      requireAccess((await this.#drifted(job)).masked, 'manage');
      return ordered(job.control, ['config', 'state'], by);
    });
  }

  async adoptDrift(name: string, by: string, signal: AbortSignal): Promise<void> {
    const job = await this.set.get(name);
    refuseOwned(job);
    const engine = await this.#drifted(job);
    const type = this.typeOf(engine);
    const session = type.open(engine);
    const observed = (await session.observe([job], signal)).get(connectorOf(job.masked));
    if (!(await adopt(this.set, { name: engine.name, type, session }, job, observed, { by, signal }))) {
      throw new HeddleError('conflict', `The job "${name}" changed meanwhile.`, {
        hint: 'Look at its drift again.',
      });
    }
  }

  /** Waits until `reached`, or the job is settled. Throws `unavailable` if a step fails or the engine is out of reach. */
  async untilSettled(
    name: string,
    signal?: AbortSignal,
    reached = (job: Job): boolean | Promise<boolean> => job.settled,
  ): Promise<Job> {
    const started = await this.set.get(name);
    const errorBefore = (await this.#states.find([started.id])).get(started.id)?.stepError;
    return withDeadline(signal, SETTLE_LIMIT_MS, async (deadline) => {
      for (; !deadline.aborted; await sleep(100)) {
        const { views, states } = await this.#present([await this.set.get(name)], false);
        const job = views[0]!;
        if (await reached(job)) return job;
        const stepError = states.get(job.id)?.stepError;
        if (job.status === 'UNKNOWN' || (stepError && stepError !== errorBefore))
          throw new HeddleError('unavailable', job.error ?? 'The engine cannot be reached.');
      }
      signal?.throwIfAborted();
      throw new HeddleError('unavailable', `The engine did not carry out the order for "${name}" in time.`);
    });
  }

  /**
   * Stops a job, runs `work`, and lets the job go back to its desired state. Meanwhile nothing counts as drift.
   * If this server dies, the hold lapses by itself. With `movesOffsets`, offsets that move meanwhile are not rows.
   */
  async whileStopped<T>(
    name: string,
    { by, notice, movesOffsets = false }: { by: string; notice: string; movesOffsets?: boolean },
    work: (signal: AbortSignal) => Promise<T>,
  ): Promise<T> {
    const { clock, leases } = this.#platform;
    const job = await this.set.get(name);
    await this.#requireOrderable(job, 'manage');
    const busy = (): Error =>
      new HeddleError('conflict', `Heddle is already working on the job "${name}".`, {
        hint: 'Try again when that is done.',
      });
    const steer = (change: (control: JobControl) => JobControl): Promise<unknown> =>
      this.set.steer(name, ({ control }) => change(control));
    const held = (control: JobControl): JobControl => ({
      ...control,
      hold: { notice, movesOffsets, until: new Date(clock.now().getTime() + HOLD_MS) },
    });

    return leases.hold(`job/${job.id}`, busy, async ({ signal }) => {
      // An order of its own, or the hold before this one could pass for it.
      let extended = steer((control) => held(ordered(control, ['state'], by, control.notice)));
      await extended;
      const renewal = setInterval(() => void (extended = steer(held).catch(() => {})), HOLD_MS / 4);
      try {
        const { status } = await this.untilSettled(name, signal);
        if (status !== 'STOPPED')
          throw new HeddleError('unavailable', `The job "${name}" did not stop; it is ${status}.`);
        return await work(signal);
      } finally {
        clearInterval(renewal);
        await extended;
        await steer((control) => ({ ...control, hold: null }));
      }
    });
  }

  feature(): Feature {
    return {
      loops: [
        engineLoop(
          { ...this.#parts, platform: this.#platform, jobs: this.set, states: this.#states },
          this.#listeners,
        ),
      ],
      metrics: async () => {
        const { views, states } = await this.#present(await this.set.all(), true);
        return jobMetrics(views, states);
      },
    };
  }

  async #present(
    jobs: JobResource[],
    brief: boolean,
  ): Promise<{ views: Job[]; states: Map<string, JobState> }> {
    const { engines, jobEngines, health } = this.#parts;
    const [states, statusOf, known, slots] = await Promise.all([
      brief ? this.#states.allBrief() : this.#states.find(jobs.map(({ id }) => id)),
      health.snapshot(),
      engines.all(),
      this.#slotsOf?.(jobs),
    ]);
    const now = this.#platform.clock.now();
    const views = jobs.map((job) => {
      const name = engineOf(job.masked);
      const source = known.find((engine) => engine.name === name)?.masked.type ?? 'connect';
      const slot = slots?.get(job.id) ?? null;
      return jobView(job, states.get(job.id), jobEngines[source], statusOf({ source, name }), now, slot);
    });
    return { views, states };
  }

  async #requireOrderable(job: JobResource, need: 'manage' | 'operate'): Promise<void> {
    const engine = (await this.engineOf(job)).masked;
    requireAccess(engine, need);
    this.#parts.jobEngines[engine.type].requireReachable(job.masked);
    if ((await this.set.view(job)).status !== 'LOST') return;
    throw new HeddleError('conflict', `The job "${job.name}" is gone from its engine.`, {
      hint: 'Write its spec again to create it anew, or delete it.',
    });
  }

  async #drifted(job: JobResource): Promise<EngineResource> {
    if (!(await this.set.view(job)).drift)
      throw new HeddleError('conflict', `The job "${job.name}" has not drifted.`);
    return this.engineOf(job);
  }
}
