import { fork, type ChildProcess } from 'node:child_process';
import type { Socket } from 'node:net';
import { join } from 'node:path';

const KEPT_MS = 5 * 60_000;

/** It loads DuckDB, and opens a database when it is sent its settings. It ends with this process. */
export function forkDuckDb(): ChildProcess {
  return fork(join(import.meta.dirname, 'child.mjs'), {
    env: { TZ: 'UTC' },
    execArgv: [],
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
  });
}

function holdOpen(child: ChildProcess, how: 'ref' | 'unref'): void {
  for (const handle of [child, child.channel, child.stderr as Socket | null]) handle?.[how]();
}

/** Keeps one unused process ready for a while, since starting one is a good part of a short run. */
export class SpareProcess {
  #child: ChildProcess | undefined;
  #expiry: NodeJS.Timeout | undefined;
  #closed = false;

  prepare(): void {
    if (this.#closed || this.#child?.connected) return;
    // If it fails, it is no longer connected, and the next run starts its own.
    const child = (this.#child = forkDuckDb().on('error', () => {}));
    holdOpen(child, 'unref');
    this.#expiry = setTimeout(() => child.kill('SIGKILL'), KEPT_MS).unref();
  }

  close(): void {
    this.#closed = true;
    clearTimeout(this.#expiry);
    this.#child?.kill('SIGKILL');
  }

  take(): ChildProcess {
    const child = this.#child;
    this.#child = undefined;
    clearTimeout(this.#expiry);
    if (!child?.connected || child.killed) return forkDuckDb();
    holdOpen(child, 'ref');
    return child;
  }
}
