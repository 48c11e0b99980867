import type { Platform } from '../../platform/feature.ts';
import type { Tenure } from '../../platform/loop.ts';
import { isMongoDown } from '../../platform/mongo.ts';
import { same } from '../../platform/same.ts';
import type { Datasets, Usage } from '../datasets/index.ts';
import { allows, type EngineResource } from '../engines/index.ts';
import type { Health } from '../health/index.ts';
import type { HistoryStore, RunRecord } from '../history/index.ts';
import { ClientCache } from '../resources/index.ts';
import type { Samples } from '../samples/index.ts';
import { adopt, importJob, type OpenEngine } from './drift.ts';
import type { JobEngines, Observed } from './job-engine.ts';
import { activeHold, connectorOf, ENGINE_LOOP, engineOf, ordered, type JobResource } from './job.ts';
import type { JobSet } from './rules.ts';
import { figuresOf, standingOf, type JobState, type JobStateStore } from './state-store.ts';
import { StepRunner } from './step-runner.ts';
import { TrackedJob, type SweepContext, type Verdict } from './tracked-job.ts';

export interface SweeperParts {
  platform: Platform;
  jobs: JobSet;
  jobEngines: JobEngines;
  states: JobStateStore;
  history: HistoryStore;
  samples: Samples;
  datasets: Datasets;
  health: Health;
}

/** A job as a sweep left it. */
export interface Swept {
  job: JobResource;
  state: JobState;
  run: RunRecord;
  /** No order was waiting or being carried out. */
  settled: boolean;
}

function usageOf(job: JobResource, { datasets, status }: JobState, { type }: OpenEngine): Usage {
  const { reads, writes, pairs = [], deadLetters, group } = datasets;
  const running = status === 'RUNNING' || status === 'DEGRADED';
  const { connectorType } = type.describe(job.masked);
  return {
    id: job.id,
    kind: 'job',
    name: job.name,
    type: connectorType,
    running,
    group,
    reads,
    writes: [...writes, ...(deadLetters ? [deadLetters] : [])],
    pairs,
  };
}

/** Observes, counts and reconciles the jobs of one engine, for as long as this server holds its lease. */
export class EngineSweeper {
  readonly #parts: SweeperParts;
  readonly #tenure: Tenure;
  readonly #steps: StepRunner;
  readonly #sessions = new ClientCache<OpenEngine>();
  readonly #tracked = new Map<string, TrackedJob>();
  #lastSweep: number | undefined;

