import type { Collection, Db } from 'mongodb';
import type { SourceStatus } from '../../contract/status.ts';

export type Source = Pick<SourceStatus, 'source' | 'name'>;

export interface Attempt extends Source {
  lastAttempt: Date;
  lastSuccess?: Date;
  error: string | null;
}

/** The last sweep of each source. */
export class HealthStore {
  readonly #sources: Collection<Attempt & { _id: string }>;

  constructor(db: Db) {
    this.#sources = db.collection('sources');
  }

  /** Returns the attempt before this one. */
  record({ source, name }: Source, date: Date, error: string | null): Promise<Attempt | null> {
    const $set = { source, name, error, lastAttempt: date, ...(error === null && { lastSuccess: date }) };
    return this.#sources.findOneAndUpdate({ _id: `${source}/${name}` }, { $set }, { upsert: true });
  }

  all(): Promise<Attempt[]> {
    return this.#sources.find().toArray();
  }
}
