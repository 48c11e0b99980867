import type { Collection, Db } from 'mongodb';

type Series = 'task' | 'group' | 'execution';

const LEAP = { least: 10_000, perSecond: 10 };

/** The integers that load windows name steps, batches and executions by. */
export class NumberStore {
  readonly #counters: Collection<{ _id: Series; last: number }>;
  readonly #numbers: Collection<{ _id: string; number: number }>;

  constructor(db: Db) {
    this.#counters = db.collection('counters');
    this.#numbers = db.collection('numbers');
  }

  async next(series: Series): Promise<number> {
    const options = { upsert: true, returnDocument: 'after' } as const;
    return (await this.#counters.findOneAndUpdate({ _id: series }, { $inc: { last: 1 } }, options))!.last;
  }

  /**
   * After a restore. Targets hold the numbers of the executions since the backup as fences, and refuse lower ones. The
   * leap grows with time, so that restoring one backup again also passes those that followed the first restore.
   */
  async skipExecutions(backupDate: Date, now: Date): Promise<void> {
    const seconds = Math.max(0, Math.ceil((now.getTime() - backupDate.getTime()) / 1000));
    const $inc = { last: LEAP.least + LEAP.perSecond * seconds };
    await this.#counters.updateOne({ _id: 'execution' }, { $inc }, { upsert: true });
  }

  /** A resource gets its number when that is first asked for, and keeps it. */
  async of(series: Series, id: string): Promise<number> {
    const known = await this.#numbers.findOne({ _id: id });
    if (known) return known.number;
    const $setOnInsert = { number: await this.next(series) };
    return (await this.#numbers.findOneAndUpdate(
      { _id: id },
      { $setOnInsert },
      { upsert: true, returnDocument: 'after' },
    ))!.number;
  }
}
