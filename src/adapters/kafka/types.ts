export interface TopicPartition {
  topic: string;
  partition: number;
  /** The broker to ask, null if the partition has no leader. When left out it is looked up. */
  leader?: number | null;
}

export interface PartitionMetadata extends TopicPartition {
  leader: number | null;
  replicas: number[];
  inSyncReplicas: number[];
}

export interface TopicMetadata {
  name: string;
  /** Kafka's topic id, written as Kafka's own tools write it. */
  id: string;
  internal: boolean;
  /** In order of partition number. */
  partitions: PartitionMetadata[];
}

export interface BrokerMetadata {
  id: number;
  host: string;
  port: number;
  rack: string | null;
}

export interface ClusterMetadata {
  clusterId: string | null;
  /** The live brokers. */
  brokers: BrokerMetadata[];
  /** A topic that does not exist is in neither map. */
  topics: Map<string, TopicMetadata>;
  /** Topics that may exist but could not be described, with Kafka's reason. */
  failures: Map<string, string>;
}

/**
 * `latest` is the high watermark and `stable` the last stable offset, which open transactions hold back.
 * `newest` is the record with the largest timestamp. A time, in epoch milliseconds, finds the first record at or after it.
 */
export type OffsetQuery = 'earliest' | 'latest' | 'stable' | 'newest' | { time: number };

export interface PartitionOffset {
  topic: string;
  partition: number;
  /** Null with an `error`, and for `newest` or a time that no record matches. */
  offset: number | null;
  /** Set for `newest` and for a time. */
  timestamp: number | null;
  error: string | null;
}

export interface Position extends TopicPartition {
  offset: number;
}

/** The committed offsets of one partition, from `start` up to but not including `end`. */
export interface Span {
  topic: string;
  partition: number;
  start: number;
  end: number;
}

export interface GroupOffsets {
  /** Only partitions that have a commit. Empty for a group that does not exist. */
  offsets: Position[];
  /** When set, `offsets` may be incomplete. */
  error: string | null;
}

export interface GroupListing {
  name: string;
  /** `classic`, `consumer`, `share` or `streams`. */
  type: string;
  /** `consumer`, `connect`, or empty for a group that only stores offsets. */
  protocolType: string;
  state: string;
  coordinator: number;
}

export interface GroupMember {
  memberId: string;
  instanceId: string | null;
  clientId: string;
  host: string;
  assignment: { topic: string; partitions: number[] }[];
}

export interface RecordHeader {
  key: string;
  value: Buffer | null;
}

export interface RawRecord {
  offset: number;
  /** Epoch milliseconds; -1 if the producer set none. */
  timestamp: number;
  key: Buffer | null;
  value: Buffer | null;
  /** In order; a key may repeat. */
  headers: RecordHeader[];
}

export interface FetchLimits {
  /** Bytes asked of the broker, 1 MiB unless given. The first batch comes whole even if it is larger. */
  maxBytes?: number;
  /** 500 unless given. */
  maxRecords?: number;
}

export interface FetchResult {
  /** May be empty while `nextOffset < stableOffset`: a stretch of markers or aborted records was passed. */
  records: RawRecord[];
  /** Where to read next. The partition is read to its end once this reaches `stableOffset`. */
  nextOffset: number;
  startOffset: number;
  stableOffset: number;
  endOffset: number;
}

export interface NewRecord {
  /** Left out, the key decides as it does in the Java client. */
  partition?: number;
  timestamp?: number;
  key: Buffer | null;
  value: Buffer | null;
  /** Repeats of one key keep their order and are written next to each other. A null value is written as an empty one. */
  headers?: RecordHeader[];
}

export interface NewTopic {
  topic: string;
  /** The broker's default unless given, like `replicationFactor`. */
  partitions?: number;
  replicationFactor?: number;
  settings?: Record<string, string>;
}

/** With the broker's defaults filled in. Both are -1 for a user who may not read the topic's settings. */
export type TopicLayout = Required<Pick<NewTopic, 'partitions' | 'replicationFactor'>>;

export interface TopicSetting {
  name: string;
  /** Null for a sensitive setting. */
  value: string | null;
  source: 'topic' | 'broker' | 'default';
  /** What the topic would have without a value of its own. */
  inherited: string | null;
  readOnly: boolean;
}

/** What one item of a batched call gave. The call itself throws only when the whole cluster is out of reach. */
export type Outcome<T> = { value: T; error: null } | { value: null; error: string };

/** The bytes on one broker's disks: by topic, then by partition number. */
export type ReplicaSizes = Map<string, number[]>;

export interface RecordPosition {
  partition: number;
  offset: number;
}

export type NextRecord =
  /** `timestamp` is null if the producer set none. */
  | { found: 'record'; timestamp: number | null }
  /** Only markers and aborted records lie before `upTo`. Records may follow it. */
  | { found: 'nothing'; upTo: number }
  | { found: 'unknown'; error: string | null };
