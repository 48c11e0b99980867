import { postgresProtocol, refusesTransactions } from '../../../adapters/postgres/index.ts';
import { HeddleError } from '../../../platform/errors.ts';
import type { Dialect } from '../dialect.ts';
import { escapedText } from '../escaped-text.ts';
import { catalog, tableColumns } from './catalog.ts';
import { quote, text } from './quoting.ts';
import { declare, typeOf } from './types.ts';

const MAX_NAME_BYTES = 63;

const list = (columns: { name: string }[]): string => columns.map(({ name }) => quote(name)).join();

/** An advisory lock's two numbers. */
const lockKey = (name: string): string => [0, 7].map((at) => parseInt(name.slice(at, at + 7), 16)).join();

export const postgres: Dialect = {
  type: 'postgres',
  protocol: postgresProtocol,
  syntax: {
    comment: String.raw`--[^\r\n]*|/\*`,
    quoted: String.raw`[eE]'(?:[^'\\]|\\[^]|'')*'?|'(?:[^']|'')*'?|"[^"]*"?|(?<tag>\$(?!\d)[\w\u0080-\uffff]*\$)[^]*?(?:\k<tag>|$)`,
    nestedComments: true,
  },
  path: (database, schema = 'public', table) => [database, schema, table],

  quote,
  text,
  timestamp: (utc) => `CAST('${utc}+00' AS timestamptz)`,
  // A cast would drop the blanks that pad a char(n), which are read with it.
  bytewise: ({ name, native }) =>
    `${native?.type.startsWith('character(') ? `textin(bpcharout(${quote(name)}))` : `${quote(name)}::text`} COLLATE "C"`,

  settings: `SELECT set_config(name, value, false) FROM (VALUES ('TimeZone', 'UTC'), ('DateStyle', 'ISO'),
    ('IntervalStyle', 'postgres'), ('extra_float_digits', '3'), ('bytea_output', 'hex'), ('client_encoding', 'UTF8'),
    ('standard_conforming_strings', 'on')) AS settings (name, value)`,
  readOnly: 'SET default_transaction_read_only = on',
  begin: 'BEGIN',
  selectVersion: 'SHOW server_version',
  selectSchema: 'SELECT current_schema()',
  refusesTransactions,

  async tables(session, name, schema) {
    const rows = await session.select(
      `SELECT nspname, relname, reltuples FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
       WHERE relkind IN ('r', 'p', 'v', 'm', 'f') AND lower(relname) = lower(${text(name)} COLLATE "C")
       AND ${schema ? `lower(nspname) = lower(${text(schema)} COLLATE "C")` : 'pg_table_is_visible(c.oid)'}`,
    );
    return rows.map(([home, table, guess]) => ({
      schema: home!,
      name: table!,
      estimate: Number(guess) > 0 ? Number(guess) : null,
      transactional: true,
    }));
  },
  tableColumns,
  catalog,
  typeOf,

  read: (session, columns, rest) =>
    session.download(`COPY (SELECT ${list(columns)} ${rest}) TO STDOUT (FORMAT csv)`),
  async shareSnapshot(session) {
    const begin = 'BEGIN ISOLATION LEVEL REPEATABLE READ';
    await session.execute(begin);
    return `${begin}; SET TRANSACTION SNAPSHOT '${await session.value('SELECT pg_export_snapshot()')}'`;
  },

  declare,
  checkName(name) {
    if (Buffer.byteLength(name) <= MAX_NAME_BYTES) return;
    throw new HeddleError(
      'invalid',
      `The name "${name}" is longer than PostgreSQL's ${MAX_NAME_BYTES} bytes.`,
    );
  },
  tableOptions: '',
  write(session, table, { columns, csv }) {
    const copy = `COPY ${table} (${list(columns)}) FROM STDIN`;
    // In CSV, a line that is only \. ends the data without a word.
    if (columns.length === 1) return session.upload(copy, escapedText(csv));
    return session.upload(`${copy} (FORMAT csv)`, csv);
  },
  async createStage(session, stage, select, counter) {
    await session.execute(`CREATE TEMPORARY TABLE ${stage} AS ${select}`);
    await session.execute(
      `ALTER TABLE ${stage} ADD ${counter} bigint GENERATED ALWAYS AS IDENTITY (CACHE 10000)`,
    );
  },
  analyze: (session, table) => session.execute(`ANALYZE ${table}`),
  overriding: 'OVERRIDING SYSTEM VALUE',
  updateFrom: (table, stage, columns, match) =>
    `UPDATE ${table} AS t SET ${columns.map((name) => `${name} = s.${name}`).join()} FROM ${stage} AS s WHERE ${match}`,

  receipts: {
    // Without the lock, two of these at once collide in the catalog.
    create: (table) => `SELECT pg_advisory_xact_lock(hashtext(${text(table)}));
      CREATE TABLE IF NOT EXISTS ${table} (
        instance_id text PRIMARY KEY, task_id text NOT NULL, fence bigint NOT NULL,
        committed boolean NOT NULL DEFAULT false, mark text, settled_at timestamptz NOT NULL DEFAULT now());
      CREATE INDEX IF NOT EXISTS heddle_receipts_settled_at ON ${table} (settled_at)`,
    skipExisting: 'ON CONFLICT DO NOTHING',
  },
  locks: {
    take: (name) => `SELECT pg_try_advisory_lock(${lockKey(name)})::int`,
    release: (name) => `SELECT pg_advisory_unlock(${lockKey(name)})`,
    holder: (name) => `SELECT pid FROM pg_locks JOIN pg_database d ON d.oid = database
      WHERE locktype = 'advisory' AND granted AND (classid, objid, objsubid) = (${lockKey(name)}, 2)
      AND datname = current_database()`,
    async evict(session, id) {
      await session.select(`SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE pid = ${id}`);
    },
  },
};
