import type { Collection, Db } from 'mongodb';
import type { DatasetRef } from '../../contract/history.ts';

/** What one job or task reads and writes. A topic is a dataset whose `system` is its Kafka system. */
export interface Usage {
  /** The id of the job or task. */
  id: string;
  kind: 'job' | 'task';
  name: string;
  /** Its connector type or task type. */
  type: string;
  running: boolean;
  /** The consumer group that it reads with. */
  group: string | null;
  reads: DatasetRef[];
  writes: DatasetRef[];
  /** Which of `reads` goes into which of `writes`, by position. Without any, each may go into all. */
  pairs?: [read: number, write: number][];
}

export interface TopicUsers {
  readers: Usage[];
  writers: Usage[];
}

/** Who reads and writes what. Jobs and tasks record it; topics, schemas and lineage look it up. */
export class Datasets {
  readonly #usages: Collection<Omit<Usage, 'id'> & { _id: string }>;

  constructor(db: Db) {
    this.#usages = db.collection('dataset_usages');
  }

  async record({ id, ...usage }: Usage): Promise<void> {
    await this.#usages.replaceOne({ _id: id }, usage, { upsert: true });
  }

  async forget(id: string): Promise<void> {
    await this.#usages.deleteOne({ _id: id });
  }

  async all(): Promise<Usage[]> {
    return (await this.#usages.find().toArray()).map(({ _id: id, ...fields }) => ({ id, ...fields }));
  }

  /** By topic, for the topics of one Kafka system that have any. One query. */
  async topicUsers(system: string): Promise<Map<string, TopicUsers>> {
    const users = new Map<string, TopicUsers>();
    const filter = { $or: [{ 'reads.system': system }, { 'writes.system': system }] };
    for (const { _id: id, ...fields } of await this.#usages.find(filter, { sort: { name: 1 } }).toArray()) {
      const usage = { id, ...fields };
      for (const [role, datasets] of [
        ['readers', usage.reads],
        ['writers', usage.writes],
      ] as const) {
        for (const { name } of datasets.filter((dataset) => dataset.system === system)) {
          if (!users.has(name)) users.set(name, { readers: [], writers: [] });
          users.get(name)![role].push(usage);
        }
      }
    }
    return users;
  }
}
