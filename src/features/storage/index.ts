import {
  datasetOf,
  LocalStorage,
  localRoot,
  type StorageSystem,
  type StorageType,
} from '../../adapters/storage/index.ts';
import type { TaskTarget } from '../../contract/batch/ends/index.ts';
import type { SystemSpec } from '../../contract/systems.ts';
import type { Platform } from '../../platform/feature.ts';
import { testConnection } from '../health/index.ts';
import type { SystemDriver } from '../loads/index.ts';
import { checkedKey, keyOf, type Place } from './paths.ts';
import { Site } from './site.ts';
import { StorageSource } from './source.ts';
import { checkedTargetKey } from './target-name.ts';
import { StorageTarget } from './target.ts';

export { faultOf, hasWildcard, OWN_FOLDER, splitExtension } from './paths.ts';

/**
 * Where a place of a `files` system is on this host, with its wildcards left in. Throws `invalid`, at a field below `at`,
 * if it leaves the root.
 */
export function localPath(
  system: SystemSpec<'files'>,
  dataDir: string,
  place: Place,
  at: string,
): Promise<string> {
  return new LocalStorage(localRoot(system, dataDir)).pathOf(checkedKey(place, at));
}

/** The driver of folders, buckets and containers alike. */
export function storageDriver({
  config: { dataDir },
  clock,
}: Pick<Platform, 'clock'> & { config: { dataDir: string } }): SystemDriver<StorageType> {
  const siteOf = (system: StorageSystem): Site => new Site(system, dataDir);
  return {
    test: (system, signal) => {
      const site = siteOf(system);
      const root = async (): Promise<string> => (await site.storage()).probe(signal);
      return testConnection({ root }).finally(() => site.close());
    },
    dataset: (system, end) => datasetOf(system, dataDir, keyOf(end)),
    check: (end, at) => (at === '/source' ? checkedKey(end, at) : checkedTargetKey(end as TaskTarget)),
    source: (end, { system, context }) => new StorageSource(siteOf(system), end, context),
    target: (end, opening) => new StorageTarget(siteOf(opening.system), end, opening, clock),
  };
}
