export { Catalog } from './catalog.ts';
export { documentId, isoTime, type NamedUser, type TopicDocument, type TopicNotes } from './documents.ts';
export { commitLag, commitLagSeconds, type GroupLag } from './lag.ts';
export { writeRate } from './marks.ts';
export { mayHoldConnectState } from './next-topic.ts';
export { groupSeries, topicSeries } from './samples.ts';
export type { Snapshot } from './snapshot.ts';
export {
  endOf,
  offlineOf,
  partitionRecords,
  recordsOf,
  startOf,
  underReplicatedOf,
  volumeOf,
} from './totals.ts';
