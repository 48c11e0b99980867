import type { Collection, Db } from 'mongodb';

export type Sink = 'shared' | 'own';

export interface Trouble {
  reason: string;
  /** True while it is a refused row, which Heddle deals with by itself. */
  refusal: boolean;
  /** It is over once the sink has got further than this. */
  offset: number;
}

/** What Heddle knows of a table beside its offsets. */
export interface TableState {
  /** Where it is to be written. `none` is a stopped table. */
  goal: Sink | 'none';
  /** Whose consumer group has its true offset. */
  holder: Sink;
  /** That offset, from when the holder has let go until the next sink has it. */
  carried: { topicId: string; offset: number } | null;
  /** Where the holder began. Until the next sweep, the catalog may show an older commit of its group. */
  began: number;
  /** Why the last step of its move failed. */
  obstacle: string | null;
  trouble: Trouble | null;
  /** When its last trouble ended. */
  calmDate: Date | null;
  stopReason: string | null;
  /** How many rows had been set aside when it was last resumed. Only a later one stops it again. */
  resumedAt: number;
  /** Where its rejected rows are indexed. */
  shelf: string | null;
  /** The end of its topic when the full copy was in it. */
  copyEnd: number | null;
  /** The records that retention removed before the sink read them, and the offset after the last of those. */
  missed: { count: number; upTo: number };
  /** How many of those someone has agreed to do without. */
  missedAccepted: number;
}

export const FRESH: TableState = {
  goal: 'shared',
  holder: 'shared',
  carried: null,
  began: 0,
  obstacle: null,
  trouble: null,
  calmDate: null,
  stopReason: null,
  resumedAt: 0,
  shelf: null,
  copyEnd: null,
  missed: { count: 0, upTo: 0 },
  missedAccepted: 0,
};

export type Change = [table: string, fields: Partial<TableState>];

export class TableStore {
  readonly #tables: Collection<Partial<TableState> & { pipeline: string; table: string }>;

  constructor(db: Db) {
    this.#tables = db.collection('pipeline_table_states');
  }

  async prepare(): Promise<void> {
    await this.#tables.createIndex({ pipeline: 1, table: 1 }, { unique: true });
  }

  /** By the id of the table. One that is absent is `FRESH`. */
  async of(pipeline: string): Promise<Map<string, TableState>> {
    const documents = await this.#tables.find({ pipeline }, { projection: { _id: 0 } }).toArray();
    return new Map(documents.map(({ pipeline, table, ...fields }) => [table, { ...FRESH, ...fields }]));
  }

  async change(pipeline: string, changes: Change[]): Promise<void> {
    const writes = changes.map(([table, fields]) => ({
      updateOne: { filter: { pipeline, table }, update: { $set: fields }, upsert: true },
    }));
    if (writes.length > 0) await this.#tables.bulkWrite(writes);
  }

  async forget(pipeline: string, tables: string[]): Promise<void> {
    if (tables.length > 0) await this.#tables.deleteMany({ pipeline, table: { $in: tables } });
  }

  /** Forgets the pipelines that are gone. They are asked for last, so that a new one is not taken for gone. */
  async prune(living: () => Promise<string[]>): Promise<void> {
    const known = await this.#tables.distinct('pipeline');
    await this.#tables.deleteMany({ pipeline: { $in: known, $nin: await living() } });
  }
}
