import type { Collection, Db, Filter, FindOptions } from 'mongodb';
import type { Instance } from './instance.ts';

export type InstanceDocument = Omit<Instance, 'id'> & {
  _id: string;
  /** By MongoDB's clock: when the running execution counts as lost. */
  leaseUntil?: Date;
};

export const WAITING: Filter<InstanceDocument> = { status: { $in: ['QUEUED', 'RETRYING'] } };
export const OPEN: Filter<InstanceDocument> = { status: { $in: ['QUEUED', 'RETRYING', 'RUNNING'] } };

export function toInstance({ _id: id, leaseUntil, ...fields }: InstanceDocument): Instance {
  return { id, ...fields };
}

/** The collection that the stores of instances share. */
export class InstanceDocuments {
  protected readonly documents: Collection<InstanceDocument>;

  constructor(db: Db) {
    this.documents = db.collection('task_instances');
  }

  protected async read(filter: Filter<InstanceDocument>, options?: FindOptions): Promise<Instance[]> {
    return (await this.documents.find(filter, options).toArray()).map(toInstance);
  }
}
