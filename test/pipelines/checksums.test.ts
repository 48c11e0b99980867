import fc from 'fast-check';
import { expect, it } from 'vitest';
import { visit } from '../../src/features/databases/index.ts';
import { compare, type Pair } from '../../src/features/verify/compare.ts';
import { useDatabase, type TestDatabase } from '../batch/database-fixtures.ts';

const pg = useDatabase('postgres');
const my = useDatabase('mysql');

type Options = Partial<Pair> & { flagged?: boolean };

function compared(
  from: TestDatabase,
  to: TestDatabase,
  name: string,
  { flagged = false, ...more }: Options = {},
) {
  const tableIn = (database: TestDatabase) => ({ schema: database === pg ? 'public' : database.name, name });
  const pair = { source: tableIn(from), target: tableIn(to), origin: null, omitted: [], ...more };
  return visit(from.system, {}, (session, dialect) =>
    visit(to.system, {}, (other, its) =>
      compare({ session, dialect }, { session: other, dialect: its }, pair, flagged),
    ),
  );
}

async function equal(...input: Parameters<typeof compared>) {
  const { source, target } = await compared(...input);
  return source.rows === target.rows && source.checksum === target.checksum;
}

/** PostgreSQL's type and value, MySQL's, and the nearest other value there. */
const VALUES = [
  ['boolean', 'true', 'boolean', '1', '0'],
  ['bigint', '-9223372036854775808', 'bigint', '-9223372036854775808', '-9223372036854775807'],
  ['numeric(20)', '18446744073709551615', 'bigint unsigned', '18446744073709551615', '18446744073709551614'],
  ['integer', '100', 'int(6) zerofill', '100', '1'],
  ['numeric', '-120.50', 'decimal(65,30)', '-120.5', '-120.500000000000000000000000000001'],
  ['numeric(6,2)', '0', 'decimal(6,2)', '0', 'NULL'],
  ['real', '1.1', 'float', '1.1', '1.1000001'],
  ['float8', '1e23', 'double', '1e23', '1.0000000000000001e23'],
  ['date', "'0999-12-31'", 'date', "'0999-12-31'", "'0999-12-30'"],
  ['time', "'10:00:00'", 'time(6)', "'10:00:00'", "'10:00:00.000001'"],
  [
    'timestamp',
    "'2026-01-10 00:00:00.50'",
    'datetime(6)',
    "'2026-01-10 00:00:00.5'",
    "'2026-01-10 00:00:00.05'",
  ],
  ['timestamptz', "'2026-06-01 12:00:00+02'", 'timestamp', "'2026-06-01 10:00:00'", "'2026-06-01 12:00:00'"],
  ['bytea', String.raw`'\x00ff'`, 'blob', "X'00ff'", "X'ff'"],
  ['text', "'é😀|N'", 'longtext CHARACTER SET utf8mb4', "'é😀|N'", "'É😀|N'"],
  ['text', "'é'", 'varchar(5) CHARACTER SET latin1', "'é'", "'é '"],
  ['text', 'NULL', 'text', 'NULL', "'N'"],
  ['text', "''", 'text', "''", 'NULL'],
  ['char(5)', "'ab'", 'varchar(5)', "'ab   '", "' ab'"],
  [
    'uuid',
    "'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11'",
    'char(36)',
    "'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'",
    "''",
  ],
  ['jsonb', `'{"bb":[1,"é"],"a":null}'`, 'json', `'{"a":null,"bb":[1,"é"]}'`, `'{"bb":[1,"é"]}'`],
  ['inet', "'10.0.0.1'", 'text', "'10.0.0.1'", "'10.0.0.1/8'"],
  ['bit(10)', "B'0000000110'", 'bit(10)', '6', '3'],
  ['bit(1)', "B'0'", 'boolean', '0', '1'],
] as const;

it('gives equal values equal checksums in both databases, and tells each from its neighbour', async () => {
  for (const [database, type, value] of [
    [pg, 0, 1],
    [my, 2, 3],
  ] as const) {
    await database.sql(
      `CREATE TABLE kinds (${VALUES.map((row, at) => `c${at} ${row[type]}`).join()})`,
      `INSERT INTO kinds VALUES (${VALUES.map((row) => row[value]).join()}), (${VALUES.map(() => 'NULL').join()})`,
    );
  }
  expect([await equal(pg, my, 'kinds'), await equal(my, pg, 'kinds')]).toEqual([true, true]);
  for (const [at, [type, , , value, other]] of VALUES.entries()) {
    await my.sql(`UPDATE kinds SET c${at} = ${other} WHERE c1 IS NOT NULL`);
    expect(await equal(pg, my, 'kinds'), `${type}: ${other}`).toBe(false);
    await my.sql(`UPDATE kinds SET c${at} = ${value} WHERE c1 IS NOT NULL`);
  }
  expect(await equal(pg, my, 'kinds')).toBe(true);
});

it('agrees on any double, in any order', async () => {
  const doubles = fc.sample(fc.double({ noNaN: true, noDefaultInfinity: true }), { numRuns: 2000, seed: 9 });
  const powers = Array.from({ length: 2098 }, (_, at) => 2 ** (at - 1074));
  const rows = [...doubles, ...powers, Number.MAX_VALUE, 0].map((value) => `('${value.toExponential()}')`);
  await pg.sql('CREATE TABLE doubles (x float8)', `INSERT INTO doubles VALUES ${rows.join()}`);
  await my.sql('CREATE TABLE doubles (x double)', `INSERT INTO doubles VALUES ${rows.toReversed().join()}`);
  expect(await equal(pg, my, 'doubles')).toBe(true);
});

it('compares only what came from the table and is not flagged, in the columns that are synced', async () => {
  const wide = Array.from({ length: 120 }, (_, at) => `w${at} int`).join();
  await pg.sql(
    `CREATE TABLE "it's" (id int, own int, twice int GENERATED ALWAYS AS (id * 2) STORED, added int, ${wide})`,
    `INSERT INTO "it's" (id, own) VALUES (1, 5), (2, 6)`,
  );
  await my.sql(
    `CREATE TABLE \`it's\` (ID int, _origin varchar(20), _deleted boolean DEFAULT false, ${wide})`,
    "INSERT INTO `it's` (ID, _origin, _deleted) VALUES (1, 'e''u', 0), (2, 'e''u', 0), (3, 'e''u', 1), (1, 'E''U', 0)",
  );
  const options = { origin: "e'u", flagged: true, omitted: ['own'] };
  expect(await equal(pg, my, "it's", options)).toBe(true);
  await pg.sql(`UPDATE "it's" SET added = 1`);
  const { source, target, lacking } = await compared(pg, my, "it's", options);
  expect([source.rows, target.rows, lacking]).toEqual([2, 2, ['added']]);
  expect(source.checksum).not.toBe(target.checksum);
});
