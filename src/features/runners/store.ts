import type { Collection, Db } from 'mongodb';

const DAY_MS = 86_400_000;

interface RunnerRecord {
  _id: string;
  /** The process that it belongs to. */
  pool: string;
  runtime: string;
  host: string;
  enabled: boolean;
  /** When its process was last known to be there, to the hour. */
  seenDate: Date;
}

export class RunnerStore {
  readonly #runners: Collection<RunnerRecord>;

  constructor(db: Db) {
    this.#runners = db.collection('runners');
  }

  all(pool?: string): Promise<RunnerRecord[]> {
    return this.#runners.find({ pool }).toArray();
  }

  /** Makes these the pool's runners. One that was switched off stays so. */
  async enrol(names: string[], fields: Omit<RunnerRecord, '_id' | 'enabled'>): Promise<void> {
    await this.#runners.deleteMany({ pool: fields.pool, _id: { $nin: names } });
    await this.#runners.bulkWrite(
      names.map((_id) => ({
        updateOne: {
          filter: { _id },
          update: { $set: fields, $setOnInsert: { enabled: true } },
          upsert: true,
        },
      })),
    );
  }

  async setEnabled(_id: string, enabled: boolean): Promise<void> {
    await this.#runners.updateOne({ _id }, { $set: { enabled } });
  }

  /** Forgets the runners of processes that have been gone for a day, as containers' are after each release. */
  async forget(livePools: string[], now: Date): Promise<void> {
    await this.#runners.updateMany({ pool: { $in: livePools } }, { $set: { seenDate: now } });
    await this.#runners.deleteMany({ enabled: true, seenDate: { $lt: new Date(now.getTime() - DAY_MS) } });
  }
}
