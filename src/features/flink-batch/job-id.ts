import { createHash } from 'node:crypto';
import type { LoadOrder } from '../loads/index.ts';

type Execution = Pick<LoadOrder, 'taskId' | 'slot' | 'fence'>;

const FENCE_DIGITS = 12;

/** The 32 hex digits that name an execution's Flink job, and the folder or topic where its result is staged. */
export function jobIdOf({ taskId, slot, fence }: Execution): string {
  const owner = createHash('sha256').update(`${taskId}/${slot}`).digest('hex');
  return owner.slice(0, 32 - FENCE_DIGITS) + fence.toString(16).padStart(FENCE_DIGITS, '0');
}

/** Whether an id is that of an earlier execution in the same slot, which can only be a dead one. */
export function isSupersededBy(own: string): (id: string) => boolean {
  return (id) => id.length === own.length && id.startsWith(own.slice(0, -FENCE_DIGITS)) && id < own;
}
