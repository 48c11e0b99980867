import { resolve } from 'node:path';
import type { DatasetRef } from '../../contract/history.ts';
import type { SystemSpec } from '../../contract/systems.ts';
import { LocalStorage } from './local.ts';
import type { Storage } from './storage.ts';

export { LocalStorage };
export { joinKeys, storageFailure, type Storage } from './storage.ts';

export type StorageType = 'files';
export type StorageSystem = SystemSpec<StorageType>;

/** The folder of a `files` system on this host. */
export function localRoot({ config }: SystemSpec<'files'>, dataDir: string): string {
  return resolve(dataDir, 'files', config.root);
}

/** Connects to nothing yet. */
export async function openStorage(system: StorageSystem, dataDir: string): Promise<Storage> {
  return new LocalStorage(localRoot(system, dataDir));
}

/** In OpenLineage's naming. */
export function datasetOf(system: StorageSystem, dataDir: string, key: string): DatasetRef {
  return { namespace: 'file', name: resolve(localRoot(system, dataDir), key), system: system.name };
}
