import { createHash } from 'node:crypto';
import { PassThrough, pipeline, type Readable } from 'node:stream';
import { unlessStalled } from '../../platform/deadline.ts';
import { joinKeys, storageFailure, type Entry, type FileInfo, type Storage } from './storage.ts';

/** How long a request may go unanswered. It covers the upload of one part. */
export const REQUEST_TIMEOUT_MS = 120_000;
/** The metadata that tells a moved object from another of the same name. */
export const ORIGIN = 'heddleorigin';
const MOVE_TRIES = 5;

export interface ObjectInfo extends FileInfo {
  origin: string | undefined;
}

export interface Copy {
  from: string;
  to: string;
  size: number;
  origin: string;
  replace: boolean;
  /** To be asked with all parts in place, just before completing: another runner may have done the move meanwhile. */
  isDue: () => Promise<boolean>;
}

/** The ranges of a copy's parts. An empty object has none. */
export function rangesOf(size: number, partBytes: number): { start: number; length: number }[] {
  return Array.from({ length: Math.ceil(size / partBytes) }, (_, index) => ({
    start: index * partBytes,
    length: Math.min(partBytes, size - index * partBytes),
  }));
}

/** What differs between object stores. Keys are whole, and errors are the client's own. */
export interface Bucket {
  /** Pages of whole keys directly below the last `/` of `prefix`. A folder's ends in `/`. */
  list(prefix: string, signal?: AbortSignal): AsyncIterable<string[]>;
  head(key: string, signal?: AbortSignal): Promise<ObjectInfo | null>;
  get(key: string, signal?: AbortSignal): Promise<Readable | null>;
  upload(key: string, content: Readable, signal?: AbortSignal): Promise<void>;
  /** False if the key is taken. */
  putNew(key: string, text: string, signal?: AbortSignal): Promise<boolean>;
  /** Copies in parts, and shows the copy by completing them. False if it is not due, or another writer got in the way. */
  copy(copy: Copy): Promise<boolean>;
  /** Makes sure that no copy to this key that is under way can complete. Not needed if completing one does that. */
  abortCopies?(key: string): Promise<void>;
  /** With a version, only if the object has it. */
  delete(key: string, version?: string): Promise<void>;
  /** Unfinished uploads too. */
  deleteAll(prefix: string): Promise<void>;
  /** The status that the store answered with, if it did, and the failure in a line. */
  explain(error: unknown): { status: number | undefined; reason: string };
  close?(): void;
}

const HINTS: Record<number, string> = {
  301: 'Check the region.',
  401: 'Check the credentials.',
  403: 'Check the credentials, and what they are allowed to do.',
  404: 'Check that the bucket or container exists.',
};

/** A folder of a bucket or container, which has no rename: a move is a conditional copy and a delete. */
export class ObjectStorage implements Storage {
  readonly #bucket: Bucket;
  readonly #address: string;
  readonly #root: string;

  constructor(bucket: Bucket, address: string, root: string) {
    this.#bucket = bucket;
    this.#address = address;
    this.#root = root;
  }

  async probe(signal: AbortSignal): Promise<string> {
    const where = joinKeys(this.#address, this.#root);
    for await (const _ of this.list('', '', signal)) return `${where} can be listed.`;
    return `${where} can be listed, and is empty.`;
  }

  async *list(folder: string, prefix: string, signal?: AbortSignal): AsyncIterable<Entry> {
    const base = joinKeys(this.#root, folder).replace(/.$/s, '$&/');
    try {
      for await (const keys of this.#bucket.list(base + prefix, signal)) {
        for (const key of keys) {
          const name = key.slice(base.length).replace(/\/$/, '');
          // A client would take dots for steps in its URL. No name at all is the marker of a folder.
          if (!/^\.{0,2}$/.test(name)) yield { name, kind: key.endsWith('/') ? 'folder' : 'file' };
        }
      }
    } catch (error) {
      throw this.#failure('list', folder, error);
    }
  }

  stat(key: string, signal?: AbortSignal): Promise<FileInfo | null> {
    return this.#at('read', key, (whole) => this.#bucket.head(whole, signal));
  }

  async read(key: string, signal?: AbortSignal): Promise<Readable | null> {
    const content = await this.#at('read', key, (whole) => this.#bucket.get(whole, signal));
    return content && unlessStalled(content, REQUEST_TIMEOUT_MS, signal);
  }

  write(key: string, content: Readable, signal?: AbortSignal): Promise<void> {
    // The clients wait for ever on a stream that has failed before they listen, or that is silent when they are aborted.
    const bytes = pipeline(content, new PassThrough({ signal }), () => {});
    return this.#at('write', key, (whole) => this.#bucket.upload(whole, bytes, signal));
  }

  create(key: string, text: string, signal?: AbortSignal): Promise<boolean> {
    return this.#at('write', key, (whole) => this.#bucket.putNew(whole, text, signal));
  }

  move(from: string, to: string, { replace }: { replace: boolean }): Promise<boolean> {
    const source = joinKeys(this.#root, from);
    return this.#at('write', to, async (target) => {
      const moved = await this.#copy(source, target, replace);
      if (moved) await this.#bucket.delete(source);
      // With the source gone no copy can start, and after this none that a frozen runner began can end.
      await this.#bucket.abortCopies?.(target);
      return moved;
    });
  }

  remove(key: string, version?: string): Promise<void> {
    return this.#at('remove', key, (whole) => this.#bucket.delete(whole, version));
  }

  clear(folder: string): Promise<void> {
    return this.#at('remove', folder, (whole) => this.#bucket.deleteAll(`${whole}/`));
  }

  close(): void {
    this.#bucket.close?.();
  }

  async #copy(from: string, to: string, replace: boolean): Promise<boolean> {
    const origin = createHash('sha256').update(from).digest('hex');
    const look = async (): Promise<'moved' | 'taken' | ObjectInfo> => {
      const there = await this.#bucket.head(to);
      const staged = there?.origin === origin ? null : await this.#bucket.head(from);
      return !staged ? 'moved' : there && !replace ? 'taken' : staged;
    };
    const isDue = async (): Promise<boolean> => typeof (await look()) === 'object';
    for (let tries = 0; tries < MOVE_TRIES; tries++) {
      const found = await look();
      if (typeof found === 'string') return found === 'moved';
      if (await this.#bucket.copy({ from, to, size: found.size, origin, replace, isDue })) return true;
    }
    throw new Error(`another writer got in the way ${MOVE_TRIES} times`);
  }

  async #at<T>(verb: string, key: string, work: (wholeKey: string) => Promise<T>): Promise<T> {
    try {
      return await work(joinKeys(this.#root, key));
    } catch (error) {
      throw this.#failure(verb, key, error);
    }
  }

  #failure(verb: string, key: string, error: unknown): Error {
    const { status = 0, reason } = this.#bucket.explain(error);
    const action = `${verb} ${joinKeys(this.#address, this.#root, key)}`;
    return storageFailure(action, error, { reason, hint: HINTS[status] });
  }
}
