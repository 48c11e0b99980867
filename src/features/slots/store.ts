import type { Collection, Db } from 'mongodb';
import type { SlotState } from '../databases/index.ts';

/** The slots that are watched through one system. */
export interface SlotReading {
  _id: string;
  /** Of the last reading that worked. */
  date: Date | null;
  error: string | null;
  slots: SlotState[];
}

export class SlotStore {
  readonly #readings: Collection<SlotReading>;

  constructor(db: Db) {
    this.#readings = db.collection('slots');
  }

  async all(): Promise<Map<string, SlotReading>> {
    return new Map((await this.#readings.find().toArray()).map((reading) => [reading._id, reading]));
  }

  async save(reading: SlotReading): Promise<void> {
    await this.#readings.replaceOne({ _id: reading._id }, reading, { upsert: true });
  }

  async drop(system: string): Promise<void> {
    await this.#readings.deleteOne({ _id: system });
  }
}
