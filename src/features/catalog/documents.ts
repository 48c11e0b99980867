// What a sweep stores. Times are epoch milliseconds. No field changes while a topic or a group is idle: whatever
// moves with the clock alone, such as a rate or an age, is derived when it is read.
import { createHash } from 'node:crypto';
import type { BrokerMetadata, GroupMember } from '../../adapters/kafka/index.ts';
import type { TopicSetting, TopicStatus, TopicUser } from '../../contract/topics/topic.ts';

const YEAR_10000 = Date.UTC(10_000, 0);

export interface PartitionState {
  leader: number | null;
  replicas: number[];
  inSyncReplicas: number[];
  /** With an `error`, the offsets are the last that were known. */
  start: number | null;
  end: number | null;
  error: string | null;
  bytes: number | null;
}

export interface TopicConfig {
  cleanupPolicy: string | null;
  retentionMs: number | null;
  settings: TopicSetting[];
}

export interface TopicSchema {
  schemaId: number;
  schemaName: string;
  schemaVersion: number;
  namespace: string | null;
}

export type NamedUser = TopicUser & { name: string };

/** The sum of a topic's end offsets at some time. */
export interface WriteMark {
  time: number;
  written: number;
}

export interface TopicDocument {
  id: string;
  kafkaTopicId: string;
  topic: string;
  internal: boolean;
  status: TopicStatus;
  seenAt: number;
  seenAtExact: boolean;
  deletedAt: number | null;
  /** By partition number. */
  partitions: PartitionState[];
  replicatedBytes: number | null;
  sizeError: string | null;
  config: TopicConfig | null;
  /** These two stay true once they are, as the gaps in the offsets stay. */
  compacted: boolean | null;
  transactional: boolean | null;
  firstRecordAt: number | null;
  newestRecordAt: number | null;
  /** When an end offset was last seen to move. A record's own time is the producer's to choose. */
  lastWriteAt: number | null;
  writes: WriteMark[];
  schema: TopicSchema | null;
  writers: NamedUser[];
  readers: NamedUser[];
}

export interface Commit {
  topic: string;
  partition: number;
  offset: number;
  /** The offset, moved past what retention has removed and past transaction markers. */
  position: number;
  /** Since when records have waited at this offset. */
  waitingSince: number | null;
  /** The time of the record at `position`: its own if `peeked`, else an estimate. */
  recordAt: number | null;
  peeked: boolean;
}

/** A group's state just after a commit, when its lag is not inflated by the wait for the next one. */
export interface CommitMark {
  time: number;
  consumed: number;
  lag: number;
}

export interface GroupDocument {
  id: string;
  group: string;
  type: string;
  state: string;
  coordinator: number;
  seenAt: number;
  deletedAt: number | null;
  members: GroupMember[] | null;
  /** With an `error`, the commits are the last that were known. */
  commits: Commit[];
  error: string | null;
  /** How far its commits have moved forward since it was first seen. */
  consumed: number;
  marks: CommitMark[];
}

/** What users say of a topic. */
export interface TopicNotes {
  description?: string | null;
  owner?: string | null;
  namespace?: string | null;
}

/** Asks the next sweep to read all it can of a topic, or, without one, only to happen. */
export interface SweepRequest {
  id: string;
  topic: string | null;
}

export interface ClusterDocument {
  /** The number of the last finished sweep. Each document carries the number of the sweep that wrote it. */
  sweep: number;
  observedAt: number | null;
  clusterId: string | null;
  brokers: BrokerMetadata[];
  /** Rises with each change of the notes. */
  notesVersion: number;
  requests: SweepRequest[];
}

/** Derived instead of drawn, so that a write that is repeated after a crash meets the same document. */
export function documentId(system: string, key: string): string {
  return createHash('sha256').update(`${system}\0${key}`).digest('hex').slice(0, 24);
}

/** Null also for a time that no date can hold, which a producer is free to put on a record. */
export function isoTime(time: number | null): string | null {
  return time === null || time >= YEAR_10000 ? null : new Date(time).toISOString();
}
