import type { CommonSpec, ResourceKind } from '../../contract/resource.ts';
import type { Resource } from './kind-rules.ts';
import type { Maker } from './making.ts';
import type { ResourceSet } from './resource-set.ts';

export const keyOf = ({ kind }: Pick<ResourceKind, 'kind'>, name: string): string => `${kind}/${name}`;

/** Whether anything can be made from resources of this kind. */
export const isRead = (makers: Maker[], kind: ResourceKind): boolean =>
  makers.some((maker) => maker.reads().includes(kind));

/** The keys of what a spec was rendered from. */
export const usesOf = ({ rendered = [] }: CommonSpec): string[] =>
  rendered.flatMap(({ uses }) => uses.map((used) => keyOf(used, used.name)));

export interface MadeResource {
  set: ResourceSet;
  resource: Resource;
  uses: string[];
}

/** Every stored resource that has rendered fields. */
export async function madeResources(sets: ResourceSet[]): Promise<MadeResource[]> {
  const lists = await Promise.all(sets.map(async (set) => ({ set, resources: await set.stored() })));
  return lists.flatMap(({ set, resources }) =>
    resources.flatMap((resource) =>
      resource.masked.rendered ? { set, resource, uses: usesOf(resource.masked) } : [],
    ),
  );
}

/** What is made from each resource, by that resource's key. */
export async function usersByKey(sets: ResourceSet[]): Promise<Map<string, MadeResource[]>> {
  const users = new Map<string, MadeResource[]>();
  for (const made of await madeResources(sets))
    for (const key of new Set(made.uses)) (users.get(key) ?? users.set(key, []).get(key)!).push(made);
  return users;
}
