import { readdir, realpath, stat } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { STDIN, unreadable } from './text.ts';

export const formats = ['yaml', 'json', 'properties'] as const;
export type Format = (typeof formats)[number];

export function formatOf(path: string): Format | undefined {
  const extension = extname(path).slice(1).toLowerCase();
  return extension === 'yml' ? 'yaml' : formats.find((format) => format === extension);
}

/** The files that the paths name, each once. A folder gives those of a known format at any depth, less hidden ones. */
export async function findFiles(paths: readonly string[]): Promise<string[]> {
  const files: string[] = [];
  const seen = new Set<string>();

  async function add(path: string, named: boolean): Promise<void> {
    const isFolder = (await stat(path)).isDirectory();
    if (!isFolder && !named && !formatOf(path)) return;
    // A pipe, as in `-f <(helm template …)`, has no real path.
    const identity = await realpath(path).catch(() => path);
    if (seen.has(identity)) return;
    seen.add(identity);
    if (!isFolder) return void files.push(path);
    for (const name of (await readdir(path)).sort()) {
      if (!name.startsWith('.') && name !== 'node_modules') await add(join(path, name), false);
    }
  }

  for (const path of new Set(paths)) {
    if (path === STDIN) files.push(path);
    else {
      await add(path, true).catch((error: NodeJS.ErrnoException) => {
        throw unreadable(error.path ?? path, error);
      });
    }
  }
  return files;
}
