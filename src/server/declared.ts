import type { EngineSpec } from '../contract/engines.ts';
import type { CommonSpec } from '../contract/resource.ts';
import { DEFAULT_NAME, type SystemSpec } from '../contract/systems.ts';
import type { Engines } from '../features/engines/index.ts';
import type { ResourceSet } from '../features/resources/index.ts';
import type { Systems } from '../features/systems/index.ts';
import { HeddleError, summarize } from '../platform/errors.ts';
import type { Feature, Platform } from '../platform/feature.ts';

/** Writes the system and the engine that the settings declare. What was added to them through the API, such as TLS, stays. */
export function declaredBySettings(
  { config, validator }: Platform,
  systems: Systems,
  engines: Engines,
): Feature {
  const { kafkaBrokers, registryUrl, connectUrl, connectMetricsUrls } = config;

  async function declare<S extends CommonSpec, V>(
    set: ResourceSet<S, V, undefined>,
    variables: string,
    merge: (before?: S) => S,
  ): Promise<void> {
    const spec = merge((await set.find(DEFAULT_NAME))?.spec);
    const errors = validator.errors(set.rules.kind.spec, spec);
    if (errors.length > 0) throw new HeddleError('invalid', `In ${variables}, ${summarize(errors)}`);
    await set.write(spec, { caller: 'settings', reason: 'declared by settings' });
  }

  const system = (before?: SystemSpec): SystemSpec => {
    const registry = registryUrl ? { ...before?.config.registry, url: registryUrl } : before?.config.registry;
    return {
      ...before,
      name: DEFAULT_NAME,
      type: 'kafka',
      config: { ...before?.config, brokers: kafkaBrokers!, registry },
    };
  };
  const engine = (before?: EngineSpec): EngineSpec => {
    const metricsUrls = connectMetricsUrls ?? before?.config.metricsUrls;
    return {
      ...before,
      name: DEFAULT_NAME,
      type: 'connect',
      config: { ...before?.config, url: connectUrl!, metricsUrls },
    };
  };
  return {
    async prepare() {
      if (kafkaBrokers) await declare(systems.set, 'HEDDLE_KAFKA_BROKERS or HEDDLE_REGISTRY_URL', system);
      if (connectUrl) await declare(engines, 'HEDDLE_CONNECT_URL or HEDDLE_CONNECT_METRICS_URLS', engine);
    },
  };
}
