import type { Feature, Platform } from '../../platform/feature.ts';
import { AssetStore } from './asset-store.ts';
import { declare, type DeclaringParts } from './declarations.ts';
import { assetHandlers } from './handlers.ts';
import { Loader, type LoadingParts } from './loader.ts';
import { landingMetrics } from './metrics.ts';
import { Registrar } from './registrar.ts';
import { WatchStore } from './watch-store.ts';
import { Watcher } from './watcher.ts';

export { AssetStore };

const LOOP = 'landing';

export interface Landing extends Feature {
  /** How many files each zone has in quarantine. */
  quarantines(): Promise<{ zone: string; namespace: string | null; files: number }[]>;
}

/** Landing zones, their triggers and entities, and the files that land. Create it after the tasks. */
export function landingFeature(platform: Platform, given: DeclaringParts & LoadingParts): Landing {
  const { config, db, loops } = platform;
  const [assets, watches] = [new AssetStore(db), new WatchStore(db)];
  const declarations = declare(given, { assets, watches }, (name) => loops.wake(LOOP, name));
  const { zones } = declarations;
  const parts = {
    ...declarations,
    systems: given.systems,
    assets,
    watches,
    registrar: new Registrar(platform.clock, assets),
    loader: new Loader(platform, assets, given),
  };
  const wake = (): void => loops.wakeAll(LOOP);
  given.actions.listeners.push(async ({ id, file }) => {
    if (file) await assets.reopen(file.assetId, id).then(wake);
  });

  return {
    prepare: () => assets.prepare(),
    handlers: assetHandlers(platform, parts, wake),
    loops: [
      {
        name: LOOP,
        shared: true,
        everySeconds: config.pollSeconds,
        keys: async () => (await zones.all()).map(({ name }) => name),
        begin(tenure) {
          const watcher = new Watcher(platform, parts, tenure);
          return (signal) => watcher.pass(signal);
        },
      },
    ],
    quarantines: async () =>
      (await zones.present(await zones.all())).map((zone) => ({
        zone: zone.name,
        namespace: zone.namespace,
        files: zone.assets.QUARANTINED,
      })),
    metrics: async () => landingMetrics(await zones.present(await zones.all())),
  };
}
