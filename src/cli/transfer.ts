import { createWriteStream } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { CliError } from './failure.ts';
import { unreadable } from './files/text.ts';
import type { Session } from './session.ts';

/** The body of an upload. `hint` says what to do with a file that is too large. */
export async function readUpload(path: string, maxMb: number, hint?: string): Promise<Buffer> {
  const refuse = (error: unknown): never => {
    throw unreadable(path, error);
  };
  if ((await stat(path).catch(refuse)).size <= maxMb * 2 ** 20) return readFile(path).catch(refuse);
  throw new CliError('invalid', `${path} is larger than ${maxMb} MB.`, { hint });
}

/** The format that a file's name asks for, of a download that is CSV or JSON Lines. */
export function rowFormatOf(file: string): 'csv' | 'jsonl' {
  return /\.(jsonl|ndjson)$/i.test(file) ? 'jsonl' : 'csv';
}

/** A download is written as it is, control characters included. `things` starts the sentence that refuses it. */
export function refuseTerminal({ terminal }: Session, file: string, things: string): void {
  if (file === '-' && terminal.stdout.isTTY)
    throw new CliError('invalid', `${things} are not written to a terminal.`, {
      hint: 'Name a file, or use a pipe.',
    });
}

/** Writes to a file, or for - to standard output. `about` is what -o prints beside the file's name. */
export async function writeDownload(
  session: Session,
  { body }: Response,
  file: string,
  about: object,
): Promise<void> {
  if (file === '-') return pipeline(body!, session.terminal.stdout, { end: false });
  await pipeline(body!, createWriteStream(file));
  session.print.result({ file, ...about }, [`Wrote ${file}`]);
}
