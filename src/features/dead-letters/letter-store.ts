import type { Collection, Db, Filter, Sort } from 'mongodb';
import type { Position, RecordPosition } from '../../adapters/kafka/index.ts';
import type { Cause, LetterStatus } from '../../contract/dead-letters/letter.ts';
import { containing } from '../../platform/mongo.ts';

/** What a record of a dead-letter topic says about itself. Its key and value stay in Kafka. */
export interface Sighting {
  id: string;
  origin: Position | null;
  /** Where its newest copy is in the dead-letter topic. */
  at: RecordPosition;
  reason: string;
  stage: string | null;
  cause: string;
}

export interface Letter extends Sighting {
  shelf: string;
  /** The offset of its first copy. */
  arrival: number;
  status: LetterStatus;
  closed?: { date: Date; by: string; replayId?: string };
}

/** How far one connector's dead letters have been read. */
export interface Shelf {
  _id: string;
  system: string;
  topic: string;
  topicId: string;
  /** By partition. */
  next: Record<string, number>;
}

export interface Tally {
  open: number;
  total: number;
}

export interface LetterFilter {
  shelf: string;
  status?: LetterStatus[];
  ids?: string[];
  cause?: string;
  q?: string;
}

const ORDERS: Record<string, string[]> = {
  arrival: ['arrival', 'id'],
  offset: ['origin.topic', 'origin.partition', 'origin.offset', 'id'],
};

function filterOf({ shelf, status, ids, cause, q }: LetterFilter): Filter<Letter> {
  return {
    shelf,
    ...(status && { status: { $in: status } }),
    ...(ids && { id: { $in: ids } }),
    ...(cause !== undefined && { cause }),
    ...(q && { $or: [{ reason: containing(q) }, { id: containing(q) }] }),
  };
}

export class LetterStore {
  readonly #letters: Collection<Letter>;
  readonly #shelves: Collection<Shelf>;

  constructor(db: Db) {
    this.#letters = db.collection('dead_letters');
    this.#shelves = db.collection('dead_letter_shelves');
  }

  async prepare(): Promise<void> {
    await this.#letters.createIndexes([
      { key: { shelf: 1, id: 1 }, unique: true },
      { key: { shelf: 1, status: 1, arrival: 1, id: 1 } },
      { key: { shelf: 1, 'at.partition': 1, 'at.offset': 1 } },
    ]);
  }

  shelves(): Promise<Shelf[]> {
    return this.#shelves.find().toArray();
  }

  async openShelf({ _id, ...fields }: Omit<Shelf, 'next'>): Promise<Shelf> {
    const update = { $setOnInsert: { ...fields, next: {} } };
    return (await this.#shelves.findOneAndUpdate({ _id }, update, {
      upsert: true,
      returnDocument: 'after',
    }))!;
  }

  async dropShelf(shelf: string): Promise<void> {
    await this.#letters.deleteMany({ shelf });
    await this.#shelves.deleteOne({ _id: shelf });
  }

  /** Safe to repeat, and to run on two servers at once. A letter seen again keeps its status. */
  async add(shelf: string, sightings: Sighting[], next: RecordPosition): Promise<void> {
    const writes = sightings.map(({ id, ...fields }) => ({
      updateOne: {
        filter: { shelf, id },
        update: { $set: fields, $setOnInsert: { status: 'OPEN' as const, arrival: fields.at.offset } },
        upsert: true,
      },
    }));
    if (writes.length > 0) await this.#letters.bulkWrite(writes);
    await this.#shelves.updateOne({ _id: shelf }, { $max: { [`next.${next.partition}`]: next.offset } });
  }

  /** Forgets the letters that retention has removed. */
  async dropBefore(shelf: string, starts: RecordPosition[]): Promise<void> {
    const gone = starts.map(({ partition, offset }) => ({
      shelf,
      'at.partition': partition,
      'at.offset': { $lt: offset },
    }));
    await this.#letters.deleteMany({ $or: gone });
  }

  async drop(filter: LetterFilter): Promise<void> {
    await this.#letters.deleteMany(filterOf(filter));
  }

  count(filter: LetterFilter): Promise<number> {
    return this.#letters.countDocuments(filterOf(filter));
  }

  /** By shelf, without the empty ones. */
  async tallies(shelves: string[]): Promise<Map<string, Tally>> {
    const isOpen = { $cond: [{ $eq: ['$status', 'OPEN'] }, 1, 0] };
    const rows = await this.#letters
      .aggregate<Tally & { _id: string }>([
        { $match: { shelf: { $in: shelves } } },
        { $group: { _id: '$shelf', open: { $sum: isOpen }, total: { $sum: 1 } } },
      ])
      .toArray();
    return new Map(rows.map(({ _id, ...tally }) => [_id, tally]));
  }

  find(
    filter: LetterFilter,
    { field = 'arrival', direction = 1, offset = 0, limit = 0 } = {},
  ): Promise<Letter[]> {
    const sort = ORDERS[field]!.map((key) => [key, direction]) as Sort;
    return this.#letters.find(filterOf(filter), { sort, skip: offset, limit }).toArray();
  }

  /** Most frequent first. */
  async causes(
    filter: LetterFilter,
    offset: number,
    limit: number,
  ): Promise<{ items: Cause[]; total: number }> {
    const newest = (field: string): object => ({ $top: { sortBy: { arrival: -1 }, output: field } });
    const [page] = await this.#letters
      .aggregate<{ items: Cause[]; total: { count: number }[] }>([
        { $match: filterOf(filter) },
        { $group: { _id: '$cause', count: { $sum: 1 }, reason: newest('$reason'), stage: newest('$stage') } },
        { $sort: { count: -1, _id: 1 } },
        { $project: { _id: 0, id: '$_id', count: 1, reason: 1, stage: 1 } },
        { $facet: { items: [{ $skip: offset }, { $limit: limit }], total: [{ $count: 'count' }] } },
      ])
      .toArray();
    return { items: page!.items, total: page!.total[0]?.count ?? 0 };
  }

  /** Gives how many were changed. */
  async close(filter: LetterFilter, status: LetterStatus, closed: Letter['closed']): Promise<number> {
    return (await this.#letters.updateMany(filterOf(filter), { $set: { status, closed } })).modifiedCount;
  }
}
