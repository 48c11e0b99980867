import { createReadStream } from 'node:fs';
import type { Readable } from 'node:stream';
import { getSystemErrorMap } from 'node:util';
import { CliError } from '../failure.ts';

/** The path that stands for standard input. */
export const STDIN = '-';
const MAX_MEGABYTES = 10;

export function displayName(path: string): string {
  return path === STDIN ? '<stdin>' : path;
}

/** The text of a file or of standard input, without its byte-order mark. */
export async function readText(path: string, stdin?: Readable): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  try {
    for await (const chunk of (path === STDIN && stdin
      ? stdin
      : createReadStream(path)) as AsyncIterable<Buffer>) {
      bytes += chunk.length;
      if (bytes > MAX_MEGABYTES * 1e6) throw new Error(`it is larger than ${MAX_MEGABYTES} MB`);
      chunks.push(chunk);
    }
  } catch (error) {
    throw unreadable(path, error);
  }
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(Buffer.concat(chunks));
  } catch {
    throw new CliError('invalid', `${displayName(path)} is not UTF-8 text; save it as UTF-8.`);
  }
}

/** A record's value: the text without the line break that an editor or `echo` ends it with. */
export async function readValue(path: string, stdin: Readable): Promise<string> {
  return (await readText(path, stdin)).replace(/\r?\n$/, '');
}

export function unreadable(path: string, error: unknown): CliError {
  const { errno = 0, message } = error as NodeJS.ErrnoException;
  const reason = getSystemErrorMap().get(errno)?.[1] ?? message;
  return new CliError('invalid', `${displayName(path)} cannot be read: ${reason}.`);
}
