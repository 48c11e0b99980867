import type { InstanceStatus } from '../../contract/batch/instance.ts';

/** A task that an instance waits for, with its instances at the same tick, oldest first. */
export interface Ancestor {
  name: string;
  statuses: InstanceStatus[];
}

export type Gate = { to: 'open' } | { to: 'wait' | 'skip'; reason: string };

const WORDS: Record<InstanceStatus, string> = {
  QUEUED: 'is queued',
  RUNNING: 'is running',
  RETRYING: 'is being retried',
  SUCCEEDED: 'succeeded',
  FAILED: 'failed',
  CANCELED: 'was canceled',
  SKIPPED: 'was skipped',
};

/**
 * An ancestor with no instance at the tick holds nothing up. One that has failed for good is waited for, since an operator
 * may retry or mark it, until the descendant is `replaced` by a later tick.
 */
export function gateOf(ancestors: Ancestor[], replaced: boolean): Gate {
  const pending = ancestors
    .filter(({ statuses }) => statuses.length > 0 && !statuses.includes('SUCCEEDED'))
    .map(({ name, statuses }) => ({ name, status: statuses.at(-1)! }));
  if (pending.length === 0) return { to: 'open' };
  const failed = pending.find(({ status }) => status === 'FAILED' || status === 'CANCELED');
  const skipped = pending.find(({ status }) => status === 'SKIPPED');
  const { name, status } = skipped ?? failed ?? pending[0]!;
  const which = `the task "${name}", which ${WORDS[status]}`;
  if (skipped || (failed && replaced)) return { to: 'skip', reason: `It needed ${which}.` };
  return {
    to: 'wait',
    reason: `Waits for ${which}${pending.length > 1 ? `, and ${pending.length - 1} more` : ''}.`,
  };
}
