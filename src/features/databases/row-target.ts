import type { TaskTarget } from '../../contract/batch/ends/index.ts';
import { withDeadline } from '../../platform/deadline.ts';
import { HeddleError, messageOf } from '../../platform/errors.ts';
import type { Column, Extent, Opening, Receipt, RowStream, RowTarget } from '../loads/index.ts';
import { Database } from './database.ts';
import type { DatabaseType, Delivery, Dialect, FoundTable } from './dialect.ts';
import { columnNamed } from './names.ts';
import { Receipts } from './receipts.ts';
import { writeStaged } from './staged-rows.ts';
import { statementsToRun } from './tokens.ts';

const UNDO_TIMEOUT_MS = 15_000;

async function* inOrder({ parts }: RowStream): AsyncGenerator<Buffer> {
  for (const part of parts) yield* part() as AsyncIterable<Buffer>;
}

/** A table, written in one transaction from `stage` to `commit`. The end has passed the driver's `check`. */
export class DatabaseTarget implements RowTarget {
  readonly takes = 'rows';
  readonly #dialect: Dialect;
  readonly #end: TaskTarget & { table: string };
  readonly #opening: Opening<DatabaseType>;
  readonly #database: Database;
  readonly #receipts: Receipts;
  #sqlAfter: string[] = [];
  /** A table that this load made, and has not committed to. */
  #created: string | undefined;

  constructor(dialect: Dialect, end: TaskTarget, opening: Opening<DatabaseType>) {
    this.#dialect = dialect;
    this.#end = { ...end, table: end.table! };
    this.#opening = opening;
    this.#database = new Database(dialect, opening.system.config, opening.context, 'write');
    this.#receipts = new Receipts(this.#database, opening.order);
  }

  settle(instanceId: string): Promise<Receipt | null> {
    return this.#receipts.settle(instanceId);
  }

  async describe(): Promise<Column[] | null> {
    const found = await this.#database.find(this.#end.table);
    // The statements before the load may yet create it.
    if (!found && this.#end.sqlBefore === undefined) this.#checkMayCreate();
    if (!found) return null;
    return this.#dialect.tableColumns(await this.#database.session(), this.#database.qualified(found));
  }

  async stage(rows: RowStream, extent?: Extent): Promise<{ rows: number }> {
    const { write = 'append', sqlBefore, sqlAfter, createTable } = this.#end;
    const before = this.#statements(sqlBefore, extent);
    this.#sqlAfter = this.#statements(sqlAfter, extent);
    const session = await this.#database.session();
    const existed = await this.#takeTurn(write === 'append');
    await session.execute(this.#dialect.begin);
    // Before sqlBefore, which may well delete from it.
    if (!existed && createTable !== false) await this.#findOrCreate(rows.columns);
    for (const statement of before) await session.execute(statement);
    if (before.length > 0) await session.execute(this.#dialect.settings);

    const table = await this.#findOrCreate(rows.columns);
    const own = await this.#dialect.tableColumns(session, table);
    const delivery: Delivery = {
      columns: rows.columns.map(({ name }) => columnNamed(name, own, `The table ${table}`)),
      sourceTypes: rows.columns.map(({ type }) => type),
      csv: inOrder(rows),
    };
    const key = this.#key(delivery.columns)?.map(({ name }) => this.#dialect.quote(name));
    this.#opening.context.log('info', `Writing to ${table} (${write}).`);
    // TRUNCATE would commit on MySQL, and on PostgreSQL lock readers out, this load's own source among them.
    if (write === 'replace') await session.execute(`DELETE FROM ${table}`);
    return {
      rows: await (key || delivery.columns.some(({ generated }) => generated)
        ? writeStaged(session, this.#dialect, table, delivery, key)
        : this.#dialect.write(session, table, delivery)),
    };
  }

  async commit(receipt: Receipt): Promise<void> {
    const session = await this.#database.session();
    // The receipt goes first, since MySQL commits the rows when it meets DDL.
    await this.#receipts.sign(receipt);
    for (const statement of this.#sqlAfter) await session.execute(statement);
    await session.execute('COMMIT');
    this.#created = undefined;
  }

  async close(): Promise<void> {
    await this.#database.close();
    const table = this.#created;
    this.#created = undefined;
    if (!table || !this.#dialect.undoCreate) return;
    const { system, order, context } = this.#opening;
    await withDeadline(undefined, UNDO_TIMEOUT_MS, async (signal) => {
      const database = new Database(this.#dialect, system.config, { signal, log: () => {} }, 'write');
      try {
        await database.lock(table);
        if (!(await new Receipts(database, order).stillOpen())) return;
        await this.#dialect.undoCreate?.(await database.session(), table);
      } finally {
        await database.close();
      }
    }).catch((error: unknown) => context.log('warn', `The new table ${table} stays: ${messageOf(error)}`));
  }

  #statements(sql = '', extent?: Extent): string[] {
    return statementsToRun(sql, this.#dialect, this.#opening.order, extent).map(({ text }) => text);
  }

  /**
   * Loads that create, replace or merge into one table take turns, since neither would see the other's rows. Appends go side
   * by side. Gives whether the table was there.
   */
  async #takeTurn(appends: boolean): Promise<boolean> {
    const database = this.#database;
    const found = await database.find(this.#end.table);
    const table = database.qualified(found ?? (await database.place(this.#end.table)));
    const waited = await database.lock(table, (tries) => {
      if (tries === 1) this.#opening.context.log('info', `Waiting for another load into ${table}.`);
    });
    if (appends && found && !waited) await database.unlock(table);
    return Boolean(found) && !waited;
  }

  async #findOrCreate(columns: Column[]): Promise<string> {
    const found = await this.#database.find(this.#end.table);
    return found ? this.#writable(found) : this.#create(columns);
  }

  #writable(found: FoundTable): string {
    const table = this.#database.qualified(found);
    if (found.transactional) return table;
    throw new HeddleError('invalid', `The table ${table} cannot roll back a load that fails.`, {
      hint: 'Change its engine to InnoDB.',
    });
  }

  #checkMayCreate(): void {
    if (this.#end.createTable !== false) return;
    throw this.#database.missing(this.#end.table, 'Create it, or leave out `createTable: false`.');
  }

  async #create(columns: Column[]): Promise<string> {
    this.#checkMayCreate();
    const dialect = this.#dialect;
    const place = await this.#database.place(this.#end.table);
    for (const { name } of [place, ...columns]) dialect.checkName?.(name);
    const key = this.#key(columns) ?? [];
    const parts = columns.map((column) => {
      const type = dialect.declare(column, key.includes(column) ? key.length : undefined);
      return `${dialect.quote(column.name)} ${type}${column.nullable ? '' : ' NOT NULL'}`;
    });
    if (key.length > 0) parts.push(`PRIMARY KEY (${key.map(({ name }) => dialect.quote(name)).join(', ')})`);
    const table = this.#database.qualified(place);
    const statement = `CREATE TABLE ${table} (${parts.join(', ')})${dialect.tableOptions}`;
    await (await this.#database.session()).execute(statement);
    this.#created = table;
    this.#opening.context.log('info', statement);
    return table;
  }

  #key<T extends Column>(columns: T[]): T[] | undefined {
    if (this.#end.write !== 'merge') return undefined;
    return this.#end.key!.map((name) => columnNamed(name, columns, 'The data to merge'));
  }
}
