import { afterAll, beforeAll } from 'vitest';
import { mysqlProtocol } from '../../src/adapters/mysql/index.ts';
import { postgresProtocol } from '../../src/adapters/postgres/index.ts';
import { Session } from '../../src/adapters/sql/index.ts';
import type { DatabaseConfig } from '../../src/contract/batch/ends/database.ts';
import type { SystemSpec } from '../../src/contract/systems.ts';
import { unique, type TestHeddle } from '../support/heddle.ts';
import { stack } from '../support/stack.ts';

export type DatabaseType = 'postgres' | 'mysql';

export interface TestDatabase {
  /** The name of the database, and of the system. */
  name: string;
  system: SystemSpec<DatabaseType>;
  /** Runs statements in UTC, on one connection. Gives the last one's rows, each value as the server prints it. */
  sql(...statements: string[]): Promise<(string | null)[][]>;
  /** Another connection, for a transaction that stays open. It is closed with the database. */
  connect(): Promise<Session>;
  drop(): Promise<void>;
}

const SERVERS = {
  postgres: { protocol: postgresProtocol, home: 'postgres', utc: "SET TIME ZONE 'UTC'", force: '(FORCE)' },
  mysql: { protocol: mysqlProtocol, home: 'mysql', utc: "SET time_zone = '+00:00'", force: '' },
};

/** An empty database on the shared server unless `config` names another. Given a Heddle, it is also a system there. */
export async function createDatabase(
  type: DatabaseType,
  heddle?: TestHeddle,
  config: Omit<DatabaseConfig, 'database'> = {
    ...stack()[type],
    ...(type === 'mysql' && { allowPublicKeyRetrieval: true }),
  },
): Promise<TestDatabase> {
  const { protocol, home, utc, force } = SERVERS[type];
  const name = unique(type).replace('-', '_');
  const open = (database: string) =>
    Session.open(protocol, { ...config, database }, new AbortController().signal);
  const admin = await open(home);
  await admin.execute(`CREATE DATABASE ${name}`);
  const sessions: Session[] = [];
  const connect = async () => {
    const session = await open(name);
    sessions.push(session);
    await session.execute(utc);
    return session;
  };
  const main = await connect();
  const system = { name, type, config: { ...config, database: name } };
  await heddle?.api.call('systems.create', { body: system });
  return {
    name,
    system,
    connect,
    async sql(...statements) {
      let rows: (string | null)[][] = [];
      for (const statement of statements) rows = await main.select(statement);
      return rows;
    },
    async drop() {
      await Promise.all(sessions.map((session) => session.close()));
      await admin.execute(`DROP DATABASE ${name} ${force}`);
      await admin.close();
    },
  };
}

/** One database for the tests of a file or a `describe`. Call it after `useHeddle`. */
export function useDatabase(type: DatabaseType, heddle?: TestHeddle): TestDatabase {
  const database = {} as TestDatabase;
  beforeAll(async () => {
    Object.assign(database, await createDatabase(type, heddle));
  });
  afterAll(() => database.drop?.());
  return database;
}
