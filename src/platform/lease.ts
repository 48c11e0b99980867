import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import type { Collection, Db } from 'mongodb';
import { literalPattern } from './listing.ts';

const LIFE_MS = 10_000;
const RENEW_MS = 2500;

const FREE = { holder: '', expires: new Date(0) };

interface LeaseDocument {
  _id: string;
  holder: string;
  fence: number;
  expires: Date;
}

export interface Lease {
  /** Higher for each new holder. Write it beside data, and refuse writes that carry a lower one. */
  fence: number;
  /** Aborts when the lease is lost or released. */
  signal: AbortSignal;
  release(): Promise<void>;
}

/** Named locks that lapse within 10 s of their holder's death. MongoDB's clock decides, so servers' clocks may differ. */
export class Leases {
  static readonly COLLECTION = 'leases';
  readonly #leases: Collection<LeaseDocument>;

  constructor(db: Db) {
    this.#leases = db.collection(Leases.COLLECTION);
  }

  /** Null while someone else holds it. A lease renews itself until it is released. */
  async take(name: string): Promise<Lease | null> {
    const holder = randomUUID();
    const expires = { $add: ['$$NOW', LIFE_MS] };
    const claimed = { _id: '$_id', holder, expires, fence: { $add: [{ $ifNull: ['$fence', 0] }, 1] } };
    const lease = await this.#leases.findOneAndUpdate(
      { _id: name },
      [{ $replaceWith: { $cond: [{ $gt: ['$expires', '$$NOW'] }, '$$ROOT', claimed] } }],
      { upsert: true, returnDocument: 'after' },
    );
    if (lease?.holder !== holder) return null;

    const mine = { _id: name, holder };
    const controller = new AbortController();
    setMaxListeners(0, controller.signal);
    const end = (): void => {
      clearInterval(renewal);
      clearTimeout(lapse);
      controller.abort(new Error(`The lease ${name} has ended.`));
    };
    // Gives up a little before MongoDB would hand the lease to another.
    const lapse = setTimeout(end, LIFE_MS - 1000);
    const renewal = setInterval(() => {
      this.#leases.updateOne(mine, [{ $set: { expires } }]).then(
        ({ matchedCount }) => (matchedCount === 1 ? lapse.refresh() : end()),
        () => {},
      );
    }, RENEW_MS);

    const release = async (): Promise<void> => {
      end();
      await this.#leases.updateOne(mine, { $set: FREE }).catch(() => {});
    };
    return { fence: lease.fence, signal: controller.signal, release };
  }

  /** For a database that nobody is using. The fences stay. */
  async releaseAll(): Promise<void> {
    await this.#leases.updateMany({}, { $set: FREE });
  }

  /** The names that start with `prefix` and are held now, without it. */
  async held(prefix: string): Promise<string[]> {
    const filter = { _id: { $regex: `^${literalPattern(prefix)}` }, $expr: { $gt: ['$expires', '$$NOW'] } };
    return (await this.#leases.find(filter).toArray()).map(({ _id }) => _id.slice(prefix.length));
  }

  /** Runs `work` under the lease, or throws what `busy` gives if someone holds it. */
  async hold<T>(name: string, busy: () => Error, work: (lease: Lease) => Promise<T>): Promise<T> {
    const lease = await this.take(name);
    if (!lease) throw busy();
    try {
      return await work(lease);
    } finally {
      await lease.release();
    }
  }
}
