import type { ConnectionTest } from '../../contract/connection.ts';
import type { EngineSpec } from '../../contract/engines.ts';
import type { DatasetRef, Run } from '../../contract/history.ts';
import type { DesiredState, Job, JobSpec, JobStatus } from '../../contract/jobs/job.ts';
import type { EngineResource } from '../engines/index.ts';
import type { Findings, Lookup } from '../resources/index.ts';
import type { JobResource, TextConfig } from './job.ts';

/** One job as its engine reports it. The config and the traces hold secrets in clear. */
export interface Observed {
  /** Null when the engine knows the job and has nothing to say of it yet. */
  config: TextConfig | null;
  /** The state that the engine is keeping it in. Null while that cannot be told. */
  state: DesiredState | null;
  status: Exclude<JobStatus, 'LOST' | 'UNKNOWN'>;
  direction: Job['direction'];
  /** Of the job itself, apart from its tasks. */
  trace: string | null;
  /** It should be running, and the engine has lost it. Only Heddle can start it again. */
  stranded?: boolean;
  tasks: { id: number; state: string; worker: string | null; trace: string | null }[];
}

export type Step =
  | { name: 'create'; state: DesiredState }
  | { name: 'restart'; onlyFailed: boolean }
  | { name: 'configure' | 'pause' | 'resume' | 'stop' | 'delete' | 'recover' };

/** A job's counts over its whole life. */
export interface Totals extends Pick<Run, 'rows' | 'rowsBad' | 'measuredBy'> {
  /** Why the latest counts are an estimate. It may pass. */
  doubt: string | null;
  /** The estimates that went into the totals for good: how many, and the reason for the last. */
  flaws: number;
  flaw: string | null;
}

export interface Count {
  /** What the engine needs to go on counting. It is stored with the totals, and comes back in the next subject. */
  ledger: unknown;
  totals: Totals;
  /**
   * What a restart would do to the counts: nothing (`safe`); lose the latest, unless the job is paused first
   * (`moving`); or nothing, as the job is paused and its counters were read (`drained`) or are at zero (`fresh`).
   */
  restart: 'safe' | 'moving' | 'drained' | 'fresh';
  /** When the counted work began, if that was before Heddle first saw the job. */
  since: Date | null;
}

export interface Subject {
  job: JobResource;
  observed: Observed | undefined;
  ledger: unknown;
  /** Why Heddle is keeping it stopped: to move its offsets, which moves no rows, or to do some of its work for it. */
  held: 'offsets' | 'work' | null;
}

export interface JobDatasets {
  reads: DatasetRef[];
  writes: DatasetRef[];
  /** As in a `Usage`. */
  pairs?: [read: number, write: number][];
  deadLetters: DatasetRef | null;
  group: string | null;
}

/** One engine, at one revision. It may remember what it likes between sweeps. */
export interface EngineSession {
  /** Every job on the engine, by its name there. `known` are those that Heddle has for it. */
  observe(known: JobResource[], signal: AbortSignal): Promise<Map<string, Observed>>;
  apply(step: Step, job: JobResource, observed: Observed | undefined, signal: AbortSignal): Promise<void>;
  /** In the order given. Call it after `observe`. What cannot be read makes a count inexact, and does not throw. */
  count(subjects: Subject[], signal: AbortSignal): Promise<Count[]>;
  datasets(job: JobResource, observed: Observed | undefined): JobDatasets;
  secretKeys(config: TextConfig, signal: AbortSignal): Promise<string[]>;
}

/** A type of engine. The jobs feature knows engines only through this. */
export interface JobEngine {
  category: Job['connectorCategory'];
  describe(spec: JobSpec): Pick<Job, 'connectorType' | 'direction' | 'deadLetterTopic'>;
  /** The consumer group that it reads with, if it reads from Kafka. */
  groupOf(spec: JobSpec): string;
  /** What is stored of a written job's config. Throws `invalid` for one of the wrong shape. */
  normalize(input: JobSpec): Pick<JobSpec, 'connectorConfig' | 'udfUpload'>;
  /** Where the secret under the config's `key` is sent. */
  destinations(spec: JobSpec, key: string): unknown;
  /** Throws `invalid` with an error for each key, or `unavailable`. Its paths begin inside the config. */
  validate(
    engine: EngineSpec,
    spec: JobSpec,
    write: { previous: JobResource | undefined; mustBeNew: boolean; lookup: Lookup },
  ): Promise<Findings>;
  /** Throws `conflict` for a job that the engine lists and can take no order for. */
  requireReachable(spec: JobSpec): void;
  /** The config that the engine should hold for a spec. */
  render(spec: JobSpec, observed: TextConfig | null): TextConfig;
  /** The spec that renders to what the engine holds. */
  absorb(spec: JobSpec, observed: TextConfig): JobSpec;
  test(engine: EngineSpec, signal: AbortSignal): Promise<ConnectionTest>;
  open(engine: EngineResource): EngineSession;
}

export type JobEngines = Record<EngineSpec['type'], JobEngine>;
