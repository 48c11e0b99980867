import { ObjectId, type Collection, type Db, type Filter } from 'mongodb';
import type { HistoryQuery } from '../../contract/history.ts';
import { DEFAULT_LIMIT, type Narrowed, type Page } from '../../contract/list.ts';
import { sortOrder } from '../../platform/listing.ts';
import { containing } from '../../platform/mongo.ts';
import { same } from '../../platform/same.ts';
import type { RunRecord } from './run.ts';

type RunDocument = Omit<RunRecord, 'id'> & { _id: ObjectId; fence: number };

const BATCH = 250;

const toRecord = ({ _id, fence, ...fields }: RunDocument): RunRecord => ({
  id: _id.toHexString(),
  ...fields,
});

/** Given the record as it is stored, only what differs is sent. */
export interface RunWrite {
  record: RunRecord;
  stored?: RunRecord;
}

export type RunTotals = Record<'succeeded' | 'failed' | 'rows' | 'rowsBad', number>;

function filterOf({
  q,
  taskName,
  taskId,
  instanceId,
  status,
  kind,
  from,
  to,
  only,
}: Narrowed<HistoryQuery>): Filter<RunDocument> {
  const conditions: Filter<RunDocument>[] = [{ taskName, taskId, kind, status: status ?? { $ne: null } }];
  if (only) conditions.push({ owner: { $in: only } });
  if (instanceId) conditions.push({ 'execution.instanceId': instanceId });
  if (q) conditions.push({ $or: [{ taskName: containing(q) }, { error: containing(q) }] });
  if (from) conditions.push({ $or: [{ endDate: null }, { endDate: { $gte: new Date(from) } }] });
  if (to) conditions.push({ startDate: { $lte: new Date(to) } });
  return { $and: conditions };
}

export class HistoryStore {
  readonly #runs: Collection<RunDocument>;

  constructor(db: Db) {
    this.#runs = db.collection('history');
  }

