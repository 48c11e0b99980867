import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { onTestFinished } from 'vitest';
import type { Environment } from '../../src/server/index.ts';
import { CheckedClient } from './heddle.ts';

/** The built `heddle serve` in a process of its own. `url` and `api` are those of its latest start. */
export class HeddleProcess {
  url = '';
  api!: CheckedClient;
  readonly #settings: Environment;
  #child: ChildProcess | undefined;
  #exited: Promise<unknown[]> = Promise.resolve([]);

  constructor(settings: Environment) {
    this.#settings = settings;
  }

  get pid() {
    return this.#child?.pid;
  }

  metrics = async () => (await fetch(`${this.url}/metrics`)).text();

  async start() {
    const child = spawn(process.execPath, ['dist/cli/main.js', 'serve', '-o', 'json'], {
      env: { ...process.env, ...this.#settings, HEDDLE_LOG_LEVEL: 'error' },
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    this.#child = child;
    this.#exited = once(child, 'exit');
    for await (const line of createInterface(child.stdout)) {
      const url = /http:\/\/[^"\s]+/.exec(line)?.[0];
      if (!url) continue;
      this.url = url;
      this.api = new CheckedClient({ url, token: this.#settings.HEDDLE_ADMIN_TOKEN });
      return;
    }
    throw new Error('heddle serve ended before it listened.');
  }

  /** Gives its exit code. */
  async kill(signal: NodeJS.Signals = 'SIGKILL') {
    this.#child?.kill(signal);
    return (await this.#exited)[0] as number | null;
  }
}

/** A started one, which ends with the test at the latest. */
export async function spawnHeddle(settings: Environment) {
  const heddle = new HeddleProcess(settings);
  onTestFinished(async () => {
    await heddle.kill();
  });
  await heddle.start();
  return heddle;
}
