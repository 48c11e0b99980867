import { hasCode, HeddleError } from '../../platform/errors.ts';
import type { LoadOrder, Receipt } from '../loads/index.ts';
import type { Database } from './database.ts';

export const RECEIPTS = 'heddle_receipts';
/** A task clears away its own receipts after the first, and those of tasks that no longer run after the second. */
const KEEP_DAYS = { own: 30, any: 400 };

function superseded(): HeddleError {
  return new HeddleError('conflict', 'A later execution has taken over, so this one commits nothing.');
}

/**
 * A row for each instance, in the target database. It holds the highest fence that has settled the instance, and only a
 * transaction of that fence can mark it as committed.
 */
export class Receipts {
  readonly #database: Database;
  readonly #order: LoadOrder;
  #table: Promise<string> | undefined;

  constructor(database: Database, order: LoadOrder) {
    this.#database = database;
    this.#order = order;
  }

  /**
   * As `Load.settle`. An execution raises the fence and then holds the instance's lock, by which its successor finds its
   * session and ends it, with whatever locks its open transaction has.
   */
  async settle(instanceId: string): Promise<Receipt | null> {
    const { locks, text, receipts } = this.#database.dialect;
    const { taskId, fence } = this.#order;
    const table = await this.#ensureTable();
    const session = await this.#database.session();
    const subject = `instance ${instanceId}`;
    await this.#database.lock(subject, async () => {
      // In this order: a holder that was seen while the fence was still below this one's is an earlier execution.
      const holder = await session.value(locks.holder(this.#database.lockName(subject)));
      const row = await this.#read(instanceId);
      if (row && row.fence > fence) throw superseded();
      if (holder !== null) await locks.evict(session, holder);
      await session.execute(
        `INSERT INTO ${table} (instance_id, task_id, fence) VALUES (${text(instanceId)}, ${text(taskId)}, ${fence}) ${receipts.skipExisting}`,
      );
      await session.execute(
        `UPDATE ${table} SET fence = CASE WHEN committed THEN fence ELSE ${fence} END, settled_at = CURRENT_TIMESTAMP
         WHERE instance_id = ${text(instanceId)} AND fence <= ${fence}`,
      );
    });
    const { committed, ...receipt } = (await this.#read(instanceId))!;
    if (instanceId === this.#order.instanceId) await this.#prune(table);
    else await this.#database.unlock(subject);
    return committed ? receipt : null;
  }

  /** Writes the receipt in the session's open transaction. Throws if a later fence has settled the instance. */
  async sign({ instanceId, fence, mark }: Receipt): Promise<void> {
    const { text } = this.#database.dialect;
    const session = await this.#database.session();
    const signed = await session.execute(
      `UPDATE ${await this.#ensureTable()} SET committed = TRUE, mark = ${mark === null ? 'NULL' : text(mark)}
       WHERE instance_id = ${text(instanceId)} AND fence = ${fence} AND NOT committed`,
    );
    if (signed !== 1) throw superseded();
  }

  /** Whether this execution has neither committed nor been taken over. */
  async stillOpen(): Promise<boolean> {
    const row = await this.#read(this.#order.instanceId);
    return row?.fence === this.#order.fence && !row.committed;
  }

  async #read(instanceId: string): Promise<(Receipt & { committed: boolean }) | undefined> {
    const session = await this.#database.session();
    const [row] = await session.select(
      `SELECT task_id, fence, mark, CASE WHEN committed THEN 1 ELSE 0 END FROM ${await this.#ensureTable()}
       WHERE instance_id = ${this.#database.dialect.text(instanceId)}`,
    );
    if (!row) return undefined;
    const [taskId, fence, mark = null, committed] = row;
    return { taskId: taskId!, instanceId, fence: Number(fence), mark, committed: committed === '1' };
  }

  /** By key, since MySQL would lock a range against the loads that are under way. */
  async #prune(table: string): Promise<void> {
    const { text } = this.#database.dialect;
    const session = await this.#database.session();
    const olderThan = (days: number): string => `settled_at < CURRENT_TIMESTAMP - INTERVAL '${days}' DAY`;
    const old = await session.select(
      `SELECT instance_id FROM ${table} WHERE task_id = ${text(this.#order.taskId)} AND ${olderThan(KEEP_DAYS.own)}
       UNION SELECT instance_id FROM ${table} WHERE ${olderThan(KEEP_DAYS.any)} LIMIT 1000`,
    );
    if (old.length === 0) return;
    const ids = old.map(([id]) => text(id!)).join();
    await session.execute(
      `DELETE FROM ${table} WHERE instance_id IN (${ids}) AND ${olderThan(KEEP_DAYS.own)}`,
    );
  }

  /** Its name is fixed once, so that a user's statement cannot move it by changing the search path. */
  #ensureTable(): Promise<string> {
    return (this.#table ??= this.#findOrCreate());
  }

  async #findOrCreate(): Promise<string> {
    const database = this.#database;
    const found = await database.find(RECEIPTS);
    if (found) return database.qualified(found);
    const table = database.qualified(await database.place(RECEIPTS));
    const session = await database.session();
    await session.execute(database.dialect.receipts.create(table)).catch((error: unknown) => {
      if (!hasCode(error, 'invalid')) throw error;
      throw new HeddleError('invalid', `Heddle cannot create its table ${table}. ${error.message}`, {
        hint: "It records there which loads have committed. Let the system's user create it, or create it as docs/databases.md shows.",
      });
    });
    return table;
  }
}
