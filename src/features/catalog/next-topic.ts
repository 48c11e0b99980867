import { documentId, type PartitionState, type TopicConfig, type TopicDocument } from './documents.ts';
import { withWrite } from './marks.ts';
import type { TopicReading } from './read-cluster.ts';
import type { TopicDetails } from './topic-details.ts';

const UNUSED_AFTER_MS = 7 * 86_400_000;

export interface SweepTime {
  system: string;
  now: number;
  /** When the sweep before was. */
  before: number | null;
  /** Whether that was a moment ago and of the same cluster, so that what is new has only just appeared. */
  watching: boolean;
}

/** What other parts of Heddle know of a topic. */
export interface TopicContext extends Pick<TopicDocument, 'schema' | 'writers' | 'readers'> {
  hasLiveConsumer: boolean;
}

/** A topic's document after a sweep. It equals `before` if nothing happened to the topic. */
export function nextTopic(
  before: TopicDocument | undefined,
  reading: TopicReading,
  details: TopicDetails,
  { schema, writers, readers, hasLiveConsumer }: TopicContext,
  time: SweepTime,
): TopicDocument {
  const { now } = time;
  const { name, id, internal } = reading.metadata;
  const partitions = reading.partitions.map((partition, index) =>
    withLastOffsets(partition, before?.partitions[index]),
  );
  const written = partitions.reduce((sum, { end }) => sum + (end ?? 0), 0);
  // An end that was never known before is no write.
  const comparable =
    before?.partitions.every(({ end }, index) => end !== null || partitions[index]?.end === null) ?? false;
  const writes = withWrite(comparable ? before!.writes : [], { time: now, written }, time.before ?? now);
  const newestRecordAt = later(before?.newestRecordAt, details.newestRecordAt);
  const config = details.config === undefined ? (before?.config ?? null) : details.config;

  const grew = written > (before?.writes.at(-1)?.written ?? 0);
  const lastWriteAt = grew
    ? writeTime(before, comparable, newestRecordAt, time)
    : (before?.lastWriteAt ?? null);
  const seenAt = before?.seenAt ?? now;
  const quietSince = lastWriteAt ?? (written > 0 ? seenAt - knownQuietMs(partitions, config) : -Infinity);
  const compacted = before?.compacted || (config?.cleanupPolicy?.includes('compact') ?? null);
  const used =
    hasLiveConsumer ||
    now - quietSince < UNUSED_AFTER_MS ||
    writers.some(({ running }) => running) ||
    readers.some(({ running }) => running);

  return {
    id: before?.id ?? documentId(time.system, id),
    kafkaTopicId: id,
    topic: name,
    internal:
      internal || name.startsWith('_') || (/connect/i.test(name) && mayHoldConnectState(name, compacted)),
    status: used ? 'ACTIVE' : 'DEACTIVE',
    seenAt,
    seenAtExact: before?.seenAtExact ?? time.watching,
    deletedAt: null,
    partitions,
    replicatedBytes: reading.replicatedBytes,
    sizeError: reading.sizeError,
    config,
    compacted,
    transactional: before?.transactional || (details.transactional ?? before?.transactional ?? null),
    firstRecordAt: before?.firstRecordAt ?? details.firstRecordAt ?? null,
    newestRecordAt,
    lastWriteAt,
    writes,
    schema,
    writers,
    readers,
  };
}

/** Connect keeps its connectors, offsets and statuses in three compacted topics, which only their names give away. */
export function mayHoldConnectState(topic: string, compacted: boolean | null): boolean {
  return compacted !== false && /[-_.](configs?|offsets?|status(es)?)$/i.test(topic);
}

/** For a topic that exists and could not be described. */
export function unreadTopic(before: TopicDocument, error: string): TopicDocument {
  const partitions = before.partitions.map((partition) => ({ ...partition, error, bytes: null }));
  return { ...before, partitions, replicatedBytes: null, sizeError: error };
}

export function deletedTopic(before: TopicDocument, now: number): TopicDocument {
  return { ...before, status: 'DELETED', deletedAt: now };
}

/** Of a write that Heddle did not see happen, the records' own time is the best evidence, within what it did see. */
function writeTime(
  before: TopicDocument | undefined,
  comparable: boolean,
  newestRecordAt: number | null,
  time: SweepTime,
): number | null {
  if (time.watching && (comparable || !before)) return time.now;
  const earliest = comparable ? time.before : before?.seenAtExact ? before.seenAt : before?.lastWriteAt;
  if (earliest == null && newestRecordAt === null) return null;
  return Math.max(earliest ?? -Infinity, Math.min(time.now, newestRecordAt ?? time.now));
}

/** A topic that retention has emptied was not written for at least that long. */
function knownQuietMs(partitions: PartitionState[], config: TopicConfig | null): number {
  return partitions.every(({ start, end }) => start === end) ? Math.max(0, config?.retentionMs ?? 0) : 0;
}

function withLastOffsets(partition: PartitionState, before: PartitionState | undefined): PartitionState {
  return partition.error !== null && before
    ? { ...partition, start: before.start, end: before.end }
    : partition;
}

function later(a: number | null | undefined, b: number | undefined): number | null {
  return a == null ? (b ?? null) : Math.max(a, b ?? a);
}
