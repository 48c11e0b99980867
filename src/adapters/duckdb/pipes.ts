import { execFile } from 'node:child_process';
import { closeSync, constants, openSync } from 'node:fs';
import { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';

// DuckDB reads and writes only by path, so streams reach it through named pipes. They are opened without blocking, which
// keeps them off the few threads that Node has for files.

export async function makePipe(path: string): Promise<void> {
  await promisify(execFile)('mkfifo', ['-m', '600', path], { timeout: 30_000 });
}

/** Waits until the other side has opened the pipe. */
export async function openForWriting(path: string, signal: AbortSignal): Promise<Socket> {
  for (;;) {
    try {
      return new Socket({ fd: openSync(path, constants.O_WRONLY | constants.O_NONBLOCK), readable: false });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ENXIO') throw error;
      await sleep(2, undefined, { signal });
    }
  }
}

/** The stream ends no sooner than `release` is called, even if the other side never opens the pipe. */
export function openForReading(path: string): { stream: Socket; release: () => void } {
  const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  const held = openSync(path, constants.O_WRONLY | constants.O_NONBLOCK);
  return { stream: new Socket({ fd, writable: false }), release: () => closeSync(held) };
}
