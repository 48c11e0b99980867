import { ConnectClient } from '../../adapters/connect/index.ts';
import type { EngineSpec } from '../../contract/engines.ts';
import type { CheckReport } from '../../contract/pipelines/databases.ts';
import { hasCode, HeddleError } from '../../platform/errors.ts';
import { serverOf, visit, type DatabaseType } from '../databases/index.ts';
import { readMysql } from './mysql-facts.ts';
import { mysqlSourceFaults, mysqlTargetFaults } from './mysql-rules.ts';
import { schemasOf, type Fault, type SyncPlan } from './plan.ts';
import { readPostgres } from './postgres-facts.ts';
import { postgresSourceFaults, postgresTargetFaults } from './postgres-rules.ts';
import { refuseFailed, reportOf, type Outcome } from './report.ts';
import { tableFaults, type Catalog } from './table-rules.ts';

const PLUGINS = {
  postgres: ['io.debezium.connector.postgresql.PostgresConnector', 'debezium-connector-postgres'],
  mysql: ['io.debezium.connector.mysql.MySqlConnector', 'debezium-connector-mysql'],
  sink: ['io.debezium.connector.jdbc.JdbcSinkConnector', 'debezium-connector-jdbc'],
} as const;

export function pluginFaults(engine: string, installed: string[], source: DatabaseType): Fault[] {
  return [PLUGINS[source], PLUGINS.sink]
    .filter(([plugin]) => !installed.includes(plugin))
    .map(([plugin, artifact]) => ({
      name: 'plugins',
      detail: `The engine ${engine} has no ${plugin}.`,
      fix: `Unpack the plugin io.debezium:${artifact} into the plugin.path of every worker, and restart them.`,
    }));
}

async function inspectEngine(
  engine: EngineSpec,
  source: DatabaseType,
  signal?: AbortSignal,
): Promise<Outcome> {
  const installed = (await new ConnectClient(engine.config).plugins(signal)).map((plugin) => plugin.class);
  return { made: ['connection', 'plugins'], faults: pluginFaults(engine.name, installed, source) };
}

function inspectDatabase(
  plan: SyncPlan,
  side: 'source' | 'target',
  signal?: AbortSignal,
): Promise<Outcome & Catalog> {
  const schemas = schemasOf(plan.tables.map((table) => table[side]));
  const isSource = side === 'source';
  // Nothing is written, but a read-only session would hide whether the target is read-only.
  return visit(plan[side], { signal, access: isSource ? 'read' : 'write' }, async (session, dialect) => {
    const tables = await dialect.catalog(session, schemas);
    const made: Outcome['made'] = isSource ? ['log', 'source-privileges'] : ['target-privileges'];
    if (dialect.type === 'mysql') {
      const rules = isSource ? mysqlSourceFaults : mysqlTargetFaults;
      return { dialect, tables, made, faults: [...rules(await readMysql(session), plan, tables)] };
    }
    if (isSource) made.push('slots', 'replica-identity');
    const rules = isSource ? postgresSourceFaults : postgresTargetFaults;
    return {
      dialect,
      tables,
      made,
      faults: [...rules(await readPostgres(session, schemas, plan.slot), plan)],
    };
  });
}

/** A server that cannot be read fails the check `connection`, and those that need it are not made. */
async function inspect(
  plan: SyncPlan,
  signal?: AbortSignal,
): Promise<{ report: CheckReport; outage?: unknown }> {
  const failures: Outcome[] = [];
  let outage: unknown;
  const failed =
    (what: string) =>
    (error: unknown): undefined => {
      signal?.throwIfAborted();
      const known =
        error instanceof HeddleError
          ? error
          : new HeddleError('unavailable', (error as Error).message, { cause: error });
      if (!hasCode(known, 'invalid')) outage ??= known;
      const detail = `The ${what} cannot be read: ${known.message}`;
      failures.push({ made: [], faults: [{ name: 'connection', detail, fix: known.hint ?? null }] });
    };
  const [source, target, engine] = await Promise.all([
    inspectDatabase(plan, 'source', signal).catch(failed(`source ${plan.source.name}`)),
    inspectDatabase(plan, 'target', signal).catch(failed(`target ${plan.target.name}`)),
    inspectEngine(plan.engine, plan.source.type, signal).catch(failed(`engine ${plan.engine.name}`)),
  ]);
  const shared =
    serverOf(plan.source) === serverOf(plan.target) &&
    (plan.source.type === 'mysql' || plan.source.config.database === plan.target.config.database);
  const tables: Outcome | undefined = source &&
    target && {
      made: ['tables', 'primary-keys', 'columns', 'types'],
      faults: [...tableFaults(plan, source, target, shared)],
    };
  return {
    report: reportOf([source, target, engine, tables, ...failures].flatMap((each) => each ?? [])),
    outage,
  };
}

/** Asks both databases and the engine whether a pipeline can work. Nothing is changed. */
export const pipelineChecks = {
  run: async (plan: SyncPlan, signal?: AbortSignal): Promise<CheckReport> =>
    (await inspect(plan, signal)).report,

  /** Throws `unavailable` while a server is out of reach, and `invalid` if a check is blocking. */
  async enforce(plan: SyncPlan, signal?: AbortSignal): Promise<CheckReport> {
    const { report, outage } = await inspect(plan, signal);
    if (outage) throw outage;
    refuseFailed(report);
    return report;
  },
};
export type PipelineChecks = typeof pipelineChecks;
