import type { DatabaseType, TestDatabase } from '../batch/database-fixtures.ts';

/** A declaration, then values for it as SQL. */
type Sample = [declared: string, ...values: string[]];

const COMMON: Record<string, Sample> = {
  small: ['smallint', '-32768', '32767'],
  big: ['bigint', '-9223372036854775808', '9007199254740993'],
  money: ['decimal(38,10)', '-0.0000000001', '1234567890123456789012345678.0123456789'],
  double: ['double precision', '0.1', '-1.2345678901234567'],
  note: ["varchar(20) DEFAULT 'x'", "''", "'é😀 ''q'' \"'"],
  counter: ['int DEFAULT 7', '0', '-1'],
  day: ['date', "'1000-01-01'", "'9999-12-31'"],
  clock: ['time(6)', "'00:00:00.000001'", "'23:59:59.999999'"],
  coarse_clock: ['time(3)', "'00:00:00.001'", "'23:59:59.999'"],
};

const SAMPLES: Record<DatabaseType, Record<string, Sample>> = {
  postgres: {
    ...COMMON,
    single: ['real', '0.1', '-1.2345678'],
    loose: ['numeric', '0.00000000000000000001', '12345678901234567890.123456789'],
    flag: ['boolean DEFAULT true', 'false', 'true'],
    moment: ['timestamp', "'1500-03-01 01:02:03.000001'", "'2026-03-29 02:30:00.999999'"],
    coarse_moment: ['timestamp(3)', "'1969-12-31 23:59:59.999'", "'9999-12-31 23:59:59.999'"],
    instant: ['timestamptz', "'1960-01-01 00:00:00.000001+05:30'", "'2100-10-25 02:30:00.999999-08'"],
    bytes: ['bytea', "''", "'\\x00ff5c27'"],
    uid: ['uuid', "'00000000-0000-0000-0000-000000000000'", "'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'"],
    plain_doc: ['jsonb', "'null'", '\'{"n": [9007199254740993]}\''],
    padded: ['char(3)', "'abc'", "'é😀c'"],
    address: ['inet', "'10.0.0.1'", "'::1'"],
    mood: ['mood', "'sad'", "'glad'"],
    range: ['int4range', "'empty'", "'[1,5)'"],
    bits: ['bit(10)', "B'0000000001'", "B'1000000110'"],
    onebit: ['bit(1)', "B'0'", "B'1'"],
    markup: ['xml', "'<a/>'", "'<a>b</a>'"],
  },
  mysql: {
    ...COMMON,
    single: ['float', '0.1', '-1.2345678'],
    tiny: ['tinyint(1)', '-128', '5'],
    u8: ['tinyint unsigned', '0', '255'],
    u16: ['smallint unsigned', '0', '65535'],
    u24: ['mediumint unsigned', '0', '16777215'],
    u32: ['int unsigned', '0', '4294967295'],
    u64: ['bigint unsigned', '0', '18446744073709551615'],
    wide: ['decimal(65,30)', '0.000000000000000000000000000001', '-12345678901234567890123456789012345.5'],
    moment: ['datetime(6)', "'1500-03-01 01:02:03.000001'", "'2026-03-29 02:30:00.999999'"],
    coarse_moment: ['datetime', "'1969-12-31 23:59:59'", "'9999-12-31 23:59:59'"],
    instant: ['timestamp(6) NULL', "'1970-01-01 00:00:01.000001'", "'2038-01-19 03:14:07.999999'"],
    year: ['year', '1901', '2155'],
    bytes: ['blob', "''", "X'00ff5c27'"],
    fixed: ['binary(4)', "X'01000000'", "X'00ff5c27'"],
    doc: ['json', "'null'", '\'{"n": 9007199254740993}\''],
    mood: ["enum('sad','glad')", "'sad'", "'glad'"],
    moods: ["set('sad','glad')", "''", "'sad,glad'"],
    bits: ['bit(10)', "B'0000000001'", "B'1000000110'"],
    onebit: ['bit(1)', "B'0'", "B'1'"],
  },
};

/** MySQL has nothing that takes these as they are. */
const WITHIN_POSTGRES: Record<string, Sample> = {
  doc: ['jsonb', "'null'", '\'{"n": 12345678901234567890.5}\''],
  span: ['interval', "'1 year 2 months 3 days 04:05:06.000007'", "'-1 day'"],
  list: ['int[]', "'{}'", "'{1,NULL,3}'"],
  ids: ['uuid[]', "'{}'", "'{a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11}'"],
  cash: ['money', '0.01', '-1234.56'],
  zoned: ['timetz', "'01:02:03.000004+00'", "'23:02:03+00'"],
};

/** A table with a column of each type, and a statement that adds two rows of values and one of NULLs. */
export function typedTable(from: DatabaseType, to: DatabaseType) {
  const extra = from === 'postgres' && to === 'postgres' ? WITHIN_POSTGRES : {};
  const samples = Object.entries({ ...SAMPLES[from], ...extra });
  const row = (id: number, index: number) =>
    `(${id}, ${samples.map(([, one]) => one[index] ?? 'NULL').join()})`;
  const columns = samples.map(([name, [declared]]) => `c_${name} ${declared}`);
  return {
    columns: ['id', ...samples.map(([name]) => `c_${name}`)],
    create: [
      ...(from === 'postgres' ? ["CREATE TYPE mood AS ENUM ('sad', 'glad')"] : []),
      `CREATE TABLE typed (id int PRIMARY KEY, ${columns.join()}) ${from === 'mysql' ? 'CHARSET utf8mb4' : ''}`,
    ],
    insert: (base: number) =>
      `INSERT INTO typed VALUES ${[1, 2, 3].map((index) => row(base + index, index)).join()}`,
  };
}

function readable(column: string, type: DatabaseType): string {
  if (/^c_(bytes|fixed)$/.test(column))
    return type === 'mysql' ? `lower(hex(${column}))` : `encode(${column}, 'hex')`;
  if (/^c_(bits|onebit|flag)$/.test(column)) return type === 'mysql' ? `${column} + 0` : `${column}::int`;
  // MySQL prints only six digits of it.
  if (column === 'c_single') return `CAST(${column} AS DOUBLE PRECISION)`;
  return column;
}

/** Rows in a spelling that both databases share: no zeros at the end of a fraction, and no offset. */
export async function rowsOf(database: TestDatabase, from: string, columns: string[]) {
  const list = columns.map((column) => readable(column, database.system.type));
  const rows = await database.sql(`SELECT ${list.join()} FROM ${from} ORDER BY 1, 2`);
  const plain = (value: string | null) =>
    value?.replace(/\+00$/, '').replace(/(\.\d*[1-9])0+$|\.0+$/, '$1') ?? null;
  return rows.map((row) => Object.fromEntries(columns.map((column, index) => [column, plain(row[index]!)])));
}
