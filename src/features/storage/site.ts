import { datasetOf, openStorage, type Storage, type StorageSystem } from '../../adapters/storage/index.ts';
import type { DatasetRef } from '../../contract/history.ts';

/** A system's storage, opened on first use, and what its files are called. */
export class Site {
  readonly #system: StorageSystem;
  readonly #dataDir: string;
  #opened: Promise<Storage> | undefined;

  constructor(system: StorageSystem, dataDir: string) {
    this.#system = system;
    this.#dataDir = dataDir;
  }

  storage(): Promise<Storage> {
    return (this.#opened ??= openStorage(this.#system, this.#dataDir));
  }

  dataset(key: string): DatasetRef {
    return datasetOf(this.#system, this.#dataDir, key);
  }

  /** For messages. */
  address(key: string): string {
    const { namespace, name } = this.dataset(key);
    return namespace === 'file' ? name : `${namespace}/${name}`;
  }

  /** It never rejects. */
  async close(): Promise<void> {
    await this.#opened?.then((storage) => storage.close()).catch(() => {});
  }
}
