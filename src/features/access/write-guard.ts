import type { Granted } from '../../contract/rights.ts';
import { systemKind } from '../../contract/systems.ts';
import type { Guard } from '../resources/index.ts';
import type { AccessParts } from './parts.ts';
import type { Permit } from './permit.ts';
import { requireUses, usesOf } from './reach/index.ts';

/** Holds every write of a resource to the caller's rights, whichever route it comes by. */
export function writeGuard(parts: AccessParts, permit: Permit): Guard {
  return {
    change: (kind, masked) => permit.requireOn(kind.permission as Granted, kind, masked),
    lookUp: (kind, masked) => permit.requireValues(kind, masked),
    async write({ kind, needs }, spec, context) {
      permit.requireOn(kind.permission as Granted, kind, spec, '/namespace');
      if (permit.may('edit', null) && permit.may('records', null)) return;
      for (const need of needs) {
        const masked = (await context.shown(need.kind, need.name))!;
        // What is done with a system's data is among the uses.
        if (need.kind === systemKind) permit.requireOn('view', need.kind, masked, need.path);
        else permit.requireUse(need.kind, masked, need.path);
      }
      await requireUses(permit, await usesOf(parts, kind, spec, context), parts.catalog, context);
    },
  };
}
