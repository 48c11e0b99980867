import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { onTestFinished } from 'vitest';
import type { Environment } from '../../src/server/index.ts';
import { CheckedClient } from './heddle.ts';

/** `heddle serve` in a process of its own, which a test can kill. It ends with the test at the latest. */
export async function spawnHeddle(settings: Environment) {
  const child = spawn(process.execPath, ['--import', 'tsx', 'src/cli/main.ts', 'serve', '-o', 'json'], {
    env: { ...process.env, ...settings, HEDDLE_LOG_LEVEL: 'error' },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  const kill = async (signal: NodeJS.Signals = 'SIGKILL') => {
    child.kill(signal);
    const [code] = await exited;
    return code as number | null;
  };
  onTestFinished(async () => {
    await kill();
  });

  for await (const line of createInterface(child.stdout)) {
    const url = /http:\/\/[^"\s]+/.exec(line)?.[0];
    if (url) return { url, api: new CheckedClient({ url, token: settings.HEDDLE_ADMIN_TOKEN }), kill };
  }
  throw new Error('heddle serve ended before it listened.');
}
