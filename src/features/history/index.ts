import { notFound } from '../../platform/errors.ts';
import type { Feature, Platform } from '../../platform/feature.ts';
import { runView } from './run.ts';
import type { HistoryStore } from './store.ts';

export { datasetMap, throughputOf, type RunRecord } from './run.ts';
export { HistoryStore, newRunId, type RunWrite } from './store.ts';

const DAY_MS = 86_400_000;

export function historyFeature({ clock, config }: Platform, store: HistoryStore): Feature {
  const expire = (): Promise<void> =>
    store.expire(new Date(clock.now().getTime() - config.historyDays * DAY_MS));
  return {
    prepare: () => store.prepare(),
    loops: [{ name: 'history-expiry', everySeconds: 3600, begin: () => expire }],
    handlers: {
      'history.list': async ({ query }) => {
        const { items, total } = await store.list(query);
        return { items: items.map((record) => runView(record, clock.now())), total };
      },
      'history.get': async ({ params: { id } }) => {
        const record = await store.find(id);
        if (!record) throw notFound('run', id);
        return runView(record, clock.now());
      },
    },
  };
}
