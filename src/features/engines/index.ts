import { engineKind, engineTypeFields, type Engine, type EngineSpec } from '../../contract/engines.ts';
import { DEFAULT_NAME, systemKind } from '../../contract/systems.ts';
import { HeddleError, invalidField } from '../../platform/errors.ts';
import { hostsOf, type Resource, type Resources, type ResourceSet } from '../resources/index.ts';

export type Engines = ResourceSet<EngineSpec, Engine, undefined>;
export type EngineResource = Resource<EngineSpec>;

export function systemOf({ config }: EngineSpec): string {
  return config.system ?? DEFAULT_NAME;
}

export function unknownCluster(engine: string): HeddleError {
  return new HeddleError('conflict', `Heddle does not know the Kafka cluster of the engine "${engine}".`, {
    hint: "Set HEDDLE_KAFKA_BROKERS, or name a system in the engine's config.system.",
  });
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

function checkType({ type, config }: EngineSpec, before: EngineSpec | undefined): void {
  if (before && before.type !== type) throw invalidField('/type', 'cannot change', 'Create another engine.');
  for (const [owner, fields] of Object.entries(engineTypeFields)) {
    const foreign = Object.keys(fields).find((field) => owner !== type && field in config);
    if (foreign) throw invalidField(`/config/${foreign}`, `is only for an engine of type ${owner}`);
  }
}

/** A deleted engine stays as a tombstone until the jobs feature has finished with it. */
export function registerEngines(resources: Resources, changed: (name: string) => void): Engines {
  return resources.register<EngineSpec, Engine>({
    kind: engineKind,
    keepsTombstones: true,
    changed: ({ name }) => changed(name),
    prepare: ({ access, ...spec }) => ({
      spec: access === 'manage' ? spec : { ...spec, access },
      control: undefined,
    }),
    check: async (spec, { previous }) => checkType(spec, previous?.masked),
    destinations: ({ config }, [, section]) =>
      (section === 'metricsAuth' ? (config.metricsUrls ?? []) : [config.url]).map(hostsOf),
    needs: ({ config: { system } }) =>
      system === undefined ? [] : [{ kind: systemKind, name: system, path: '/config/system' }],
    present: async (engines) =>
      engines.map(({ masked, common }) => ({ access: 'manage', ...masked, ...common })),
  });
}
