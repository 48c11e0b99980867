import type { CommonSpec, ResourceKind } from '../../contract/resource.ts';
import type { Lookup, Need, WriteContext } from './kind-rules.ts';

/** Asked before each step that a caller may not be allowed. Each method throws `forbidden` to refuse. */
export interface Guard {
  /** A stored resource is to be replaced or deleted. */
  change(kind: ResourceKind, masked: CommonSpec): void;
  /** A rendering is to read a resource. */
  lookUp(kind: ResourceKind, masked: CommonSpec): void;
  /** A spec is whole, with its secrets in clear, and has not been sent anywhere to be checked. */
  write(
    rules: { kind: ResourceKind; needs: Need[] },
    spec: CommonSpec,
    context: WriteContext<CommonSpec, unknown>,
  ): Promise<void>;
}

/** What a rendering may see. */
export function guardedLookup(lookup: Lookup, guard: Guard | undefined): Lookup {
  if (!guard) return lookup;
  const shown: Lookup['shown'] = async <T extends CommonSpec>(kind: ResourceKind, name: string) => {
    const masked = await lookup.shown<T>(kind, name);
    if (masked) guard.lookUp(kind, masked);
    return masked;
  };
  return {
    shown,
    find: async <T extends CommonSpec>(kind: ResourceKind, name: string) =>
      (await shown(kind, name)) && lookup.find<T>(kind, name),
    async all<T extends CommonSpec>(kind: ResourceKind) {
      const all = await lookup.all<T>(kind);
      for (const masked of all) guard.lookUp(kind, masked);
      return all;
    },
  };
}
