import { createWriteStream } from 'node:fs';
import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { storageFailure } from '../../adapters/storage/index.ts';
import type { FileFormat } from '../../contract/batch/ends/formats.ts';
import type { TaskSource } from '../../contract/batch/ends/index.ts';
import { HeddleError } from '../../platform/errors.ts';
import type { FileSet, FileSource, LoadContext, LocalFile } from '../loads/index.ts';
import { findFiles } from './matching.ts';
import { checkedKey, hasWildcard, splitExtension } from './paths.ts';
import { eachOf } from './several.ts';
import type { Site } from './site.ts';

/** More files than this are recorded as their pattern, to keep a history document small. */
const MAX_DATASETS = 20;

/** The files that match a source's path and name. Local ones are read in place, and objects are fetched. */
export class StorageSource implements FileSource {
  readonly gives = 'files';
  readonly #site: Site;
  readonly #end: TaskSource;
  readonly #context: LoadContext;

  constructor(site: Site, end: TaskSource, context: LoadContext) {
    this.#site = site;
    this.#end = end;
    this.#context = context;
  }

  async read(): Promise<FileSet> {
    const pattern = checkedKey(this.#end, '/source');
    const storage = await this.#site.storage();
    const keys = await findFiles(storage, pattern, this.#context.signal);
    if (keys.length === 0) throw this.#missing(pattern);
    this.#context.log(
      'info',
      `Found ${keys.length === 1 ? '1 file' : `${keys.length} files`} for ${pattern}.`,
    );

    // A file keeps the folders that a wildcard matched, so that no two have one name.
    const fixedFolders = pattern.split('/').findIndex(hasWildcard);
    const files = await eachOf(keys, async (key): Promise<LocalFile> => ({
      name: key.split('/').slice(fixedFolders).join('/'),
      path: await (storage.pathOf?.(key) ?? this.#fetch(key)),
    }));
    const datasets = (keys.length > MAX_DATASETS ? [pattern] : keys).map((key) => this.#site.dataset(key));
    return { format: this.#end.format as FileFormat, files, datasets };
  }

  close(): Promise<void> {
    return this.#site.close();
  }

  /** The copy is named by Heddle, since an object's name may be anything. It keeps the extension, which tells of gzip. */
  async #fetch(key: string): Promise<string> {
    const { scratchDir, signal } = this.#context;
    const path = join(await mkdtemp(join(scratchDir, 'object-')), `content${splitExtension(key)[1]}`);
    const content = await (await this.#site.storage()).read(key, signal);
    if (!content) throw this.#missing(key);
    await pipeline(content, createWriteStream(path), { signal }).catch((error: unknown) => {
      throw storageFailure(`read ${this.#site.address(key)}`, error);
    });
    return path;
  }

  #missing(pattern: string): HeddleError {
    const what = hasWildcard(pattern) ? 'No file matches' : 'There is no file';
    return new HeddleError('not_found', `${what} ${this.#site.address(pattern)}.`);
  }
}
