import type { PartitionState } from '../../src/features/catalog/documents.ts';
import type { SweepTime } from '../../src/features/catalog/next-topic.ts';

/** One that cannot be read, given null. */
export function partition(end: number | null): PartitionState {
  const offsets =
    end === null ? { start: null, end, error: 'LEADER_NOT_AVAILABLE' } : { start: 0, end, error: null };
  return { leader: 1, replicas: [1], inSyncReplicas: [1], bytes: 0, ...offsets };
}

/** The one topic `t`. */
export function topicsWith(ends: (number | null)[]) {
  return new Map([['t', { partitions: ends.map(partition) }]]);
}

/** A sweep at this second, five after the one before. */
export function at(second: number): SweepTime {
  return { system: 'default', now: second * 1000, before: (second - 5) * 1000, watching: true };
}
