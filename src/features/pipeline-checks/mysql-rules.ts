import { dialects, printTable, qualified, type TableName } from '../databases/index.ts';
import type { MysqlFacts } from './mysql-facts.ts';
import { grantsOf } from './mysql-grants.ts';
import { byTarget, lookUp, schemasOf, type Fault, type Intent } from './plan.ts';

const DAY_SECONDS = 86_400;
const { quote } = dialects.mysql;

const SETTINGS = [
  ['binlog_format', 'ROW', 'the log holds statements instead of rows'],
  ['binlog_row_image', 'FULL', 'the log holds only some columns of a changed row'],
  ['binlog_row_value_options', '', 'the log holds only the changed part of a JSON value'],
] as const;

/** `on` is the whole server unless given. */
function grant(
  { account }: MysqlFacts,
  name: Fault['name'],
  rights: string[],
  purpose: string,
  on?: TableName,
): Fault {
  const at = account.lastIndexOf('@');
  const user = `${quote(account.slice(0, at))}@${quote(account.slice(at + 1))}`;
  return {
    name,
    detail: `${account} lacks ${rights.join(', ')}${on ? ` on ${printTable(on)}` : ''}, to ${purpose}.`,
    fix: "Grant it, directly or through one of the user's default roles.",
    sql: `GRANT ${rights.join(', ')} ON ${on ? qualified(dialects.mysql, on) : '*.*'} TO ${user};`,
  };
}

function* logFaults({ variables, logged }: MysqlFacts, schemas: string[]): Generator<Fault> {
  const name = 'log';
  if (variables.log_bin !== 'ON') {
    const fix = 'Take skip-log-bin and disable-log-bin out of my.cnf, add log-bin, and restart MySQL.';
    yield { name, detail: 'The binary log is off.', fix };
  }
  for (const [setting, wanted, effect] of SETTINGS) {
    if ((variables[setting] ?? wanted) === wanted) continue;
    yield {
      name,
      detail: `${setting} is ${variables[setting]}, so ${effect}.`,
      fix: `Set it to '${wanted}'. Applications that are connected keep the old value until they connect again.`,
      sql: `SET PERSIST ${setting} = '${wanted}';`,
    };
  }
  const kept = Number(variables.binlog_expire_logs_seconds);
  if (kept > 0 && kept < DAY_SECONDS) {
    yield {
      name,
      warning: true,
      detail: `The binary log is kept for ${kept} seconds. A pipeline that stands still for longer loses changes.`,
      fix: 'Keep it for as long as a pause or an outage may last.',
      sql: `SET PERSIST binlog_expire_logs_seconds = ${7 * DAY_SECONDS};`,
    };
  }
  for (const schema of schemas) {
    const listed = logged.only.length > 0;
    if (listed ? logged.only.includes(schema) : !logged.never.includes(schema)) continue;
    const change = listed ? `Add binlog-do-db=${schema} to` : `Take binlog-ignore-db=${schema} out of`;
    yield {
      name,
      detail: `The binary log leaves out the database ${schema}.`,
      fix: `${change} my.cnf, and restart MySQL.`,
    };
  }
}

export function* mysqlSourceFaults(facts: MysqlFacts, { tables }: Intent): Generator<Fault> {
  const may = grantsOf(facts.grants);
  const sources = tables.map(({ source }) => source);
  yield* logFaults(facts, schemasOf(sources));
  const lacking = ['REPLICATION SLAVE', 'REPLICATION CLIENT'].filter((right) => !may(right));
  if (lacking.length > 0) yield grant(facts, 'source-privileges', lacking, 'read the log');
  for (const table of sources.filter((source) => !may('SELECT', source)))
    yield { ...grant(facts, 'source-privileges', ['SELECT'], 'copy it', table), table };
}

export function* mysqlTargetFaults(
  facts: MysqlFacts,
  { tables, deletes }: Intent,
  existing: TableName[],
): Generator<Fault> {
  const name = 'target-privileges';
  const may = grantsOf(facts.grants);
  const { read_only: readOnly, super_read_only: forAll } = facts.variables;
  if (forAll === 'ON' || (readOnly === 'ON' && !may('SUPER') && !may('CONNECTION_ADMIN')))
    yield {
      name,
      detail: 'The target is read-only.',
      fix: 'Point the system at the primary, or switch read_only off.',
    };
  const find = lookUp(existing);
  for (const [{ source: table, target }] of byTarget(tables)) {
    const needed = ['SELECT', 'INSERT', 'UPDATE'];
    if (deletes === 'physical') needed.push('DELETE');
    const creation = find(target) ? [] : ['CREATE'];
    needed.unshift(...creation);
    const lacking = needed.filter((right) => !may(right, target));
    if (lacking.length > 0) yield { ...grant(facts, name, lacking, 'write it', target), table };
    if (!may('ALTER', target))
      yield {
        ...grant(facts, name, ['ALTER'], 'add the columns that its source gains', target),
        // MySQL takes a grant on a table that is not there yet only together with CREATE.
        sql: grant(facts, name, [...creation, 'ALTER'], '', target).sql,
        table,
        warning: true,
      };
  }
}
