import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { lastLines, StackError, type Watcher } from './commands.ts';

const START_TIMEOUT_MS = 240_000;
const STOP_TIMEOUT_MS = 20_000;

/** The longest that a server outlives a process that was killed. */
export const ORPHAN_SECONDS = 5;

/** Reads a pipe from this process. If the pipe closes without a line, this process died: end the server. */
const WATCHDOG = `read -r _ && exit
kill -s "$2" "$1"
for _ in $(seq ${ORPHAN_SECONDS}); do sleep 1; kill -0 "$1" || exit; done
kill -s KILL "$1"`;

export interface ServerSpec {
  name: string;
  program: string;
  args: string[];
  /** The working folder, which also gets `server.log`. */
  dir: string;
  ready: (log: () => string) => boolean | Promise<boolean>;
  stopSignal?: 'TERM' | 'INT';
  env?: Record<string, string>;
  user?: { uid: number; gid: number };
}

/** A local server that can be stopped and started again on the same ports and data, and never outlives this process. */
export class ServerProcess {
  readonly logFile: string;
  readonly #spec: ServerSpec;
  #child: ChildProcess | undefined;
  #exited: Promise<unknown> = Promise.resolve();

  constructor(spec: ServerSpec) {
    this.#spec = spec;
    this.logFile = join(spec.dir, 'server.log');
  }

  get name(): string {
    return this.#spec.name;
  }

  /** Undefined while the server is not running. */
  get pid(): number | undefined {
    return this.#child?.pid;
  }

  /** Resolves when the server is ready. If it fails to get there, it is ended and the error quotes its log. */
  async start({ progress, signal }: Watcher = {}): Promise<void> {
    signal?.throwIfAborted();
    if (this.#child) return;
    await this.#spawn();
    const log = (): string => readFileSync(this.logFile, 'utf8');
    const deadline = Date.now() + START_TIMEOUT_MS;
    try {
      while (!(await this.#spec.ready(log))) {
        if (!this.#child || Date.now() > deadline) {
          const what = this.#child ? 'was not ready in time' : 'stopped while starting';
          throw new StackError(`${this.name} ${what}. The end of ${this.logFile}:\n${lastLines(log())}`);
        }
        await sleep(100, undefined, { signal });
      }
    } catch (error) {
      await this.kill();
      throw error;
    }
    progress?.(`${this.name} is ready`);
  }

  /** Asks the server to shut down, and kills it if it does not. */
  async stop(): Promise<void> {
    this.#child?.kill(`SIG${this.#spec.stopSignal ?? 'TERM'}`);
    const overdue = setTimeout(() => void this.kill(), STOP_TIMEOUT_MS);
    await this.#exited;
    clearTimeout(overdue);
  }

  async kill(): Promise<void> {
    this.#child?.kill('SIGKILL');
    await this.#exited;
  }

  async #spawn(): Promise<void> {
    const { program, args, dir, env, user, stopSignal = 'TERM' } = this.#spec;
    const log = openSync(this.logFile, 'w');
    // Detached, so that Ctrl-C reaches only this process, which then stops the servers in order.
    const child = spawn(program, args, {
      cwd: dir,
      env: { ...process.env, ...env },
      stdio: ['ignore', log, log],
      detached: true,
      ...user,
    });
    closeSync(log);
    await once(child, 'spawn');
    const watchdog = spawn('/bin/sh', ['-c', WATCHDOG, 'watchdog', String(child.pid), stopSignal], {
      stdio: ['pipe', 'ignore', 'ignore'],
      detached: true,
    });
    watchdog.stdin.on('error', () => {});
    child.once('exit', () => {
      this.#child = undefined;
      watchdog.stdin.end('\n');
    });
    this.#child = child;
    this.#exited = Promise.all([once(child, 'exit'), once(watchdog, 'exit')]);
  }
}

/** Starts a server and returns it together with its addresses. */
export async function launch<Addresses extends object>(
  spec: ServerSpec,
  addresses: Addresses,
  watcher: Watcher,
): Promise<ServerProcess & Addresses> {
  const server = new ServerProcess(spec);
  await server.start(watcher);
  return Object.assign(server, addresses);
}

/** Waits for servers that are starting at the same time. If one fails, the others are stopped. */
export async function allOrNone<const Starts extends readonly Promise<{ stop(): Promise<void> }>[]>(
  starts: Starts,
): Promise<{ -readonly [Index in keyof Starts]: Awaited<Starts[Index]> }> {
  const results = await Promise.allSettled<readonly Promise<{ stop(): Promise<void> }>[]>(starts);
  if (results.some(({ status }) => status === 'rejected')) {
    await Promise.all(
      results.flatMap((result) => (result.status === 'fulfilled' ? result.value.stop() : [])),
    );
  }
  return Promise.all(starts);
}

export function answers(url: string): Promise<boolean> {
  return fetch(url, { signal: AbortSignal.timeout(5000) }).then(
    async (response) => (await response.body?.cancel(), response.ok),
    () => false,
  );
}
