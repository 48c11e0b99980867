import { notFound } from '../../platform/errors.ts';
import type { Feature, Platform } from '../../platform/feature.ts';
import type { Loop } from '../../platform/loop.ts';
import { runView } from './run.ts';
import type { HistoryStore } from './store.ts';

export { datasetMap, runView, throughputOf, unmeasuredRun, type RunRecord } from './run.ts';
export { HistoryStore, type RunTotals, type RunWrite } from './store.ts';

const DAY_MS = 86_400_000;

/** Hourly, has `expire` remove what ended before the time that history is kept for. */
export function retentionLoop(
  name: string,
  { clock, config }: Platform,
  expire: (before: Date) => Promise<void>,
): Loop {
  const pass = (): Promise<void> => expire(new Date(clock.now().getTime() - config.historyDays * DAY_MS));
  return { name, everySeconds: 3600, begin: () => pass };
}

export function historyFeature(platform: Platform, store: HistoryStore): Feature {
  const { clock } = platform;
  return {
    prepare: () => store.prepare(),
    loops: [retentionLoop('history-expiry', platform, (before) => store.expire(before))],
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
