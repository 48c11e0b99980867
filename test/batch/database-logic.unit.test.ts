import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { splitMessages } from '../../src/adapters/postgres/copy-out.ts';
import { chunkConditions } from '../../src/features/databases/conditions.ts';
import { escapedText } from '../../src/features/databases/escaped-text.ts';
import { mysql } from '../../src/features/databases/mysql/dialect.ts';
import { parseTable } from '../../src/features/databases/names.ts';
import { postgres } from '../../src/features/databases/postgres/dialect.ts';
import { controlsTransaction, statementsOf } from '../../src/features/databases/statements.ts';
import { microsecondsAround } from '../../src/features/databases/times.ts';
import { fillTokens } from '../../src/features/databases/tokens.ts';

const seeded = { seed: 7 };
const awkward = fc.string({
  unit: fc.constantFrom(...'a N.,;"\'`\\\t\r\n'.split(''), 'é', '🧵', '--', '/*', '$$'),
});
const chunkSize = fc.integer({ min: 1, max: 40 });

function cut(bytes: Buffer, size: number): Buffer[] {
  return Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
    bytes.subarray(at * size, (at + 1) * size),
  );
}

describe('a script', () => {
  test.each([postgres, mysql])(
    'for $type is split only between its statements',
    ({ syntax, quote, text }) => {
      const statement = fc
        .tuple(awkward, awkward)
        .map(([value, name]) => `SELECT ${text(value)} AS ${quote(name)}`);
      const between = fc.constantFrom(';', ';;\n', " /* it's; */ ; ", '; -- one; "more\n');
      fc.assert(
        fc.property(fc.array(statement), between, (statements, separator) => {
          const script = statements.map((each) => each + separator).join('');
          expect(statementsOf(script, syntax).map((each) => each.text)).toEqual(statements);
        }),
        seeded,
      );
    },
  );

  test.each([
    [postgres, 'DO $a$ BEGIN PERFORM $$;$$; END $a$'],
    [postgres, "SELECT '\\', a$b$ /* /* ; */ ; */ + 1"],
    [postgres, 'CREATE RULE r AS ON INSERT TO t DO (DELETE FROM a; DELETE FROM b)'],
    [
      postgres,
      'CREATE OR REPLACE FUNCTION f() RETURNS int BEGIN ATOMIC SELECT CASE WHEN true THEN 1 END; END',
    ],
    [mysql, 'SELECT \'a\\\';\', "b\\";", 1--1 # ;\n + 1'],
    [mysql, '/*!40101 SET a = 1 */'],
    [
      mysql,
      'CREATE DEFINER = `a`@`b` PROCEDURE p() BEGIN IF a THEN COMMIT; END IF; CASE b WHEN 1 THEN BEGIN END; END CASE; END',
    ],
  ])('keeps statement %$ whole', ({ syntax }, statement) => {
    const statements = statementsOf(`${statement}; ROLLBACK TO s; commit`, syntax);
    expect(statements.map((each) => each.text)).toEqual([statement, 'ROLLBACK TO s', 'commit']);
    expect(statements.map(controlsTransaction)).toEqual([false, false, true]);
  });

  test('has its tokens filled in inside a DO block, but not inside a text or a comment', () => {
    const sql = (token: string) =>
      `DO $$ BEGIN PERFORM ${token}, 'at {logicalTime}', ''; END $$ -- {windowFrom}`;
    expect(fillTokens(sql('{logicalTime}'), { logicalTime: new Date(0) }, postgres)).toBe(
      sql("CAST('1970-01-01 00:00:00.000000+00' AS timestamptz)"),
    );
  });
});

