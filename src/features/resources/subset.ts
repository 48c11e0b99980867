import type { CommonSpec } from '../../contract/resource.ts';
import { notFound } from '../../platform/errors.ts';
import type { Resource } from './kind-rules.ts';
import type { ResourceSet } from './resource-set.ts';

/** Some of a kind's resources, such as the systems that are Kafka clusters. To its users the others do not exist. */
export type Subset<S extends CommonSpec> = Pick<
  ResourceSet<S, unknown, undefined>,
  'find' | 'get' | 'all' | 'purge'
>;

export function subsetOf<S extends CommonSpec, T extends S, V>(
  set: ResourceSet<S, V, undefined>,
  noun: string,
  belongs: (spec: S) => spec is T,
): Subset<T> {
  const holds = (resource: Resource<S, undefined>): resource is Resource<T, undefined> =>
    belongs(resource.masked);
  return {
    async find(name) {
      const resource = await set.find(name);
      return resource && holds(resource) ? resource : undefined;
    },
    async get(name) {
      const resource = await set.get(name);
      if (holds(resource)) return resource;
      throw notFound(noun, name);
    },
    all: async (options) => (await set.all(options)).filter(holds),
    purge: (id) => set.purge(id),
  };
}
