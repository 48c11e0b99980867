import { existsSync } from 'node:fs';
import { chmod, mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import envPaths from 'env-paths';

/** Where a download is kept. The name must change whenever its content would. */
export function cachePath(name: string): string {
  return join(resolve(process.env.HEDDLE_CACHE_DIR || envPaths('heddle', { suffix: '' }).cache), name);
}

/**
 * Returns `folder`, filling it first if it is absent. It is filled under another name and then renamed, so
 * it is either whole or absent, whatever is interrupted and however many processes fill it at once.
 */
export async function cached(folder: string, fill: (staging: string) => Promise<void>): Promise<string> {
  if (existsSync(folder)) return folder;
  await mkdir(dirname(folder), { recursive: true });
  const scratch = await mkdtemp(`${folder}.partial-`);
  try {
    const staging = join(scratch, 'content');
    await fill(staging);
    await chmod(staging, 0o755);
    await rename(staging, folder).catch((error: unknown) => {
      if (!existsSync(folder)) throw error;
    });
    return folder;
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
