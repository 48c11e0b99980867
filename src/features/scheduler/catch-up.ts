import type { CatchUp } from '../../contract/batch/schedule.ts';

/** A tick that fires later than this was missed. */
const GRACE_MS = 60_000;

export interface DueTick {
  time: Date;
  /** Whether a later tick is due too. */
  overtaken: boolean;
}

/** Why a tick's instance is made as SKIPPED, or null if it is to run. `busy` says that the task has all the open instances it may. */
export function skipReason(
  catchUp: CatchUp,
  { time, overtaken }: DueTick,
  now: Date,
  busy: boolean,
): string | null {
  if (catchUp === 'all') return null;
  if (overtaken) return `It was missed, and catchUp is ${catchUp}.`;
  if (catchUp === 'last') return null;
  if (now.getTime() - time.getTime() > GRACE_MS) return 'It was missed, and catchUp is none.';
  return busy ? 'The task was still busy, and catchUp is none.' : null;
}
