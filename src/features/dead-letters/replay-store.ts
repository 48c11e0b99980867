import type { Collection, Db } from 'mongodb';
import type { Position } from '../../adapters/kafka/index.ts';
import type { Replay } from '../../contract/dead-letters/replay.ts';

const KEEP_SECONDS = 400 * 86_400;

export interface IntendedWrite {
  id: string;
  topic: string;
  /** Of the key and the value. */
  digest: string;
  mended: boolean;
}

/** What is known of a replay that did not get to its end. */
export interface Interruption {
  error: string;
  /** Until then, a write that Kafka never confirmed may still appear. */
  quietDate: Date;
  /** The end of every target partition after that. They are kept, as a busy topic always has a transaction open at its end. */
  ends?: Position[];
}

/** Stored before the first write, so that what was written can be told after a crash. */
export interface Intent {
  system: string;
  shelf: string;
  /** The end of every target partition before the replay. */
  marks: Position[];
  writes: IntendedWrite[];
  interruption?: Interruption;
}

export interface StoredReplay extends Omit<Replay, 'id' | 'date'> {
  _id: string;
  jobId: string;
  date: Date;
  /** Only while it is RUNNING. */
  intent?: Intent;
}

export type OpenReplay = StoredReplay & { intent: Intent };

export class ReplayStore {
  readonly #replays: Collection<StoredReplay>;

  constructor(db: Db) {
    this.#replays = db.collection('replays');
  }

  async prepare(): Promise<void> {
    await this.#replays.createIndexes([
      { key: { jobId: 1, date: -1 } },
      { key: { status: 1 } },
      { key: { date: 1 }, expireAfterSeconds: KEEP_SECONDS },
    ]);
  }

  async begin(replay: OpenReplay): Promise<void> {
    await this.#replays.insertOne(replay);
  }

  async interrupt(id: string, interruption: Interruption): Promise<void> {
    await this.#replays.updateOne(
      { _id: id, status: 'RUNNING' },
      { $set: { 'intent.interruption': interruption } },
    );
  }

  async end(id: string, outcome: Pick<Replay, 'status' | 'replayed' | 'mended' | 'error'>): Promise<void> {
    await this.#replays.updateOne({ _id: id }, { $set: outcome, $unset: { intent: true } });
  }

  running(shelf: string): Promise<OpenReplay[]> {
    return this.#replays.find<OpenReplay>({ status: 'RUNNING', 'intent.shelf': shelf }).toArray();
  }

  shelvesWithRunning(): Promise<string[]> {
    return this.#replays.distinct('intent.shelf', { status: 'RUNNING' });
  }

  async page(jobId: string, skip: number, limit: number): Promise<{ items: Replay[]; total: number }> {
    const [found, total] = await Promise.all([
      this.#replays.find({ jobId }, { sort: { date: -1 }, skip, limit, projection: { intent: 0 } }).toArray(),
      this.#replays.countDocuments({ jobId }),
    ]);
    const items = found.map(({ _id: id, jobId: _, date, ...rest }) => ({
      id,
      date: date.toISOString(),
      ...rest,
    }));
    return { items, total };
  }
}