  constructor(parts: SweeperParts, tenure: Tenure) {
    const { clock, log, loops } = parts.platform;
    this.#parts = parts;
    this.#tenure = tenure;
    this.#steps = new StepRunner(
      clock,
      log,
      () => tenure.signal.aborted || loops.wake(ENGINE_LOOP, tenure.key),
    );
  }

  /** Throws if the engine cannot be observed, having changed nothing. */
  async sweep(resource: EngineResource, signal: AbortSignal): Promise<Swept[]> {
    const { jobEngines, platform } = this.#parts;
    const type = jobEngines[resource.masked.type];
    const engine = this.#sessions.get(resource, () => ({
      name: resource.name,
      type,
      session: type.open(resource),
    }));
    for (const [id, outcome] of this.#steps.collect()) this.#tracked.get(id)?.absorb(outcome);

    // Jobs are read first, so that what the engine reports is never older than what is asked of it.
    const known = await this.jobs();
    const observations = await engine.session.observe(known, signal);
    const found = resource.deleted ? [] : await this.#import(engine, known, observations, signal);
    const jobs = withoutSuccessors([...known, ...found]);
    await this.#track(jobs);

    const now = platform.clock.now();
    const subjects = jobs.map((job) => ({
      job,
      observed: observations.get(connectorOf(job.masked)),
      ledger: this.#tracked.get(job.id)!.ledger,
      held:
        activeHold(job.control, now) &&
        (job.control.hold?.movesOffsets ? ('offsets' as const) : ('work' as const)),
    }));
    const counts = await engine.session.count(subjects, signal);
    const context: SweepContext = {
      engine,
      access: resource.masked.access ?? 'manage',
      steps: this.#steps,
      now: platform.clock.now(),
      signal,
    };
    const verdicts: Verdict[] = [];
    for (const [index, { job, observed }] of subjects.entries()) {
      await this.#alone(job.name, async () =>
        verdicts.push(await this.#tracked.get(job.id)!.judge(job, observed, counts[index]!, context)),
      );
    }

    signal.throwIfAborted();
    await this.#store(verdicts, context, await this.#blindSince(resource, context.now));
    for (const verdict of verdicts)
      await this.#alone(verdict.job.name, () => this.#act(verdict, resource, context));
    return verdicts.filter(({ gone }) => !gone);
  }

  /** The engine's jobs, the deleted ones included. */
  async jobs(): Promise<JobResource[]> {
    return (await this.#parts.jobs.all({ tombstones: true })).filter(
      ({ masked }) => engineOf(masked) === this.#tenure.key,
    );
  }

  /** Removes what is left of a deleted job, except its history. */
  async purge({ id }: JobResource): Promise<void> {
    const { jobs, states, history, datasets, platform } = this.#parts;
    await Promise.all([history.release(id, platform.clock.now()), datasets.forget(id), states.delete(id)]);
    await jobs.purge(id);
    this.#tracked.delete(id);
    this.#steps.forget(id);
    platform.loops.wake(ENGINE_LOOP, this.#tenure.key);
  }

  async #import(
    engine: OpenEngine,
    known: JobResource[],
    observations: Map<string, Observed>,
    signal: AbortSignal,
  ): Promise<JobResource[]> {
    const taken = new Set(known.map(({ masked }) => connectorOf(masked)));
    const found: (JobResource | undefined)[] = [];
    for (const [connector, observed] of observations) {
      if (taken.has(connector)) continue;
      await this.#alone(connector, async () =>
        found.push(await importJob(this.#parts.jobs, engine, connector, observed, signal)),
      );
    }
    return found.filter((job) => job !== undefined);
  }

  async #track(jobs: JobResource[]): Promise<void> {
    const ids = jobs.map(({ id }) => id).filter((id) => !this.#tracked.has(id));
    if (ids.length === 0) return;
    const [states, runs] = await Promise.all([this.#parts.states.find(ids), this.#parts.history.newest(ids)]);
    for (const id of ids) this.#tracked.set(id, new TrackedJob(states.get(id), runs.get(id)));
  }

  /** The ledger goes before the state, which is made from it again. A sample that is written twice is harmless. */
  async #store(
    verdicts: Verdict[],
    { engine, now }: SweepContext,
    blindSince: Date | undefined,
  ): Promise<void> {
    const { history, states, samples, datasets } = this.#parts;
    const { fence } = this.#tenure;
    const changed = (part: (state: JobState, job: JobResource) => unknown): Verdict[] =>
      verdicts.filter(({ job, before, state }) => !before || !same(part(before, job), part(state, job)));

    const sampleOf = ({ totals: { rows, rowsBad } }: JobState): Record<string, number | null> => ({
      rows,
      rowsBad,
    });
    try {
      await Promise.all([
        history.save(
          verdicts.flatMap(({ runWrites }) => runWrites),
          fence,
        ),
        samples.record(
          changed(sampleOf).flatMap(({ before, state }) => {
            const series = `job/${state.id}`;
            const sample = { series, time: now, values: sampleOf(state) };
            // Rows that moved while nobody watched would otherwise all fall in one step.
            return before && blindSince ? [{ series, time: blindSince, values: {} }, sample] : sample;
          }),
        ),
        ...changed(({ status, datasets: used, applied }) => [status, used, applied.revision]).map(
          ({ job, state }) => datasets.record(usageOf(job, state, engine)),
        ),
      ]);
      if (changed(figuresOf).length > 0) {
        const fresh = new Map(verdicts.map(({ state }) => [state.id, state]));
        const all = [...this.#tracked].flatMap(([id, tracked]) => fresh.get(id) ?? tracked.state ?? []);
        await states.saveFigures(engine.name, all, fence);
      }
      await states.saveStandings(
        changed(standingOf).map(({ state }) => state),
        fence,
      );
    } catch (error) {
      // Some of the writes may have landed, so what is stored is read again.
      this.#tracked.clear();
      throw error;
    }
    for (const verdict of verdicts) this.#tracked.get(verdict.job.id)!.commit(verdict);
  }

  /** Set if the engine has not been swept for a while. */
  async #blindSince(resource: EngineResource, now: Date): Promise<Date | undefined> {
    const { health, platform } = this.#parts;
    const source = { source: resource.masked.type, name: resource.name };
    const last = this.#lastSweep ?? Date.parse((await health.snapshot())(source).lastSuccess ?? '');
    this.#lastSweep = now.getTime();
    return now.getTime() - last > Math.max(60, 4 * platform.config.pollSeconds) * 1000
      ? new Date(last + 1)
      : undefined;
  }

  async #act(
    { job, observed, next, differs, gone }: Verdict,
    resource: EngineResource,
    { engine, signal }: SweepContext,
  ): Promise<void> {
    const { jobs } = this.#parts;
    if (gone) return this.purge(job);
    if (next)
      return this.#steps.start(job, next, () =>
        engine.session.apply(next.step, job, observed, this.#tenure.signal),
      );
    if (!differs) return;

    const { managed } = job.control;
    const { onDrift } = job.masked.jobConfig ?? {};
    if (managed ? onDrift === 'adopt' : observed) await adopt(jobs, engine, job, observed, { signal });
    else if (managed && onDrift === 'revert' && allows(resource.masked, 'manage')) {
      await jobs.steer(job.name, ({ control }) =>
        ordered(control, ['config', 'state'], 'onDrift', control.notice),
      );
    }
  }

  /** One job's trouble is logged, and leaves the others alone. */
  async #alone(job: string, work: () => Promise<unknown>): Promise<void> {
    await work().catch((err: unknown) => {
      if (isMongoDown(err) || this.#tenure.signal.aborted) throw err;
      this.#parts.platform.log.warn({ err, job }, 'a job was left out of a sweep');
    });
  }
}

/** A job that takes the connector of a deleted one waits until that is gone. */
function withoutSuccessors(jobs: JobResource[]): JobResource[] {
  const byConnector = new Map<string, JobResource>();
  for (const job of jobs.toSorted(
    (a, b) => Number(a.deleted) - Number(b.deleted) || b.id.localeCompare(a.id),
  )) {
    byConnector.set(connectorOf(job.masked), job);
  }
  return [...byConnector.values()];
}
