import { once } from 'node:events';
import { connect, createServer, type AddressInfo } from 'node:net';
import { describe, expect, onTestFinished, test } from 'vitest';
import type { TaskSpec } from '../../src/contract/batch/task.ts';
import { freePort } from '../../src/stack/index.ts';
import { refusal, unique, useHeddle } from '../support/heddle.ts';
import { logOf } from './copy-fixtures.ts';
import { useDatabase, type TestDatabase } from './database-fixtures.ts';
import { runAgain, runTask, untilInstance } from './fixtures.ts';

const heddle = useHeddle({ kafka: false });
const databases = { postgres: useDatabase('postgres', heddle), mysql: useDatabase('mysql', heddle) };

/** The database as another system, with some of its settings changed. */
async function variantOf({ system }: TestDatabase, change: object): Promise<string> {
  const body = { ...system, name: unique('system'), config: { ...system.config, ...change } };
  return (await heddle.api.call('systems.create', { body })).name;
}

/** A port that passes a COMMIT on, and cuts the connection in place of the answer. */
async function losingCommits(port: number): Promise<number> {
  const server = createServer({ noDelay: true }, (client) => {
    const upstream = connect({ port, host: '127.0.0.1', noDelay: true });
    let committing = false;
    client.on('data', (bytes) => {
      committing = bytes.includes('COMMIT');
      upstream.write(bytes);
    });
    upstream.on('data', (bytes) => (committing ? client.destroy() : client.write(bytes)));
    client.on('error', () => {}).on('close', () => upstream.destroy());
    upstream.on('error', () => {}).on('close', () => client.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return (server.address() as AddressInfo).port;
}

describe.each(['postgres', 'mysql'] as const)('%s', (type) => {
  const db = databases[type];
  const pick = <T>(postgres: T, mysql: T) => ({ postgres, mysql })[type];
  const runSql = (sql: string, spec: Partial<TaskSpec> = {}) =>
    runTask(heddle, { type: 'sql', target: { system: db.name }, sql, ...spec });
  const values = async (select: string) => (await db.sql(select)).flat();

  test('has a connection test that names the version, or what to check', async () => {
    const tried = async (change: object) => {
      const params = { name: await variantOf(db, change) };
      return (await heddle.api.call('systems.test', { params })).checks[0];
    };
    const failed = (hint: string) => ({ passed: false, hint: expect.stringContaining(hint) });
    expect(await tried({})).toMatchObject({ passed: true, detail: expect.stringMatching(/SQL \d+\.\d+/) });
    expect(await tried({ password: 'wrong-secret' })).toMatchObject(failed('user and password'));
    expect(await tried({ database: 'absent' })).toMatchObject(failed('case-sensitive'));
    expect(await tried({ port: await freePort() })).toMatchObject(failed('the host and the port'));
  });

  test.each([
    ['/source/table', { table: 'a.b.c' }, {}],
    ['/source/query', { query: 'SELECT 1; DROP TABLE a' }, {}],
    ['/target/sqlAfter', { table: 'a' }, { sqlAfter: 'DELETE FROM b; rollback' }],
    ['/target/key', { table: 'a' }, { write: 'merge' as const }],
  ])('refuses a task for its %s', async (path, source, target) => {
    const ends = {
      source: { system: db.name, ...source },
      target: { system: db.name, table: 'b', ...target },
    };
    const body = { name: unique('task'), type: 'copy', ...ends };
    expect((await refusal(heddle.api.call('tasks.create', { body }))).errors).toMatchObject([{ path }]);
  });

  test('is copied to the other database by watermark, and named as in OpenLineage', async () => {
    const other = pick(databases.mysql, databases.postgres);
    await db.sql(
      `CREATE TABLE orders (id int, amount decimal(20,10), code varchar(9), paid boolean, at ${pick('timestamptz', 'timestamp(6)')})`,
      "INSERT INTO orders VALUES (1, 1884518522.1684267241, '00501', TRUE, '2017-01-01 00:00:00.00001')",
    );
    const { name, run } = await runTask(heddle, {
      source: { system: db.name, table: 'orders' },
      target: { system: other.name, table: 'copied' },
      incremental: { by: 'watermark', column: 'at', key: ['id'] },
    });
    expect(run).toMatchObject({ error: null, rows: 1 });
    expect(Object.values(run.sourceList)).toEqual([
      {
        namespace: `${type}://127.0.0.1:${db.system.config.port}`,
        name: pick(`${db.name}.public.orders`, `${db.name}.orders`),
        system: db.name,
      },
    ]);

    await db.sql("INSERT INTO orders VALUES (2, NULL, '', FALSE, '2017-01-01 00:00:00.00001')");
    expect((await runAgain(heddle, name)).run).toMatchObject({ error: null, rows: 1 });
    expect(await other.sql('SELECT amount, code, paid FROM copied ORDER BY id')).toEqual([
      ['1884518522.1684267241', '00501', pick('1', 't')],
      [null, '', pick('0', 'f')],
    ]);
  });

  test("runs a sql task's statements, counts their rows and logs their notices", async () => {
    await db.sql('CREATE TABLE counted (id int)');
    const { run } = await runSql(`INSERT INTO counted VALUES (1), (2), (3); SELECT * FROM counted;
      DELETE FROM counted WHERE id = 1; DROP TABLE IF EXISTS ghost; -- done`);
    expect(run).toMatchObject({ status: 'SUCCEEDED', rows: 4 });
    expect(await logOf(heddle, run)).toMatch(/SQL: .*ghost/);
  });

  test('undoes a sql task whose last statement is wrong, and does not retry it', async () => {
    await db.sql('CREATE TABLE undone (id int)');
    const sql = 'BEGIN; INSERT INTO undone VALUES (1); DELETE FROM absent; COMMIT;';
    const { instance, run } = await runSql(sql, { attempts: 3 });
    expect(instance).toMatchObject({ status: 'FAILED', executions: [run.id] });
    expect(run.error).toMatch(/statement 2 of 2.*absent/);
    expect(await values('SELECT id FROM undone')).toEqual([]);
  });

  test('runs a sql task once when the answer to its commit is lost', async () => {
    await db.sql('CREATE TABLE doubted (id int)');
    const system = await variantOf(db, { port: await losingCommits(db.system.config.port!) });
    const spec = { target: { system }, attempts: 2, retryDelaySeconds: 0 };
    const { instance } = await runSql('INSERT INTO doubted VALUES (1)', spec);
    expect(instance).toMatchObject({ status: 'SUCCEEDED', rows: 1, executions: { length: 2 } });
    expect(await values('SELECT id FROM doubted')).toEqual(['1']);
  });

  test('runs statements that cannot be in a transaction, each once', async () => {
    await db.sql('CREATE TABLE tidied (id int)');
    const body = 'BEGIN INSERT INTO tidied VALUES (2); COMMIT; END';
    const create = pick(
      `CREATE PROCEDURE p() LANGUAGE plpgsql AS $$ ${body} $$`,
      `CREATE PROCEDURE p() ${body}`,
    );
    const tidy = pick('VACUUM tidied', 'OPTIMIZE TABLE tidied');
    for (const sql of [
      `INSERT INTO tidied VALUES (1); ${create}; CALL p()`,
      `INSERT INTO tidied VALUES (3); COMMIT; ${tidy}`,
      tidy,
    ]) {
      expect((await runSql(sql)).run).toMatchObject({ status: 'SUCCEEDED', error: null });
    }
    expect(await values('SELECT id FROM tidied ORDER BY id')).toEqual(['1', '2', '3']);
  });

  test('gives a sql task windows that meet', async () => {
    const time = pick('timestamp', 'datetime(6)');
    await db.sql(`CREATE TABLE windows (a ${time}, b ${time})`);
    const sql = 'INSERT INTO windows VALUES ({windowFrom}, {windowBefore})';
    await runAgain(heddle, (await runSql(sql, { incremental: { by: 'window' } })).name);
    const [first, firstEnd, second] = await values('SELECT a, b FROM windows ORDER BY a');
    expect(first).toMatch(/^0001-01-01 00:00:00/);
    expect(second).toBe(firstEnd);
  });

  test("stops a sql task's statement when it is canceled", async () => {
    const sql = pick('SELECT pg_sleep(61)', 'SELECT SLEEP(61)');
    const running = () =>
      values(
        pick(
          `SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND query = '${sql}'`,
          `SELECT id FROM information_schema.processlist WHERE db = DATABASE() AND info = '${sql}'`,
        ),
      );
    const body = { name: unique('task'), type: 'sql', target: { system: db.name }, sql };
    const { name } = await heddle.api.call('tasks.create', { body });
    const { id } = await heddle.api.call('tasks.run', { params: { name }, body: {} });
    await expect.poll(running).toHaveLength(1);
    await heddle.api.call('task-instances.cancel', { params: { id }, body: {} });
    await untilInstance(heddle, id, 'CANCELED');
    await expect.poll(running, { timeout: 5000 }).toEqual([]);
  });
});

test('MySQL asks for TLS, or for leave to take its key on trust, before a first sign-in', async () => {
  const { mysql } = databases;
  const user = unique('user');
  await mysql.sql(`CREATE USER '${user}' IDENTIFIED BY 'local-only'`);
  onTestFinished(async () => {
    await mysql.sql(`DROP USER '${user}'`);
  });
  const params = { name: await variantOf(mysql, { user, allowPublicKeyRetrieval: undefined }) };
  expect((await heddle.api.call('systems.test', { params })).checks[0]?.hint).toContain(
    'allowPublicKeyRetrieval',
  );
});

test('a user who may not create the table of receipts is told so', async () => {
  const { postgres } = databases;
  const user = unique('user').replace('-', '_');
  await postgres.sql(
    `CREATE ROLE ${user} LOGIN PASSWORD 'local-only'`,
    `CREATE SCHEMA ${user}`,
    `GRANT USAGE ON SCHEMA ${user} TO ${user}`,
    `ALTER ROLE ${user} SET search_path = ${user}`,
  );
  onTestFinished(async () => {
    await postgres.sql(`DROP SCHEMA ${user}`, `DROP ROLE ${user}`);
  });
  const target = { system: await variantOf(postgres, { user }) };
  const { run } = await runTask(heddle, { type: 'sql', target, sql: 'SELECT 1' });
  expect(run.error).toMatch(/cannot create its table .*heddle_receipts.*permission denied/);
});
