import { RegistryClient } from '../../adapters/registry/index.ts';
import { HeddleError } from '../../platform/errors.ts';
import { ClientCache } from '../resources/index.ts';
import type { Systems } from '../systems/index.ts';
import { Codecs } from './codecs.ts';

export interface Registry {
  system: string;
  client: RegistryClient;
  codecs: Codecs;
}

/** The registry of each Kafka system. A changed system gets a new one, with nothing cached. */
export class Registries {
  readonly #systems: Systems;
  readonly #cache = new ClientCache<Registry>();

  constructor(systems: Systems) {
    this.#systems = systems;
  }

  /** The systems that have one. */
  async names(): Promise<string[]> {
    const systems = await this.#systems.clusters.all();
    return systems.filter(({ spec }) => spec.config.registry).map(({ name }) => name);
  }

  /** Null for a system without one. Throws `not_found` for an unknown system. */
  async find(name: string): Promise<Registry | null> {
    const system = await this.#systems.clusters.get(name);
    const endpoint = system.spec.config.registry;
    if (!endpoint) return null;
    return this.#cache.get(system, () => {
      const client = new RegistryClient(endpoint);
      return { system: name, client, codecs: new Codecs(client) };
    });
  }

  async get(name: string): Promise<Registry> {
    const registry = await this.find(name);
    if (registry) return registry;
    throw new HeddleError('conflict', `The system "${name}" has no schema registry.`, {
      hint: "Set HEDDLE_REGISTRY_URL, or the system's config.registry.",
    });
  }
}
