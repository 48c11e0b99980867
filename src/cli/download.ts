import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { CliError } from './failure.ts';
import type { Session } from './session.ts';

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
