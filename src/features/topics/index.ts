import { DEFAULT_NAME } from '../../contract/systems.ts';
import { notFound } from '../../platform/errors.ts';
import type { Feature, Platform } from '../../platform/feature.ts';
import { wholeList } from '../../platform/listing.ts';
import { type Snapshot, type TopicDocument, topicSeries } from '../catalog/index.ts';
import { ratePerSecond } from '../samples/index.ts';
import { dependentsOf } from './dependents.ts';
import { listed, namespacePage, topicPage, type Listed } from './lists.ts';
import { clusterView, partitionViews, topicView } from './view.ts';
import { type TopicParts, TopicWrites } from './writes.ts';

export { clusterView, namespaceOf, prefixOf, recordsReason, volumeText, writeRateOf } from './view.ts';

export function topicsFeature({ clock }: Platform, parts: TopicParts): Feature {
  const { catalog } = parts;
  const writes = new TopicWrites(clock, parts);
  const lists = new WeakMap<Snapshot, Listed[]>();

  /** The topic that has the name, else the last one that had it; or, given an id, that one. */
  async function find(
    name: string,
    { system, topicId }: { system?: string; topicId?: string },
  ): Promise<[TopicDocument, Snapshot]> {
    const snapshot = await catalog.snapshot(system);
    const fits = ({ id }: TopicDocument): boolean => topicId === undefined || id === topicId;
    const live = snapshot.topics.get(name);
    const document =
      live && fits(live) ? live : (await catalog.deletedTopics(snapshot.system, name)).find(fits);
    if (!document) throw notFound('topic', name);
    return [document, snapshot];
  }

  return {
    handlers: {
      'topics.list': ({ query }) =>
        catalog.list(query.system, async (snapshot) => {
          if (query.topicStatus === 'DELETED')
            return topicPage(listed(await catalog.deletedTopics(snapshot.system), snapshot), snapshot, query);
          if (!lists.has(snapshot)) lists.set(snapshot, listed(snapshot.topics.values(), snapshot));
          return topicPage(lists.get(snapshot)!, snapshot, query);
        }),
      'topics.namespaces': ({ query }) =>
        catalog.list(query.system, (snapshot) => namespacePage(snapshot, query)),
      'topics.cluster': async ({ query }) => clusterView(await catalog.snapshot(query.system)),
      'topics.get': async ({ params, query }) => topicView(...(await find(params.topic, query))),
      'topics.dependents': async ({ params, query }) => dependentsOf(...(await find(params.topic, query))),
      'topics.partitions': async ({ params, query }) =>
        wholeList(partitionViews((await find(params.topic, query))[0])),
      'topics.series': async ({ params, query }) => {
        const [{ id, deletedAt }, { time }] = await find(params.topic, query);
        const { points, ...range } = await catalog.series(topicSeries(id), query, deletedAt ?? time);
        return {
          ...range,
          points: points.map((point) => ({
            time: point.time,
            volumeBytes: point.values.volumeBytes ?? null,
            records: point.values.records ?? null,
            writeRate: ratePerSecond(point, 'written'),
            lag: point.values.lag ?? null,
          })),
        };
      },
      'topics.create': ({ query, body }) => writes.create(query.system ?? DEFAULT_NAME, body, query.dryRun),
      'topics.update': ({ params, query, body }) =>
        writes.update(query.system ?? DEFAULT_NAME, params.topic, body, query.dryRun),
      'topics.delete': ({ params, query }) =>
        writes.delete(query.system ?? DEFAULT_NAME, params.topic, query),
    },
  };
}
