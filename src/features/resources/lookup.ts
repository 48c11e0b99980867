import type { CommonSpec, ResourceKind } from '../../contract/resource.ts';
import type { Lookup } from './kind-rules.ts';
import { maskSecrets, type SpecPair } from './secrets.ts';

/** The documents of an apply, by kind and name. */
export type Given = Map<ResourceKind, Map<string, CommonSpec>>;

/** The resources as an apply will leave them. One that is not planned yet is seen as its document. */
export function lookupAfter(
  stored: Lookup,
  given: Given,
  isLeaving: (kind: ResourceKind, name: string) => boolean,
  planned: (kind: ResourceKind, name: string) => SpecPair<CommonSpec> | undefined,
): Lookup {
  const lists = new Map<ResourceKind, Promise<CommonSpec[]>>();
  const list = async (kind: ResourceKind): Promise<CommonSpec[]> => [
    ...(await stored.all(kind)).filter(({ name }) => !isLeaving(kind, name) && !given.get(kind)?.has(name)),
    ...(given.get(kind)?.values() ?? []),
  ];
  return {
    async find<T extends CommonSpec>(kind: ResourceKind, name: string) {
      if (isLeaving(kind, name)) return undefined;
      const spec = planned(kind, name)?.spec ?? given.get(kind)?.get(name);
      return (spec as T | undefined) ?? stored.find<T>(kind, name);
    },
    async shown<T extends CommonSpec>(kind: ResourceKind, name: string) {
      if (isLeaving(kind, name)) return undefined;
      const document = given.get(kind)?.get(name);
      const masked = planned(kind, name)?.masked ?? (document && maskSecrets(document, kind.spec, []));
      return (masked as T | undefined) ?? stored.shown<T>(kind, name);
    },
    all<T extends CommonSpec>(kind: ResourceKind) {
      if (!lists.has(kind)) lists.set(kind, list(kind));
      return lists.get(kind) as Promise<T[]>;
    },
  };
}
