import type { Collection, Db } from 'mongodb';
import type { Silence } from '../../contract/alerts/silence.ts';
import { KEEP_SECONDS } from './alert-store.ts';

export interface SilenceRecord extends Omit<Silence, 'state' | 'startDate' | 'endDate'> {
  startDate: Date;
  endDate: Date;
}

const recordOnly = { projection: { _id: 0 } };

export class SilenceStore {
  readonly #silences: Collection<SilenceRecord>;

  constructor(db: Db) {
    this.#silences = db.collection('silences');
  }

  async prepare(): Promise<void> {
    await this.#silences.createIndexes([
      { key: { id: 1 }, unique: true },
      { key: { endDate: 1 }, expireAfterSeconds: KEEP_SECONDS },
    ]);
  }

  async add(silence: SilenceRecord): Promise<void> {
    await this.#silences.insertOne({ ...silence });
  }

  all(): Promise<SilenceRecord[]> {
    return this.#silences.find({}, recordOnly).toArray();
  }

  activeAt(now: Date): Promise<SilenceRecord[]> {
    return this.#silences.find({ startDate: { $lte: now }, endDate: { $gt: now } }, recordOnly).toArray();
  }

  /** False if there is no such silence. */
  async end(id: string, now: Date): Promise<boolean> {
    const { matchedCount } = await this.#silences.updateOne(
      { id },
      { $min: { startDate: now, endDate: now } },
    );
    return matchedCount === 1;
  }
}
