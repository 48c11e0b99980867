import type { Collection, Db } from 'mongodb';
import { DEFAULT_LIMIT, type ListQuery, type Page } from '../../contract/list.ts';

interface Chunk<T> {
  runId: string;
  /** The positions of its first item, and of the one after its last. */
  start: number;
  end: number;
  date: Date;
  items: T[];
}

/** A list that belongs to an execution and may be long, such as its log. It has one writer. */
export class RecordStore<T> {
  readonly #chunks: Collection<Chunk<T>>;

  constructor(db: Db, collection: string) {
    this.#chunks = db.collection(collection);
  }

  async prepare(): Promise<void> {
    await this.#chunks.createIndexes([{ key: { runId: 1, start: 1 }, unique: true }, { key: { date: 1 } }]);
  }

  /** A repeat with the same `start` replaces the chunk. */
  async put(runId: string, start: number, items: T[], date: Date): Promise<void> {
    await this.#chunks.replaceOne(
      { runId, start },
      { runId, start, end: start + items.length, date, items },
      { upsert: true },
    );
  }

  async page(runId: string, { limit = DEFAULT_LIMIT, offset = 0 }: ListQuery): Promise<Page<T>> {
    const filter = { runId, start: { $lt: offset + limit }, end: { $gt: offset } };
    const chunks = await this.#chunks.find(filter, { sort: { start: 1 } }).toArray();
    const last = await this.#chunks.findOne({ runId }, { sort: { start: -1 }, projection: { end: 1 } });
    const skipped = offset - (chunks[0]?.start ?? offset);
    return {
      items: chunks.flatMap(({ items }) => items).slice(skipped, skipped + limit),
      total: last?.end ?? 0,
    };
  }

  async *chunks(runId: string): AsyncGenerator<T[]> {
    for await (const { items } of this.#chunks.find({ runId }, { sort: { start: 1 }, batchSize: 4 }))
      yield items;
  }

  async expire(before: Date): Promise<void> {
    await this.#chunks.deleteMany({ date: { $lt: before } });
  }
}
