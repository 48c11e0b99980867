import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Session } from '../../adapters/sql/index.ts';
import type { DatabaseConfig } from '../../contract/batch/ends/database.ts';
import { HeddleError } from '../../platform/errors.ts';
import type { LoadContext } from '../loads/index.ts';
import type { Dialect, FoundTable, TableName } from './dialect.ts';
import { named, parseTable, qualified } from './names.ts';

const LOCK_POLL_MS = 50;

/** One load's connections to a database. */
export class Database {
  readonly dialect: Dialect;
  readonly config: DatabaseConfig;
  readonly #context: Pick<LoadContext, 'signal' | 'log'>;
  readonly #readOnly: boolean;
  readonly #opened: Promise<Session>[] = [];
  #main: Promise<Session> | undefined;
  #closed = false;

  constructor(
    dialect: Dialect,
    config: DatabaseConfig,
    context: Pick<LoadContext, 'signal' | 'log'>,
    access: 'read' | 'write',
  ) {
    this.dialect = dialect;
    this.config = config;
    this.#context = context;
    this.#readOnly = access === 'read';
  }

  /** The same session each time. */
  session(): Promise<Session> {
    return (this.#main ??= this.newSession());
  }

  async newSession(): Promise<Session> {
    if (this.#closed) throw new Error('The load is closed.');
    const { protocol, settings, readOnly } = this.dialect;
    const opening = Session.open(protocol, this.config, this.#context.signal, (level, message) =>
      this.#context.log(level, `${protocol.product}: ${message}`),
    );
    this.#opened.push(opening);
    const session = await opening;
    await session.execute(settings);
    if (this.#readOnly) await session.execute(readOnly);
    return session;
  }

  qualified(table: TableName): string {
    return qualified(this.dialect, table);
  }

  /** The table that a user means. Throws if several differ from it only in case. */
  async find(typed: string): Promise<FoundTable | undefined> {
    const { schema, name } = parseTable(typed)!;
    const alike = await this.dialect.tables(await this.session(), name.text, schema?.text);
    const inSchema = schema ? named(schema, alike, (table) => table.schema) : alike;
    const found = named(name, inSchema, (table) => table.name);
    if (found.length <= 1) return found[0];
    const choices = found.map((table) => this.qualified(table)).join(' or ');
    throw new HeddleError('invalid', `The table ${typed} may be ${choices}.`, {
      hint: 'Write its name exactly.',
    });
  }

  missing(
    typed: string,
    hint = "Check its name and schema, and that the system's user may see it.",
  ): HeddleError {
    return new HeddleError('invalid', `There is no table ${typed} in the database ${this.config.database}.`, {
      hint,
    });
  }

  /** Where a missing table would be created. */
  async place(typed: string): Promise<TableName> {
    const { schema, name } = parseTable(typed)!;
    const home = schema?.text ?? (await (await this.session()).value(this.dialect.selectSchema));
    if (home !== null) return { schema: home, name: name.text };
    throw new HeddleError('invalid', `There is no schema to create ${typed} in.`, {
      hint: "Put a schema that exists on the search_path of the system's user.",
    });
  }

  /** A lock's name for the dialect. MySQL's are short, and shared by all the databases of a server. */
  lockName(subject: string): string {
    return createHash('sha256').update(`heddle ${subject}`).digest('hex');
  }

  /** Waits for a lock that only Heddle takes, and gives whether it had to. `meanwhile` runs before each try. */
  async lock(subject: string, meanwhile?: (tries: number) => Promise<void> | void): Promise<boolean> {
    const session = await this.session();
    for (let tries = 0; ; tries++) {
      await meanwhile?.(tries);
      if ((await session.value(this.dialect.locks.take(this.lockName(subject)))) === '1') return tries > 0;
      await sleep(LOCK_POLL_MS);
    }
  }

  async unlock(subject: string): Promise<void> {
    await (await this.session()).select(this.dialect.locks.release(this.lockName(subject)));
  }

  /** It never rejects. */
  async close(): Promise<void> {
    this.#closed = true;
    await Promise.allSettled(this.#opened.map(async (opening) => (await opening).close()));
  }
}
