import type { Collection, Db, Filter, FindOptions } from 'mongodb';
import { assetStatuses, type AssetQuery, type AssetStatus } from '../../contract/landing/asset.ts';
import { DEFAULT_LIMIT, type Narrowed, type Page } from '../../contract/list.ts';
import { notFound } from '../../platform/errors.ts';
import { sortOrder } from '../../platform/listing.ts';
import { containing, isDuplicateKey } from '../../platform/mongo.ts';
import type { AssetRecord } from './asset.ts';

type AssetDocument = Omit<AssetRecord, 'id'> & { _id: string };

const HAS_LANDING_FILE = { landing: { $type: 'string' } } as const;
const REOPENED = { reason: null, endDate: null };
export const RETRIED = { ...REOPENED, status: 'WAITING' } as const;

const toAsset = ({ _id: id, ...fields }: AssetDocument): AssetRecord => ({ id, ...fields });

/** Assets are kept for good: they are what tells that a file has been loaded. */
export class AssetStore {
  readonly #assets: Collection<AssetDocument>;

  constructor(db: Db) {
    this.#assets = db.collection('assets');
  }

  async prepare(): Promise<void> {
    await this.#assets.createIndexes([
      { key: { landingZone: 1, status: 1, lane: 1, createDate: 1 } },
      { key: { landingZone: 1, landing: 1 }, partialFilterExpression: HAS_LANDING_FILE },
      { key: { createDate: -1, _id: -1 } },
      { key: { status: 1, createDate: -1, _id: -1 } },
    ]);
  }

  /** False if it is registered already. */
  async add({ id: _id, ...fields }: AssetRecord): Promise<boolean> {
    try {
      await this.#assets.insertOne({ _id, ...fields });
      return true;
    } catch (error) {
      if (isDuplicateKey(error)) return false;
      throw error;
    }
  }

  async find(id: string): Promise<AssetRecord | undefined> {
    return (await this.#read({ _id: id }))[0];
  }

  /** Throws `not_found`. */
  async get(id: string): Promise<AssetRecord> {
    const asset = await this.find(id);
    if (!asset) throw notFound('asset', id);
    return asset;
  }

  /** Undefined when another change came first. */
  async change(
    { id: _id, version }: AssetRecord,
    changes: Partial<AssetRecord>,
  ): Promise<AssetRecord | undefined> {
    const $set = { ...changes, version: version + 1 };
    const changed = await this.#assets.findOneAndUpdate(
      { _id, version },
      { $set },
      { returnDocument: 'after' },
    );
    return changed ? toAsset(changed) : undefined;
  }

  /** False when a change came first. */
  async delete({ id: _id, version }: AssetRecord): Promise<boolean> {
    return (await this.#assets.deleteOne({ _id, version })).deletedCount === 1;
  }

  /** Takes files out of the quarantine, and says how many. */
  async retry({
    id: _id,
    ...selection
  }: {
    id?: string;
    landingZone?: string;
    entity?: string;
  }): Promise<number> {
    const filter = { _id, ...selection, status: 'QUARANTINED' } as const;
    return (await this.#assets.updateMany(filter, { $set: RETRIED, $inc: { version: 1 } })).modifiedCount;
  }

  /** Has an asset look at one of its instances again. */
  async reopen(_id: string, instanceId: string): Promise<void> {
    await this.#assets.updateOne(
      { _id, 'loads.instanceId': instanceId, status: { $ne: 'WAITING' } },
      { $set: { ...REOPENED, status: 'LOADING' }, $inc: { version: 1 } },
    );
  }

  loading(landingZone: string): Promise<AssetRecord[]> {
    return this.#read({ landingZone, status: 'LOADING' }, { sort: { createDate: 1 } });
  }

  withLandingFile(landingZone: string): Promise<AssetRecord[]> {
    return this.#read({ landingZone, ...HAS_LANDING_FILE });
  }

  /** The first few of each lane, oldest first. */
  async waiting(landingZone: string, limit: number): Promise<AssetRecord[]> {
    const filter = { landingZone, status: 'WAITING' } as const;
    const lanes = await this.#assets.distinct('lane', filter);
    const reads = lanes.map((lane) => this.#read({ ...filter, lane }, { sort: { createDate: 1 }, limit }));
    return (await Promise.all(reads)).flat();
  }

  /** Another system than this one, on which the zone has files that are not loaded. */
  async unloadedElsewhere(landingZone: string, system: string): Promise<string | undefined> {
    return (await this.#assets.findOne({ landingZone, status: { $ne: 'LOADED' }, system: { $ne: system } }))
      ?.system;
  }

  async counts(landingZone: string): Promise<Record<AssetStatus, number>> {
    const counts = assetStatuses.map(async (status) => [
      status,
      await this.#assets.countDocuments({ landingZone, status }),
    ]);
    return Object.fromEntries(await Promise.all(counts)) as Record<AssetStatus, number>;
  }

  async list(query: Narrowed<AssetQuery>): Promise<Page<AssetRecord>> {
    const {
      limit = DEFAULT_LIMIT,
      offset: skip,
      sort = '-createDate',
      q,
      landingZone,
      entity,
      status,
    } = query;
    const { field, direction } = sortOrder(sort);
    const filter: Filter<AssetDocument> = {
      landingZone,
      entity,
      ...(query.only && { $and: [{ landingZone: { $in: query.only } }] }),
      ...(status && { status: { $in: status } }),
      ...(q && { $or: [{ path: containing(q) }, { reason: containing(q) }] }),
    };
    const [items, total] = await Promise.all([
      this.#read(filter, { sort: { [field]: direction, _id: direction }, skip, limit }),
      this.#assets.countDocuments(filter),
    ]);
    return { items, total };
  }

  async #read(filter: Filter<AssetDocument>, options?: FindOptions): Promise<AssetRecord[]> {
    return (await this.#assets.find(filter, options).toArray()).map(toAsset);
  }
}
