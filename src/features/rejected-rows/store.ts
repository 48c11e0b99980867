import type { Collection, Db } from 'mongodb';
import type { RejectedRow, SetAside } from '../../contract/dead-letters/set-aside.ts';
import type { DesiredState } from '../../contract/jobs/job.ts';
import { insertNew } from '../../platform/mongo.ts';

const KEEP_SECONDS = 90 * 86_400;

export interface StoredSearch extends Omit<SetAside, 'id' | 'startDate' | 'endDate'> {
  _id: string;
  jobId: string;
  /** Of the job, when the search was ordered. */
  revision: number;
  desiredState: DesiredState;
  engine: string;
  connector: string;
  foreignKeys: boolean;
  startDate: Date;
  endDate: Date | null;
  /** True from before a probe is created until it is known to be deleted. */
  mayHaveProbe: boolean;
}

export function searchView(search: StoredSearch): SetAside {
  const { _id: id, status, progress, startDate, endDate, by, maxRows, rows, error } = search;
  const dates = { startDate: startDate.toISOString(), endDate: endDate?.toISOString() ?? null };
  return { id, status, progress, ...dates, by, maxRows, rows, error };
}

export class SearchStore {
  readonly #searches: Collection<StoredSearch>;

  constructor(db: Db) {
    this.#searches = db.collection('set_asides');
  }

  async prepare(): Promise<void> {
    await this.#searches.createIndexes([
      { key: { jobId: 1, startDate: -1 } },
      { key: { jobId: 1 }, unique: true, partialFilterExpression: { status: 'RUNNING' } },
      { key: { status: 1 } },
      { key: { mayHaveProbe: 1 } },
      { key: { endDate: 1 }, expireAfterSeconds: KEEP_SECONDS },
    ]);
  }

  /** False if the job has a running search already. */
  async begin(search: StoredSearch): Promise<boolean> {
    return (await insertNew(this.#searches, [search])) > 0;
  }

  async update(id: string, fields: Partial<StoredSearch>): Promise<void> {
    await this.#searches.updateOne({ _id: id }, { $set: fields });
  }

  async addRow(id: string, row: RejectedRow): Promise<void> {
    await this.#searches.updateOne({ _id: id, 'rows.id': { $ne: row.id } }, { $push: { rows: row } });
  }

  find(jobId: string, id: string): Promise<StoredSearch | null> {
    return this.#searches.findOne({ _id: id, jobId });
  }

  /** Newest first. */
  list(jobId: string, skip: number, limit: number): Promise<StoredSearch[]> {
    return this.#searches.find({ jobId }, { sort: { startDate: -1 }, skip, limit }).toArray();
  }

  count(jobId: string): Promise<number> {
    return this.#searches.countDocuments({ jobId });
  }

  /** Those that are running, or whose probe is still to be deleted. Oldest first. */
  unfinished(): Promise<StoredSearch[]> {
    const filter = { $or: [{ status: 'RUNNING' as const }, { mayHaveProbe: true }] };
    return this.#searches.find(filter, { sort: { startDate: 1 } }).toArray();
  }
}
