import { describe, expect, it, onTestFinished } from 'vitest';
import type { PipelineSpec } from '../../src/contract/pipelines/pipeline.ts';
import { freePort } from '../../src/stack/index.ts';
import { useDatabase, type TestDatabase } from '../batch/database-fixtures.ts';
import { refusal, unique, useHeddle } from '../support/heddle.ts';

const heddle = useHeddle({ connect: true });
const pg = useDatabase('postgres', heddle);
const my = useDatabase('mysql', heddle);

const tablesOf = async (name: string, query = {}) =>
  (await heddle.api.call('systems.tables', { params: { name }, query })).items;

describe("a system's tables", () => {
  it("lists PostgreSQL's, without views and partitions", async () => {
    await pg.sql(
      'CREATE SCHEMA listed',
      'CREATE TABLE listed."a.b" (x numeric(5,2), y text, z int NOT NULL, PRIMARY KEY (y, x))',
      'CREATE TABLE listed.parted (id int) PARTITION BY RANGE (id)',
      'CREATE TABLE listed.part PARTITION OF listed.parted DEFAULT',
      'CREATE VIEW listed.seen AS SELECT 1',
      'INSERT INTO listed.parted SELECT generate_series(1, 7)',
      'ANALYZE listed.part',
    );
    expect(await tablesOf(pg.name, { schema: 'listed' })).toMatchObject([
      {
        table: 'listed."a.b"',
        estimatedRows: null,
        primaryKey: ['y', 'x'],
        columns: [{ name: 'x', type: 'numeric(5,2)' }, { name: 'y' }, { name: 'z', nullable: false }],
      },
      { table: 'listed.parted', estimatedRows: 7, primaryKey: [] },
    ]);
    expect(await tablesOf(pg.name, { schema: "listed' OR true --" })).toEqual([]);
  });

  it("lists MySQL's", async () => {
    await my.sql(
      'CREATE TABLE listed (x decimal(5,2), y varchar(9), z int unsigned, PRIMARY KEY (y, x))',
      'CREATE VIEW listed_view AS SELECT 1',
    );
    expect(await tablesOf(my.name, { q: 'listed' })).toMatchObject([
      {
        table: `${my.name}.listed`,
        primaryKey: ['y', 'x'],
        columns: [{ name: 'x' }, { name: 'y' }, { name: 'z', type: 'int unsigned', nullable: true }],
      },
    ]);
    expect(await tablesOf(my.name, { q: 'listed', schema: my.name })).toHaveLength(1);
  });

  it('refuses a system that is no database', async () => {
    await heddle.api.call('systems.create', {
      body: { name: 'lake', type: 'files', config: { root: 'lake' } },
    });
    expect((await refusal(tablesOf('lake'))).detail).toMatch(/has no tables/);
  });
});

type Draft = Pick<PipelineSpec, 'source' | 'target' | 'tables' | 'deletes'>;

const check = (body: Draft) => heddle.api.call('pipelines.checkSpec', { body });
const failuresOf = async (draft: Draft) => (await check(draft)).checks.filter(({ passed }) => !passed);

/** A system that signs in to the database as a new user, who has only what `grants` gives. */
async function asNewUser(database: TestDatabase, grants: (user: string) => string[]) {
  const user = unique('user').replace('-', '_');
  const isPostgres = database.system.type === 'postgres';
  await database.sql(
    `CREATE USER ${user} ${isPostgres ? 'PASSWORD' : 'IDENTIFIED BY'} 'secret'`,
    ...grants(user),
  );
  onTestFinished(async () => {
    await database.sql(...(isPostgres ? [`DROP OWNED BY ${user} CASCADE`] : []), `DROP USER ${user}`);
  });
  const config = { ...database.system.config, user, password: 'secret' };
  await heddle.api.call('systems.create', { body: { ...database.system, name: user, config } });
  return { system: user };
}

