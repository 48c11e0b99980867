import { posix } from 'node:path';
import { keyOfPath, openStorage, type Storage, type StorageSystem } from '../../adapters/storage/index.ts';
import { HeddleError, invalidField } from '../../platform/errors.ts';
import type { Platform } from '../../platform/feature.ts';
import { Reply, type Handlers } from '../../platform/http/handlers.ts';
import { assetView, type AssetRecord } from './asset.ts';
import { pathFault } from './places.ts';
import type { WatchParts } from './watcher.ts';

function requireQuarantined({ status }: AssetRecord, verb: string): void {
  if (status !== 'QUARANTINED')
    throw new HeddleError('conflict', `Only a file in quarantine can be ${verb}, and this one is ${status}.`);
}

export function assetHandlers({ config }: Platform, parts: WatchParts, wake: () => void): Handlers {
  const { assets, zones, entities, systems, registrar } = parts;
  const open = async (system: string): Promise<Storage> =>
    openStorage((await systems.set.get(system)).spec as StorageSystem, config.dataDir);
  const using = async <T>(system: string, work: (storage: Storage) => Promise<T>): Promise<T> => {
    const storage = await open(system);
    return work(storage).finally(() => storage.close());
  };

  return {
    async 'assets.list'({ query }) {
      const { items, total } = await assets.list(query);
      return { items: items.map(assetView), total };
    },
    'assets.get': async ({ params }) => assetView(await assets.get(params.id)),

    async 'assets.upload'({ query, body, caller: submitBy, signal }) {
      const zone = await zones.get(query.landingZone);
      if (zone.masked.disabled)
        throw new HeddleError('conflict', `The landing zone "${zone.name}" is switched off.`);
      const fault = /(^|\/)\.?$/.test(query.path) ? 'must name a file' : pathFault(query.path);
      if (fault) throw invalidField('/path', fault);
      const arrival = { path: keyOfPath(query.path), lane: '', landing: null, submitBy, content: [body] };
      const { asset, created } = await using(zone.masked.system, (storage) =>
        registrar.register(zone, storage, arrival, signal),
      );
      wake();
      return new Reply(assetView(asset), { status: created ? 201 : 200 });
    },

    async 'assets.download'({ params, signal }) {
      const { system, rawPath, path } = await assets.get(params.id);
      const storage = await open(system);
      try {
        const content = await storage.read(rawPath, signal);
        if (!content) throw new HeddleError('not_found', `The raw copy ${rawPath} is gone from "${system}".`);
        content.once('close', () => storage.close());
        return { fileName: posix.basename(path), type: 'application/octet-stream', content };
      } catch (error) {
        storage.close();
        throw error;
      }
    },

    async 'assets.retry'({ params: { id } }) {
      const asset = await assets.get(id);
      requireQuarantined(asset, 'retried');
      await zones.get(asset.landingZone);
      await assets.retry({ id });
      const retried = await assets.get(id);
      wake();
      return assetView(retried);
    },

    async 'assets.retryAll'({ body: { landingZone, entity } }) {
      if (entity !== undefined) await entities.get(entity);
      let retried = 0;
      for (const { name } of landingZone === undefined ? await zones.all() : [await zones.get(landingZone)])
        retried += await assets.retry({ landingZone: name, entity });
      wake();
      return { retried };
    },

    async 'assets.delete'({ params }) {
      const asset = await assets.get(params.id);
      requireQuarantined(asset, 'discarded');
      const system = await systems.set.find(asset.system);
      // The record goes first, so that a retry at the same moment never finds its copy gone.
      if (!(await assets.delete(asset)))
        throw new HeddleError('conflict', 'The asset has changed meanwhile.', { hint: 'Try again.' });
      if (system) await using(system.name, (storage) => storage.clear(posix.dirname(asset.rawPath)));
    },
  };
}
