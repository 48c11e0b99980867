import { DEFAULT_NAME } from '../../contract/systems.ts';
import { notFound } from '../../platform/errors.ts';
import type { Feature } from '../../platform/feature.ts';
import { listPage } from '../../platform/listing.ts';
import { type Catalog, type GroupLag, groupSeries, type Snapshot } from '../catalog/index.ts';
import { ratePerSecond } from '../samples/index.ts';
import type { Systems } from '../systems/index.ts';
import { resetOffsets } from './reset.ts';
import { groupSummary, groupView } from './view.ts';

const WORST_FIRST = ['STALLED', 'FALLING_BEHIND', 'STOPPED', 'UNKNOWN', 'STEADY', 'CATCHING_UP', 'CAUGHT_UP'];

export function groupsFeature(catalog: Catalog, systems: Systems): Feature {
  async function find(name: string, system: string | undefined): Promise<[GroupLag, Snapshot]> {
    const snapshot = await catalog.snapshot(system);
    const group = snapshot.groups.get(name);
    if (!group) throw notFound('consumer group', name);
    return [group, snapshot];
  }

  return {
    handlers: {
      'groups.list': ({ query }) =>
        catalog.list(query.system, (snapshot) => {
          const chosen = [...snapshot.groups.values()].filter(
            ({ topics, state, progress }) =>
              (query.topic === undefined || topics.has(query.topic)) &&
              (query.state === undefined || state.toLowerCase() === query.state.toLowerCase()) &&
              (query.progress === undefined || progress === query.progress),
          );
          const { items, total } = listPage(chosen, query, {
            sort: 'group',
            searched: ({ group, topics }) => [group, ...topics.keys()],
            sortValues: { progress: ({ progress }) => WORST_FIRST.indexOf(progress) },
          });
          return { items: items.map((group) => groupSummary(group, snapshot)), total };
        }),
      'groups.get': async ({ params, query }) => groupView(...(await find(params.group, query.system))),
      'groups.series': async ({ params, query }) => {
        const [{ document }, { time }] = await find(params.group, query.system);
        const { points, ...range } = await catalog.series(groupSeries(document.id), query, time);
        return {
          ...range,
          points: points.map((point) => ({
            time: point.time,
            lag: point.values.lag ?? null,
            consumeRate: ratePerSecond(point, 'consumed'),
          })),
        };
      },
      'groups.resetOffsets': async ({ params, query: { system = DEFAULT_NAME }, body }) => {
        const result = await resetOffsets(await systems.kafka(system), params.group, body);
        if (result.applied) await catalog.refresh(system, null);
        return result;
      },
    },
  };
}
