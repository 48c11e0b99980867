import { spawn } from 'node:child_process';
import { once } from 'node:events';
import pRetry from 'p-retry';
import { packagePath } from '../src/platform/package-files.ts';
import { freePort } from '../src/stack/index.ts';
import { timedGet } from './http.ts';

/** Runs the built `heddle serve` with these settings for as long as `use` takes. */
export async function withHeddle<T>(
  settings: Record<string, string>,
  use: (url: string, pid: number) => Promise<T>,
): Promise<T> {
  const port = await freePort();
  const env = {
    HEDDLE_PORT: String(port),
    HEDDLE_SECRET_KEY: 'the key of the benchmark',
    HEDDLE_LOG_LEVEL: 'warn',
    ...settings,
  };
  const server = spawn(process.execPath, [packagePath('dist', 'cli', 'main.js'), 'serve'], {
    env,
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  const exited = once(server, 'exit');
  const url = `http://127.0.0.1:${port}`;
  try {
    await pRetry(() => timedGet(`${url}/readyz`), { retries: 300, minTimeout: 200, factor: 1 });
    return await use(url, server.pid!);
  } finally {
    server.kill();
    await exited;
  }
}
