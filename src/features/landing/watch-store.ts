import type { Collection, Db } from 'mongodb';
import type { Watch } from '../../contract/landing/zone.ts';

/** What each zone's watch last found. The id tells a zone from an earlier one of its name. */
export class WatchStore {
  readonly #watches: Collection<{ _id: string; zoneId: string; watch: Watch }>;

  constructor(db: Db) {
    this.#watches = db.collection('landing_watches');
  }

  async get(name: string, zoneId: string): Promise<Watch | null> {
    return (await this.#watches.findOne({ _id: name, zoneId }))?.watch ?? null;
  }

  async put(name: string, zoneId: string, watch: Watch): Promise<void> {
    await this.#watches.replaceOne({ _id: name }, { zoneId, watch }, { upsert: true });
  }
}