describe("a pipeline's checks", () => {
  it('refuse one from PostgreSQL to MySQL until the SQL that they give has been run', async () => {
    await pg.sql(
      'CREATE SCHEMA shop',
      'CREATE TABLE shop."No key" (id int NOT NULL)',
      'CREATE TABLE shop.nothing (id int PRIMARY KEY)',
      'ALTER TABLE shop.nothing REPLICA IDENTITY NOTHING',
      'CREATE UNLOGGED TABLE shop.unlogged (id int PRIMARY KEY)',
      'CREATE TABLE shop.deferred (id int PRIMARY KEY DEFERRABLE)',
      'CREATE TABLE shop.parted (id int PRIMARY KEY) PARTITION BY RANGE (id)',
      'CREATE TABLE shop.part PARTITION OF shop.parted DEFAULT',
      'CREATE UNIQUE INDEX other ON shop.part (id)',
      'ALTER TABLE shop.part REPLICA IDENTITY USING INDEX other',
    );
    await my.sql('CREATE TABLE parted (id int)');
    const draft = {
      source: await asNewUser(pg, () => []),
      target: await asNewUser(my, (user) => [`GRANT SELECT ON ${my.name}.* TO ${user}`]),
      tables: ['"No key"', 'nothing', 'unlogged', 'deferred', 'parted'].map((name) => ({
        source: `shop.${name}`,
      })),
    };
    const failures = await failuresOf(draft);
    expect(failures.filter(({ name }) => !name.endsWith('privileges'))).toMatchObject([
      { name: 'log', table: 'shop.unlogged' },
      { name: 'primary-keys', table: 'shop."No key"' },
      { name: 'primary-keys', table: 'shop.parted', detail: expect.stringContaining('The target') },
      { name: 'replica-identity', table: 'shop.deferred' },
      { name: 'replica-identity', table: 'shop.nothing' },
      {
        name: 'replica-identity',
        table: 'shop.parted',
        sql: 'ALTER TABLE "shop"."part" REPLICA IDENTITY FULL;',
      },
    ]);
    const problem = await refusal(
      heddle.api.call('pipelines.create', { body: { name: 'refused', ...draft } }),
    );
    expect(problem).toMatchObject({ status: 422, hint: expect.stringContaining('SET LOGGED') });
    expect(problem.errors).toHaveLength(failures.filter(({ blocking }) => blocking).length);
    expect((await heddle.api.call('pipelines.list', {})).total).toBe(0);

    for (const { sql } of failures) await (sql!.includes('`') ? my : pg).sql(sql!);
    const { passed, checks } = await check(draft);
    expect([passed, checks.length, checks.filter((each) => !each.passed)]).toEqual([true, 11, []]);
    expect(await failuresOf({ ...draft, deletes: 'flagged' })).toContainEqual(
      expect.objectContaining({ name: 'replica-identity', table: 'shop.unlogged', blocking: true }),
    );
  });

  it('do the same from MySQL to PostgreSQL, and count the rights of a role', async () => {
    await my.sql('CREATE TABLE a (id int PRIMARY KEY)', 'CREATE TABLE b (id int PRIMARY KEY)');
    await pg.sql('CREATE SCHEMA dw', 'CREATE TABLE dw.a (id int PRIMARY KEY)');
    const role = unique('role').replace('-', '_');
    await my.sql(`CREATE ROLE ${role}`, `GRANT SELECT ON ${my.name}.a TO ${role}`);
    onTestFinished(async () => {
      await my.sql(`DROP ROLE ${role}`);
    });
    const draft = {
      source: await asNewUser(my, (user) => [
        `GRANT INSERT ON ${my.name}.* TO ${user}`,
        `GRANT ${role} TO ${user}`,
        `SET DEFAULT ROLE ALL TO ${user}`,
      ]),
      target: await asNewUser(pg, () => []),
      tables: [
        { source: 'a', target: 'dw.a' },
        { source: 'b', target: 'fresh.b' },
      ],
    };
    const failures = await failuresOf(draft);
    expect(failures.map(({ sql }) => sql!.replace(/ TO .*/, ''))).toEqual([
      'GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.*',
      `GRANT SELECT ON \`${my.name}\`.\`b\``,
      'GRANT USAGE ON SCHEMA "dw"',
      `GRANT CREATE ON DATABASE "${pg.name}"`,
      'GRANT SELECT, INSERT, UPDATE, DELETE ON TABLE "dw"."a"',
      'ALTER TABLE "dw"."a" OWNER',
    ]);
    for (const { sql } of failures) await (sql!.includes('`') ? my : pg).sql(sql!);
    expect(await failuresOf(draft)).toEqual([]);
  });

  it('report a target that is out of reach, which a write answers with 503', async () => {
    const config = { ...my.system.config, port: await freePort() };
    await heddle.api.call('systems.create', { body: { ...my.system, name: 'gone', config } });
    await pg.sql('CREATE TABLE fine (id int PRIMARY KEY)');
    const draft = { source: { system: pg.name }, target: { system: 'gone' }, tables: [{ source: 'fine' }] };
    expect(await failuresOf(draft)).toMatchObject([
      { name: 'connection', blocking: true, fix: expect.stringContaining('host') },
    ]);
    expect(
      (await refusal(heddle.api.call('pipelines.create', { body: { name: 'gone', ...draft } }))).status,
    ).toBe(503);
  });
});
