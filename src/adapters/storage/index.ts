import { resolve } from 'node:path';
import type { DatasetRef } from '../../contract/history.ts';
import type { SystemSpec } from '../../contract/systems.ts';
import { LocalStorage } from './local.ts';
import { ObjectStorage } from './objects.ts';
import { joinKeys, keyOfPath, type Storage } from './storage.ts';

export { LocalStorage };
export { joinKeys, keyOfPath, storageFailure, type FileInfo, type Storage } from './storage.ts';

export type StorageType = 'files' | 's3' | 'azure-blob';
export type StorageSystem = SystemSpec<StorageType>;
type ObjectSystem = SystemSpec<'s3' | 'azure-blob'>;

/** The folder of a `files` system on this host. */
export function localRoot({ config }: SystemSpec<'files'>, dataDir: string): string {
  return resolve(dataDir, 'files', config.root);
}

function objectRoot({ config: { root = '' } }: ObjectSystem): string {
  return keyOfPath(root);
}

function namespaceOf({ type, config }: ObjectSystem): string {
  return type === 's3'
    ? `s3://${config.bucket}`
    : `wasbs://${config.container}@${config.account}.dfs.core.windows.net`;
}

/** Connects to nothing yet. A cloud's client is loaded on first use, since each takes tens of megabytes. */
export async function openStorage(system: StorageSystem, dataDir: string): Promise<Storage> {
  if (system.type === 'files') return new LocalStorage(localRoot(system, dataDir));
  const bucket =
    system.type === 's3'
      ? new (await import('./s3.ts')).S3Bucket(system.config)
      : new (await import('./azure.ts')).AzureContainer(system.config);
  return new ObjectStorage(bucket, namespaceOf(system), objectRoot(system));
}

/** In OpenLineage's naming. */
export function datasetOf(system: StorageSystem, dataDir: string, key: string): DatasetRef {
  return system.type === 'files'
    ? { namespace: 'file', name: resolve(localRoot(system, dataDir), key), system: system.name }
    : { namespace: namespaceOf(system), name: joinKeys(objectRoot(system), key), system: system.name };
}
