import type { Session } from '../../adapters/sql/index.ts';
import { hasCode } from '../../platform/errors.ts';

const VARIABLES = [
  'log_bin',
  'binlog_format',
  'binlog_row_image',
  'binlog_row_value_options',
  'binlog_expire_logs_seconds',
  'read_only',
  'super_read_only',
] as const;

export interface MysqlFacts {
  /** As user@host. */
  account: string;
  /** The lines of SHOW GRANTS, which include those of the active roles. */
  grants: string[];
  variables: Partial<Record<(typeof VARIABLES)[number], string>>;
  /** binlog-do-db and binlog-ignore-db. Both are empty if the user may not see them. */
  logged: { only: string[]; never: string[] };
}

async function logFilters(session: Session): Promise<MysqlFacts['logged']> {
  // MySQL 8.2 renamed the statement.
  for (const statement of ['SHOW BINARY LOG STATUS', 'SHOW MASTER STATUS']) {
    try {
      const [[, , only, never] = []] = await session.select(statement);
      return { only: only ? only.split(',') : [], never: never ? never.split(',') : [] };
    } catch (error) {
      if (!hasCode(error, 'invalid')) throw error;
    }
  }
  return { only: [], never: [] };
}

export async function readMysql(session: Session): Promise<MysqlFacts> {
  const names = VARIABLES.map((name) => `'${name}'`).join();
  const variables = await session.select(`SHOW GLOBAL VARIABLES WHERE variable_name IN (${names})`);
  return {
    account: (await session.value('SELECT CURRENT_USER()'))!,
    grants: (await session.select('SHOW GRANTS')).map(([line]) => line!),
    variables: Object.fromEntries(variables) as MysqlFacts['variables'],
    logged: await logFilters(session),
  };
}
