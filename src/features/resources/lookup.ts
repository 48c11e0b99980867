import type { CommonSpec, ResourceKind } from '../../contract/resource.ts';
import type { Lookup } from './kind-rules.ts';

/** The resources as an apply will leave them. One that is not planned yet is seen as its document. */
export function lookupAfter(
  stored: Lookup,
  documents: [ResourceKind, CommonSpec][],
  isLeaving: (kind: ResourceKind, name: string) => boolean,
  planned: (kind: ResourceKind, name: string) => CommonSpec | undefined,
): Lookup {
  const given = new Map<ResourceKind, Map<string, CommonSpec>>();
  for (const [kind, document] of documents)
    given.set(kind, (given.get(kind) ?? new Map<string, CommonSpec>()).set(document.name, document));
  const lists = new Map<ResourceKind, Promise<CommonSpec[]>>();
  const list = async (kind: ResourceKind): Promise<CommonSpec[]> => [
    ...(await stored.all(kind)).filter(({ name }) => !isLeaving(kind, name) && !given.get(kind)?.has(name)),
    ...(given.get(kind)?.values() ?? []),
  ];
  return {
    find: async <T extends CommonSpec>(kind: ResourceKind, name: string) =>
      isLeaving(kind, name)
        ? undefined
        : (((planned(kind, name) ?? given.get(kind)?.get(name)) as T | undefined) ??
          stored.find<T>(kind, name)),
    all<T extends CommonSpec>(kind: ResourceKind) {
      if (!lists.has(kind)) lists.set(kind, list(kind));
      return lists.get(kind) as Promise<T[]>;
    },
  };
}
