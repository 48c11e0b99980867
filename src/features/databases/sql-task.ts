import type { SystemSpec } from '../../contract/systems.ts';
import { HeddleError } from '../../platform/errors.ts';
import type { Extent, Load, LoadContext, LoadOrder, Receipt } from '../loads/index.ts';
import { Database } from './database.ts';
import type { DatabaseType, Dialect } from './dialect.ts';
import { Receipts } from './receipts.ts';
import { controlsTransaction, type Statement } from './statements.ts';
import { statementsToRun } from './tokens.ts';

/** A plain BEGIN and COMMIT around a whole script ask for what it gets anyway. */
function unwrapped(statements: Statement[]): Statement[] {
  const inner = statements.slice(1, -1);
  const wrapped =
    /^(BEGIN|(BEGIN|START) (WORK|TRANSACTION))$/.test(statements[0]?.opening ?? '') &&
    /^(COMMIT|END)( WORK| TRANSACTION)?$/.test(statements.at(-1)!.opening);
  return wrapped && !inner.some(controlsTransaction) ? inner : statements;
}

/** Runs a task's statements in one transaction with the receipt or, if they cannot, one by one and the receipt last. */
export class SqlTask implements Load {
  readonly #order: LoadOrder;
  readonly #context: LoadContext;
  readonly #database: Database;
  readonly #receipts: Receipts;

  constructor(dialect: Dialect, system: SystemSpec<DatabaseType>, order: LoadOrder, context: LoadContext) {
    this.#order = order;
    this.#context = context;
    this.#database = new Database(dialect, system.config, context, 'write');
    this.#receipts = new Receipts(this.#database, order);
  }

  settle(instanceId: string): Promise<Receipt | null> {
    return this.#receipts.settle(instanceId);
  }

  async run(extent: Extent): Promise<void> {
    const { dialect } = this.#database;
    const statements = unwrapped(statementsToRun(this.#order.task.sql!, dialect, this.#order, extent));
    if (statements.length === 0) throw new HeddleError('invalid', 'The SQL holds no statement.');
    const session = await this.#database.session();
    const done = !statements.some(controlsTransaction) && (await this.#inTransaction(statements));
    if (!done) {
      this.#context.log('warn', 'The statements cannot share a transaction, so a retry runs them all again.');
      await this.#execute(statements);
      await session.execute(dialect.begin);
    }
    await this.#receipts.sign(await this.#context.beforeCommit());
    await session.execute('COMMIT');
  }

  close(): Promise<void> {
    return this.#database.close();
  }

  /** Leaves the transaction open. False, with nothing done, if a statement refuses to run in one. */
  async #inTransaction(statements: Statement[]): Promise<boolean> {
    const { dialect } = this.#database;
    const session = await this.#database.session();
    await session.execute(dialect.begin);
    try {
      await this.#execute(statements);
      return true;
    } catch (error) {
      if (!dialect.refusesTransactions?.(error)) throw error;
      await session.execute('ROLLBACK');
      return false;
    }
  }

  async #execute(statements: Statement[]): Promise<void> {
    const session = await this.#database.session();
    let rows: number | null = null;
    for (const [at, { text }] of statements.entries()) {
      const phase = `statement ${at + 1} of ${statements.length}`;
      this.#context.progress({ phase, rows, fraction: at / statements.length });
      const changed = await session.execute(text).catch((error: unknown) => {
        if (!(error instanceof HeddleError) || statements.length === 1) throw error;
        const { code, message, hint, cause } = error;
        throw new HeddleError(code, `In ${phase}: ${message}`, { hint, cause });
      });
      if (changed !== null) rows = (rows ?? 0) + changed;
    }
    this.#context.report({ rows });
  }
}
