import { DEFAULT_NAME, systemKind } from '../contract/systems.ts';
import type { Systems } from '../features/systems/index.ts';
import { HeddleError, summarize } from '../platform/errors.ts';
import type { Feature, Platform } from '../platform/feature.ts';

const BY_SETTINGS = { caller: 'settings', reason: 'declared by settings' };

/** Writes the system and the engine that the settings declare. What was added to them through the API, such as TLS, stays. */
export function declaredBySettings({ config, validator }: Platform, systems: Systems): Feature {
  const { kafkaBrokers, registryUrl } = config;
  return {
    async prepare() {
      if (!kafkaBrokers) return;
      const before = (await systems.set.find(DEFAULT_NAME))?.spec;
      const registry = registryUrl
        ? { ...before?.config.registry, url: registryUrl }
        : before?.config.registry;
      const system = {
        ...before,
        name: DEFAULT_NAME,
        type: 'kafka' as const,
        config: { ...before?.config, brokers: kafkaBrokers, registry },
      };
      const errors = validator.errors(systemKind.spec, system);
      if (errors.length > 0)
        throw new HeddleError(
          'invalid',
          `In HEDDLE_KAFKA_BROKERS or HEDDLE_REGISTRY_URL, ${summarize(errors)}`,
        );
      await systems.set.write(system, BY_SETTINGS);
    },
  };
}
