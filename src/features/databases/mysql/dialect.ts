import { mysqlProtocol } from '../../../adapters/mysql/index.ts';
import { hasCode } from '../../../platform/errors.ts';
import type { Dialect } from '../dialect.ts';
import { catalog, tableColumns } from './catalog.ts';
import { quote, text } from './quoting.ts';
import { read } from './read.ts';
import { declare, typeOf } from './types.ts';
import { write } from './write.ts';

/** Under this collation, texts that differ in case, accents or trailing blanks are different keys. */
const TABLE_OPTIONS = ' ENGINE = InnoDB COLLATE = utf8mb4_0900_bin';

const alike = (column: string, name: string): string =>
  `LOWER(CONVERT(${column} USING utf8mb4)) = LOWER(${text(name)}) COLLATE utf8mb4_bin`;

export const mysql: Dialect = {
  type: 'mysql',
  protocol: mysqlProtocol,
  syntax: {
    comment: String.raw`(?:--(?=\s|$)|#)[^\n]*|/\*(?![!+])[^]*?(?:\*/|$)`,
    quoted: String.raw`'(?:[^'\\]|\\[^]|'')*'?|"(?:[^"\\]|\\[^])*"?|\x60[^\x60]*\x60?|/\*[^]*?(?:\*/|$)`,
    nestedComments: false,
  },
  path: (database, schema = database, table) => [schema, table],

  quote,
  text,
  timestamp: (utc) => `TIMESTAMP '${utc}'`,
  bytewise: ({ name }) => `CAST(CONVERT(${quote(name)} USING utf8mb4) AS BINARY)`,

  // The time-outs are how long the server waits for the other end of a load.
  settings: `SET NAMES utf8mb4, time_zone = '+00:00', sql_notes = ON, sql_safe_updates = OFF,
    sql_select_limit = 18446744073709551615, net_read_timeout = 86400, net_write_timeout = 86400,
    sql_mode = CONCAT_WS(',', 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO',
      REGEXP_REPLACE(@@sql_mode, 'NO_BACKSLASH_ESCAPES|PAD_CHAR_TO_FULL_LENGTH', 'STRICT_ALL_TABLES'))`,
  readOnly: 'SET SESSION TRANSACTION READ ONLY',
  // Unlike START TRANSACTION, this starts another after DDL has committed the first.
  begin: 'SET autocommit = OFF',
  selectVersion: 'SELECT VERSION()',
  selectSchema: 'SELECT DATABASE()',

  async tables(session, name, schema) {
    const rows = await session.select(
      `SELECT table_schema, table_name, table_rows, transactions
       FROM information_schema.tables LEFT JOIN information_schema.engines USING (engine)
       WHERE ${alike('table_name', name)} AND ${schema ? alike('table_schema', schema) : 'table_schema = DATABASE()'}`,
    );
    return rows.map(([home, table, guess, transactions]) => ({
      schema: home!,
      name: table!,
      estimate: Number(guess) || null,
      transactional: transactions !== 'NO',
    }));
  },
  tableColumns,
  catalog,
  typeOf,

  read,

  declare,
  tableOptions: TABLE_OPTIONS,
  async undoCreate(session, table) {
    await session.execute(`LOCK TABLES ${table} WRITE`);
    if (!(await session.value(`SELECT 1 FROM ${table} LIMIT 1`)))
      await session.execute(`DROP TABLE ${table}`);
  },
  write,
  async createStage(session, stage, select, counter) {
    await session.execute(
      `CREATE TEMPORARY TABLE ${stage} (${counter} bigint AUTO_INCREMENT PRIMARY KEY) ${select}`,
    );
  },
  overriding: '',
  updateFrom: (table, stage, columns, match) =>
    `UPDATE ${table} AS t JOIN ${stage} AS s ON ${match} SET ${columns.map((name) => `t.${name} = s.${name}`).join()}`,

  receipts: {
    create: (table) => `CREATE TABLE IF NOT EXISTS ${table} (
        instance_id varchar(200) PRIMARY KEY, task_id varchar(200) NOT NULL, fence bigint NOT NULL,
        committed boolean NOT NULL DEFAULT FALSE, mark longtext, settled_at datetime NOT NULL DEFAULT CURRENT_TIMESTAMP,
        INDEX (settled_at))${TABLE_OPTIONS}`,
    skipExisting: 'ON DUPLICATE KEY UPDATE fence = fence',
  },
  locks: {
    take: (name) => `SELECT GET_LOCK('${name}', 0)`,
    release: (name) => `SELECT RELEASE_LOCK('${name}')`,
    holder: (name) => `SELECT IS_USED_LOCK('${name}')`,
    async evict(session, id) {
      await session.execute(`KILL ${id}`).catch((error: unknown) => {
        const gone =
          hasCode(error, 'invalid') && (error.cause as { code?: string }).code === 'ER_NO_SUCH_THREAD';
        if (!gone) throw error;
      });
    },
  },
};
