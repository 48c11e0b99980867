import { createReadStream } from 'node:fs';
import { stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { isGzip, type FileSet, type LocalFile } from '../loads/index.ts';

const START_BYTES = 256 * 1024;

export function firstBytes({ path }: LocalFile, count: number): Promise<Buffer> {
  return buffer(createReadStream(path, { end: count - 1 }));
}

/** `utf-16le` or `utf-16be`, if the label stands for one. One that stands for nothing is the reader's to refuse. */
function utf16Of(label: string | undefined): string | undefined {
  try {
    return /^utf-16.*/.exec(new TextDecoder(label).encoding)?.[0];
  } catch {
    return undefined;
  }
}

/** How many of the bytes are whole lines. Except in UTF-16, a line end is a byte that is part of no other character. */
function wholeLines(head: Buffer, format: FileSet['format'], encoding: string | undefined): number {
  const utf16 = utf16Of(encoding);
  const text = utf16 ? new TextDecoder(utf16, { ignoreBOM: true }).decode(head) : head.toString('latin1');
  // Only in CSV does a CR end a line. One at the very end may be half of a CRLF.
  const cr = format === 'csv' ? text.slice(0, -1).lastIndexOf('\r') : -1;
  return (Math.max(text.lastIndexOf('\n'), cr) + 1) * (utf16 ? 2 : 1);
}

/** The first file or, of a long one with a row on each line, a copy of its first lines. */
export async function startOf(
  { format, files: [first] }: FileSet,
  scratchDir: string,
  bytes = START_BYTES,
  encoding?: string,
): Promise<LocalFile[]> {
  if (!first) return [];
  if (!['csv', 'jsonl'].includes(format) || isGzip(first.name) || (await stat(first.path)).size <= bytes)
    return [first];
  const head = await firstBytes(first, bytes);
  const length = wholeLines(head, format, encoding);
  if (length === 0) return [first];
  const path = join(scratchDir, 'start');
  await writeFile(path, head.subarray(0, length));
  return [{ ...first, path }];
}
