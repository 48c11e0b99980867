import { createHash, randomUUID } from 'node:crypto';
import { posix } from 'node:path';
import { Readable } from 'node:stream';
import { joinKeys, type Storage } from '../../adapters/storage/index.ts';
import type { ZoneSpec } from '../../contract/landing/zone.ts';
import type { Clock } from '../../platform/clock.ts';
import { HeddleError } from '../../platform/errors.ts';
import type { Resource } from '../resources/index.ts';
import { OWN_FOLDER } from '../storage/index.ts';
import { RETRIED, type AssetStore } from './asset-store.ts';
import type { AssetRecord } from './asset.ts';
import { baseOf, pathFault, rawOf } from './places.ts';

/** Where a watcher's raw copies are while they are written. The next one clears it, so uploads have their own. */
export const stagingOf = ({ id }: Pick<Resource, 'id'>): string => joinKeys(OWN_FOLDER, 'landing', id);

export interface Arrival extends Pick<AssetRecord, 'path' | 'lane' | 'landing' | 'submitBy'> {
  content: AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
}

/** Keeps the raw copy of a file, and then registers it. So every asset has its copy, whenever a crash comes. */
export class Registrar {
  readonly #clock: Clock;
  readonly #assets: AssetStore;

  constructor(clock: Clock, assets: AssetStore) {
    this.#clock = clock;
    this.#assets = assets;
  }

  /** If the content throws, even at its very end, nothing is kept. */
  async register(
    zone: Resource<ZoneSpec>,
    storage: Storage,
    { content, ...arrival }: Arrival,
    signal: AbortSignal,
  ): Promise<{ asset: AssetRecord; created: boolean }> {
    const hash = createHash('sha256');
    let bytes = 0;
    async function* measured(): AsyncGenerator<Uint8Array> {
      for await (const chunk of content) {
        hash.update(chunk);
        bytes += chunk.length;
        yield chunk;
      }
    }
    const staged = joinKeys(stagingOf(arrival.landing === null ? { id: 'uploads' } : zone), randomUUID());
    try {
      await storage.write(staged, Readable.from(measured(), { objectMode: false }), signal);
      const fresh = this.#describe(zone.masked, { ...arrival, bytes, sha256: hash.digest('hex') });
      // A copy that has gone missing comes back with the next delivery.
      await storage.move(staged, fresh.rawPath, { replace: false });
      // A move finds nothing amiss if the zone's next watcher has cleared the staging folder.
      if ((await storage.stat(fresh.rawPath, signal))?.size !== bytes)
        throw new HeddleError('unavailable', `The raw copy ${fresh.rawPath} is missing or was changed.`);
      return await this.#record(fresh);
    } finally {
      await storage.remove(staged).catch(() => {});
    }
  }

  #describe(
    zone: ZoneSpec,
    file: Omit<Arrival, 'content'> & Pick<AssetRecord, 'bytes' | 'sha256'>,
  ): AssetRecord {
    const identity = JSON.stringify([zone.name, file.path, file.sha256]);
    const id = createHash('sha256').update(identity).digest('hex').slice(0, 32);
    const name = posix.basename(file.path);
    const now = this.#clock.now();
    return {
      ...file,
      id,
      version: 1,
      landingZone: zone.name,
      system: zone.system,
      base: baseOf(zone),
      rawPath: joinKeys(rawOf(zone), id.slice(0, 2), id, pathFault(name) ? 'file' : name),
      status: 'WAITING',
      reason: null,
      entity: null,
      date: now,
      loads: [],
      duplicates: 0,
      createDate: now,
      endDate: null,
    };
  }

  /** The same content under the same name is the same asset. Sent again, it leaves the quarantine. */
  async #record(fresh: AssetRecord): Promise<{ asset: AssetRecord; created: boolean }> {
    const { id, system, rawPath, base, landing } = fresh;
    for (;;) {
      if (await this.#assets.add(fresh)) return { asset: fresh, created: true };
      const known = await this.#assets.find(id);
      if (!known) continue;
      if (landing !== null && landing === known.landing) return { asset: known, created: false };
      const asset = await this.#assets.change(known, {
        system,
        rawPath,
        duplicates: known.duplicates + 1,
        ...(landing !== null && { base, landing }),
        ...(known.status === 'QUARANTINED' && RETRIED),
      });
      if (asset) return { asset, created: false };
    }
  }
}
