import type { TopicDependents } from '../../contract/topics/topic.ts';
import { mayHoldConnectState, type Snapshot, type TopicDocument } from '../catalog/index.ts';
import { topicView } from './view.ts';

const RECENT_WRITE_MS = 10 * 60_000;

/** A group without members does not count: its commits only say that it once read the topic. */
export function dependentsOf(document: TopicDocument, snapshot: Snapshot): TopicDependents {
  const { sourceList, targetList, consumers, schemaName, records, dataUpdateDate } = topicView(
    document,
    snapshot,
  );
  const { internal, writers, readers, lastWriteAt } = document;
  const reasons = [
    ...(internal ? ['It is an internal topic.'] : []),
    ...(mayHoldConnectState(document.topic, document.compacted)
      ? ["By its name, it may hold a Kafka Connect cluster's state."]
      : []),
    ...writers.map(({ kind, name }) => `The ${kind} "${name}" writes it.`),
    ...readers.map(({ kind, name }) => `The ${kind} "${name}" reads it.`),
    ...consumers
      .filter(({ members }) => members !== 0)
      .map(({ group }) => `The group "${group}" is reading it.`),
    ...(lastWriteAt !== null && snapshot.time - lastWriteAt < RECENT_WRITE_MS
      ? ['It was written in the last 10 minutes.']
      : []),
  ];
  return {
    inUse: reasons.length > 0,
    reasons,
    sourceList,
    targetList,
    consumers,
    schemaName,
    records,
    dataUpdateDate,
  };
}
