import type { EngineSpec } from '../contract/engines.ts';
import type { CommonSpec } from '../contract/resource.ts';
import { DEFAULT_NAME, type SystemSpec } from '../contract/systems.ts';
import { FLINK_ENGINE } from '../contract/transforms.ts';
import type { AllEngines } from '../features/engines/index.ts';
import { detached, type ResourceSet } from '../features/resources/index.ts';
import type { Systems } from '../features/systems/index.ts';
import { HeddleError, summarize } from '../platform/errors.ts';
import type { Feature, Platform } from '../platform/feature.ts';

/** Writes the system and the engines that the settings declare. What was added to them through the API, such as TLS, stays. */
export function declaredBySettings(
  { config, validator }: Platform,
  systems: Systems,
  engines: AllEngines,
): Feature {
  const { kafkaBrokers, registryUrl, connectUrl, connectMetricsUrls, flinkUrl } = config;

  async function declare<S extends CommonSpec, T extends S, V>(
    set: ResourceSet<S, V, undefined>,
    name: string,
    variables: string,
    merge: (before?: T) => T,
  ): Promise<void> {
    const before = (await set.find(name))?.spec as T | undefined;
    const spec = merge(before && detached(before));
    const errors = validator.errors(set.rules.kind.spec, spec);
    if (errors.length > 0) throw new HeddleError('invalid', `In ${variables}, ${summarize(errors)}`);
    await set.write(spec, { caller: 'settings', reason: 'declared by settings' });
  }

  const system = (before?: SystemSpec<'kafka'>): SystemSpec<'kafka'> => {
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
  const flink = (before?: EngineSpec): EngineSpec => ({
    ...before,
    name: FLINK_ENGINE,
    type: 'flink',
    config: { ...before?.config, url: flinkUrl! },
  });
  return {
    async prepare() {
      if (kafkaBrokers)
        await declare(systems.set, DEFAULT_NAME, 'HEDDLE_KAFKA_BROKERS or HEDDLE_REGISTRY_URL', system);
      if (connectUrl)
        await declare(engines, DEFAULT_NAME, 'HEDDLE_CONNECT_URL or HEDDLE_CONNECT_METRICS_URLS', engine);
      if (flinkUrl) await declare(engines, FLINK_ENGINE, 'HEDDLE_FLINK_URL', flink);
    },
  };
}
