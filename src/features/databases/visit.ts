import type { Session } from '../../adapters/sql/index.ts';
import type { SystemSpec } from '../../contract/systems.ts';
import { withDeadline } from '../../platform/deadline.ts';
import { Database } from './database.ts';
import type { DatabaseType, Dialect } from './dialect.ts';
import { mysql } from './mysql/dialect.ts';
import { postgres } from './postgres/dialect.ts';

const DEFAULT_LIMIT_MS = 30_000;

export type DatabaseSystem = SystemSpec<DatabaseType>;

export const dialects: Record<DatabaseType, Dialect> = { postgres, mysql };

export const isDatabase = (system: SystemSpec): system is DatabaseSystem => system.type in dialects;

/** Equal for two addresses that are known to mean one server. */
export function serverOf({
  type,
  config,
}: {
  type: DatabaseType;
  config: { host: string; port?: number };
}): string {
  const host = config.host.toLowerCase().replace(/^localhost$/, '127.0.0.1');
  return `${type}://${host}:${config.port ?? dialects[type].protocol.defaultPort}`;
}

interface Terms {
  signal?: AbortSignal;
  limitMs?: number;
  access?: 'read' | 'write';
}

/** Does some work in one session, which only reads unless told otherwise, and closes it. */
export function visit<T>(
  { type, config }: DatabaseSystem,
  { signal: parent, limitMs = DEFAULT_LIMIT_MS, access = 'read' }: Terms,
  work: (session: Session, dialect: Dialect) => Promise<T>,
): Promise<T> {
  return withDeadline(parent, limitMs, async (signal) => {
    const database = new Database(dialects[type], config, { signal, log: () => {} }, access);
    try {
      return await work(await database.session(), database.dialect);
    } finally {
      await database.close();
    }
  });
}
