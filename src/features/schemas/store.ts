import type { Collection, Db } from 'mongodb';
import type { SchemaType } from '../../contract/schemas/schema.ts';
import type { TopicLink } from '../../contract/schemas/subjects.ts';
import { containing } from '../../platform/mongo.ts';

export interface Latest {
  type: SchemaType;
  version: number;
  schemaId: number;
  /** Of the version's number, id and text, so that an unchanged one is not parsed again. */
  digest: string;
  recordName: string | null;
  namespace: string | null;
  /** Whether the subject is named after one of its records, alone or behind a topic's name. */
  naming: 'record' | 'topic-record' | null;
  /** The subjects that it refers to. */
  references: string[];
  /** Absent if it was stored without its fields, which the next reading then adds. */
  hasFields?: true;
}

export interface StoredField {
  path: string;
  type: string;
}

export interface KnownSubject {
  subject: string;
  /** Null until it has been read. */
  latest: Latest | null;
  /** The topics in which a record of this subject was found. */
  seenIn: TopicLink[];
  updateDate: Date;
}

const projection = { _id: 0, system: 0, fields: 0 };

/** What is known of each registry's subjects. The schemas' texts stay in the registry. */
export class SubjectStore {
  readonly #subjects: Collection<KnownSubject & { system: string }>;

  constructor(db: Db) {
    this.#subjects = db.collection('subjects');
  }

  async prepare(): Promise<void> {
    await this.#subjects.createIndex({ system: 1, subject: 1 }, { unique: true });
  }

  all(system: string): Promise<KnownSubject[]> {
    return this.#subjects.find({ system }, { projection }).toArray();
  }

  find(system: string, subject: string): Promise<KnownSubject | null> {
    return this.#subjects.findOne({ system, subject }, { projection });
  }

  /** The subjects that have a field whose path contains the text, each with all its fields. */
  withFields(system: string, text = ''): Promise<(KnownSubject & { fields: StoredField[] })[]> {
    return this.#subjects
      .find({ system, 'fields.path': containing(text) }, { sort: { subject: 1 } })
      .project<KnownSubject & { fields: StoredField[] }>({ _id: 0, system: 0 })
      .toArray();
  }

  /** Records subjects by name alone. Those already known are left as they are. */
  async add(system: string, subjects: string[], updateDate: Date): Promise<void> {
    if (subjects.length === 0) return;
    const update = { $setOnInsert: { latest: null, seenIn: [], updateDate } };
    await this.#subjects.bulkWrite(
      subjects.map((subject) => ({ updateOne: { filter: { system, subject }, update, upsert: true } })),
      { ordered: false },
    );
  }

  async setLatest(
    system: string,
    subject: string,
    read: { latest: Latest; fields: StoredField[] },
    updateDate: Date,
  ): Promise<void> {
    const update = { $set: { ...read, updateDate }, $setOnInsert: { seenIn: [] } };
    await this.#subjects.updateOne({ system, subject }, update, { upsert: true });
  }

  async setSeenIn(system: string, subject: string, seenIn: TopicLink[]): Promise<void> {
    await this.#subjects.updateOne({ system, subject }, { $set: { seenIn } });
  }

  async remove(system: string, subject: string): Promise<void> {
    await this.#subjects.deleteOne({ system, subject });
  }

  /** How many subjects each system has. */
  async counts(): Promise<Map<string, number>> {
    const pipeline = [{ $group: { _id: '$system', count: { $sum: 1 } } }];
    const counts = await this.#subjects.aggregate<{ _id: string; count: number }>(pipeline).toArray();
    return new Map(counts.map(({ _id, count }) => [_id, count]));
  }

  async forget(system: string): Promise<void> {
    await this.#subjects.deleteMany({ system });
  }
}
