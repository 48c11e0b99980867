import { engineKind, type AnyEngineSpec, type Engine, type EngineSpec } from '../../contract/engines.ts';
import { DEFAULT_NAME, systemKind, type SystemSpec } from '../../contract/systems.ts';
import { HeddleError, invalidField } from '../../platform/errors.ts';
import {
  hostsOf,
  type Resource,
  subsetOf,
  type Resources,
  type ResourceSet,
  type Subset,
  type WriteContext,
} from '../resources/index.ts';
import type { KafkaSystem, Systems } from '../systems/index.ts';

export type AllEngines = ResourceSet<AnyEngineSpec, Engine, undefined>;
/** The engines that run jobs. */
export type Engines = Subset<EngineSpec>;
export type EngineResource = Resource<EngineSpec>;

export function systemOf({ config }: EngineSpec): string {
  return config.system ?? DEFAULT_NAME;
}

export function unknownCluster(engine: string): HeddleError {
  return new HeddleError('conflict', `Heddle does not know the Kafka cluster of the engine "${engine}".`, {
    hint: "Set HEDDLE_KAFKA_BROKERS, or name a system in the engine's config.system.",
  });
}

/** Throws `conflict` if Heddle does not know the engine's Kafka cluster. */
export async function kafkaSystemOf(systems: Systems, engine: EngineSpec): Promise<KafkaSystem> {
  const system = await systems.clusters.find(systemOf(engine));
  if (!system) throw unknownCluster(engine.name);
  return system;
}

export function allows({ access = 'manage' }: EngineSpec, need: 'manage' | 'operate'): boolean {
  return access === 'manage' || access === need;
}

/** Throws `forbidden` unless the engine's `access` covers the need. */
export function requireAccess(engine: EngineSpec, need: 'manage' | 'operate'): void {
  if (allows(engine, need)) return;
  const limit = engine.access === 'operate' ? 'only restart jobs' : 'only read';
  throw new HeddleError('forbidden', `On the engine "${engine.name}", Heddle may ${limit}.`, {
    hint: "Make the change where the engine is managed, or set the engine's access to manage.",
  });
}

export function runsJobs(engine: AnyEngineSpec): engine is EngineSpec {
  return engine.type !== 'embedded';
}

async function check(spec: AnyEngineSpec, context: WriteContext<AnyEngineSpec, undefined>): Promise<void> {
  if ((context.previous?.masked.type ?? spec.type) !== spec.type)
    throw invalidField('/type', 'cannot change', 'Create another engine.');
  const system = runsJobs(spec) && spec.config.system;
  if (system && (await context.find<SystemSpec>(systemKind, system))?.type !== 'kafka')
    throw invalidField('/config/system', `"${system}" is not a Kafka system`);
}

/** A deleted engine that ran jobs stays as a tombstone until the jobs feature has finished with it. */
export function registerEngines(
  resources: Resources,
  changed: (name: string) => void,
): { allEngines: AllEngines; engines: Engines } {
  const allEngines = resources.register<AnyEngineSpec, Engine>({
    kind: engineKind,
    keepsTombstone: ({ masked }) => runsJobs(masked),
    changed: ({ name }) => changed(name),
    prepare: ({ access, ...spec }) => ({
      spec: access === 'manage' ? spec : { ...spec, access },
      control: undefined,
    }),
    check,
    destinations: (spec, [, section]) =>
      runsJobs(spec) &&
      (section === 'metricsAuth' ? (spec.config.metricsUrls ?? []) : [spec.config.url]).map(hostsOf),
    needs: (spec) =>
      runsJobs(spec) && spec.config.system !== undefined
        ? [{ kind: systemKind, name: spec.config.system, path: '/config/system' }]
        : [],
    present: async (engines) =>
      engines.map(({ masked, common }) => ({ access: 'manage', ...masked, ...common })),
    list: { keeps: (engine, { type }: { type?: string[] }) => type?.includes(engine.type) ?? true },
  });
  return { allEngines, engines: subsetOf(allEngines, 'Connect or Flink engine', runsJobs) };
}
