import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { withinBounds } from '../../src/features/databases/conditions.ts';
import { mysql } from '../../src/features/databases/mysql/dialect.ts';
import { postgres } from '../../src/features/databases/postgres/dialect.ts';
import type { Bounds } from '../../src/features/loads/index.ts';
import { openSource, readParts } from './database-ends.ts';
import { useDatabase } from './database-fixtures.ts';

describe.each(['postgres', 'mysql'] as const)('a %s source', (type) => {
  const db = useDatabase(type);
  const pick = <T>(postgres: T, mysql: T) => ({ postgres, mysql })[type];
  const ids = async (end: object, bounds?: Bounds) =>
    (await readParts(openSource(db, end), bounds))
      .flat()
      .map((line) => parseInt(line))
      .sort((a, b) => a - b);

  test('compares times as instants, down to the seventh digit', async () => {
    await db.sql(
      `CREATE TABLE times (id int, at ${pick('timestamptz', 'timestamp(6) NULL')})`,
      `INSERT INTO times VALUES (1, '2017-01-01 00:00:00.00001'), (2, '2017-01-01 02:00:00.000011+02:00'),
         (3, '2016-12-31 19:00:00.000012-05:00'), (4, NULL)`,
    );
    const within = (limits: Partial<Bounds>) =>
      ids({ table: 'times' }, { column: 'at', type: 'timestamp', nulls: false, ...limits });
    const from = (value: string, inclusive: boolean) => within({ from: { value, inclusive } });

    expect(await from('2017-01-01 00:00:00.00001+00', false)).toEqual([2, 3]);
    expect(await from('2017-01-01 05:30:00.00001+05:30', true)).toEqual([1, 2, 3]);
    expect(await from('2017-01-01T00:00:00.0000101Z', true)).toEqual([2, 3]);
    expect(await from('2017-01-01T00:00:00.0000109Z', false)).toEqual([2, 3]);
    expect(await from('0001-01-01T00:00:00.0000000Z', true)).toEqual([1, 2, 3]);
    expect(await within({ before: '2017-01-01T00:00:00.0000111Z' })).toEqual([1, 2]);
    expect(await within({ before: '2017-01-01T00:00:00.0000110Z', nulls: true })).toEqual([1, 4]);
    expect(await within({ before: '9999-12-31T23:59:59.9999999Z' })).toEqual([1, 2, 3]);
    expect(await openSource(db, { table: 'times' }).countNulls('AT')).toBe(1);
  });

  test('compares integers past 2^53, and texts byte by byte whatever their collation', async () => {
    await db.sql(
      `CREATE TABLE cursors (id int, n bigint, word varchar(9) COLLATE ${pick('"en-x-icu"', 'utf8mb4_0900_ai_ci')})`,
      `INSERT INTO cursors VALUES (1, 9007199254740992, 'a'), (2, 9007199254740993, 'B'), (3, 0, 'é'), (4, 0, 'z''')`,
    );
    const past = (column: string, type: Bounds['type'], value: string) =>
      ids({ table: 'cursors' }, { column, type, from: { value, inclusive: false }, nulls: false });

    expect(await past('n', 'integer', '9007199254740992')).toEqual([2]);
    expect(await past('word', 'text', 'B')).toEqual([1, 3, 4]);
    expect(await past('word', 'text', "z'")).toEqual([3]);
    await expect(past('n', 'integer', '1 OR TRUE')).rejects.toThrow('is not an integer');
    await expect(past('word', 'timestamp', '2020-01-01')).rejects.toThrow(
      'cannot be compared with timestamps',
    );
  });

  test('can find the rows past a time by its index', async () => {
    const values = Array.from({ length: 1000 }, (_, at) => `('${1971 + at}-01-01')`);
    await db.sql(
      `CREATE TABLE indexed (at ${pick('timestamp', 'datetime')}, note text)`,
      `INSERT INTO indexed (at) VALUES ${values.join()}`,
      'CREATE INDEX by_time ON indexed (at)',
      pick('ANALYZE indexed', 'ANALYZE TABLE indexed'),
    );
    const [column] = await openSource(db, { table: 'indexed' }).describe();
    const from = { value: '2969-01-01T00:00:00.0000001Z', inclusive: true };
    const condition = withinBounds(pick(postgres, mysql), column!, { type: 'timestamp', from, nulls: false });
    const plan = await db.sql(
      `EXPLAIN ${pick('', 'FORMAT = TREE')} SELECT * FROM indexed WHERE ${condition}`,
    );
    expect(plan.join()).toMatch(/Index (range )?scan.* by_time/i);
  });

  test("keeps a query's order, by which a merge tells the later row", async () => {
    await db.sql('CREATE TABLE ordered (id int)', 'INSERT INTO ordered VALUES (2), (1), (3)');
    const source = openSource(db, {
      query: 'WITH o AS (SELECT * FROM ordered) SELECT * FROM o ORDER BY id DESC',
    });
    expect(await readParts(source)).toEqual([['3', '2', '1']]);
  });

  test('reads chunks that together are the whole, NULLs included', async () => {
    const values = Array.from({ length: 50 }, (_, id) => `(${id}, ${id % 10 ? id * id - 900 : 'NULL'})`);
    await db.sql('CREATE TABLE spread (id int, n bigint)', `INSERT INTO spread VALUES ${values.join()}`);
    const chunks = { column: 'n', count: 4 };
    const rows = await openSource(db, { table: 'spread', chunks }).read();
    const parts = await Promise.all(rows.parts.map((part) => text(part())));

    expect(parts.filter(Boolean)).toHaveLength(4);
    expect(rows.count()).toBe(50);
    expect(await ids({ query: 'SELECT * FROM spread', chunks })).toEqual(values.map((_, id) => id));
    expect(await ids({ query: 'SELECT * FROM spread WHERE id < 0', chunks })).toEqual([]);
  });

  test('lets no chunk see a row that would move the watermark past one that another missed', async () => {
    await db.sql('CREATE TABLE moving (id int)', 'INSERT INTO moving VALUES (10), (20)');
    const incremental = { by: 'watermark', column: 'id' } as const;
    const source = openSource(db, { table: 'moving', chunks: { column: 'id', count: 2 } }, { incremental });
    let read = '';
    for (const part of (await source.read()).parts) {
      read += await text(part());
      await db.sql('INSERT INTO moving VALUES (1), (99)');
    }
    expect(read).toBe('10\n20\n');
  });

  test('takes a query as people type it, and fills in the window', async () => {
    const query = `-- the day's rows; all of them
      SELECT 1 AS id, ';{windowFrom}' AS a, {windowFrom} AS b, '{windowBefore}' AS c, {logicalTime} AS d; /* done */ -- really`;
    const bounds = { type: 'timestamp', before: '2026-02-01T10:00:00.1234561Z', nulls: true } as const;
    expect(await readParts(openSource(db, { query }, { incremental: { by: 'window' } }), bounds)).toEqual([
      [
        pick(
          '1,;{windowFrom},0001-01-01 00:00:00+00,2026-02-01 10:00:00.123457+00,2026-03-01 00:00:00+00',
          '1,";{windowFrom}",0001-01-01 00:00:00.000000,2026-02-01 10:00:00.123457,2026-03-01 00:00:00.000000',
        ),
      ],
    ]);
    await expect(ids({ query })).rejects.toThrow('the task has no load window');
  });

  test('cannot write through a query', async () => {
    await db.sql(
      'CREATE TABLE kept (id int)',
      'INSERT INTO kept VALUES (1)',
      pick(
        "CREATE FUNCTION wipe() RETURNS int LANGUAGE sql AS 'DELETE FROM kept RETURNING 1'",
        'CREATE FUNCTION wipe() RETURNS int DETERMINISTIC BEGIN DELETE FROM kept; RETURN 1; END',
      ),
    );
    await expect(ids({ query: 'SELECT wipe() AS n' })).rejects.toMatchObject({
      code: 'invalid',
      message: expect.stringMatching(/read.only/i),
    });
    expect(await db.sql('SELECT id FROM kept')).toEqual([['1']]);
  });

  test.each([
    [{ table: 'absent' }, /no table absent/],
    [{ query: 'SELECT FROM WHERE' }, /syntax/],
    [{ query: 'SELECT 1 AS a, 2 AS a' }, /two columns named "a"|Duplicate column name 'a'/],
    [{ query: 'SELECT 1 AS a', chunks: { column: 'b', count: 2 } }, /no column "b"/],
    [{ query: "SELECT 'x' AS a", chunks: { column: 'a', count: 2 } }, /need an integer column/],
    [{ query: 'SELECT (SELECT a UNION SELECT 2) AS n FROM (SELECT 2 AS a UNION SELECT 1) t' }, /more than/],
  ])('does not retry %j', async (end, message) => {
    await expect(ids(end)).rejects.toMatchObject({
      code: 'invalid',
      message: expect.stringMatching(message),
    });
  });

  const sleeping = `SELECT ${pick('pg_sleep(60)::text', 'SLEEP(60)')} AS n`;
  const sleepers = () =>
    db.sql(
      pick(
        "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep'",
        "SELECT id FROM information_schema.processlist WHERE db = DATABASE() AND state = 'User sleep'",
      ),
    );

  test('stops its statement on the server when the run is canceled', async () => {
    const run = new AbortController();
    const reading = readParts(openSource(db, { query: sleeping }, { signal: run.signal })).catch(String);
    await expect.poll(sleepers).toHaveLength(1);
    run.abort(new Error('canceled'));
    expect(await reading).toBe('Error: canceled');
    await expect.poll(sleepers, { timeout: 3000 }).toEqual([]);
  });

  test('fails for a retry, and does not end quietly, when its connection is cut', async () => {
    const reading = readParts(openSource(db, { query: sleeping })).catch((error: unknown) => error);
    await expect.poll(sleepers).toHaveLength(1);
    const [[id] = []] = await sleepers();
    await db.sql(pick(`SELECT pg_terminate_backend(${id})`, `KILL ${id}`));
    expect(await reading).toMatchObject({ code: 'unavailable' });
  });
});
