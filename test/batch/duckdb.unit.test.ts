import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { once } from 'node:events';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { DuckDb, SpareProcess } from '../../src/adapters/duckdb/index.ts';
import { descendantsOf } from '../stack/processes.ts';

const ENDLESS = 'SELECT count(*) FROM range(1000000000000000) WHERE hash(range) = 0';

function open(signal = new AbortController().signal, spare?: SpareProcess) {
  const dir = mkdtempSync(join(tmpdir(), 'heddle-duckdb-'));
  const db = new DuckDb({ memoryMb: 64, threads: 1 }, dir, signal, spare && (() => spare.take()));
  onTestFinished(() => db.close().then(() => rmSync(dir, { recursive: true })));
  return db;
}

test('it spills what its memory cannot hold, fetches no extension, and knows no secret', async () => {
  vi.stubEnv('HEDDLE_SECRET_KEY', 'a secret');
  const db = open();
  await db.query("CREATE TABLE big AS SELECT md5(range::VARCHAR) || repeat('x', 500) FROM range(200000)");
  expect(await db.count('SELECT count(*) FROM duckdb_temporary_files()')).toBeGreaterThan(0);
  expect(
    await db.query(
      "SELECT current_setting('autoinstall_known_extensions') OR current_setting('autoload_known_extensions') AS fetches",
    ),
  ).toEqual([{ fetches: false }]);
  if (process.platform === 'linux')
    expect(readFileSync(`/proc/${db.start().pid}/environ`, 'utf8')).not.toContain('a secret');
  await expect(db.query('SELECT list(big) FROM big')).rejects.toMatchObject({
    code: 'invalid',
    hint: expect.stringContaining('memoryMb'),
  });
});

test("a spare process takes its run's settings, and serves no second run", async () => {
  const spare = new SpareProcess();
  spare.prepare();
  const [first, second] = [open(undefined, spare), open(undefined, spare)];
  await first.query('CREATE TABLE own AS SELECT 1');
  expect(await first.count("SELECT current_setting('threads')")).toBe(1);
  expect(await second.count('SELECT count(*) FROM duckdb_tables()')).toBe(0);
});

test('a spare process ends when it is closed, and none is made after that', async () => {
  const before = await descendantsOf(process.pid);
  const started = async () => (await descendantsOf(process.pid)).filter((pid) => !before.includes(pid));
  const spare = new SpareProcess();
  spare.prepare();
  expect(await started()).toHaveLength(1);
  spare.close();
  await expect.poll(started).toEqual([]);
  spare.prepare();
  expect(await started()).toEqual([]);
});

test('an abort kills it in the middle of a query', async () => {
  const controller = new AbortController();
  const db = open(controller.signal);
  await db.query('SELECT 1');
  const [running, exit] = [
    db.query(ENDLESS),
    new Promise((resolve) => db.start().on('exit', (_, signal) => resolve(signal))),
  ];
  controller.abort(new Error('canceled'));
  await expect(running).rejects.toThrow('canceled');
  expect(await exit).toBe('SIGKILL');
});

test('it ends itself in the middle of a query when its parent is gone', async () => {
  const db = open();
  await db.query('SELECT 1');
  db.query(ENDLESS).catch(() => {});
  const exit = once(db.start(), 'exit');
  db.start().disconnect();
  expect(await exit).toEqual([null, 'SIGKILL']);
});
