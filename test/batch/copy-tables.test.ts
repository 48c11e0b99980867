import { describe, expect, test } from 'vitest';
import { useHeddle } from '../support/heddle.ts';
import { badRowsOf, useFolder } from './copy-fixtures.ts';
import { useDatabase } from './database-fixtures.ts';
import { runTask } from './fixtures.ts';

const heddle = useHeddle({ kafka: false });
const { file } = useFolder(heddle);
const database = useDatabase('postgres', heddle);
const table = (name: string) => ({ system: database.name, table: name });

const COLUMNS = `id int PRIMARY KEY, amount numeric(20,10), zip varchar(5), note text, ratio float8, paid bool, day date,
  at timestamptz, local timestamp, uid uuid, doc jsonb, raw bytea, free numeric`;
const ROWS = `(1, 1884518522.1684267241, '00501', '', 1e-7, true, '2024-02-29', '2017-01-01 00:00:00.00001+02',
    '2024-01-01 10:00:00.5', 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', '{"a": [1.10, "x"]}', '\\x00ff', 1.${'1'.repeat(45)}),
  (2, 1, NULL, E'=1+1,\\r\\n"é" _x0041_ \\x01', 'NaN', false, '1066-10-14', NULL, '2024-01-01', NULL, NULL, '', NULL)`;

describe('tables', () => {
  test.for(['csv', 'jsonl', 'parquet', 'xlsx'])('every type comes back unchanged from %s', async (format) => {
    await database.sql(
      `CREATE TABLE from_${format} (${COLUMNS}); CREATE TABLE to_${format} (${COLUMNS})`,
      `INSERT INTO from_${format} VALUES ${ROWS}`,
    );
    const between = file(`rows.${format}`);
    const out = await runTask(heddle, { source: table(`from_${format}`), target: between.end });
    const back = await runTask(heddle, { source: between.end, target: table(`to_${format}`) });
    expect([out.run, back.run]).toMatchObject(Array(2).fill({ error: null, rows: 2, rowsBad: 0 }));
    expect(await database.sql(`TABLE to_${format}`)).toEqual(await database.sql(`TABLE from_${format}`));
  });

  test('a table is copied in chunks to a new one, and to a narrower one with what does not fit aside', async () => {
    await database.sql(
      "CREATE TABLE wide AS SELECT n::bigint AS id, repeat('x', n % 500) AS name FROM generate_series(1, 1000) n",
      'CREATE TABLE narrow ("ID" smallint, "Name" varchar(498) NOT NULL, added date DEFAULT now())',
    );
    const source = { ...table('wide'), chunks: { column: 'id', count: 3 } };
    expect((await runTask(heddle, { source, target: table('same') })).run).toMatchObject({ rows: 1000 });
    expect(await database.sql('TABLE wide EXCEPT TABLE same')).toEqual([]);

    const { run } = await runTask(heddle, { source, target: table('narrow') });
    expect(run).toMatchObject({ rows: 998, rowsBad: 2 });
    expect((await badRowsOf(heddle, run))[0]).toMatchObject({ file: null, line: 499, column: 'Name' });
  });

  test('a missing table gets types that lose nothing, and of two rows with one key the later', async () => {
    const source = file(
      'a.csv',
      'Id,Zip,Price,Day\n1,00501,1.5,31.12.2024\n,10115,2,\n1,00502,1.25,01.02.2024\n',
    );
    const { run } = await runTask(heddle, {
      source: source.end,
      target: { ...table('made'), write: 'merge', key: ['id'] },
    });
    expect(
      await database.sql('SELECT *, pg_typeof("Id"), pg_typeof("Price"), pg_typeof("Day") FROM made'),
    ).toEqual([['1', '00502', '1.25', '2024-02-01', 'bigint', 'numeric', 'date']]);
    expect(await badRowsOf(heddle, run)).toMatchObject([
      { line: 3, column: 'Id', reason: 'It has no value, and needs one.' },
    ]);
  });

  describe('CSV that is clean for a long while', () => {
    const clean = Array.from({ length: 30_000 }, (_, id) => `${id},"é, ${id}",2024-02-29\r\n`).join('');
    const [HEAD, ODD] = [
      '\ufeffid,name,day\r\n',
      '30000,a,2023-02-29\r\n\r\n30001,b,1 Mar 2024\r\n30002,\0,\r\n',
    ];
    const summary = (name: string) =>
      database.sql(`SELECT count(*), count(DISTINCT id), max(day), max(length(name)) FROM ${name}`);
    const load = async (name: string, content: string, maxBadRows?: number) => {
      await database.sql(`CREATE TABLE ${name} (id int NOT NULL, name varchar(10), day date)`);
      return (await runTask(heddle, { source: file('a.csv', content).end, target: table(name), maxBadRows }))
        .run;
    };

    test('is loaded whole', async () => {
      expect(await load('clean', HEAD + clean.trim(), 0)).toMatchObject({ rows: 30_000, rowsBad: 0 });
      expect(await summary('clean')).toEqual([['30000', '30000', '2024-02-29', '8']]);
    });

    test('has each good row loaded once, though later ones are odd or bad', async () => {
      const run = await load('odd', HEAD + clean + ODD);
      expect(run.validation['row-count']?.detail).toBe(
        'Read 30,003 rows: 30,001 written, 2 rejected, 0 left out.',
      );
      expect(await summary('odd')).toEqual([['30001', '30001', '2024-03-01', '8']]);
      expect((await badRowsOf(heddle, run)).map(({ line }) => line)).toEqual([30_002, 30_005]);
    });

    test('leaves nothing in the table if too many are bad', async () => {
      const run = await load('refused', HEAD + clean + ODD, 1);
      expect(run).toMatchObject({
        status: 'FAILED',
        rowsBad: 2,
        error: expect.stringContaining('2 bad rows, and at most 1 allowed'),
      });
      expect(await database.sql('SELECT count(*) FROM refused')).toEqual([['0']]);
    });
  });

  test('a column that the table lacks is not dropped in silence', async () => {
    await database.sql('CREATE TABLE few (id int)');
    const { run } = await runTask(heddle, {
      source: file('a.csv', 'id,extra\n1,2\n').end,
      target: table('few'),
    });
    expect(run.error).toContain('The table has no column for "extra". It has "id".');
  });

  test('a query that fails half way leaves no file', async () => {
    const target = file('a.parquet');
    const query = 'SELECT n, 1 / (50000 - n) AS part FROM generate_series(1, 60000) n';
    const { run } = await runTask(heddle, { source: { system: database.name, query }, target: target.end });
    expect(run.error).toContain('division by zero');
    expect(target.text).toThrow(/ENOENT/);
  });

  test('a value that Parquet has no place for fails the run by name', async () => {
    const query =
      "SELECT (CASE n WHEN 2 THEN 'NaN' ELSE '1' END)::numeric(5,2) AS price FROM generate_series(1, 300000) n";
    const { run } = await runTask(heddle, {
      source: { system: database.name, query },
      target: file('a.parquet').end,
    });
    expect(run.error).toMatch(/no place in Parquet.*"price".*NaN/);
  });
});
