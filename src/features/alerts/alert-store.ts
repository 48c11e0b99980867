import {
  MongoBulkWriteError,
  type AnyBulkWriteOperation,
  type Collection,
  type Db,
  type Filter,
} from 'mongodb';
import { alertStates, subjectFields, type Notice, type Subject } from '../../contract/alerts/alert.ts';
import { severities } from '../../contract/alerts/rule.ts';
import { DEFAULT_LIMIT, type Page } from '../../contract/list.ts';
import type { QueryOf } from '../../contract/operation.ts';
import type { Operations } from '../../contract/operations.ts';
import { sortOrder } from '../../platform/listing.ts';
import { containing, isDuplicateKey } from '../../platform/mongo.ts';
import type { AlertChange } from './plan.ts';
import type { AlertRecord, StoredNotification } from './record.ts';

export const KEEP_SECONDS = 30 * 86_400;

const OPEN: Filter<AlertRecord> = { state: { $in: ['FIRING', 'PENDING'] } };
const RANKS: Record<string, readonly string[] | undefined> = { severity: severities, state: alertStates };
const recordOnly = { projection: { _id: 0 } };

export type AlertCount = Pick<AlertRecord, 'rule' | 'severity' | 'state'> & { count: number };
export type Outcome = Pick<StoredNotification, 'status' | 'sentDate' | 'error'>;

function writeOf({ before, after }: AlertChange): AnyBulkWriteOperation<AlertRecord> {
  if (!before) return { insertOne: { document: { ...after! } } };
  const filter = { id: before.id, version: before.version };
  if (!after) return { deleteOne: { filter } };
  return { replaceOne: { filter, replacement: { ...after, version: before.version + 1 } } };
}

export class AlertStore {
  readonly #alerts: Collection<AlertRecord>;

  constructor(db: Db) {
    this.#alerts = db.collection('alerts');
  }

  async prepare(): Promise<void> {
    await this.#alerts.createIndexes([
      { key: { id: 1 }, unique: true },
      // An open alert has no end, so a key has at most one.
      { key: { key: 1, endDate: 1 }, unique: true },
      { key: { state: 1, startDate: -1 } },
      { key: { 'notifications.status': 1, 'notifications.channel': 1 } },
      { key: { endDate: 1 }, expireAfterSeconds: KEEP_SECONDS },
    ]);
  }

  open(): Promise<AlertRecord[]> {
    return this.#alerts.find(OPEN, recordOnly).toArray();
  }

  find(id: string): Promise<AlertRecord | null> {
    return this.#alerts.findOne({ id }, recordOnly);
  }

  /** A change is dropped if another write to its alert came first. The next pass decides again. */
  async apply(changes: AlertChange[]): Promise<void> {
    if (changes.length === 0) return;
    await this.#alerts.bulkWrite(changes.map(writeOf), { ordered: false }).catch((error: unknown) => {
      if (!(error instanceof MongoBulkWriteError && isDuplicateKey(error))) throw error;
    });
  }

  async list(query: QueryOf<Operations['alerts.list']>): Promise<Page<AlertRecord>> {
    const { state, rule, severity, q, sort = '-startDate', offset = 0, limit = DEFAULT_LIMIT } = query;
    const filter: Filter<AlertRecord> = {
      ...(state ? { state: { $in: state } } : OPEN),
      ...(rule !== undefined && { rule }),
      ...(severity && { severity }),
      ...(q && { $or: [{ rule: containing(q) }, { summary: containing(q) }] }),
    };
    for (const field of Object.keys(subjectFields) as (keyof Subject)[]) {
      if (query[field] !== undefined) filter[`subject.${field}`] = query[field];
    }
    const { field, direction } = sortOrder(sort);
    const page = this.#alerts.aggregate<AlertRecord>([
      { $match: filter },
      { $set: { rank: RANKS[field] ? { $indexOfArray: [RANKS[field], `$${field}`] } : `$${field}` } },
      { $sort: { rank: direction, startDate: -1, id: 1 } },
      { $skip: offset },
      { $limit: limit },
      { $unset: ['_id', 'rank'] },
    ]);
    const [items, total] = await Promise.all([page.toArray(), this.#alerts.countDocuments(filter)]);
    return { items, total };
  }

  countOpen(): Promise<AlertCount[]> {
    return this.#alerts
      .aggregate<AlertCount>([
        { $match: OPEN },
        { $group: { _id: { rule: '$rule', severity: '$severity', state: '$state' }, count: { $sum: 1 } } },
        { $replaceWith: { $mergeObjects: ['$_id', { count: '$count' }] } },
      ])
      .toArray();
  }

  /** By channel. */
  async countWaiting(): Promise<Map<string, number>> {
    const waiting = { $match: { 'notifications.status': 'WAITING' } };
    const counts = await this.#alerts
      .aggregate<{ _id: string; count: number }>([
        waiting,
        { $unwind: '$notifications' },
        waiting,
        { $sortByCount: '$notifications.channel' },
      ])
      .toArray();
    return new Map(counts.map(({ _id, count }) => [_id, count]));
  }

  /** The alerts that owe the channel a notification. Oldest first, so that it hears of each subject in order. */
  owing(channel: string, limit: number): Promise<AlertRecord[]> {
    const filter = { notifications: { $elemMatch: { status: 'WAITING', channel } } } as const;
    return this.#alerts.find(filter, recordOnly).sort({ startDate: 1, id: 1 }).limit(limit).toArray();
  }

  /** The firing alerts that the channel has been told of. */
  knownTo(channel: string): Promise<AlertRecord[]> {
    const filter = { state: 'FIRING', notifications: { $elemMatch: { status: 'SENT', channel } } } as const;
    return this.#alerts.find(filter, recordOnly).toArray();
  }

  /** Records one attempt at each of the notices. */
  async attempted(channel: string, notices: Notice[], { status, sentDate, error }: Outcome): Promise<void> {
    const writes = notices.map(({ id, event }) => ({
      updateOne: {
        filter: { id, notifications: { $elemMatch: { channel, event, status: 'WAITING' as const } } },
        update: {
          $set: {
            'notifications.$.status': status,
            'notifications.$.sentDate': sentDate,
            'notifications.$.error': error,
          },
          $inc: { 'notifications.$.attempts': 1, version: 1 },
        },
      },
    }));
    if (writes.length > 0) await this.#alerts.bulkWrite(writes, { ordered: false });
  }

  /** Gives up on what is waiting for a channel that is gone, or about an alert that ended before `endedBefore`. */
  async abandon(channels: string[], endedBefore: Date): Promise<void> {
    const orphan = { status: 'WAITING', channel: { $nin: channels } } as const;
    await this.#alerts.updateMany(
      { notifications: { $elemMatch: orphan } },
      {
        $set: {
          'notifications.$[owed].status': 'FAILED',
          'notifications.$[owed].error': 'The channel was deleted.',
        },
        $inc: { version: 1 },
      },
      { arrayFilters: [{ 'owed.status': orphan.status, 'owed.channel': orphan.channel }] },
    );
    await this.#alerts.updateMany(
      { 'notifications.status': 'WAITING', endDate: { $lt: endedBefore } },
      { $set: { 'notifications.$[owed].status': 'FAILED' }, $inc: { version: 1 } },
      { arrayFilters: [{ 'owed.status': 'WAITING' }] },
    );
  }
}
