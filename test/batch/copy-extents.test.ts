import { readdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import type { Incremental } from '../../src/contract/batch/incremental.ts';
import { useHeddle } from '../support/heddle.ts';
import { badRowsOf, logOf, useFolder } from './copy-fixtures.ts';
import { useDatabase } from './database-fixtures.ts';
import { runAgain, runTask } from './fixtures.ts';

const heddle = useHeddle({ kafka: false });
const { file } = useFolder(heddle);
const database = useDatabase('postgres', heddle);
beforeAll(() => database.sql(`ALTER DATABASE ${database.name} SET timezone = 'America/New_York'`));

const table = (name: string) => ({ system: database.name, table: name });
const markOf = async (name: string) => (await heddle.api.call('tasks.watermark', { params: { name } })).value;
const byWatermark = (more = {}): Incremental => ({ by: 'watermark', column: 'at', ...more });

/** A table of `id` and `at` with these rows, after the first run of a task that appends them to another. */
async function copying(name: string, type: string, rows: string, incremental: Incremental) {
  const own = await database.connect();
  await own.execute(`CREATE TABLE ${name} (id int, at ${type}); INSERT INTO ${name} VALUES ${rows}`);
  const first = await runTask(heddle, { source: table(name), target: table(`${name}_copy`), incremental });
  return {
    ...first,
    insert: (more: string) => own.execute(`INSERT INTO ${name} VALUES ${more}`),
    again: async () => (await runAgain(heddle, first.name)).run,
    ids: async () => (await own.select(`SELECT id FROM ${name}_copy ORDER BY id`)).flat().map(Number),
  };
}

describe.concurrent('a watermark on a table', () => {
  test('the next run loads a row that ties with the mark, and only it', async () => {
    const task = await copying(
      'ties',
      'timestamp',
      "(1, '2024-01-01'), (2, '2024-01-02')",
      byWatermark({ key: ['id'] }),
    );
    await task.insert("(0, '2024-01-02')");
    expect((await task.again()).validation['row-count']?.detail).toBe(
      'Read 2 rows: 1 written, 0 rejected, 1 left out.',
    );
    expect(await task.again()).toMatchObject({ status: 'SUCCEEDED', rows: 0 });
    expect(await task.ids()).toEqual([0, 1, 2]);
  });

  test('with lookBack, the row of a transaction that commits late arrives once', async () => {
    const task = await copying(
      'late',
      'timestamptz',
      "(1, '2024-01-01 10:00')",
      byWatermark({ key: ['id'], lookBack: '5m' }),
    );
    const open = await database.connect();
    await open.execute("BEGIN; INSERT INTO late VALUES (2, '2024-01-01 10:01')");
    await task.insert("(3, '2024-01-01 10:02')");
    await task.again();
    expect(await task.ids()).toEqual([1, 3]);
    await open.execute('COMMIT');
    await task.again();
    await task.again();
    expect(await task.ids()).toEqual([1, 2, 3]);
    expect(await markOf(task.name)).toBe('2024-01-01 10:02:00+00');
  });

  test('a cursor with microseconds is loaded once, and NULL cursors by the first run alone', async () => {
    const task = await copying(
      'fine',
      'timestamp',
      "(1, '2017-01-01 00:00:00.00001'), (2, NULL)",
      byWatermark(),
    );
    expect(await markOf(task.name)).toBe('2017-01-01 00:00:00.00001');
    await task.insert('(3, NULL)');
    const run = await task.again();
    expect(run).toMatchObject({
      status: 'SUCCEEDED',
      rows: 0,
      validation: { 'null-cursors': { passed: false } },
    });
    expect(await logOf(heddle, run)).toContain('2 rows with NULL in "at"');
    expect(await task.ids()).toEqual([1, 2]);
  });

  test("times compare as instants, though the server's zone is not UTC", async () => {
    const task = await copying(
      'zones',
      'timestamptz',
      "(1, '2024-01-01 12:00+05'), (2, '2024-01-01 08:00+00')",
      byWatermark(),
    );
    await task.insert("(3, '2024-01-01 03:30-05'), (4, '2024-01-01 16:00+09')");
    await task.again();
    expect(await task.ids()).toEqual([1, 2, 3]);
  });

  test('a cursor of text that the target would spell anew is refused', async () => {
    await (await database.connect()).execute('CREATE TABLE spelled_copy (id int, at date)');
    const { run } = await copying('spelled', 'text', "(1, '31.12.2024')", byWatermark());
    expect(run.error).toContain('The cursor "at" is text in the source, but not in the target.');
  });

  test('an integer beyond 2^53 keeps its last digit, and a mark set by hand counts as loaded', async () => {
    const task = await copying(
      'big',
      'bigint',
      '(1, 9007199254740993)',
      byWatermark({ key: ['id'], lookBack: 10 }),
    );
    expect(await markOf(task.name)).toBe('9007199254740993');
    await task.insert('(2, 9007199254740995), (3, 9007199254740996)');
    await heddle.api.call('tasks.setWatermark', {
      params: { name: task.name },
      body: { value: '9007199254740995' },
    });
    await task.again();
    await task.again();
    expect(await task.ids()).toEqual([1, 3]);
  });
});

describe.concurrent('a window', () => {
  test('with lookBack and a key, takes a late row once and leaves the future for later', async () => {
    const rows = "(1, now() - interval '1 minute'), (2, now() + interval '1 day'), (3, NULL)";
    const task = await copying('windowed', 'timestamptz', rows, {
      by: 'window',
      column: 'at',
      key: ['id'],
      lookBack: '1h',
    });
    await task.insert("(4, now() - interval '2 minutes'), (5, now() - interval '2 hours')");
    await task.again();
    await task.again();
    expect(await task.ids()).toEqual([1, 3, 4]);
  });

  test('writes no file for no rows', async () => {
    await (
      await database.connect()
    ).execute("CREATE TABLE quiet AS SELECT 1 AS id, timestamp '2024-01-01' AS at");
    const target = file('out.csv');
    const { name } = await runTask(heddle, {
      source: table('quiet'),
      target: target.end,
      incremental: { by: 'window', column: 'at' },
    });
    expect((await runAgain(heddle, name)).run).toMatchObject({ status: 'SUCCEEDED', rows: 0 });
    expect(readdirSync(dirname(target.location))).toEqual(['out.csv']);
    expect(target.text()).toBe('id,at\n1,2024-01-01 00:00:00\n');
  });

  test('refuses a column that is no time, in a table or a file', async () => {
    const incremental = { by: 'window', column: 'at' } as const;
    const { run } = await copying('untimed', 'int', '(1, 1)', incremental);
    expect(run.error).toContain('A window needs a date or a timestamp, but the column "at" is INTEGER.');
    const other = await runTask(heddle, {
      source: file('a.csv', 'id,at\n1,soon\n').end,
      target: file('b.csv').end,
      incremental,
    });
    expect(other.run.error).toContain('A window needs a date or a timestamp');
  });
});

describe.concurrent('a file that grows', () => {
  async function reading(content: string, incremental: Incremental) {
    const [source, target] = [file('in.csv', content), file('out.csv')];
    const first = await runTask(heddle, {
      source: source.end,
      target: { ...target.end, write: 'replace' },
      incremental,
    });
    const again = async (next: string) => {
      source.write(next);
      return (await runAgain(heddle, first.name)).run;
    };
    return { ...first, again, target };
  }

  test('has its times compared as instants, and each bad row set aside once until it is mended', async () => {
    const start = 'id,at\n1,2024-01-01T12:00+05:00\n2,2024-01-01T08:00Z\n3,soon\n4\n';
    const task = await reading(start, byWatermark());
    expect((await badRowsOf(heddle, task.run)).map(({ line }) => line)).toEqual([4, 5]);

    const grown = `${start}5,2024-01-01T03:30-05:00\n6,2024-01-01T16:00+09:00\n7,\n`;
    expect(await task.again(grown)).toMatchObject({
      rows: 1,
      rowsBad: 0,
      validation: { 'null-cursors': { passed: false } },
    });
    expect(task.target.text()).toBe('id,at\n5,2024-01-01T03:30-05:00\n');

    expect(await task.again(grown.replace('soon', '2024-01-02'))).toMatchObject({ rows: 1, rowsBad: 0 });
    expect(await task.again(start)).toMatchObject({ status: 'SUCCEEDED', rows: 0 });
    expect(task.target.text()).toBe('id,at\n3,2024-01-02\n');
    expect(await markOf(task.name)).toBe('2024-01-02 00:00:00+00');
  });

  test('gives the rows that are new or changed, whatever types the new ones bring', async () => {
    const task = await reading('id,price\n1,5\n2,6\n3,7\n', { by: 'window', stepType: 'INL', key: ['id'] });
    await task.again('price,id\n5,1\n6.5,2\n7,3\n,4\n');
    expect(task.target.text()).toBe('price,id\n6.5,2\n,4\n');
    await task.again('id,price\n1,5\n2,6\n3,7\n');
    expect(task.target.text()).toBe('id,price\n2,6\n');
  });
});
