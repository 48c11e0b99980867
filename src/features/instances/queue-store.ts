import type { Filter } from 'mongodb';
import { isDuplicateKey } from '../../platform/mongo.ts';
import { InstanceDocuments, toInstance, WAITING, type InstanceDocument } from './documents-store.ts';
import type { Instance } from './instance.ts';

/** What a started instance takes up. */
export type Occupant = Pick<
  Instance,
  'id' | 'taskId' | 'taskName' | 'group' | 'status' | 'runner' | 'taskSlot' | 'groupSlot' | 'canceled'
>;

const ORDER = { priority: 1, rank: 1, _id: 1 } as const;

/** A pipeline, so that MongoDB's clock decides. */
function leased(changes: Partial<Instance>, ms: number): object[] {
  const literals = Object.entries(changes).map(([field, value]) => [field, { $literal: value }]);
  return [{ $set: { ...Object.fromEntries(literals), leaseUntil: { $add: ['$$NOW', ms] } } }];
}

/** Instances as work to take and to hold. */
export class QueueStore extends InstanceDocuments {
  /** The first few that a runtime could start, but for the instances, tasks and groups that are known to be held back. */
  candidates(
    runtime: string,
    now: Date,
    full: { ids: string[]; taskIds: string[]; groups: string[] },
    limit: number,
  ): Promise<Instance[]> {
    const filter: Filter<InstanceDocument> = {
      ...WAITING,
      _id: { $nin: full.ids },
      gated: false,
      runtime,
      notBefore: { $lte: now },
      group: { $nin: full.groups },
      $or: [{ taskId: { $nin: full.taskIds } }, { taskSlot: { $ne: null } }],
    };
    return this.read(filter, { sort: ORDER, limit });
  }

  /** The task's waiting instances, the first in the queue first. */
  waitingOf(taskId: string): Promise<Instance[]> {
    return this.read({ ...WAITING, taskId }, { sort: ORDER, limit: 1000 });
  }

  /** Those that hold a slot of their task. */
  async occupants(): Promise<Occupant[]> {
    const projection = {
      taskId: 1,
      taskName: 1,
      group: 1,
      status: 1,
      runner: 1,
      taskSlot: 1,
      groupSlot: 1,
      canceled: 1,
    };
    return this.read({ taskSlot: { $type: 'string' } }, { projection });
  }

  /** Undefined if another runner took the instance or one of the slots first. */
  async claim(
    instance: Instance,
    changes: Partial<Instance>,
    leaseMs: number,
  ): Promise<Instance | undefined> {
    const { id: _id, status, executions, notBefore } = instance;
    return this.#lease(
      { _id, status, executions, notBefore },
      { ...changes, status: 'RUNNING' },
      leaseMs,
    ).catch((error: unknown) => {
      if (!isDuplicateKey(error)) throw error;
      return undefined;
    });
  }

  /** Writes for the running execution and renews its lease. Undefined once the lease has lapsed. */
  renew(
    { id: _id, holder }: Instance,
    changes: Partial<Instance>,
    leaseMs: number,
  ): Promise<Instance | undefined> {
    return this.#lease({ _id, holder, $expr: { $gt: ['$leaseUntil', '$$NOW'] } }, changes, leaseMs);
  }

  /** Those whose execution has lost its lease, which it cannot get back. */
  lapsed(): Promise<Instance[]> {
    return this.read({ status: 'RUNNING', $expr: { $lte: ['$leaseUntil', '$$NOW'] } });
  }

  async #lease(
    filter: Filter<InstanceDocument>,
    changes: Partial<Instance>,
    ms: number,
  ): Promise<Instance | undefined> {
    const document = await this.documents.findOneAndUpdate(filter, leased(changes, ms), {
      returnDocument: 'after',
    });
    return document ? toInstance(document) : undefined;
  }
}
