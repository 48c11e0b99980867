import type { Page } from '../../contract/list.ts';
import type { QueryOf } from '../../contract/operation.ts';
import type { Operations } from '../../contract/operations.ts';
import type { topicSortFields } from '../../contract/topics/index.ts';
import type { Topic, TopicNamespace } from '../../contract/topics/topic.ts';
import { listPage } from '../../platform/listing.ts';
import { recordsOf, type Snapshot, type TopicDocument, volumeOf } from '../catalog/index.ts';
import { lagOf, namespaceOf, topicView, writeRateOf } from './view.ts';

/** What every list looks at of a topic, in one small object: reading it from 5,000 documents was most of a page's time. */
export interface Listed {
  document: TopicDocument;
  internal: boolean;
  /** What `q` looks in. */
  texts: string[];
}

export function listed(documents: Iterable<TopicDocument>, { notes }: Snapshot): Listed[] {
  return Array.from(documents, (document) => {
    const { id, topic, schema, internal } = document;
    const own = notes.get(id);
    // A namespace that comes from the name is found with the name.
    const others = [own?.namespace, own?.description, own?.owner, schema?.schemaName, schema?.namespace];
    return { document, internal, texts: [topic].concat(others.filter((text) => text != null)) };
  });
}

/** Filters and sorts the stored documents, and builds views for the one page alone. */
export function topicPage(
  topics: Listed[],
  snapshot: Snapshot,
  query: QueryOf<Operations['topics.list']>,
): Page<Topic> {
  const { topicStatus, namespace, owner } = query;
  const ownerOf = ({ id }: TopicDocument): string | null | undefined => snapshot.notes.get(id)?.owner;
  const chosen = topics.filter(
    ({ document, internal }) =>
      (query.internal || !internal) &&
      (topicStatus === undefined || document.status === topicStatus) &&
      (namespace === undefined || (namespaceOf(document, snapshot) ?? '') === namespace) &&
      (owner === undefined || (ownerOf(document) ?? '') === owner),
  );
  const { items, total } = listPage(chosen, query, {
    sort: 'topic',
    searched: ({ texts }) => texts,
    sortValues: {
      topic: ({ document }) => document.topic,
      namespace: ({ document }) => namespaceOf(document, snapshot),
      owner: ({ document }) => ownerOf(document),
      topicStatus: ({ document }) => document.status,
      partitions: ({ document }) => document.partitions.length,
      records: ({ document }) => recordsOf(document),
      volumeBytes: ({ document }) => volumeOf(document),
      writeRate: ({ document }) => writeRateOf(document, snapshot),
      lag: ({ document }) => lagOf(document, snapshot),
      topicCreateDate: ({ document }) => document.seenAt,
      dataUpdateDate: ({ document }) => document.newestRecordAt,
    } satisfies Record<(typeof topicSortFields)[number], (topic: Listed) => unknown>,
  });
  return { items: items.map(({ document }) => topicView(document, snapshot)), total };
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
