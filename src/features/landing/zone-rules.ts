import { OWN_TRIGGER, triggerKind } from '../../contract/landing/trigger.ts';
import { ZONE_SYSTEM_TYPES, zoneKind, type Zone, type ZoneSpec } from '../../contract/landing/zone.ts';
import { systemKind, type SystemSpec } from '../../contract/systems.ts';
import { HeddleError, invalidField } from '../../platform/errors.ts';
import { refuseTakenName, type KindRules } from '../resources/index.ts';
import type { AssetStore } from './asset-store.ts';
import { baseOf, isWithin, pathFault, rawOf } from './places.ts';
import type { WatchStore } from './watch-store.ts';

/** No file may be taken by two zones, and no raw copy by any. A zone's watch leaves out its own raw copies. */
function checkFolders(zone: ZoneSpec, others: ZoneSpec[]): void {
  for (const [path, folder] of [
    ['/basePath', zone.basePath],
    ['/rawPath', zone.rawPath ?? rawOf(zone)],
  ] as const) {
    const fault = pathFault(folder);
    if (fault) throw invalidField(path, fault);
  }
  const [base, raw] = [baseOf(zone), rawOf(zone)];
  if (isWithin(base, raw)) throw invalidField('/rawPath', 'must not hold the base path');
  for (const other of others) {
    const overlaps = (own: string, its: string): boolean => isWithin(own, its) || isWithin(its, own);
    const whose = `of the landing zone "${other.name}"`;
    if (overlaps(base, baseOf(other))) throw invalidField('/basePath', `overlaps the base path ${whose}`);
    if (overlaps(base, rawOf(other))) throw invalidField('/basePath', `overlaps the raw copies ${whose}`);
    if (overlaps(raw, baseOf(other))) throw invalidField('/rawPath', `overlaps the base path ${whose}`);
  }
}

export function zoneRules(
  { assets, watches }: { assets: AssetStore; watches: WatchStore },
  changed: (name: string) => void,
): KindRules<ZoneSpec, Zone> {
  return {
    kind: zoneKind,
    destinations: () => null,
    needs: ({ system }) => [{ kind: systemKind, name: system, path: '/system' }],
    async check(zone, context) {
      const { type } = (await context.find<SystemSpec>(systemKind, zone.system))!;
      if (!ZONE_SYSTEM_TYPES.includes(type))
        throw invalidField(
          '/system',
          `is of type ${type}; a landing zone is on ${ZONE_SYSTEM_TYPES.join(', ')}`,
        );
      const zones = await context.all<ZoneSpec>(zoneKind);
      checkFolders(
        zone,
        zones.filter(({ name, system }) => name !== zone.name && system === zone.system),
      );
      await refuseTakenName(triggerKind, OWN_TRIGGER + zone.name, context);
      const elsewhere = await assets.unloadedElsewhere(zone.name, zone.system);
      if (elsewhere) {
        const hint = 'Let them be loaded, or discard those in quarantine.';
        throw invalidField('/system', `cannot change while files on "${elsewhere}" are not loaded`, hint);
      }
    },
    async checkDelete({ name }) {
      const { WAITING, LOADING } = await assets.counts(name);
      if (WAITING + LOADING === 0) return;
      throw new HeddleError('conflict', `The landing zone "${name}" has files under way.`, {
        hint: 'Set `disabled`, and wait for them or cancel their instances.',
      });
    },
    changed: ({ name }) => changed(name),
    present: (zones) =>
      Promise.all(
        zones.map(async ({ id, name, masked, common }) => ({
          ...masked,
          ...common,
          trigger: OWN_TRIGGER + name,
          watch: await watches.get(name, id),
          assets: await assets.counts(name),
        })),
      ),
    list: { searched: ({ system, basePath }) => [system, basePath] },
  };
}
