import { dialects, printTable, qualified, type TableName } from '../databases/index.ts';
import { byTarget, lookUp, schemasOf, type Fault, type Intent } from './plan.ts';
import type { PostgresFacts, PostgresTable } from './postgres-facts.ts';

/** The first that publishes a partitioned table as one. */
const MIN_VERSION = 13;
const { quote } = dialects.postgres;
const sqlName = (table: TableName): string => qualified(dialects.postgres, table);

const IDENTITY_FAULTS = {
  nothing:
    'has REPLICA IDENTITY NOTHING, so PostgreSQL would refuse its updates and deletes once it is published',
  deferrable:
    'has a deferrable primary key, so PostgreSQL would refuse its updates and deletes once it is published',
  index:
    'has another index than its primary key as its replica identity, so a delete would arrive without the key',
  key: 'logs only the key of a deleted row, so flagging the row would blank its other columns',
};

function* serverFaults({ version, standby, walLevel, slots, senders }: PostgresFacts): Generator<Fault> {
  if (version < MIN_VERSION * 10_000) {
    const detail = `The source is PostgreSQL ${Math.floor(version / 10_000)}.`;
    yield { name: 'log', detail, fix: `Upgrade it to ${MIN_VERSION} or later.` };
  }
  if (standby) {
    const detail = 'The source is a standby, where no publication can be created.';
    yield { name: 'log', detail, fix: 'Point the system at the primary.' };
  }
  if (walLevel !== 'logical') {
    yield {
      name: 'log',
      detail: `wal_level is ${walLevel}, so the log holds no rows.`,
      fix: 'Set wal_level to logical, and restart PostgreSQL. On Amazon RDS, set rds.logical_replication to 1.',
      sql: 'ALTER SYSTEM SET wal_level = logical;',
    };
  }
  if (slots.hasOwn) return;
  const limits = [
    [
      'max_replication_slots',
      'replication slots',
      slots,
      'Drop a slot that pg_replication_slots shows as unused',
    ],
    ['max_wal_senders', 'WAL senders', senders, 'Stop another reader of the log'],
  ] as const;
  for (const [setting, things, { used, max }, otherwise] of limits) {
    if (used < max) continue;
    yield {
      name: 'slots',
      detail: `${used} of ${max} ${things} are in use, and the pipeline needs one.`,
      fix: `${otherwise}, or raise ${setting} and restart PostgreSQL.`,
      sql: `ALTER SYSTEM SET ${setting} = ${max + 10};`,
    };
  }
}

function* logFaults(table: PostgresTable, deletes: Intent['deletes']): Generator<Fault> {
  for (const { logged, identity, ...part } of table.parts) {
    if (!logged) {
      const detail = `${printTable(part)} is unlogged, so its changes are not in the log.`;
      yield {
        name: 'log',
        table,
        detail,
        fix: 'Make it logged.',
        sql: `ALTER TABLE ${sqlName(part)} SET LOGGED;`,
      };
    }
    if (identity === 'full' || (identity === 'key' && deletes === 'physical')) continue;
    yield {
      name: 'replica-identity',
      table,
      detail: `${printTable(part)} ${IDENTITY_FAULTS[identity]}.`,
      fix: 'Have it log the whole old row.',
      sql: `ALTER TABLE ${sqlName(part)} REPLICA IDENTITY FULL;`,
    };
  }
}

function grant(
  { user }: PostgresFacts,
  name: Fault['name'],
  right: string,
  on: string,
  purpose: string,
): Fault {
  return {
    name,
    detail: `${user} lacks ${right} on ${on.replace(/^\w+/, (kind) => kind.toLowerCase())}, to ${purpose}.`,
    fix: 'Grant it.',
    sql: `GRANT ${right} ON ${on} TO ${quote(user)};`,
  };
}

function ownership(
  { user }: PostgresFacts,
  name: Fault['name'],
  table: PostgresTable,
  purpose: string,
): Fault {
  return {
    name,
    detail: `${user} does not own ${printTable(table)}, and only an owner may ${purpose}.`,
    fix: `Make ${user} its owner, or a member of the role ${table.owner}.`,
    sql: `ALTER TABLE ${sqlName(table)} OWNER TO ${quote(user)};`,
  };
}

export function* postgresSourceFaults(facts: PostgresFacts, { tables, deletes }: Intent): Generator<Fault> {
  const { user, database } = facts;
  const name = 'source-privileges';
  yield* serverFaults(facts);
  if (!facts.mayReplicate) {
    const fix = 'Give it REPLICATION. On Amazon RDS, grant it the role rds_replication.';
    yield {
      name,
      detail: `${user} may not read the log.`,
      fix,
      sql: `ALTER ROLE ${quote(user)} REPLICATION;`,
    };
  }
  if (!facts.mayCreate && !facts.slots.hasOwn)
    yield grant(facts, name, 'CREATE', `DATABASE ${quote(database)}`, 'create the publication');
  for (const schema of facts.schemas.filter(({ mayUse }) => !mayUse))
    yield grant(facts, name, 'USAGE', `SCHEMA ${quote(schema.name)}`, 'read its tables');

  const find = lookUp(facts.tables);
  for (const table of tables.flatMap(({ source }) => find(source) ?? [])) {
    if (!table.owned) yield { ...ownership(facts, name, table, 'publish it'), table };
    else if (!table.rights.includes('SELECT'))
      yield { ...grant(facts, name, 'SELECT', `TABLE ${sqlName(table)}`, 'copy it'), table };
    else if (table.rowSecurity) {
      const detail = `Row security hides rows of ${printTable(table)} from ${user}, so a copy would miss them.`;
      yield {
        name,
        table,
        detail,
        fix: 'Let it bypass the policies.',
        sql: `ALTER ROLE ${quote(user)} BYPASSRLS;`,
      };
    }
    yield* logFaults(table, deletes);
  }
}

export function* postgresTargetFaults(facts: PostgresFacts, { tables, deletes }: Intent): Generator<Fault> {
  const name = 'target-privileges';
  if (facts.readOnly) {
    const fix = facts.standby
      ? 'Point the system at the primary.'
      : 'Switch default_transaction_read_only off.';
    yield { name, detail: 'The target is read-only.', fix };
  }
  const find = lookUp(facts.tables);
  const targets = tables.map(({ target }) => target);
  for (const wanted of schemasOf(targets)) {
    const schema = facts.schemas.find((each) => each.name === wanted);
    const on = `SCHEMA ${quote(wanted)}`;
    if (!schema && !facts.mayCreate)
      yield grant(facts, name, 'CREATE', `DATABASE ${quote(facts.database)}`, `create the schema ${wanted}`);
    if (schema?.mayUse === false) yield grant(facts, name, 'USAGE', on, 'write its tables');
    if (schema?.mayCreate === false && targets.some((table) => table.schema === wanted && !find(table)))
      yield grant(facts, name, 'CREATE', on, 'create the tables');
  }
  const needed = ['SELECT', 'INSERT', 'UPDATE', ...(deletes === 'physical' ? ['DELETE'] : [])];
  for (const [{ source, target }] of byTarget(tables)) {
    const table = find(target);
    if (!table) continue;
    const lacking = needed.filter((right) => !table.rights.includes(right)).join(', ');
    if (lacking)
      yield { ...grant(facts, name, lacking, `TABLE ${sqlName(table)}`, 'write it'), table: source };
    if (!table.owned)
      yield {
        ...ownership(facts, name, table, 'add the columns that its source gains'),
        table: source,
        warning: true,
      };
  }
}