  async prepare(): Promise<void> {
    await this.#runs.createIndexes([
      { key: { owner: 1, number: -1 }, unique: true },
      { key: { startDate: -1, _id: -1 } },
      { key: { taskName: 1, startDate: -1, _id: -1 } },
      { key: { taskId: 1, startDate: -1, _id: -1 } },
      { key: { endDate: 1 } },
      { key: { 'execution.instanceId': 1 }, sparse: true },
    ]);
  }

  async list(query: HistoryQuery): Promise<Page<RunRecord>> {
    const { limit = DEFAULT_LIMIT, offset: skip, sort = '-startDate' } = query;
    const { field, direction } = sortOrder(sort);
    const filter = filterOf(query);
    const [documents, total] = await Promise.all([
      this.#runs
        .find(filter, {
          sort: { [field]: direction, _id: direction },
          skip,
          limit,
          projection: { ledger: 0 },
        })
        .toArray(),
      this.#runs.countDocuments(filter),
    ]);
    return { items: documents.map(toRecord), total };
  }

  async find(id: string): Promise<RunRecord | undefined> {
    const document =
      ObjectId.isValid(id) && (await this.#runs.findOne({ _id: new ObjectId(id), status: { $ne: null } }));
    return document ? toRecord(document) : undefined;
  }

  async numbered(owner: string, number: number): Promise<RunRecord | undefined> {
    const document = await this.#runs.findOne({ owner, number });
    return document ? toRecord(document) : undefined;
  }

  /** The runs that have ended since a time, in that order; given null, those that have not ended. */
  async *endedSince(time: Date | null): AsyncIterable<RunRecord> {
    const filter = { endDate: time && { $gte: time }, status: { $ne: null } };
    const options = { sort: { endDate: 1 }, projection: { ledger: 0 }, batchSize: BATCH } as const;
    for await (const document of this.#runs.find(filter, options)) yield toRecord(document);
  }

  /** For each task, of its runs that have ended since a time. Only those that succeeded have moved rows. */
  async batchTotals(since: Date): Promise<Map<string, RunTotals>> {
    const sumIf = (status: string, value: unknown): object => ({
      $sum: { $cond: [{ $eq: ['$status', status] }, value, 0] },
    });
    const sums = {
      succeeded: sumIf('SUCCEEDED', 1),
      failed: sumIf('FAILED', 1),
      rows: sumIf('SUCCEEDED', '$rows'),
      rowsBad: sumIf('SUCCEEDED', '$rowsBad'),
    };
    const pipeline = [
      { $match: { endDate: { $gte: since }, kind: 'batch' } },
      { $group: { _id: '$owner', ...sums } },
    ];
    const totals = await this.#runs.aggregate<RunTotals & { _id: string }>(pipeline).toArray();
    return new Map(totals.map(({ _id, ...rest }) => [_id, rest]));
  }

  /** The run that holds each owner's ledger. */
  async newest(owners: string[]): Promise<Map<string, RunRecord>> {
    const documents = await this.#runs.find({ owner: { $in: owners }, ledger: { $ne: null } }).toArray();
    return new Map(
      documents.sort((a, b) => a.number - b.number).map((document) => [document.owner, toRecord(document)]),
    );
  }

  /**
   * Writes each record only if the stored one has the version before it and no later lease has written it. Otherwise
   * this throws, so a reading is never counted twice. Those without `stored` are written in order.
   */
  async save(writes: RunWrite[], fence: number): Promise<void> {
    const whole = writes.filter(({ stored }) => !stored);
    if (whole.length > 0) {
      await this.#runs.bulkWrite(
        whole.map(({ record: { id, ...fields } }) => ({
          // An upsert that does not match meets the existing id.
          replaceOne: {
            filter: { _id: new ObjectId(id), version: fields.version - 1, fence: { $lte: fence } },
            replacement: { ...fields, fence },
            upsert: true,
          },
        })),
      );
    }
    const changes = writes.filter(({ stored }) => stored);
    for (let at = 0; at < changes.length; at += BATCH)
      await this.#change(changes.slice(at, at + BATCH), fence);
  }

  /** Changes a run that has one writer, unless it has ended. Gives it as it then is. */
  async amend(id: string, changes: Partial<RunRecord>): Promise<RunRecord | undefined> {
    await this.#runs.updateOne({ _id: new ObjectId(id), status: 'RUNNING' }, { $set: changes });
    return this.find(id);
  }

  /** Changes a run whose end turns out to have been another. */
  async correct(id: string, changes: Partial<RunRecord>): Promise<void> {
    await this.#runs.updateOne({ _id: new ObjectId(id) }, { $set: changes });
  }

  /** Ends the runs of a deleted owner, and lets them expire. */
  async release(owner: string, endDate: Date): Promise<void> {
    await this.#runs.updateMany(
      { owner, status: 'RUNNING' },
      { $set: { status: 'CANCELED', endReason: 'deleted', endDate } },
    );
    await this.#runs.deleteMany({ owner, status: null });
    await this.#runs.updateMany({ owner, ledger: { $ne: null } }, { $set: { ledger: null } });
  }

  async expire(endedBefore: Date): Promise<void> {
    await this.#runs.deleteMany({ endDate: { $lt: endedBefore }, ledger: null });
  }

  /** One statement for many runs, since MongoDB takes longer to plan an update with conditions than to carry it out. */
  async #change(writes: RunWrite[], fence: number): Promise<void> {
    const ids = writes.map(({ record }) => new ObjectId(record.id));
    const changes = writes.map(({ record, stored }) => {
      const changed = Object.entries(record).filter(
        ([key, value]) => !same(value, stored![key as keyof RunRecord]),
      );
      return { ...Object.fromEntries(changed), fence };
    });
    const ownOf = (list: string): object => ({ $arrayElemAt: [list, { $indexOfArray: ['$$ids', '$_id'] }] });
    const { matchedCount } = await this.#runs.updateMany(
      { _id: { $in: ids }, fence: { $lte: fence }, $expr: { $eq: ['$version', ownOf('$$versions')] } },
      [{ $replaceWith: { $mergeObjects: ['$$ROOT', ownOf('$$changes')] } }],
      { let: { ids, versions: writes.map(({ stored }) => stored!.version), changes: { $literal: changes } } },
    );
    if (matchedCount < writes.length) throw new Error('Another server has written a run meanwhile.');
  }
}
