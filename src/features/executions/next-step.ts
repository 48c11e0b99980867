import { AT_REST, ending, type Instance } from '../instances/index.ts';

const MOST_DELAY_SECONDS = 3600;
/** After so many, a lost runner counts as a failed attempt: the task may be what kills them. */
const FREE_LOSSES = 3;

/**
 * How an execution ended. `invalid` is not worth another attempt. With `lost` the runner died or fell silent, and with
 * `stopped` it was shut down.
 */
export type Outcome = 'succeeded' | 'failed' | 'invalid' | 'canceled' | 'lost' | 'stopped';

export interface RetryPolicy {
  attempts: number;
  retryDelaySeconds: number;
}

/** What becomes of an instance when its execution has ended. */
export function afterExecution(
  { failures, losses, canceled }: Pick<Instance, 'failures' | 'losses' | 'canceled'>,
  outcome: Outcome,
  policy: RetryPolicy,
  now: Date,
): Partial<Instance> {
  if (outcome === 'succeeded') return { ...ending('SUCCEEDED', now), intent: null };
  if (outcome === 'canceled' || canceled) return ending('CANCELED', now);
  const again = { ...AT_REST, status: 'RETRYING', notBefore: now } as const;
  if (outcome === 'stopped') return again;
  if (outcome === 'lost' && losses < FREE_LOSSES) return { ...again, losses: losses + 1 };
  if (outcome === 'invalid' || failures + 1 >= policy.attempts) return ending('FAILED', now);
  const delay = Math.min(policy.retryDelaySeconds * 2 ** failures, MOST_DELAY_SECONDS);
  return { ...again, failures: failures + 1, notBefore: new Date(now.getTime() + delay * 1000) };
}
