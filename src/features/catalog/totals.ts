import type { PartitionState, TopicDocument } from './documents.ts';

/** Null if any part is unknown. */
function total(
  partitions: PartitionState[],
  part: (partition: PartitionState) => number | null,
): number | null {
  let sum = 0;
  for (const partition of partitions) {
    const value = part(partition);
    if (value === null) return null;
    sum += value;
  }
  return sum;
}

/** Null while the partition cannot be read. */
export function endOf(partition: PartitionState | undefined): number | null {
  return partition?.error === null ? partition.end : null;
}

export function startOf({ start, error }: PartitionState): number | null {
  return error === null ? start : null;
}

export function partitionRecords(partition: PartitionState): number | null {
  const [start, end] = [startOf(partition), endOf(partition)];
  return start === null || end === null ? null : Math.max(0, end - start);
}

export function isUnderReplicated({ replicas, inSyncReplicas }: PartitionState): boolean {
  return inSyncReplicas.length < replicas.length;
}

export function recordsOf({ partitions }: TopicDocument): number | null {
  return total(partitions, partitionRecords);
}

export function volumeOf({ partitions }: TopicDocument): number | null {
  return total(partitions, ({ bytes }) => bytes);
}

export function writtenTo({ partitions }: TopicDocument): number | null {
  return total(partitions, endOf);
}

export function underReplicatedOf({ partitions }: TopicDocument): number {
  return partitions.filter(isUnderReplicated).length;
}

export function offlineOf({ partitions }: TopicDocument): number {
  return partitions.filter(({ leader }) => leader === null).length;
}
