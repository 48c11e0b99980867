import { describe, expect, test } from 'vitest';
import { unique } from '../support/heddle.ts';
import { csvRows, load, openSource, openTarget, readParts } from './database-ends.ts';
import { createDatabase, useDatabase } from './database-fixtures.ts';

const people = (csv: Parameters<typeof csvRows>[1]) => csvRows('id INTEGER, name VARCHAR', csv);
const refused = (message: RegExp) => ({ code: 'invalid', message: expect.stringMatching(message) });

function* breaking() {
  yield '7,seven\n';
  throw new Error('the source broke');
}

describe.each(['postgres', 'mysql'] as const)('a %s target', (type) => {
  const db = useDatabase(type);
  const pick = <T>(postgres: T, mysql: T) => ({ postgres, mysql })[type];
  const rowsOf = async (table: string) =>
    (await db.sql(`SELECT * FROM ${table} ORDER BY id`)).map((row) => row.map(String).join(' '));
  const exists = async (table: string) => (await openTarget(db, { table }).describe()) !== null;

  test('creates a table, appends to it and replaces its rows', async () => {
    expect(await load(db, { table: 'plain' }, people('1,a\n2,\n'))).toBe(2);
    await load(db, { table: 'plain' }, people('3,""\n'));
    expect(await rowsOf('plain')).toEqual(['1 a', '2 null', '3 ']);
    await load(db, { table: 'plain', write: 'replace' }, people('4,d\n'));
    expect(await rowsOf('plain')).toEqual(['4 d']);
    expect(await load(db, { table: 'plain', write: 'replace' }, people([]))).toBe(0);
    expect(await rowsOf('plain')).toEqual([]);
  });

  test('keeps the old rows when a replace fails, and leaves no table when a first load does', async () => {
    await load(db, { table: 'safe' }, people('1,old\n'));
    const end = { table: 'safe', write: 'replace' } as const;
    await expect(load(db, end, people(breaking()))).rejects.toThrow(/^the source broke$/);
    await expect(load(db, end, people('x,new\n'))).rejects.toMatchObject(refused(/integer/));
    await expect(load(db, { ...end, sqlAfter: 'SELEC' }, people('2,new\n'))).rejects.toThrow('syntax');
    expect(await rowsOf('safe')).toEqual(['1 old']);

    await expect(load(db, { table: 'never' }, people(breaking()))).rejects.toThrow('the source broke');
    expect(await exists('never')).toBe(false);
    await expect(load(db, { table: 'never', createTable: false }, people('1,a\n'))).rejects.toMatchObject(
      refused(/no table never/),
    );
  });

  test('replaces a table with a query on that table', async () => {
    await load(db, { table: 'self' }, people('1,a\n2,b\n3,c\n'));
    const source = openSource(db, {
      query: 'SELECT * FROM self WHERE id > 1',
      chunks: { column: 'id', count: 2 },
    });
    await load(db, { table: 'self', write: 'replace' }, await source.read());
    expect(await rowsOf('self')).toEqual(['2 b', '3 c']);
  });

  test('keeps the later of two rows with one key in a single merge', async () => {
    const end = { table: 'merged', write: 'merge', key: ['id'] } as const;
    const merge = (csv: string) => load(db, { ...end, key: [...end.key] }, people(csv));
    expect(await merge('1,first\n2,b\n1,later\n')).toBe(3);
    await merge('2,x\n3,c\n2,y\n');
    expect(await rowsOf('merged')).toEqual(['1 later', '2 y', '3 c']);
    await expect(db.sql("INSERT INTO merged VALUES (1, 'again')")).rejects.toThrow(/duplicate/i);
    await expect(merge('4,d\n,e\n')).rejects.toMatchObject(refused(/id.* null/i));
  });

  test('tells keys apart that differ in case or blanks, and names a key that the data lacks', async () => {
    const merge = (key: string) =>
      load(db, { table: 'words', write: 'merge', key: [key] }, people('1,a\n2,A\n3,a \n'));
    await merge('name');
    expect(await rowsOf('words')).toEqual(['1 a', '2 A', '3 a ']);
    await expect(merge('code')).rejects.toMatchObject(refused(/has no column "code"/));
  });

  test('merges by the key alone, into a table with no index on it', async () => {
    await db.sql(
      'CREATE TABLE loose (id int, name varchar(9) UNIQUE, note varchar(9))',
      "INSERT INTO loose VALUES (1, 'a', 'mine')",
    );
    const merge = (csv: string) => load(db, { table: 'loose', write: 'merge', key: ['id'] }, people(csv));
    await merge('1,b\n2,c\n');
    await expect(merge('3,b\n')).rejects.toMatchObject(refused(/duplicate/i));
    await expect(merge(',z\n')).rejects.toMatchObject(refused(/Row 1 .* key column .id. is NULL/));
    expect(await rowsOf('loose')).toEqual(['1 b mine', '2 c null']);
  });

  test('fills in identities and defaults, takes given ones, and leaves generated columns to the table', async () => {
    await db.sql(`CREATE TABLE smart (id int ${pick('GENERATED ALWAYS AS IDENTITY', 'AUTO_INCREMENT')} PRIMARY KEY,
      n int NOT NULL, twice int GENERATED ALWAYS AS (n * 2) STORED, kind varchar(5) DEFAULT 'usual')`);
    expect(await openTarget(db, { table: 'smart' }).describe()).toMatchObject([
      { name: 'id', nullable: false, hasDefault: true },
      { name: 'n', nullable: false, hasDefault: false },
      { name: 'twice', hasDefault: true },
      { name: 'kind', hasDefault: true, maxLength: 5 },
    ]);
    await load(db, { table: 'smart' }, csvRows('n INTEGER', '5\n'));
    await load(db, { table: 'smart' }, csvRows('id INTEGER, n INTEGER, twice INTEGER', '0,6,99\n'));
    await load(
      db,
      { table: 'smart', write: 'merge', key: ['id'] },
      csvRows('id INTEGER, n INTEGER', '1,7\n9,8\n'),
    );
    expect(await rowsOf('smart')).toEqual(['0 6 12 usual', '1 7 14 usual', '9 8 16 usual']);
  });

  test('runs sqlBefore and sqlAfter around the rows, unseen until the commit', async () => {
    await load(db, { table: 'around' }, people('1,old\n'));
    const target = openTarget(db, {
      table: 'around',
      sqlBefore:
        "DELETE FROM around WHERE {windowFrom} < {windowBefore}; INSERT INTO around VALUES (0, ';');",
      sqlAfter: 'UPDATE around SET id = id + 10',
    });
    await target.settle(target.receipt.instanceId);
    const before = '2026-01-01T00:00:00.0000000Z';
    await target.stage(people('2,new\n'), { by: 'window', from: null, before, memory: null, keepFrom: null });
    expect(await rowsOf('around')).toEqual(['1 old']);
    await target.commit(target.receipt);
    expect(await rowsOf('around')).toEqual(['10 ;', '12 new']);
  });

  test.each(['"Mixed Case"', '"a.b"', '"say ""hi"" `x` \'?\\"', 'select'])(
    'writes and reads %s',
    async (name) => {
      const table = `${pick('public', db.name)}.${name}`;
      const rows = {
        ...people('1,2\n'),
        columns: ['a"`?', 'from'].map((name) => ({ name, type: 'INTEGER', nullable: true })),
      };
      await load(db, { table, write: 'merge', key: ['from'] }, rows);
      expect(await readParts(openSource(db, { table }))).toEqual([['1,2']]);
    },
  );

  test('takes Orders for orders, unless that could mean two tables', async () => {
    await load(db, { table: 'orders' }, people('1,a\n'));
    await load(db, { table: 'Orders' }, people('2,b\n'));
    expect(await rowsOf('orders')).toEqual(['1 a', '2 b']);
    await load(db, { table: '"ORDERS"' }, people('3,c\n'));
    await expect(load(db, { table: 'Orders' }, people('4,d\n'))).rejects.toMatchObject(
      refused(/may be .* or /),
    );
  });

  test("takes a file's name as text, whatever it holds", async () => {
    const file = { folderPath: 'in', fileName: "a'); $$; \\' $1.csv" };
    const insert = 'INSERT INTO arrived VALUES (1, {fileName})';
    const sqlAfter = pick(`DO $$ BEGIN ${insert}; END $$`, insert);
    await load(db, { table: 'arrived', sqlAfter }, people([]), { file });
    expect(await rowsOf('arrived')).toEqual([`1 ${file.fileName}`]);
  });

  test('gives the next attempt the receipt of one that committed', async () => {
    const instanceId = unique('instance');
    const first = openTarget(db, { table: 'once' }, { instanceId, fence: 1 });
    expect(await first.settle(instanceId)).toBeNull();
    await first.stage(people('1,a\n'));
    const receipt = { ...first.receipt, mark: "2017-01-01 \\ it's 🧵" };
    await first.commit(receipt);
    expect(await openTarget(db, { table: 'once' }, { instanceId, fence: 2 }).settle(instanceId)).toEqual(
      receipt,
    );
    expect(await openTarget(db, { table: 'once' }, { fence: 3 }).settle(instanceId)).toEqual(receipt);
  });

  test('lets a successor past a frozen runner, which cannot commit when it wakes', async () => {
    const instanceId = unique('instance');
    const end = { table: 'fenced', write: 'merge' as const, key: ['id'] };
    const frozen = openTarget(db, end, { instanceId, fence: 1 });
    await frozen.settle(instanceId);
    await frozen.stage(people('1,frozen\n2,frozen\n'));

    await load(db, end, people('1,successor\n'), { instanceId, fence: 2 });
    await expect(frozen.commit(frozen.receipt)).rejects.toMatchObject({ code: 'unavailable' });
    await frozen.close();
    expect(await rowsOf('fenced')).toEqual(['1 successor']);
  });

  test('does not let a runner that starts late disturb its successor', async () => {
    const instanceId = unique('instance');
    const successor = openTarget(db, { table: 'late' }, { instanceId, fence: 5 });
    await successor.settle(instanceId);
    await expect(load(db, { table: 'late' }, people('1,late\n'), { instanceId, fence: 4 })).rejects.toThrow(
      'taken over',
    );
    await successor.stage(people('1,successor\n'));
    await expect(successor.commit({ ...successor.receipt, fence: 4 })).rejects.toThrow('taken over');
    await successor.commit(successor.receipt);
    expect(await rowsOf('late')).toEqual(['1 successor']);
  });

  test("prunes a task's old receipts, and much older ones of any task", async () => {
    await load(db, { table: 'pruned' }, people('1,a\n'));
    const old = (id: string, task: string, days: number) =>
      `('${id}', '${task}', 1, CURRENT_TIMESTAMP - INTERVAL '${days}' DAY)`;
    await db.sql(`INSERT INTO heddle_receipts (instance_id, task_id, fence, settled_at) VALUES
      ${[old('p1', 'mine', 29), old('p2', 'mine', 31), old('p3', 'other', 31), old('p4', 'other', 401)].join()}`);
    await load(db, { table: 'pruned' }, people('2,b\n'), { taskId: 'mine' });
    const left = await db.sql(
      "SELECT instance_id FROM heddle_receipts WHERE instance_id LIKE 'p_' ORDER BY 1",
    );
    expect(left.flat()).toEqual(['p1', 'p3']);
  });

  test('lets first loads into a new database and table run at once', async ({ onTestFinished }) => {
    const fresh = await createDatabase(type);
    onTestFinished(() => fresh.drop());
    await Promise.all([1, 2, 3, 4].map((id) => load(fresh, { table: 'raced' }, people(`${id},a\n`))));
    expect(await fresh.sql('SELECT COUNT(*) FROM raced')).toEqual([['4']]);
  });

  test('leaves the rows of one replace, when two run at once', async () => {
    await load(db, { table: 'turns' }, people('0,a\n'));
    await Promise.all(
      [1, 2, 3].map((id) => load(db, { table: 'turns', write: 'replace' }, people(`${id},a\n`))),
    );
    expect(await rowsOf('turns')).toHaveLength(1);
  });

  test('fails for a retry when a lock times out', async () => {
    await load(db, { table: 'locked' }, people('1,a\n'));
    const other = await db.connect();
    await other.execute('BEGIN');
    await other.execute("UPDATE locked SET name = 'b'");
    const sqlBefore = pick("SET lock_timeout = '10ms'", 'SET innodb_lock_wait_timeout = 1');
    await expect(
      load(db, { table: 'locked', write: 'replace', sqlBefore }, people('2,c\n')),
    ).rejects.toMatchObject({
      code: 'unavailable',
      message: expect.stringMatching(/lock.* timeout/i),
    });
    await other.close();
  });
});
