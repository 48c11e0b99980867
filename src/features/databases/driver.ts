import type { TaskSource, TaskTarget } from '../../contract/batch/ends/index.ts';
import { invalidField } from '../../platform/errors.ts';
import { testConnection } from '../health/index.ts';
import type { SystemDriver } from '../loads/index.ts';
import type { DatabaseType, Dialect } from './dialect.ts';
import { parseTable } from './names.ts';
import { DatabaseSource } from './row-source.ts';
import { DatabaseTarget } from './row-target.ts';
import { controlsTransaction, statementsOf } from './statements.ts';
import { visit, type DatabaseSystem } from './visit.ts';

const TEST_TIMEOUT_MS = 15_000;

function check({ syntax }: Dialect, end: TaskSource & TaskTarget, at: string): void {
  if (end.table !== undefined && !parseTable(end.table)) {
    const hint = 'Put a name that has a dot or starts with a quote in double quotes: public."orders.2026".';
    throw invalidField(`${at}/table`, 'must be a table, or a schema and a table', hint);
  }
  if (end.query !== undefined && statementsOf(end.query, syntax).length !== 1) {
    throw invalidField(`${at}/query`, 'must be one statement');
  }
  for (const field of ['sqlBefore', 'sqlAfter'] as const) {
    if (!statementsOf(end[field] ?? '', syntax).some(controlsTransaction)) continue;
    throw invalidField(`${at}/${field}`, "must not begin or end a transaction: it runs in the load's");
  }
}

function signIn(system: DatabaseSystem, signal: AbortSignal): Promise<string> {
  return visit(system, { signal, limitMs: TEST_TIMEOUT_MS }, async (session, dialect) => {
    const { database, user, tls } = system.config;
    const version = await session.value(dialect.selectVersion);
    return `${dialect.protocol.product} ${version}, signed in to ${database} as ${user}, ${tls ? 'over' : 'without'} TLS`;
  });
}

export function driverFor(dialect: Dialect): SystemDriver<DatabaseType> {
  return {
    test: (system, signal) => testConnection({ 'sign-in': () => signIn(system, signal) }),
    dataset({ name: system, config }, end) {
      const { host, port = dialect.protocol.defaultPort, database } = config;
      const table = parseTable(end.table ?? '');
      const path = table ? dialect.path(database, table.schema?.text, table.name.text) : [database];
      return { namespace: `${dialect.type}://${host}:${port}`, name: path.join('.'), system };
    },
    check: (end, at) => check(dialect, end, at),
    source: (end, opening) => new DatabaseSource(dialect, end, opening),
    target: (end, opening) => new DatabaseTarget(dialect, end, opening),
  };
}
