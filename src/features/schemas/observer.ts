import { hasCode } from '../../platform/errors.ts';
import type { Loop, Pass, Tenure } from '../../platform/loop.ts';
import type { Context } from './context.ts';
import type { Registry } from './registries.ts';
import { TopicSampler } from './sampler.ts';
import { SubjectSweep } from './sweep.ts';

/** Runs a worker on a system's registry, and starts it afresh when the system changes. */
function perRegistry(
  context: Context,
  tenure: Tenure,
  begin: (registry: Registry, tenure: Tenure) => Pass,
): Pass {
  let current: { registry: Registry; pass: Pass } | undefined;
  return async (signal) => {
    const registry = await context.registries.find(tenure.key).catch((error: unknown) => {
      if (hasCode(error, 'not_found')) return null;
      throw error;
    });
    if (!registry) return;
    if (current?.registry !== registry) current = { registry, pass: begin(registry, tenure) };
    await current.pass(signal);
  };
}

/** Sampling has a loop of its own, so that Kafka's trouble does not hold up the subjects. */
export function registryLoops(context: Context): Loop[] {
  const { platform, registries, health, store } = context;
  const everySeconds = platform.config.pollSeconds;
  const keys = (): Promise<string[]> => registries.names();
  const sweeping = (registry: Registry, tenure: Tenure): Pass => {
    const sweep = new SubjectSweep(context, registry, tenure.signal);
    return (signal) =>
      health.track({ source: 'registry', name: registry.system }, signal, () => sweep.run(signal));
  };
  const sampling = (registry: Registry): Pass => {
    const sampler = new TopicSampler(context, registry);
    // The sweeps of Kafka and of the registry report an outage.
    return (signal) =>
      sampler.run(signal).catch((error: unknown) => {
        if (!hasCode(error, 'unavailable')) throw error;
      });
  };
  const forgetting: Pass = async () => {
    const stored = await store.counts();
    const watched = await keys();
    for (const system of stored.keys()) if (!watched.includes(system)) await store.forget(system);
  };
  return [
    {
      name: 'subjects',
      shared: true,
      everySeconds,
      passive: true,
      keys,
      begin: (tenure) => perRegistry(context, tenure, sweeping),
    },
    {
      name: 'subject-links',
      everySeconds,
      passive: true,
      keys,
      begin: (tenure) => perRegistry(context, tenure, sampling),
    },
    { name: 'subject-cleanup', everySeconds, passive: true, begin: () => forgetting },
  ];
}
