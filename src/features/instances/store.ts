import type { Filter } from 'mongodb';
import type { InstanceQuery, InstanceStatus } from '../../contract/batch/instance.ts';
import { DEFAULT_LIMIT, type Narrowed, type Page } from '../../contract/list.ts';
import { notFound } from '../../platform/errors.ts';
import { sortOrder } from '../../platform/listing.ts';
import { containing, insertNew } from '../../platform/mongo.ts';
import { InstanceDocuments, OPEN, toInstance, WAITING, type InstanceDocument } from './documents-store.ts';
import { ending, type Instance, type Placement } from './instance.ts';

/** A task's open instances of one status. */
export interface OpenInstances {
  count: number;
  /** The first in the queue. */
  first: Instance;
  /** When the oldest was due. */
  since: Date;
}

const present = (field: string): object => ({ [field]: { $type: 'string' } });

export class InstanceStore extends InstanceDocuments {
  async prepare(): Promise<void> {
    await this.documents.createIndexes([
      { key: { taskId: 1, key: 1 }, unique: true },
      { key: { taskSlot: 1 }, unique: true, partialFilterExpression: present('taskSlot') },
      { key: { groupSlot: 1 }, unique: true, partialFilterExpression: present('groupSlot') },
      { key: { status: 1, gated: 1, runtime: 1, priority: 1, rank: 1, _id: 1 } },
      { key: { logicalTime: -1, _id: -1 } },
      { key: { taskName: 1, logicalTime: -1, _id: -1 } },
      { key: { taskId: 1, outcomeDate: -1 } },
      { key: { taskId: 1 }, partialFilterExpression: present('intent') },
      { key: { batchRun: 1 }, partialFilterExpression: present('batchRun') },
    ]);
  }

  /** Leaves out those whose task has an instance with that key. */
  async add(instances: Instance[]): Promise<void> {
    await insertNew(
      this.documents,
      instances.map(({ id: _id, ...fields }) => ({ _id, ...fields })),
    );
  }

  /** Throws `not_found`. */
  async get(id: string): Promise<Instance> {
    const [instance] = await this.read({ _id: id });
    if (!instance) throw notFound('task instance', id);
    return instance;
  }

  withKeys(taskId: string, keys: string[]): Promise<Instance[]> {
    return this.read({ taskId, key: { $in: keys } }, { sort: { logicalTime: 1 } });
  }

  async list(query: Narrowed<InstanceQuery>): Promise<Page<Instance>> {
    const {
      limit = DEFAULT_LIMIT,
      offset: skip,
      sort = '-logicalTime',
      q,
      taskName,
      group,
      batchRun,
      status,
      from,
      to,
    } = query;
    const { field, direction } = sortOrder(sort);
    const conditions: Filter<InstanceDocument>[] = [{ taskName, group, batchRun }];
    if (query.only) conditions.push({ taskId: { $in: query.only } });
    if (q) conditions.push({ $or: [{ taskName: containing(q) }, { error: containing(q) }] });
    if (status) conditions.push({ status: { $in: status } });
    if (from) conditions.push({ logicalTime: { $gte: new Date(from) } });
    if (to) conditions.push({ logicalTime: { $lte: new Date(to) } });
    const [items, total] = await Promise.all([
      this.read({ $and: conditions }, { sort: { [field]: direction, _id: direction }, skip, limit }),
      this.documents.countDocuments({ $and: conditions }),
    ]);
    return { items, total };
  }

  /** Newest first. */
  latest(task: { id: string; name: string }, limit: number, to?: Date): Promise<Instance[]> {
    const filter = { taskName: task.name, taskId: task.id, ...(to && { logicalTime: { $lte: to } }) };
    return this.read(filter, { sort: { logicalTime: -1, _id: -1 }, limit });
  }

  /** By task id: the instance that ended last, skipped ones aside. */
  async lastEnded(taskIds: string[]): Promise<Map<string, Instance>> {
    const found = await this.documents
      .aggregate<{ _id: string; last: InstanceDocument }>([
        { $match: { taskId: { $in: taskIds } } },
        { $sort: { taskId: 1, outcomeDate: -1 } },
        { $group: { _id: '$taskId', last: { $first: '$$ROOT' } } },
      ])
      .toArray();
    return new Map(
      found.filter(({ last }) => last.outcomeDate).map(({ _id, last }) => [_id, toInstance(last)]),
    );
  }

