import { Readable } from 'node:stream';
import type { TaskSource } from '../../contract/batch/ends/index.ts';
import { HeddleError } from '../../platform/errors.ts';
import type { Bounds, Column, Opening, RowSource, RowStream } from '../loads/index.ts';
import { chunkConditions, spanOf, withinBounds } from './conditions.ts';
import { Database } from './database.ts';
import type { DatabaseType, Dialect } from './dialect.ts';
import { columnNamed } from './names.ts';
import { statementsOf } from './statements.ts';
import { fillTokens } from './tokens.ts';

interface Shape {
  columns: Column[];
  /** Left out for a query. */
  table?: string;
  estimate?: number;
}

/** A table or a query. The end has passed the driver's `check`. */
export class DatabaseSource implements RowSource {
  readonly gives = 'rows';
  readonly #dialect: Dialect;
  readonly #end: TaskSource;
  readonly #opening: Opening<DatabaseType>;
  readonly #database: Database;
  #shape: Promise<Shape> | undefined;

  constructor(dialect: Dialect, end: TaskSource, opening: Opening<DatabaseType>) {
    this.#dialect = dialect;
    this.#end = end;
    this.#opening = opening;
    this.#database = new Database(dialect, opening.system.config, opening.context, 'read');
  }

  async describe(): Promise<Column[]> {
    return (await this.#described()).columns;
  }

  async countNulls(column: string): Promise<number> {
    const name = this.#dialect.quote((await this.#column(column)).name);
    const sql = `SELECT COUNT(*) FROM ${await this.#relation()} WHERE ${name} IS NULL`;
    return Number(await (await this.#database.session()).value(sql));
  }

  async read(bounds?: Bounds): Promise<RowStream> {
    const { columns, estimate } = await this.#described();
    const filter = bounds?.column && withinBounds(this.#dialect, await this.#column(bounds.column), bounds);
    const rest = `FROM ${await this.#relation(bounds)} WHERE ${filter || 'TRUE'}`;
    const { conditions, joinSnapshot, release } = await this.#split(rest);
    const counts = new Map<string, number>();
    const database = this.#database;
    async function* part(condition: string): AsyncGenerator<Buffer> {
      const session = await database.newSession();
      try {
        if (joinSnapshot) await session.execute(joinSnapshot);
        counts.set(condition, yield* database.dialect.read(session, columns, `${rest} AND ${condition}`));
      } finally {
        await session.close();
      }
      // The snapshot's locks must not stand in the way of the target's sqlAfter.
      if (counts.size === conditions.length) await release?.();
    }
    return {
      columns,
      parts: conditions.map((condition) => () => Readable.from(part(condition), { objectMode: false })),
      count: () => [...counts.values()].reduce((sum, count) => sum + count, 0),
      expected: bounds?.from ? undefined : estimate,
    };
  }

  close(): Promise<void> {
    return this.#database.close();
  }

  async #split(
    rest: string,
  ): Promise<{ conditions: string[]; joinSnapshot?: string; release?: () => Promise<void> }> {
    const dialect = this.#dialect;
    const { chunks } = this.#end;
    const whole = { conditions: ['TRUE'] };
    if (!chunks) return whole;
    const column = await this.#column(chunks.column);
    const span = spanOf(dialect, column);
    if (!dialect.shareSnapshot && this.#opening.order.task.incremental?.by === 'watermark') {
      const why = 'a later part could move the watermark past rows that an earlier one did not see';
      this.#opening.context.log('info', `Reading in one part: without a shared snapshot, ${why}.`);
      return whole;
    }
    const session = await this.#database.newSession();
    const joinSnapshot = await dialect.shareSnapshot?.(session);
    const [ends = []] = await session.select(`SELECT ${span} ${rest}`);
    const [least = 0n, greatest = 0n] = ends.map((end) => BigInt(/^-?\d+/.exec(end ?? '')?.[0] ?? 0));
    const conditions = chunkConditions(dialect.quote(column.name), least, greatest, chunks.count);
    return { conditions, joinSnapshot, release: () => session.close() };
  }

  async #column(name: string): Promise<Column> {
    return columnNamed(name, await this.describe(), 'The source');
  }

  async #relation(bounds?: Bounds): Promise<string> {
    return (await this.#described()).table ?? this.#subquery(bounds);
  }

  #subquery(bounds?: Bounds): string {
    const { logicalTime, file, task } = this.#opening.order;
    const timed = bounds ? bounds.type === 'timestamp' : task.incremental !== undefined;
    const window = timed ? { from: bounds?.from?.value, before: bounds?.before } : undefined;
    const [query] = statementsOf(this.#end.query!, this.#dialect.syntax);
    return `(${fillTokens(query!.text, { logicalTime, file, window }, this.#dialect)}) AS q`;
  }

  #described(): Promise<Shape> {
    const { table } = this.#end;
    return (this.#shape ??= table === undefined ? this.#describeQuery() : this.#describeTable(table));
  }

  async #describeTable(typed: string): Promise<Shape> {
    const found = await this.#database.find(typed);
    if (!found) throw this.#database.missing(typed);
    const table = this.#database.qualified(found);
    this.#opening.context.log('info', `Reading ${table}.`);
    const columns = await this.#dialect.tableColumns(await this.#database.session(), table);
    return { table, columns, estimate: found.estimate ?? undefined };
  }

  async #describeQuery(): Promise<Shape> {
    const select = `SELECT * FROM ${this.#subquery()} LIMIT 0`;
    const fields = await (await this.#database.session()).fields(select);
    const columns = fields.map(({ name, type }) => ({ name, ...this.#dialect.typeOf(type), nullable: true }));
    const twice = columns.find(({ name }, at) => columns.findIndex((other) => other.name === name) < at);
    if (!twice) return { columns };
    throw new HeddleError('invalid', `The query has two columns named "${twice.name}".`, {
      hint: 'Name them apart with AS.',
    });
  }
}
