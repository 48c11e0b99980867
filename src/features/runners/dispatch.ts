import type { Instance, Occupant } from '../instances/index.ts';

export interface Limits {
  maxOpen: number;
  /** Of the task's group, if it has such a limit. */
  concurrency: number | undefined;
}

export type Slots = Pick<Instance, 'taskSlot' | 'groupSlot'>;

/** The lowest of `limit` slots that nobody holds. None is free with `limit` holders, as after the limit was lowered. */
function freeSlot(owner: string, limit: number, holders: (string | null)[]): string | undefined {
  if (holders.length >= limit) return undefined;
  const held = new Set(holders);
  let number = 0;
  while (held.has(`${owner}/${number}`)) number++;
  return `${owner}/${number}`;
}

/**
 * The slots with which a waiting instance may start, or which limit is in its way. Runners that decide on the same
 * `occupants` choose the same slots, so that the unique indexes let only one of them in.
 */
export function slotsFor(
  {
    taskId,
    group,
    taskSlot: held,
    intent,
    intentSlot,
  }: Pick<Instance, 'taskId' | 'group' | 'taskSlot'> & Partial<Instance>,
  { maxOpen, concurrency }: Limits,
  occupants: Pick<Occupant, 'taskId' | 'group' | 'status' | 'taskSlot' | 'groupSlot'>[],
): Slots | 'task' | 'group' {
  const taken = occupants.filter((other) => other.taskId === taskId).map((other) => other.taskSlot);
  const free = freeSlot(taskId, maxOpen, taken);
  const taskSlot = held ?? (free && intent && intentSlot ? intentSlot : free);
  if (taskSlot === undefined || (!held && taken.includes(taskSlot))) return 'task';
  if (group === null || concurrency === undefined) return { taskSlot, groupSlot: null };
  const running = occupants.filter((other) => other.group === group && other.status === 'RUNNING');
  const groupSlot = freeSlot(
    group,
    concurrency,
    running.map((other) => other.groupSlot),
  );
  return groupSlot === undefined ? 'group' : { taskSlot, groupSlot };
}
