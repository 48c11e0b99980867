import pLimit from 'p-limit';
import { hasEnded, ifRefused, type FlinkJob } from '../../adapters/flink/index.ts';
import type { DatasetRef } from '../../contract/history.ts';
import { HeddleError } from '../../platform/errors.ts';
import type {
  Count,
  EngineSession,
  JobDatasets,
  JobResource,
  Observed,
  Step,
  Subject,
} from '../jobs/index.ts';
import { connectorOf } from '../jobs/index.ts';
import { scrub } from '../resources/index.ts';
import { FOREIGN_ID } from './config.ts';
import { advance, countOf, type Ledger, type Reading } from './counts.ts';
import { foreignJobs } from './foreign-jobs.ts';
import { blankReading, readTallies, SinkMeter } from './readings.ts';
import type { Site } from './site.ts';
import { conditionOf, deployedCondition, type Sighting } from './status.ts';
import { Steps } from './steps.ts';
import { flinkIdOf, type Deployment, type DeploymentStore } from './store.ts';

const JOBS_AT_ONCE = 8;

interface Seen {
  observed: Observed;
  readings: Reading[];
  since: Date | null;
}

/**
 * One Flink cluster, as the jobs feature sees it. Flink has no call that covers all jobs' failures or counts. It refuses
 * questions about a job that is just starting or has just expired, and that must not hide the others.
 */
export class FlinkSession implements EngineSession {
  readonly #site: Site;
  readonly #store: DeploymentStore;
  readonly #steps: Steps;
  readonly #meter: SinkMeter;
  #deployments = new Map<string, Deployment>();
  #seen = new Map<string, Seen>();
  #broker = '';

  constructor(site: Site, store: DeploymentStore) {
    this.#site = site;
    this.#store = store;
    this.#steps = new Steps(site, store);
    this.#meter = new SinkMeter(site.flink);
  }

  async observe(known: JobResource[], signal: AbortSignal): Promise<Map<string, Observed>> {
    // Flink first: a deployment says that it is being halted before its job ends.
    const jobs = await this.#site.flink.jobs(signal);
    const [deployments, { broker, secrets }] = await Promise.all([
      this.#store.all(this.#site.engine.name),
      this.#site.facts(),
    ]);
    const byId = new Map(jobs.map((job) => [job.jid, job]));
    const ids = new Set(known.map(({ id }) => id));
    const present = deployments.filter(({ id, deleted }) => ids.has(id) && !deleted);
    const limit = pLimit(JOBS_AT_ONCE);
    const seen = await Promise.all([
      ...present.map((own) =>
        limit(async () => [own.connector, await this.#own(own, byId.get(flinkIdOf(own)), signal)] as const),
      ),
      ...[...foreignJobs(jobs, known)].map(([name, job]) =>
        limit(async () => [name, await this.#foreign(job, signal)] as const),
      ),
    ]);
    this.#broker = broker;
    this.#deployments = new Map(deployments.map((deployment) => [deployment.id, deployment]));
    this.#seen = new Map(seen);
    return new Map(
      seen.map(([name, { observed }]) => {
        const tasks = observed.tasks.map((task) => ({
          ...task,
          trace: task.trace && scrub(task.trace, secrets),
        }));
        return [name, { ...observed, tasks }];
      }),
    );
  }

  async apply(
    step: Step,
    job: JobResource,
    observed: Observed | undefined,
    signal: AbortSignal,
  ): Promise<void> {
    await this.#steps.apply(step, job, observed, signal).catch(async (error: unknown) => {
      throw new HeddleError('upstream_error', await this.#site.reasonOf(error));
    });
  }

  /** Also forgets the deployments of jobs that are gone. */
  async count(subjects: Subject[]): Promise<Count[]> {
    const counts = subjects.map(({ job, ledger }) => {
      const deployment = this.#deployments.get(job.id);
      const seen = this.#seen.get(connectorOf(job.masked));
      const last = deployment?.deleted && deployment.reading ? [deployment.reading] : [];
      const readings = (deployment?.deleted ? last : seen?.readings) ?? [];
      return countOf(
        readings.reduce<Ledger | undefined>(advance, ledger as Ledger | undefined),
        seen?.since ?? null,
      );
    });
    const ids = new Set(subjects.map(({ job }) => job.id));
    for (const id of this.#deployments.keys()) if (!ids.has(id)) await this.#store.delete(id);
    return counts;
  }

  datasets({ id }: JobResource): JobDatasets {
    const { system } = this.#site;
    const topic = (name: string): DatasetRef => ({ namespace: `kafka://${this.#broker}`, name, system });
    const blueprint = this.#deployments.get(id)?.blueprint;
    const sql = blueprint?.kind === 'sql' ? blueprint : undefined;
    return {
      reads: blueprint?.reads.map(topic) ?? [],
      writes: blueprint?.writes.map(topic) ?? [],
      deadLetters: sql?.deadLetterTopic ? topic(sql.deadLetterTopic) : null,
      group: sql?.group ?? null,
    };
  }

  secretKeys(): Promise<string[]> {
    return Promise.resolve([]);
  }

  async #own(deployment: Deployment, job: FlinkJob | undefined, signal: AbortSignal): Promise<Seen> {
    const { hasState, halted, ended, blueprint, definition, reading } = deployment;
    const sighting = job && (await this.#sight(job, !hasState, signal));
    const isSql = blueprint.kind === 'sql';
    const current = await (
      isSql
        ? job && readTallies(this.#site.flink, deployment, signal)
        : sighting && this.#meter.read(sighting, signal)
    )?.catch(ifRefused());
    if (!halted && !hasState && (sighting?.checkpointTime || (isSql && current?.rows)))
      await this.#store.note(deployment, { hasState: true });
    if (!halted && !ended && job && hasEnded(job)) await this.#store.note(deployment, { ended: job.state });

    const known = isSql
      ? [reading?.lineage === String(deployment.lineage) ? reading : blankReading(deployment)]
      : [];
    return {
      observed: { ...deployedCondition(deployment, sighting), config: { definition } },
      readings: [...known, ...(current ? [current] : [])],
      since: null,
    };
  }

  async #foreign(job: FlinkJob, signal: AbortSignal): Promise<Seen> {
    const sighting = await this.#sight(job, false, signal);
    const reading = await this.#meter.read(sighting, signal).catch(ifRefused());
    return {
      observed: { ...conditionOf(sighting), config: { [FOREIGN_ID]: job.jid } },
      readings: reading ? [reading] : [],
      since: new Date(job['start-time']),
    };
  }

  async #sight(job: FlinkJob, withCheckpoint: boolean, signal: AbortSignal): Promise<Sighting> {
    const { flink } = this.#site;
    if (job.state === 'INITIALIZING' || (hasEnded(job) && job.state !== 'FAILED'))
      return { job, failures: [], checkpointTime: null };
    const failures = (await flink.failures(job.jid, signal).catch(ifRefused())) ?? [];
    const isNeeded = withCheckpoint || failures.length > 0;
    const checkpoint = isNeeded ? await flink.checkpoint(job.jid, signal).catch(ifRefused()) : null;
    return { job, failures, checkpointTime: checkpoint?.time ?? null };
  }
}
