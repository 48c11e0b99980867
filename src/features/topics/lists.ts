import type { Page } from '../../contract/list.ts';
import type { QueryOf } from '../../contract/operation.ts';
import type { Operations } from '../../contract/operations.ts';
import type { Topic, TopicNamespace } from '../../contract/topics/topic.ts';
import { listPage } from '../../platform/listing.ts';
import { recordsOf, type Snapshot, type TopicDocument, volumeOf } from '../catalog/index.ts';
import { lagOf, namespaceOf, topicView, writeRateOf } from './view.ts';

/** Filters and sorts the stored documents, and builds views for the one page alone. */
export function topicPage(
  documents: TopicDocument[],
  snapshot: Snapshot,
  query: QueryOf<Operations['topics.list']>,
): Page<Topic> {
  const { internal, topicStatus, namespace, owner } = query;
  const ownerOf = ({ id }: TopicDocument): string | null | undefined => snapshot.notes.get(id)?.owner;
  const chosen = documents.filter(
    (document) =>
      (internal || !document.internal) &&
      (topicStatus === undefined || document.status === topicStatus) &&
      (namespace === undefined || (namespaceOf(document, snapshot) ?? '') === namespace) &&
      (owner === undefined || (ownerOf(document) ?? '') === owner),
  );
  const { items, total } = listPage(chosen, query, {
    sort: 'topic',
    searched: (document) => {
      const notes = snapshot.notes.get(document.id);
      const { topic, schema } = document;
      // A namespace that comes from the name is found with the name.
      return [
        topic,
        notes?.namespace,
        notes?.description,
        notes?.owner,
        schema?.schemaName,
        schema?.namespace,
      ];
    },
    sortValues: {
      namespace: (document) => namespaceOf(document, snapshot),
      owner: ownerOf,
      topicStatus: ({ status }) => status,
      partitions: ({ partitions }) => partitions.length,
      records: recordsOf,
      volumeBytes: volumeOf,
      writeRate: (document) => writeRateOf(document, snapshot),
      lag: (document) => lagOf(document, snapshot),
      topicCreateDate: ({ seenAt }) => seenAt,
      dataUpdateDate: ({ newestRecordAt }) => newestRecordAt,
    },
  });
  return { items: items.map((document) => topicView(document, snapshot)), total };
}

export function namespacePage(
  snapshot: Snapshot,
  query: QueryOf<Operations['topics.namespaces']>,
): Page<TopicNamespace> {
  const namespaces = new Map<string | null, TopicNamespace>();
  for (const document of snapshot.topics.values()) {
    if (document.internal && !query.internal) continue;
    const namespace = namespaceOf(document, snapshot);
    const entry = namespaces.get(namespace) ?? { namespace, topics: 0, unusedTopics: 0, volumeBytes: 0 };
    const bytes = volumeOf(document);
    entry.topics++;
    if (document.status === 'DEACTIVE') entry.unusedTopics++;
    entry.volumeBytes = entry.volumeBytes === null || bytes === null ? null : entry.volumeBytes + bytes;
    namespaces.set(namespace, entry);
  }
  return listPage([...namespaces.values()], query, {
    sort: 'namespace',
    searched: ({ namespace }) => [namespace],
  });
}
