import { setTimeout as sleep } from 'node:timers/promises';

/**
 * Gives the result of `check` once it no longer throws. Unlike expect.poll, it works in concurrent tests. It asks less
 * often the longer it has waited, since the server under test shares this process.
 */
export async function until<T>(check: () => T | Promise<T>, timeoutMs = 60_000): Promise<T> {
  const start = performance.now();
  for (;;) {
    try {
      return await check();
    } catch (error) {
      const waited = performance.now() - start;
      if (waited > timeoutMs) throw error;
      await sleep(Math.min(30 + waited / 5, 500));
    }
  }
}
