import type { Asset } from '../../contract/landing/asset.ts';
import type { Zone } from '../../contract/landing/zone.ts';
import { fields, rows } from '../output/fields.ts';
import type { Columns } from '../output/table.ts';
import { section } from '../output/text.ts';
import { shortened, status } from '../output/values.ts';
import { listing, type Listing } from './listing.ts';

function noteOf({ disabled, watch }: Zone): string | null {
  if (disabled) return 'disabled';
  return watch?.error ?? (watch?.stuck[0] ? `${watch.stuck[0].path}: ${watch.stuck[0].reason}` : null);
}

export const zoneViews: Pick<Listing<'landing-zones.list'>, 'columns'> = {
  columns: {
    NAME: (zone) => zone.name,
    SYSTEM: (zone) => zone.system,
    'BASE-PATH': (zone) => zone.basePath,
    UNREGISTERED: (zone) => zone.watch?.waiting,
    'UNDER-WAY': ({ assets }) => assets.WAITING + assets.LOADING,
    LOADED: ({ assets }) => assets.LOADED,
    QUARANTINED: ({ assets }) => assets.QUARANTINED,
    NOTE: (zone) => shortened(noteOf(zone), 160),
  },
};

export const entityViews: Pick<Listing<'entities.list'>, 'columns'> = {
  columns: {
    NAME: (entity) => entity.name,
    ZONE: (entity) => entity.landingZone,
    PATTERN: (entity) => shortened(entity.pattern),
    FORMAT: (entity) => entity.format,
    TARGET: ({ target }) => `${target.system}: ${target.table ?? target.topic ?? target.path ?? '/'}`,
    TASK: (entity) => entity.task,
  },
};

export const triggerViews: Pick<Listing<'triggers.list'>, 'columns'> = {
  columns: {
    NAME: (trigger) => `${trigger.name}${trigger.disabled ? ' (disabled)' : ''}`,
    ZONE: (trigger) => trigger.landingZone,
    'BASE-PATH': (trigger) => trigger.basePath,
    PATTERN: (trigger) => shortened(trigger.pattern ?? null),
    TASK: (trigger) => trigger.task ?? "the entity's",
  },
};

const assetColumns: Columns<Asset> = {
  ID: (asset) => asset.id,
  ZONE: (asset) => asset.landingZone,
  PATH: (asset) => shortened(asset.path),
  STATUS: (asset) => status(asset.status),
  ENTITY: (asset) => asset.entity,
  ROWS: (asset) => asset.loads[0]?.rows,
  BAD: (asset) => asset.loads[0]?.rowsBad,
  REASON: (asset) => shortened(asset.reason, 160),
};

export const assetListing = listing({
  singular: 'asset',
  plural: 'assets',
  list: 'assets.list',
  get: 'assets.get',
  key: 'id',
  defaultLimit: 50,
  columns: assetColumns,
  describe: ({ loads, ...asset }) => [...fields(asset), ...section('Loads', rows(loads))],
});
