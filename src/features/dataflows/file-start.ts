import { createReadStream } from 'node:fs';
import { stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { isGzip, type FileSet, type LocalFile } from '../loads/index.ts';

const START_BYTES = 256 * 1024;

export function firstBytes({ path }: LocalFile, count: number): Promise<Buffer> {
  return buffer(createReadStream(path, { end: count - 1 }));
}

/** The first file or, of a long one with a row on each line, a copy of its first lines. */
export async function startOf(
  { format, files: [first] }: FileSet,
  scratchDir: string,
  bytes = START_BYTES,
): Promise<LocalFile[]> {
  if (!first) return [];
  if (!['csv', 'jsonl'].includes(format) || isGzip(first.name) || (await stat(first.path)).size <= bytes)
    return [first];
  const head = await firstBytes(first, bytes);
  const path = join(scratchDir, 'start');
  await writeFile(path, head.subarray(0, head.lastIndexOf('\n') + 1));
  return [{ ...first, path }];
}
