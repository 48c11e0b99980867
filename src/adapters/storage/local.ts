import { randomUUID } from 'node:crypto';
import { constants, createWriteStream, existsSync, rmSync, statSync, type BigIntStats } from 'node:fs';
import * as fs from 'node:fs/promises';
import { basename, dirname, join, relative, sep } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { HeddleError } from '../../platform/errors.ts';
import { storageFailure, type Entry, type FileInfo, type Storage } from './storage.ts';

/** Lets a source go on while the disk is busy, and gathers its chunks into few writes. */
const BUFFER_BYTES = 4 * 1024 * 1024;

/** Gives null for a failure with one of these codes. */
function unless<T>(codes: string[], work: Promise<T>): Promise<T | null> {
  return work.catch((error: NodeJS.ErrnoException) => {
    if (codes.includes(error.code ?? '')) return null;
    throw error;
  });
}

const ifThere = <T>(work: Promise<T>): Promise<T | null> => unless(['ENOENT', 'ENOTDIR'], work);

const versionOf = ({ ino, size, ctimeNs }: BigIntStats): string => `${ino}/${size}/${ctimeNs}`;

/** The path with every symbolic link followed, as far as it exists. */
async function followed(path: string): Promise<string> {
  return (await ifThere(fs.realpath(path))) ?? join(await followed(dirname(path)), basename(path));
}

/** Makes a folder's entries outlast a power cut. */
async function syncFolder(path: string): Promise<void> {
  const folder = await fs.open(path);
  await folder.sync().finally(() => folder.close());
}

async function makeFolder(path: string): Promise<void> {
  const first = await fs.mkdir(path, { recursive: true });
  for (let made = path; first && made.length >= first.length; made = dirname(made))
    await syncFolder(dirname(made));
}

/** A folder on this host. Its file system must have hard links, which are how a name is taken exclusively. */
export class LocalStorage implements Storage {
  readonly #root: string;

  constructor(root: string) {
    this.#root = root;
  }

  /** Throws `invalid` if a symbolic link leads out of the root. */
  async pathOf(key: string): Promise<string> {
    const path = join(this.#root, key);
    const [root, real] = await Promise.all([followed(this.#root), followed(path)]);
    if (relative(root, real).split(sep)[0] !== '..') return path;
    throw new HeddleError('invalid', `${key} leads out of the system's root through a symbolic link.`, {
      hint: 'Declare a system for the folder that the link leads to.',
    });
  }

  probe(): Promise<string> {
    return this.#at('read', '', async (root) => {
      const folder = await unless(['ENOENT'], fs.opendir(root));
      await folder?.close();
      if (folder) return `${root} can be read.`;
      let above = dirname(root);
      while (!existsSync(above)) above = dirname(above);
      await fs.access(above, constants.W_OK);
      return `${root} does not exist yet. The first task that writes there creates it.`;
    });
  }

  async *list(folder: string, prefix: string): AsyncIterable<Entry> {
    const entries = await this.#at('list', folder, (path) =>
      ifThere(fs.readdir(path, { withFileTypes: true })),
    );
    const wanted = (entries ?? []).filter(({ name }) => name.startsWith(prefix));
    for (const entry of wanted.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const { name } = entry;
      const real = entry.isSymbolicLink() ? await ifThere(fs.stat(join(this.#root, folder, name))) : entry;
      const link = real === entry ? {} : ({ link: true } as const);
      if (real?.isFile()) yield { name, kind: 'file', ...link };
      if (real?.isDirectory()) yield { name, kind: 'folder', ...link };
    }
  }

  stat(key: string): Promise<FileInfo | null> {
    return this.#at('read', key, async (path) => {
      const info = await ifThere(fs.stat(path, { bigint: true }));
      return info?.isFile()
        ? { size: Number(info.size), modified: info.mtime, version: versionOf(info) }
        : null;
    });
  }

  read(key: string): Promise<Readable | null> {
    return this.#at('read', key, async (path) => (await ifThere(fs.open(path)))?.createReadStream() ?? null);
  }

  write(key: string, content: Readable, signal?: AbortSignal): Promise<void> {
    return this.#at('write', key, async (path) => {
      await makeFolder(dirname(path));
      const file = createWriteStream(path, { flags: 'wx', highWaterMark: BUFFER_BYTES, flush: true });
      await pipeline(content, file, { signal });
      await syncFolder(dirname(path));
    });
  }

  create(key: string, text: string): Promise<boolean> {
    return this.#at('write', key, async (path) => {
      await makeFolder(dirname(path));
      const draft = `${path}.${randomUUID()}`;
      try {
        await fs.writeFile(draft, text, { flush: true });
        if ((await unless(['EEXIST'], fs.link(draft, path))) === null) return false;
      } finally {
        await fs.rm(draft, { force: true });
      }
      await syncFolder(dirname(path));
      return true;
    });
  }

  prepareMove(from: string, to: string): Promise<void> {
    return this.#at('write', to, async (path) => {
      const folder = dirname(path);
      await makeFolder(folder);
      await fs.access(folder, constants.W_OK);
      if ((await ifThere(fs.lstat(path)))?.isDirectory()) throw new Error('it is a folder');
      const [source, target] = [await fs.stat(await this.pathOf(from)), await fs.stat(folder)];
      if (source.dev !== target.dev) throw new Error("it is on another file system than the system's root");
    });
  }

  move(from: string, to: string, { replace }: { replace: boolean }): Promise<boolean> {
    return this.#at('write', to, async (target) => {
      const source = await this.pathOf(from);
      const identity = async (path: string): Promise<bigint | undefined> =>
        (await ifThere(fs.lstat(path, { bigint: true })))?.ino;
      await makeFolder(dirname(target));
      try {
        await (replace ? fs.rename : fs.link)(source, target);
      } catch (error) {
        const own = await identity(source);
        if (own !== undefined && own !== (await identity(target))) {
          if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false;
          throw error;
        }
      }
      await syncFolder(dirname(target));
      await fs.rm(source, { force: true });
      return true;
    });
  }

  remove(key: string, version?: string): Promise<void> {
    return this.#at('remove', key, async (path) => {
      if (version === undefined) return fs.rm(path, { force: true });
      // A file system has no conditional delete. Without a wait in between, a writer has microseconds to slip in.
      const info = statSync(path, { bigint: true, throwIfNoEntry: false });
      if (info && versionOf(info) === version) rmSync(path, { force: true });
    });
  }

  clear(folder: string): Promise<void> {
    return this.#at('remove', folder, (path) => fs.rm(path, { force: true, recursive: true }));
  }

  close(): void {}

  async #at<T>(verb: string, key: string, work: (path: string) => Promise<T>): Promise<T> {
    try {
      return await work(await this.pathOf(key));
    } catch (error) {
      throw storageFailure(`${verb} ${join(this.#root, key)}`, error);
    }
  }
}
