import { systemKind, type SystemSpec } from '../../../contract/systems.ts';
import type { Catalog } from '../../catalog/index.ts';
import type { Lookup } from '../../resources/index.ts';
import { KafkaPlaces } from '../kafka-places.ts';
import type { Permit, Place } from '../permit.ts';
import { USUAL_PORTS } from './connectors.ts';
import type { DatabaseAddress, Use } from './use.ts';

function isAt(system: SystemSpec, { type, host, port, database }: DatabaseAddress): boolean {
  if (system.type !== type) return false;
  const { config } = system as SystemSpec<typeof type>;
  return (
    config.host.toLowerCase() === host.toLowerCase() &&
    (config.port ?? USUAL_PORTS[type]) === port &&
    (database ?? config.database) === config.database
  );
}

/** A system of Heddle's own documents holds those of every namespace. */
function dataIn({ name, namespace = null, type }: SystemSpec): Place {
  return {
    what: `the data in the system "${name}"`,
    namespace: (type as string) === 'heddle' ? null : namespace,
  };
}

/** Throws `forbidden` for the first use that the caller may not make. */
export async function requireUses(
  permit: Permit,
  uses: Use[],
  catalog: Catalog,
  lookup: Lookup,
): Promise<void> {
  const clusters = new Map<string, KafkaPlaces>();
  async function placesOf(use: Use): Promise<Place[]> {
    switch (use.type) {
      case 'topic':
      case 'topics-from': {
        const places = clusters.get(use.system) ?? (await KafkaPlaces.of(catalog, use.system));
        clusters.set(use.system, places);
        return use.type === 'topic' ? [places.topic(use.name)] : places.topicsFrom(use.name);
      }
      case 'system': {
        const system = await lookup.shown<SystemSpec>(systemKind, use.name);
        return [system ? dataIn(system) : { what: `the missing system "${use.name}"`, namespace: null }];
      }
      // A connector brings its own account, so one system at its address is enough.
      case 'database': {
        const systems = await lookup.all<SystemSpec>(systemKind);
        const declared = systems.filter((system) => isAt(system, use.address)).map(dataIn);
        const allowed = declared.find(({ namespace }) => permit.may(use.permission, namespace));
        return [allowed ?? declared[0] ?? { what: 'a database that no system declares', namespace: null }];
      }
      case 'resource': {
        const spec = await lookup.shown(use.kind, use.name);
        return [{ what: `the ${use.kind.noun} "${use.name}"`, namespace: spec?.namespace ?? null }];
      }
      case 'unknown':
        return [{ what: use.what, namespace: null }];
    }
  }
  for (const use of uses) {
    if (permit.may(use.permission, null)) continue;
    for (const place of await placesOf(use)) permit.require(use.permission, { ...place, path: use.path });
  }
}
