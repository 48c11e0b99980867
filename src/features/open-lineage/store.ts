import type { Collection, Db } from 'mongodb';

const ONLY = { _id: 'position' };

export interface Position {
  /** When events were first asked for. Runs that had ended by then get none. */
  since: Date;
  /** The runs that had ended by this time have had their events. */
  through: Date;
}

/** How far history has been sent, and what was sent of the runs near that point. */
export class SentStore {
  readonly #position: Collection<Position & { _id: string }>;
  readonly #runs: Collection<{ _id: string; stage: string; endDate: Date | null }>;

  constructor(db: Db) {
    this.#position = db.collection('openlineage_position');
    this.#runs = db.collection('openlineage_runs');
  }

  async prepare(now: Date): Promise<void> {
    await this.#position.updateOne(ONLY, { $setOnInsert: { since: now, through: now } }, { upsert: true });
    await this.#runs.createIndex({ endDate: 1 });
  }

  async position(): Promise<Position> {
    return (await this.#position.findOne(ONLY))!;
  }

  /** By the id of each run. */
  async stages(): Promise<Map<string, string>> {
    return new Map((await this.#runs.find().toArray()).map(({ _id, stage }) => [_id, stage]));
  }

  async record(id: string, stage: string, endDate: Date | null): Promise<void> {
    await this.#runs.replaceOne({ _id: id }, { stage, endDate }, { upsert: true });
  }

  /** In this order, so that no run is forgotten while it can still be looked at. */
  async advance(through: Date, forgetBefore: Date): Promise<void> {
    await this.#position.updateOne(ONLY, { $max: { through } });
    await this.#runs.deleteMany({ endDate: { $lt: forgetBefore } });
  }
}
