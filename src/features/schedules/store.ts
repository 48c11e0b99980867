import type { Collection, Db } from 'mongodb';
import type { Tick } from '../../contract/batch/schedule.ts';
import { DEFAULT_LIMIT, type ListQuery, type Page } from '../../contract/list.ts';
import { insertNew } from '../../platform/mongo.ts';

export interface Cursor {
  /** The latest tick whose instances all exist. */
  through: Date;
  /** For a schedule that runs once: the tasks that have had that tick. */
  served: string[];
}

export interface FiredTick {
  time: Date;
  fireDate: Date;
  instances: number;
}

/** How far each schedule has fired, and its ticks. */
export class TickStore {
  readonly #cursors: Collection<Cursor & { _id: string }>;
  readonly #ticks: Collection<FiredTick & { scheduleId: string }>;

  constructor(db: Db) {
    this.#cursors = db.collection('schedule_cursors');
    this.#ticks = db.collection('schedule_ticks');
  }

  async prepare(): Promise<void> {
    await this.#ticks.createIndexes([
      { key: { scheduleId: 1, time: -1 }, unique: true },
      { key: { fireDate: 1 } },
    ]);
  }

  /** By the schedule's id. */
  async cursors(): Promise<Map<string, Cursor>> {
    return new Map((await this.#cursors.find().toArray()).map(({ _id, ...cursor }) => [_id, cursor]));
  }

  /** Call it once the ticks' instances exist. A scheduler that wakes late cannot move a cron's cursor back. */
  async fired(scheduleId: string, ticks: FiredTick[], served?: string[]): Promise<void> {
    await insertNew(
      this.#ticks,
      ticks.map((tick) => ({ scheduleId, ...tick })),
    );
    const through = ticks.at(-1)!.time;
    const update = served ? { $set: { through, served } } : { $max: { through }, $set: { served: [] } };
    await this.#cursors.updateOne({ _id: scheduleId }, update, { upsert: true });
  }

  async list(scheduleId: string, { limit = DEFAULT_LIMIT, offset: skip }: ListQuery): Promise<Page<Tick>> {
    const [ticks, total] = await Promise.all([
      this.#ticks.find({ scheduleId }, { sort: { time: -1 }, skip, limit }).toArray(),
      this.#ticks.countDocuments({ scheduleId }),
    ]);
    const items = ticks.map(({ time, fireDate, instances }) => ({
      time: time.toISOString(),
      fireDate: fireDate.toISOString(),
      instances,
    }));
    return { items, total };
  }

  /** Also forgets the cursors of schedules that are gone. */
  async expire(firedBefore: Date, scheduleIds: string[]): Promise<void> {
    await this.#ticks.deleteMany({ fireDate: { $lt: firedBefore } });
    await this.#cursors.deleteMany({ _id: { $nin: scheduleIds }, through: { $lt: firedBefore } });
  }
}