  /** By task id, then status. */
  async open(taskIds?: string[]): Promise<Map<string, Partial<Record<InstanceStatus, OpenInstances>>>> {
    const groups = this.documents.aggregate<Omit<OpenInstances, 'first'> & { first: InstanceDocument }>([
      { $match: { ...OPEN, ...(taskIds && { taskId: { $in: taskIds } }) } },
      {
        $group: {
          _id: ['$taskId', '$status'],
          count: { $sum: 1 },
          first: { $top: { sortBy: { rank: 1, _id: 1 }, output: '$$ROOT' } },
          since: { $min: { $cond: [{ $eq: ['$trigger', 'schedule'] }, '$rank', '$createDate'] } },
        },
      },
    ]);
    const open = new Map<string, Partial<Record<InstanceStatus, OpenInstances>>>();
    for await (const { count, first, since } of groups)
      open.set(first.taskId, {
        ...open.get(first.taskId),
        [first.status]: { count, first: toInstance(first), since },
      });
    return open;
  }

  gated(): Promise<Instance[]> {
    return this.read({ status: 'QUEUED', gated: true });
  }

  /** Oldest first. */
  at(logicalTimes: Date[], taskIds: string[]): Promise<Instance[]> {
    return this.read(
      { logicalTime: { $in: logicalTimes }, taskId: { $in: taskIds } },
      { sort: { createDate: 1, _id: 1 } },
    );
  }

  /** The statuses that each batch run's steps have. */
  async stepStatuses(batchRuns: string[]): Promise<Map<string, InstanceStatus[]>> {
    const groups = await this.documents
      .aggregate<{ _id: string; statuses: InstanceStatus[] }>([
        { $match: { batchRun: { $in: batchRuns, $type: 'string' } } },
        { $group: { _id: '$batchRun', statuses: { $push: '$status' } } },
      ])
      .toArray();
    return new Map(groups.map(({ _id, statuses }) => [_id, statuses]));
  }

  /** Those whose commit from this slot is in doubt, and that are not under way. */
  inDoubt(taskId: string, intentSlot: string): Promise<Instance[]> {
    return this.read({ taskId, ...present('intent'), intentSlot, taskSlot: null });
  }

  /** Undefined if its status, execution or gate is no longer what `instance` has. */
  async change(instance: Instance, changes: Partial<Instance>): Promise<Instance | undefined> {
    const { id: _id, status, holder, gated } = instance;
    const document = await this.documents.findOneAndUpdate(
      { _id, status, holder, gated },
      { $set: changes },
      { returnDocument: 'after' },
    );
    return document ? toInstance(document) : undefined;
  }

  /** Skips the earlier ticks of these tasks that are ready and have never started. */
  async supersede(taskIds: string[], tick: Date, now: Date): Promise<void> {
    if (taskIds.length === 0) return;
    await this.documents.updateMany(
      {
        status: 'QUEUED',
        gated: false,
        taskId: { $in: taskIds },
        trigger: 'schedule',
        comments: { $size: 0 },
        logicalTime: { $lt: tick },
      },
      { $set: ending('SKIPPED', now, `The tick of ${tick.toISOString()} came before it could start.`) },
    );
  }

  /** Each placement that a task's waiting instances have. */
  async placements(): Promise<(Placement & { taskId: string })[]> {
    const _id = { taskId: '$taskId', group: '$group', runtime: '$runtime', priority: '$priority' };
    const groups = this.documents.aggregate<{ _id: Placement & { taskId: string } }>([
      { $match: WAITING },
      { $group: { _id } },
    ]);
    return (await groups.toArray()).map((group) => group._id);
  }

  async changeWaiting(taskId: string, changes: Partial<Instance>): Promise<void> {
    await this.documents.updateMany({ ...WAITING, taskId }, { $set: changes });
  }

  async expire(endedBefore: Date): Promise<void> {
    await this.documents.deleteMany({ endDate: { $lt: endedBefore } });
  }
}
