import { describe, expect, it } from 'vitest';
import { dropSlot } from '../../src/features/databases/index.ts';
import { useDatabase } from '../batch/database-fixtures.ts';
import { refusal, useHeddle } from '../support/heddle.ts';

const heddle = useHeddle({ kafka: false });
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

it('drops a slot and its publication, and does not mind that they are gone', async () => {
  await pg.sql(`CREATE PUBLICATION ${pg.name}`);
  await pg.sql(`SELECT pg_create_logical_replication_slot('${pg.name}', 'pgoutput')`);
  const drop = () => dropSlot(pg.system, { slot: pg.name, publication: pg.name });
  await drop().then(drop);
  expect(
    await pg.sql(
      `SELECT slot_name FROM pg_replication_slots WHERE slot_name = '${pg.name}' UNION SELECT pubname FROM pg_publication`,
    ),
  ).toEqual([]);
});
