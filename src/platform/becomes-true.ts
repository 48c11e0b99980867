import { setTimeout as sleep } from 'node:timers/promises';

/** Asks until the answer is true or the time is up, and says which. */
export async function becomesTrue(
  check: () => Promise<boolean>,
  { withinMs, everyMs = 100, signal }: { withinMs: number; everyMs?: number; signal?: AbortSignal },
): Promise<boolean> {
  const limit = performance.now() + withinMs;
  while (!(await check())) {
    if (performance.now() >= limit) return false;
    await sleep(everyMs, undefined, { signal });
  }
  return true;
}
