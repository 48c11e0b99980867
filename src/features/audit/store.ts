import type { Collection, Filter } from 'mongodb';
import type { AuditEntry, AuditFilter } from '../../contract/audit.ts';
import { DEFAULT_LIMIT, type ListQuery, type Page } from '../../contract/list.ts';
import { literalPattern, sortOrder } from '../../platform/listing.ts';
import { containing, type Db } from '../../platform/mongo.ts';

/** The parameters and the changes are JSON text, since their keys may hold dots and dollar signs. */
type EntryDocument = Omit<AuditEntry, 'id' | 'date' | 'parameters' | 'changes'> & {
  _id: string;
  date: Date;
  parameters: string;
  changes: string;
};

const SEARCHED = ['by', 'action', 'request', 'kind', 'name', 'reason', 'address', 'tokenId'];

function toDocument({ id, date, parameters, changes, ...fields }: AuditEntry): EntryDocument {
  return {
    _id: id,
    date: new Date(date),
    ...fields,
    parameters: JSON.stringify(parameters),
    changes: JSON.stringify(changes),
  };
}

function toEntry({ _id, date, parameters, changes, ...fields }: EntryDocument): AuditEntry {
  return {
    id: _id,
    date: date.toISOString(),
    ...fields,
    parameters: JSON.parse(parameters) as AuditEntry['parameters'],
    changes: JSON.parse(changes) as AuditEntry['changes'],
  };
}

function filterOf({ q, by, action, kind, name, outcome, from, to }: AuditFilter): Filter<EntryDocument> {
  const conditions: Filter<EntryDocument>[] = [{ by, kind, name, outcome }];
  if (action) conditions.push({ action: { $regex: `^${literalPattern(action)}(\\.|$)` } });
  if (from) conditions.push({ date: { $gte: new Date(from) } });
  if (to) conditions.push({ date: { $lte: new Date(to) } });
  if (q) {
    const inJson = containing(JSON.stringify(q).slice(1, -1));
    const inText = SEARCHED.map((field) => ({ [field]: containing(q) }));
    conditions.push({ $or: [...inText, { parameters: inJson }, { changes: inJson }] });
  }
  return { $and: conditions };
}

export class AuditStore {
  readonly #entries: Collection<EntryDocument>;

  constructor(db: Db) {
    this.#entries = db.collection('audit');
  }

  async prepare(): Promise<void> {
    const newestFirst = { date: -1, _id: -1 } as const;
    await this.#entries.createIndexes([
      { key: newestFirst },
      { key: { by: 1, ...newestFirst } },
      { key: { name: 1, ...newestFirst } },
    ]);
  }

  /** An entry replaces the one with its id, so writing it twice is harmless. */
  async save(entries: AuditEntry[]): Promise<void> {
    await this.#entries.bulkWrite(
      entries.map((entry) => ({
        replaceOne: { filter: { _id: entry.id }, replacement: toDocument(entry), upsert: true },
      })),
      { ordered: false },
    );
  }

  async list(query: AuditFilter & ListQuery): Promise<Page<AuditEntry>> {
    const { limit = DEFAULT_LIMIT, offset: skip, sort = '-date' } = query;
    const { direction } = sortOrder(sort);
    const filter = filterOf(query);
    const [documents, total] = await Promise.all([
      this.#entries.find(filter, { sort: { date: direction, _id: direction }, skip, limit }).toArray(),
      this.#entries.countDocuments(filter),
    ]);
    return { items: documents.map(toEntry), total };
  }

  async find(id: string): Promise<AuditEntry | undefined> {
    const document = await this.#entries.findOne({ _id: id });
    return document ? toEntry(document) : undefined;
  }

  oldestFirst(filter: AuditFilter): AsyncIterable<AuditEntry> {
    return this.#entries.find(filterOf(filter), { sort: { date: 1, _id: 1 } }).map(toEntry);
  }

  async expire(before: Date): Promise<void> {
    await this.#entries.deleteMany({ date: { $lt: before } });
  }
}
