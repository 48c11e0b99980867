import { MASK } from '../../contract/fields.ts';
import { jobKind, type Drift, type JobSpec } from '../../contract/jobs/job.ts';
import { DEFAULT_NAME } from '../../contract/systems.ts';
import { same } from '../../platform/same.ts';
import { diffSpecs, maskSecrets, type Path } from '../resources/index.ts';
import type { EngineSession, JobEngine, Observed } from './job-engine.ts';
import { claimOf, newControl, type JobResource, type TextConfig } from './job.ts';
import type { JobSet } from './rules.ts';

const BY_ENGINE = 'engine';

/** An engine, ready to be asked. */
export interface OpenEngine {
  name: string;
  type: JobEngine;
  session: EngineSession;
}

/** What was a secret in the spec stays one, even if the plugin that said so is gone. */
async function secretPaths(
  { session }: OpenEngine,
  config: TextConfig,
  job: JobResource | undefined,
  signal: AbortSignal,
): Promise<Path[]> {
  const known = Object.entries(job?.masked.connectorConfig ?? {}).flatMap(([key, value]) =>
    value === MASK ? key : [],
  );
  return [...known, ...(await session.secretKeys(config, signal))].map((key) => ['connectorConfig', key]);
}

/** The engine's config, in clear and masked. */
export async function observedPair(
  engine: OpenEngine,
  job: JobResource,
  connectorConfig: TextConfig,
  signal: AbortSignal,
): Promise<{ spec: object; masked: object }> {
  const spec = { connectorConfig };
  return {
    spec,
    masked: maskSecrets(spec, jobKind.spec, await secretPaths(engine, connectorConfig, job, signal)),
  };
}

/** True also while the engine has no config to compare. */
export function hasConfigOf({ type }: OpenEngine, job: JobResource, observed: Observed | undefined): boolean {
  const config = observed?.config;
  return !config || same(type.render(job.spec, config), config);
}

/** How the engine differs from a job that is owed nothing. */
export async function findDrift(
  engine: OpenEngine,
  job: JobResource,
  observed: Observed | undefined,
  configMatches: boolean,
  signal: AbortSignal,
): Promise<Omit<Drift, 'since'> | null> {
  if (!observed) return { kind: 'deleted', changes: [] };
  const { config, state } = observed;
  const wanted = (spec: JobSpec): object => ({ connectorConfig: engine.type.render(spec, config) });
  const changes =
    config && !configMatches
      ? diffSpecs(
          { spec: wanted(job.spec), masked: wanted(job.masked) },
          await observedPair(engine, job, config, signal),
        )
      : [];
  const { desiredState } = job.control;
  if (state && state !== desiredState)
    changes.push({ op: 'replace', path: '/desiredState', from: desiredState, to: state });
  return changes.length > 0 ? { kind: 'changed', changes } : null;
}

/** Makes a job say what its engine says. False when another write came first. */
export async function adopt(
  jobs: JobSet,
  engine: OpenEngine,
  job: JobResource,
  observed: Observed | undefined,
  { by = BY_ENGINE, signal }: { by?: string; signal: AbortSignal },
): Promise<boolean> {
  if (!observed) return (await jobs.discard(job)) !== undefined;
  const config = observed.config ?? engine.type.render(job.spec, null);
  const stored = await jobs.record(job, {
    spec: engine.type.absorb(job.spec, config),
    control: { ...job.control, desiredState: observed.state ?? job.control.desiredState, by },
    secretPaths: await secretPaths(engine, config, job, signal),
    by,
    reason: job.control.managed ? 'adopted from the engine' : 'changed on the engine',
  });
  return stored !== undefined;
}

/** The fields that name a job for a connector: the connector's own name on the default engine, if that is free. */
export async function freeIdentity(
  jobs: JobSet,
  engine: string,
  connector: string,
): Promise<Pick<JobSpec, 'name' | 'connector' | 'engine'>> {
  const isDefault = engine === DEFAULT_NAME;
  const qualified = `${engine}.${connector.trim()}`;
  let name = isDefault && /[^.\s]/.test(connector) ? connector.trim() : qualified;
  for (let attempt = 1; await jobs.find(name); attempt++)
    name = attempt === 1 ? qualified : `${qualified}-${attempt}`;
  return { name, ...(name !== connector && { connector }), ...(!isDefault && { engine }) };
}

/** Records a connector that no job knows. It does nothing to the connector. */
export async function importJob(
  jobs: JobSet,
  engine: OpenEngine,
  connector: string,
  observed: Observed,
  signal: AbortSignal,
): Promise<JobResource | undefined> {
  if (!observed.config || (await jobs.findByClaim(claimOf(engine.name, connector)))) return undefined;
  const identity = await freeIdentity(jobs, engine.name, connector);
  return jobs.record(undefined, {
    spec: engine.type.absorb({ ...identity, connectorConfig: {} }, observed.config),
    control: newControl(false, observed.state ?? 'RUNNING', BY_ENGINE),
    secretPaths: await secretPaths(engine, observed.config, undefined, signal),
    by: BY_ENGINE,
    reason: 'found on the engine',
  });
}
