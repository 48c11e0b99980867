import type { ResourceKind } from '../../contract/resource.ts';
import { systemKind, type SystemSpec } from '../../contract/systems.ts';
import type { Lookup } from '../resources/index.ts';

/** Answers the placeholders `##<prefix>/<key>/…##` in the global round. */
export interface LookUp {
  prefix: string;
  /** What it reads. A change to that resource renders its readers again, and it cannot be deleted while it has any. */
  kind: ResourceKind;
  /** The resource's name, and the values below the key. Use `shown`: a value that holds a mask is refused. */
  find(key: string, lookup: Lookup): Promise<{ name: string; values: Record<string, unknown> } | undefined>;
}

export const systemLookUp: LookUp = {
  prefix: 'system',
  kind: systemKind,
  async find(name, { shown }) {
    const system = await shown<SystemSpec>(systemKind, name);
    return system && { name, values: { ...system.config, config: system.config, name, type: system.type } };
  },
};
