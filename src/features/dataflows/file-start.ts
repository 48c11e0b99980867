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

/**
 * A quoted field, in which no row ends, or a line end. A field starts after a delimiter, a line end or a byte-order
 * mark, whose last byte is BF in UTF-8. A CR at the very end may be half of a CRLF.
 */
const CSV_TOKEN = /(?<=(?:^|[,;|\t\r\n\ufeff\xbf]) ?)"[^"]*(?:""[^"]*)*"?|(\n|\r(?!$))/g;

function lastRowEnd(csv: string): number {
  let last = -1;
  for (const { 1: lineEnd, index } of csv.matchAll(CSV_TOKEN)) if (lineEnd) last = index;
  return last;
}

/** How many of the bytes are whole rows. Except in UTF-16, a line end is a byte that is part of no other character. */
function wholeRows(head: Buffer, format: FileSet['format'], encoding: string | undefined): number {
  const utf16 = utf16Of(encoding);
  const text = utf16 ? new TextDecoder(utf16, { ignoreBOM: true }).decode(head) : head.toString('latin1');
  return ((format === 'csv' ? lastRowEnd(text) : text.lastIndexOf('\n')) + 1) * (utf16 ? 2 : 1);
}

/** The first file or, of a long one in CSV or JSON Lines, a copy of its first rows. */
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
  const length = wholeRows(head, format, encoding);
  if (length === 0) return [first];
  const path = join(scratchDir, 'start');
  await writeFile(path, head.subarray(0, length));
  return [{ ...first, path }];
}
