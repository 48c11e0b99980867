import {
  type AnyBulkWriteOperation,
  type Collection,
  type Db,
  type Document,
  type Filter,
  ObjectId,
} from 'mongodb';
import { isDuplicateKey } from '../../platform/mongo.ts';
import type { ClusterDocument, GroupDocument, SweepRequest, TopicDocument, TopicNotes } from './documents.ts';

const DAY_MS = 86_400_000;
const DELETED_TOPIC_MS = 90 * DAY_MS;
/** A deleted group is kept only so that other servers learn of the deletion. */
export const DELETED_GROUP_MS = DAY_MS;

/** Small enough that encoding or decoding one batch does not hold up requests. */
const BATCH_SIZE = 250;

const UNSWEPT: ClusterDocument = {
  sweep: 0,
  observedAt: null,
  clusterId: null,
  brokers: [],
  notesVersion: 0,
  requests: [],
};

export interface Changes {
  topics: TopicDocument[];
  groups: GroupDocument[];
}

/** The documents of one kind, which only the sweep writes. */
class SweptCollection<T extends { id: string; deletedAt: number | null }> {
  readonly #documents: Collection;
  readonly #keepDeletedMs: number;

  constructor(documents: Collection, keepDeletedMs: number) {
    this.#documents = documents;
    this.#keepDeletedMs = keepDeletedMs;
  }

  async prepare(): Promise<void> {
    await this.#documents.createIndexes([
      { key: { system: 1, sweep: 1 } },
      { key: { expireAt: 1 }, expireAfterSeconds: 0, sparse: true },
    ]);
  }

  find(filter: Filter<Document>): Promise<T[]> {
    return this.#documents
      .find(filter, { projection: { system: 0, sweep: 0, expireAt: 0 }, batchSize: BATCH_SIZE })
      .map(({ _id, ...fields }) => ({ id: _id.toHexString(), ...fields }) as T)
      .toArray();
  }

  async write(system: string, sweep: number, documents: T[]): Promise<void> {
    const replace = ({ id, ...fields }: T): AnyBulkWriteOperation => {
      const expireAt =
        fields.deletedAt === null ? undefined : new Date(fields.deletedAt + this.#keepDeletedMs);
      const replacement = { system, sweep, ...fields, expireAt };
      return { replaceOne: { filter: { _id: new ObjectId(id) }, replacement, upsert: true } };
    };
    for (let at = 0; at < documents.length; at += BATCH_SIZE) {
      await this.#documents.bulkWrite(documents.slice(at, at + BATCH_SIZE).map(replace), { ordered: false });
    }
  }
}

export class CatalogStore {
  readonly #clusters: Collection<ClusterDocument & { _id: string }>;
  readonly #notes: Collection<{ _id: string; system: string } & TopicNotes>;
  readonly #topics: SweptCollection<TopicDocument>;
  readonly #groups: SweptCollection<GroupDocument>;

  constructor(db: Db) {
    this.#clusters = db.collection('clusters');
    this.#notes = db.collection('topic_notes');
    this.#topics = new SweptCollection(db.collection('topics'), DELETED_TOPIC_MS);
    this.#groups = new SweptCollection(db.collection('groups'), DELETED_GROUP_MS);
  }

  async prepare(): Promise<void> {
    await Promise.all([this.#topics.prepare(), this.#groups.prepare()]);
  }

  async cluster(system: string): Promise<ClusterDocument> {
    return { ...UNSWEPT, ...(await this.#clusters.findOne({ _id: system })) };
  }

  /** What later sweeps than `sweep` wrote, deletions included; with null, everything that is not deleted. */
  async changesAfter(system: string, sweep: number | null): Promise<Changes> {
    const filter = sweep === null ? { system, deletedAt: null } : { system, sweep: { $gt: sweep } };
    const [topics, groups] = await Promise.all([this.#topics.find(filter), this.#groups.find(filter)]);
    return { topics, groups };
  }

  /** Of these names, or all. */
  deletedTopics(system: string, names?: string[]): Promise<TopicDocument[]> {
    return this.#topics.find({
      system,
      expireAt: { $gt: new Date(0) },
      ...(names && { topic: { $in: names } }),
    });
  }

  /**
   * The documents go first and the sweep's number last, so a reader that sees the number finds them all. After a crash
   * in between, the next sweep has the same number and publishes what this one left.
   */
  async publish(system: string, cluster: ClusterDocument, changes: Changes): Promise<void> {
    const { sweep, observedAt, clusterId, brokers, requests: served } = cluster;
    const writes = await Promise.allSettled([
      this.#topics.write(system, sweep, changes.topics),
      this.#groups.write(system, sweep, changes.groups),
    ]);
    for (const write of writes) if (write.status === 'rejected') throw write.reason;
    const summarize = (): Promise<unknown> =>
      this.#clusters.updateOne(
        { _id: system, sweep: { $not: { $gte: sweep } } },
        {
          $set: { sweep, observedAt, clusterId, brokers },
          $pull: { requests: { id: { $in: served.map(({ id }) => id) } } },
        },
        { upsert: true },
      );
    // A request or a note may insert the document at the same moment. MongoDB repeats only an upsert by id alone.
    await summarize().catch((error: unknown) =>
      isDuplicateKey(error) ? summarize() : Promise.reject(error),
    );
  }

  async request(system: string, request: SweepRequest): Promise<void> {
    await this.#clusters.updateOne({ _id: system }, { $push: { requests: request } }, { upsert: true });
  }

  /** By topic id. */
  async notes(system: string): Promise<Map<string, TopicNotes>> {
    const documents = await this.#notes.find({ system }).toArray();
    return new Map(documents.map(({ _id, system: _, ...notes }) => [_id, notes]));
  }

  async setNotes(system: string, topicId: string, notes: TopicNotes): Promise<void> {
    await this.#notes.updateOne({ _id: topicId }, { $set: { system, ...notes } }, { upsert: true });
    await this.#clusters.updateOne({ _id: system }, { $inc: { notesVersion: 1 } }, { upsert: true });
  }
}
