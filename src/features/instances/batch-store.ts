import { createHash } from 'node:crypto';
import type { Collection, Db } from 'mongodb';
import type { BatchRun } from '../../contract/batch/group.ts';
import { DEFAULT_LIMIT, type ListQuery, type Page } from '../../contract/list.ts';
import { insertNew } from '../../platform/mongo.ts';

export interface BatchRecord extends Omit<BatchRun, 'id' | 'logicalTime'> {
  _id: string;
  groupId: string;
  logicalTime: Date;
  createDate: Date;
  /** The tasks whose windows moved on in it. One that was only marked as succeeded is not among them. */
  loaded: string[];
}

/** The same for every scheduler that fires one tick, and for every repeat of one request. */
export function batchRunId(groupId: string, key: string): string {
  return createHash('sha256').update(`${groupId}/${key}`).digest('hex').slice(0, 24);
}

export class BatchStore {
  readonly #runs: Collection<BatchRecord>;

  constructor(db: Db) {
    this.#runs = db.collection('batch_runs');
  }

  async prepare(): Promise<void> {
    await this.#runs.createIndexes([
      { key: { groupId: 1, logicalTime: -1 } },
      { key: { status: 1, groupId: 1, start: -1 } },
    ]);
  }

  /** Leaves out those that exist. */
  async add(runs: Omit<BatchRecord, 'status' | 'loaded'>[]): Promise<void> {
    await insertNew(
      this.#runs,
      runs.map((run) => ({ ...run, status: 'RUNNING' as const, loaded: [] })),
    );
  }

  find(_id: string): Promise<BatchRecord | null> {
    return this.#runs.findOne({ _id });
  }

  async list(
    groupId: string,
    { limit = DEFAULT_LIMIT, offset: skip }: ListQuery,
  ): Promise<Page<BatchRecord>> {
    const [items, total] = await Promise.all([
      this.#runs.find({ groupId }, { sort: { logicalTime: -1 }, skip, limit }).toArray(),
      this.#runs.countDocuments({ groupId }),
    ]);
    return { items, total };
  }

  running(groupId?: string): Promise<Pick<BatchRecord, '_id' | 'steps'>[]> {
    return this.#runs.find({ status: 'RUNNING', groupId }, { projection: { steps: 1 } }).toArray();
  }

  /** Gives the run's start, which is `moment` unless it has one. */
  async start(_id: string, moment: string): Promise<string> {
    const update = [{ $set: { start: { $ifNull: ['$start', moment] } } }];
    return (
      (
        await this.#runs.findOneAndUpdate({ _id }, update, {
          returnDocument: 'after',
          projection: { start: 1 },
        })
      )?.start ?? moment
    );
  }

  async setStatus(_id: string, status: BatchRun['status']): Promise<void> {
    await this.#runs.updateOne({ _id }, { $set: { status } });
  }

  async noteLoaded(_id: string, taskId: string): Promise<void> {
    await this.#runs.updateOne({ _id }, { $addToSet: { loaded: taskId } });
  }

  /** The start of the group's latest successful run in which the task loaded. */
  async lastGoodStart(groupId: string, taskId: string): Promise<string | null> {
    const filter = { status: 'SUCCEEDED' as const, groupId, loaded: taskId };
    return (
      (await this.#runs.findOne(filter, { sort: { start: -1 }, projection: { start: 1 } }))?.start ?? null
    );
  }

  async expire(madeBefore: Date): Promise<void> {
    await this.#runs.deleteMany({ createDate: { $lt: madeBefore } });
  }
}