test.each([
  ['2017-01-01', '2017-01-01 00:00:00.000000', '2017-01-01 00:00:00.000000'],
  ['2017-01-01 00:30:00.5-0130', '2017-01-01 02:00:00.500000', '2017-01-01 02:00:00.500000'],
  ['2016-12-31T23:59:59.9999991Z', '2016-12-31 23:59:59.999999', '2017-01-01 00:00:00.000000'],
  ['9999-12-31T23:59:59.9999999Z', '9999-12-31 23:59:59.999999', '9999-12-31 23:59:59.999999'],
])('%s lies between two microseconds in UTC', (time, floor, ceiling) => {
  expect(microsecondsAround(time)).toEqual({ floor, ceiling });
});

test('any name in quotes is read back as it was, and a name of three parts is refused', () => {
  fc.assert(
    fc.property(awkward.filter(Boolean), awkward.filter(Boolean), (schema, name) => {
      expect(parseTable(`${postgres.quote(schema)}.${mysql.quote(name)}`)).toEqual({
        schema: { text: schema, exact: true },
        name: { text: name, exact: true },
      });
    }),
    seeded,
  );
  expect(parseTable(' Mixed Case ')).toEqual({ name: { text: 'Mixed Case', exact: false } });
  expect(['a.b.c', '"a', 'a.', ' '].map(parseTable)).toEqual([undefined, undefined, undefined, undefined]);
});

test('every value falls in exactly one chunk', () => {
  const number = fc.oneof(fc.bigInt(-9n, 9n), fc.bigInt(-(2n ** 63n), 2n ** 64n));
  const meets = (value: bigint) => (condition: string) =>
    [...condition.matchAll(/(<|>=) (-?\d+)/g)].every(
      ([, by, limit]) => value < BigInt(limit!) === (by === '<'),
    );
  fc.assert(
    fc.property(number, number, number, fc.integer({ min: 2, max: 32 }), (a, b, value, count) => {
      const conditions = chunkConditions('n', a < b ? a : b, a < b ? b : a, count);
      expect(conditions.filter(meets(value))).toHaveLength(1);
      expect(conditions.filter((condition) => /IS NULL|TRUE/.test(condition))).toHaveLength(1);
    }),
    seeded,
  );
});

test('CSV keeps every value as escaped text, wherever its chunks end', async () => {
  const letters: Record<string, string> = { t: '\t', n: '\n', r: '\r' };
  const unescaped = (field: string) =>
    field === '\\N' ? null : field.replace(/\\(.)/g, (_, letter: string) => letters[letter] ?? letter);
  const field = (value: string | null) =>
    value === '' || /[",\r\n]/.test(value ?? '') ? `"${value!.replaceAll('"', '""')}"` : (value ?? '');
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.array(fc.option(awkward), { minLength: 1 })),
      chunkSize,
      async (rows, size) => {
        const csv = Buffer.from(rows.map((row) => `${row.map(field).join()}\n`).join(''));
        const lines = (await text(escapedText(Readable.from(cut(csv, size))))).split('\n').slice(0, -1);
        expect(lines.map((line) => line.split('\t').map(unescaped))).toEqual(rows);
      },
    ),
    seeded,
  );
});

test("COPY's rows are told from PostgreSQL's other messages, wherever its chunks end", () => {
  const messages = fc.array(fc.record({ type: fc.constantFrom('d', 'N', 'c'), body: fc.uint8Array() }));
  const framed = ({ type, body }: { type: string; body: Uint8Array }) =>
    Buffer.from([type.charCodeAt(0), 0, 0, 0, body.length + 4, ...body]);
  fc.assert(
    fc.property(messages, chunkSize, (sent, size) => {
      const [rows, others]: [Buffer[], Buffer[]] = [[], []];
      const receive = splitMessages(
        (bytes) => rows.push(bytes),
        (bytes) => others.push(bytes),
      );
      for (const chunk of cut(Buffer.concat(sent.map(framed)), size)) receive(chunk);
      expect(Buffer.concat(rows)).toEqual(
        Buffer.concat(sent.filter(({ type }) => type === 'd').map(({ body }) => body)),
      );
      expect(Buffer.concat(others)).toEqual(
        Buffer.concat(sent.filter(({ type }) => type !== 'd').map(framed)),
      );
    }),
    seeded,
  );
});
