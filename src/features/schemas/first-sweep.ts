import { setTimeout as sleep } from 'node:timers/promises';
import { HeddleError } from '../../platform/errors.ts';
import type { Context } from './context.ts';

const WAIT_LIMIT_MS = 15_000;
const WAIT_STEP_MS = 50;

/** Waits for a first sweep. Throws `unavailable` if none has ever worked: what was never read must not look empty. */
export async function requireSwept(
  { health }: Context,
  source: 'kafka' | 'registry',
  system: string,
): Promise<void> {
  for (const until = performance.now() + WAIT_LIMIT_MS; ; await sleep(WAIT_STEP_MS)) {
    const { lastSuccess, error } = (await health.snapshot())({ source, name: system });
    if (lastSuccess !== null) return;
    if (error !== null || performance.now() > until) {
      throw new HeddleError(
        'unavailable',
        error ?? `The first sweep of the system "${system}" has not finished.`,
      );
    }
  }
}
