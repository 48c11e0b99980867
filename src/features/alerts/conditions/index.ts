import pLimit from 'p-limit';
import { ruleDefaults, type Condition } from '../../../contract/alerts/rule.ts';
import type { Task } from '../../../contract/batch/task.ts';
import type { Job } from '../../../contract/jobs/job.ts';
import type { SourceStatus } from '../../../contract/status.ts';
import type { Snapshot } from '../../catalog/index.ts';
import type { WatchedSlot } from '../../slots/index.ts';
import { selector } from '../patterns.ts';
import { badRows, jobFailed, watchedJobs, type Totals } from './jobs.ts';
import { readCluster } from './kafka.ts';
import { readZones, type Quarantine } from './landing.ts';
import { readSlots, readTables, type PipelineTables } from './pipelines.ts';
import { UNKNOWN, type ConditionOf, type Findings, type Verdict } from './reading.ts';
import { readSources } from './sources.ts';
import { readTasks } from './tasks.ts';

export type { Findings, Verdict } from './reading.ts';

const SAMPLE_READS = 8;

/** The stored state that rules are judged by. Nothing here calls Kafka or an engine. */
export interface Observations {
  /** MongoDB first. */
  sources(): Promise<SourceStatus[]>;
  jobs(): Promise<Job[]>;
  tasks(): Promise<Task[]>;
  slots(): Promise<WatchedSlot[]>;
  pipelineTables(): Promise<PipelineTables[]>;
  quarantines(): Promise<Quarantine[]>;
  /** The Kafka system of each engine. */
  engineSystems(): Promise<Map<string, string>>;
  /** Undefined if the job had no totals yet. */
  totalsAt(job: Job, time: Date): Promise<Totals | undefined>;
  systems(): Promise<string[]>;
  /** Null while the cluster cannot be read. */
  cluster(system: string): Promise<Snapshot | null>;
}

function once<T>(read: () => Promise<T>): () => Promise<T> {
  let result: Promise<T> | undefined;
  return () => (result ??= read());
}

/** For one pass over all rules: reads the lists only if a rule needs them, and then once. */
export function sharedReads(observations: Observations): Observations {
  return {
    ...observations,
    sources: once(() => observations.sources()),
    jobs: once(() => observations.jobs()),
    tasks: once(() => observations.tasks()),
    slots: once(() => observations.slots()),
    pipelineTables: once(() => observations.pipelineTables()),
    quarantines: once(() => observations.quarantines()),
  };
}

async function readJobs(
  condition: ConditionOf<'job-failed' | 'bad-rows'>,
  observations: Observations,
  now: Date,
): Promise<Findings> {
  const [jobs, sources] = await Promise.all([observations.jobs(), observations.sources()]);
  const systems = condition.type === 'bad-rows' ? await observations.engineSystems() : undefined;
  const statusOf = (kind: SourceStatus['source'], owner: string | undefined): SourceStatus | undefined =>
    sources.find(({ source, name }) => source === kind && name === owner);

  /** Totals that have stopped coming in would look like a job without bad rows. */
  function isCounted({ engine, measuredBy }: Job): boolean {
    const counters = statusOf('counters', engine);
    if (counters && !counters.up) return false;
    return measuredBy !== 'offsets' || statusOf('kafka', systems?.get(engine))?.up === true;
  }

  async function judge(job: Job): Promise<Verdict> {
    if (!statusOf(job.connectorCategory === 'connect' ? 'connect' : 'flink', job.engine)?.up) return UNKNOWN;
    if (condition.type === 'job-failed') return jobFailed(job);
    if (!isCounted(job)) return UNKNOWN;
    const start = new Date(now.getTime() - (condition.windowSeconds ?? ruleDefaults.windowSeconds) * 1000);
    return badRows(job, job.rowsBad ? await observations.totalsAt(job, start) : undefined, condition);
  }

  const readings = await pLimit(SAMPLE_READS).map(watchedJobs(jobs, condition), async (job) => ({
    subject: { job: job.name, engine: job.engine },
    verdict: await judge(job),
  }));
  return { readings };
}

/** Null when nothing can be said. */
export async function readCondition(
  condition: Condition,
  observations: Observations,
  now: Date,
): Promise<Findings | null> {
  if (condition.type === 'unreachable') {
    const sources = await observations.sources();
    // Without MongoDB the list holds nothing else, which must not read as if the others had been deleted.
    return sources[0]?.up ? { readings: readSources(sources, condition) } : null;
  }
  if (condition.type === 'job-failed' || condition.type === 'bad-rows')
    return readJobs(condition, observations, now);
  if (condition.type === 'task-failed' || condition.type === 'task-late')
    return { readings: readTasks(await observations.tasks(), condition, now) };
  if (condition.type === 'slot-retention')
    return { readings: readSlots(await observations.slots(), condition) };
  if (condition.type === 'table-stopped')
    return { readings: readTables(await observations.pipelineTables(), condition) };
  if (condition.type === 'files-quarantined')
    return { readings: readZones(await observations.quarantines(), condition) };
  const systems = (await observations.systems()).filter(selector(condition.systems));
  const snapshots = await Promise.all(systems.map((system) => observations.cluster(system)));
  return {
    readings: snapshots.flatMap((snapshot) => (snapshot ? readCluster(snapshot, condition) : [])),
    unreadSystems: systems.filter((_, index) => !snapshots[index]),
  };
}
