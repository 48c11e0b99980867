import { describe, expect, it, type TestContext } from 'vitest';
import type { Pipeline, PipelineSpec } from '../../src/contract/pipelines/pipeline.ts';

import { dialects } from '../../src/features/databases/index.ts';
import { createDatabase, type DatabaseType, type TestDatabase } from '../batch/database-fixtures.ts';
import { openCluster } from '../kafka/fixtures.ts';
import { refusal, startHeddle, unique, useHeddle, type TestHeddle } from '../support/heddle.ts';
import { stack } from '../support/stack.ts';
import { until as waitUntil } from '../support/until.ts';
import { fetchConnect } from '../support/worker.ts';
import { rowsOf, typedTable } from './sync-values.ts';

const shared = useHeddle({ connect: true });
const PATIENCE_MS = 150_000;
const RUNNING = { status: 'RUNNING', settled: true, error: null } as const;

const eventually = (check: () => Promise<unknown>) => waitUntil(check, PATIENCE_MS);

/** Two databases and a pipeline's name, which are removed when the test ends. */
async function useSync(
  context: TestContext,
  from: DatabaseType,
  to: DatabaseType,
  heddle: TestHeddle = shared,
) {
  const [source, target] = await Promise.all([createDatabase(from, heddle), createDatabase(to, heddle)]);
  for (const database of [source, target])
    if (database.system.type === 'mysql') await database.sql('SET NAMES utf8mb4');
  const params = { name: unique('sync') };
  const read = () => heddle.api.call('pipelines.get', { params });
  const untilGone = () =>
    eventually(async () => expect(await heddle.db.collection('resources').findOne(params)).toBeNull());
  context.onTestFinished(async () => {
    await heddle.api.call('pipelines.delete', { params }).catch(() => {});
    await untilGone();
    await Promise.all([source.drop(), target.drop()]);
  }, PATIENCE_MS);
  const ends = { source: { system: source.name }, target: { system: target.name } };
  return {
    source,
    target,
    params,
    ends,
    read,
    untilGone,
    put: (spec: Omit<PipelineSpec, 'name' | 'source' | 'target'>) =>
      heddle.api.call('pipelines.put', { params, body: { ...ends, ...spec } }),
    until: (expected: Partial<Pipeline>) =>
      eventually(async () => expect(await read()).toMatchObject(expected)),
  };
}

/** The number of records in each of the pipeline's topics, by the name after its prefix. */
async function topicsOf({ topicPrefix }: Pipeline): Promise<Record<string, number>> {
  const kafka = openCluster({ brokers: stack().kafkaBrokers });
  const topics = [...(await kafka.metadata()).topics.values()].filter(({ name }) =>
    name.startsWith(topicPrefix),
  );
  const ends = await kafka
    .edges(
      topics.flatMap(({ partitions }) => partitions),
      'latest',
    )
    .finally(() => kafka.close());
  return Object.fromEntries(ends.map(({ topic, offset }) => [topic.slice(topicPrefix.length + 1), offset]));
}

const ids = async (database: TestDatabase, table: string) =>
  (await database.sql(`SELECT id FROM ${table} ORDER BY id`)).flat().map(Number);

describe.concurrent('a pipeline', { timeout: 400_000 }, () => {
  it.for([
    ['postgres', 'postgres', 'physical'],
    ['mysql', 'mysql', 'physical'],
    ['postgres', 'mysql', 'flagged'],
    ['mysql', 'postgres', 'flagged'],
  ] as const)('keeps %s and %s equal, with %s deletes', async ([from, to, deletes], context) => {
    const { source, target, put, until, read } = await useSync(context, from, to);
    const typed = typedTable(from, to);
    const flagged = deletes === 'flagged';
    const items = dialects[from].quote('Order Items');
    const renamed = dialects[to].quote('ods_Order Items');
    const small = [items, 'eu', 'us', 'vacant', 'late'];
    await source.sql(
      ...typed.create,
      ...small.map((table) => `CREATE TABLE ${table} (id int PRIMARY KEY, n int, body text)`),
      'ALTER TABLE eu ADD vat int',
      ...(from === 'postgres' ? [`ALTER TABLE ${items} ALTER body SET STORAGE EXTERNAL`] : []),
      ...(from === 'postgres' && flagged ? ['typed', ...small] : []).map(
        (t) => `ALTER TABLE ${t} REPLICA IDENTITY FULL`,
      ),
      typed.insert(0),
      `INSERT INTO ${items} VALUES (1, 1, repeat('long', 5000)), (2, 2, repeat('more', 5000)), (3, 3, 'c')`,
      "INSERT INTO eu VALUES (1, 1, 'eu', 19), (2, 2, 'eu', 19)",
      "INSERT INTO us VALUES (1, 1, 'us'), (2, 2, 'us')",
      "INSERT INTO late VALUES (1, 1, 'a'), (2, 2, 'b')",
    );
    const tables = [
      { source: 'typed' },
      { source: items, target: 'ods_{table}' },
      { source: 'eu', target: 'orders' },
      { source: 'us', target: 'orders' },
      { source: 'vacant' },
    ];
    const columns = ['id', 'n', 'body'];
    const live = (table: string) => (flagged ? `(SELECT * FROM ${table} WHERE NOT _deleted) AS live` : table);
    const untilEqual = (sourceTable: string, targetTable: string, compared: string[]) =>
      eventually(async () =>
        expect(await rowsOf(target, live(targetTable), compared)).toEqual(
          await rowsOf(source, sourceTable, compared),
        ),
      );
    const schema = from === 'mysql' ? source.name : 'public';
    const both = `(SELECT id, '${schema}.eu' AS _origin, n, body FROM eu UNION SELECT id, '${schema}.us', n, body FROM us) AS u`;
    const untilAllEqual = async () => {
      await untilEqual('typed', 'typed', typed.columns);
      await untilEqual(items, renamed, columns);
      await untilEqual(both, 'orders', ['id', '_origin', 'n', 'body']);
    };

    await put({ tables, deletes });
    await until(RUNNING);
    await untilAllEqual();
    expect(await ids(target, 'vacant')).toEqual([]);
    await expect(target.sql('SELECT vat FROM orders')).rejects.toThrow(/vat/);

    await source.sql(
      typed.insert(10),
      'UPDATE typed SET c_note = NULL, c_counter = NULL WHERE id = 2',
      `UPDATE ${items} SET n = 10 WHERE id = 1`,
      `UPDATE ${items} SET id = 20 WHERE id = 2`,
      `DELETE FROM ${items} WHERE id = 3`,
      'DELETE FROM eu WHERE id = 1',
      'UPDATE us SET n = 9 WHERE id = 2',
    );
    await untilAllEqual();

    if (flagged) {
      const gone = await target.sql(`SELECT id, n, length(body) FROM ${renamed} WHERE _deleted ORDER BY id`);
      expect(gone).toEqual([
        ['2', '2', '20000'],
        ['3', '3', '1'],
      ]);
    } else {
      await source.sql(
        'TRUNCATE typed',
        typed.insert(20),
        'TRUNCATE eu',
        "INSERT INTO us VALUES (5, 5, 'us')",
      );
      await untilEqual('typed', 'typed', typed.columns);
      // A TRUNCATE of one origin is skipped, as it would remove the rows of the others.
      await eventually(async () => expect(await ids(target, 'orders')).toEqual([1, 2, 2, 5]));
    }

    await source.sql(
      `ALTER TABLE ${items} ADD exact ${from === 'postgres' ? 'numeric' : 'bigint unsigned'},
         ADD grade varchar(9) NOT NULL DEFAULT 'it''s'`,
      `INSERT INTO ${items} VALUES (4, 4, 'd', 18446744073709551615, 'new')`,
    );
    columns.push('exact', 'grade');
    await untilEqual(items, renamed, columns);
    if (flagged) return;

    await until(RUNNING);
    const before = await topicsOf(await read());
    await put({ tables: [...tables.slice(0, -1), { source: 'late' }], deletes });
    let writes = 0;
    await eventually(async () => {
      const id = 100 + writes++;
      await source.sql(
        `INSERT INTO late VALUES (${id}, 0, 'w')`,
        `DELETE FROM late WHERE id = ${id - 2}`,
        `INSERT INTO ${items} (id) VALUES (${id})`,
      );
      expect(await read()).toMatchObject(RUNNING);
    });
    await untilEqual('late', 'late', ['id', 'n', 'body']);
    await untilEqual(items, renamed, columns);
    const after = await topicsOf(await read());
    expect(after[`${schema}.typed`]).toBe(before[`${schema}.typed`]);
    expect([before, after].map((topics) => `${schema}.vacant` in topics)).toEqual([true, false]);
    expect((await read()).jobs.map(({ role }) => role)).not.toContain('copy');

    // No change in the log gives the old rows their values in a renamed column.
    await source.sql('ALTER TABLE late RENAME COLUMN body TO words');
    await untilEqual('late', 'late', ['id', 'n', 'words']);
  });

  it("follows MySQL's log alone", async (context) => {
    const { source, target, put, until } = await useSync(context, 'mysql', 'postgres');
    await source.sql('CREATE TABLE t (id int PRIMARY KEY)', 'INSERT INTO t VALUES (1)');
    await put({ tables: [{ source: 't' }], mode: 'follow' });
    await until(RUNNING);
    await source.sql('INSERT INTO t VALUES (2), (3)', 'DELETE FROM t WHERE id = 2');
    await eventually(async () => expect(await ids(target, 't')).toEqual([3]));
  });

  it('owns its jobs, takes tables by pattern, pauses, and is removed across a crash', async (context) => {
    const heddle = await startHeddle({ connect: true });
    context.onTestFinished(() => heddle.stop());
    const sync = await useSync(context, 'postgres', 'postgres', heddle);
    const { source, target, params, put, until, read } = sync;
    await source.sql(
      'CREATE SCHEMA shop',
      'CREATE TABLE shop.log_a (id int PRIMARY KEY) PARTITION BY RANGE (id)',
      'CREATE TABLE shop.part PARTITION OF shop.log_a DEFAULT',
      'CREATE TABLE shop.log_old (id int PRIMARY KEY)',
      'CREATE TABLE shop.log_keyless (id int)',
      'INSERT INTO shop.log_a VALUES (1)',
    );
    expect(await refusal(put({ tables: [{ source: 'shop.log_keyless' }] }))).toMatchObject({
      status: 422,
      hint: expect.stringMatching(/primary key/i),
    });
    expect((await refusal(put({ tables: [{ source: 'shop.none' }] }))).errors).toMatchObject([
      { path: '/tables/0/source' },
    ]);

    const spec = { tables: [{ pattern: 'shop.log_*', exclude: ['shop.*_old'] }], mode: 'follow' as const };
    expect(await heddle.api.call('pipelines.checkSpec', { body: { ...sync.ends, ...spec } })).toMatchObject({
      passed: true,
      tables: [{ source: 'shop.log_a', target: 'shop.log_a', origin: false }],
    });
    await put(spec);
    await until({
      ...RUNNING,
      tableCount: 1,
      warnings: ['shop.log_keyless has no primary key.'],
    });
    expect((await refusal(put({ ...spec, deletes: 'flagged' }))).detail).toBe('deletes: cannot change');
    const { revision } = await heddle.api.call('pipelines.put', { params, body: await read() });
    expect(revision).toBe(1);

    const job = { name: `${params.name}-source` };
    const view = await heddle.api.call('jobs.get', { params: job });
    expect(view).toMatchObject({ ownedBy: { kind: 'Pipeline', ...params }, managed: true, drift: null });
    for (const request of [
      () => heddle.api.call('jobs.put', { params: job, body: view }),
      () => heddle.api.call('jobs.delete', { params: job }),
      () => heddle.api.call('jobs.pause', { params: job }),
    ])
      expect((await refusal(request())).status).toBe(409);
    const exported = (await heddle.api.call('resources.export', {})).items;
    expect(exported.filter(({ name }) => String(name).startsWith(params.name))).toMatchObject([
      { kind: 'Pipeline' },
    ]);
    const stored = await heddle.db.collection('pipeline_states').find().toArray();
    const sink = await heddle.api.call('jobs.get', { params: { name: `${params.name}-sink` } });
    expect(JSON.stringify([view, sink, stored, heddle.logs])).not.toContain(stack().postgres.password);
    expect(Object.values({ ...view.sourceList, ...sink.targetList }).map(({ name }) => name)).toEqual([
      `${source.name}.shop.log_a`,
      `${target.name}.shop.log_a`,
    ]);

    await heddle.api.call('pipelines.pause', { params });
    await until({ status: 'PAUSED', settled: true });
    await source.sql('INSERT INTO shop.log_a VALUES (2)', 'CREATE TABLE shop.log_b (id int PRIMARY KEY)');
    await until({ status: 'PAUSED', settled: true, tableCount: 2 });
    await source.sql('INSERT INTO shop.log_b VALUES (7)');
    expect(await ids(target, 'shop.log_a')).toEqual([]);
    await heddle.api.call('pipelines.resume', { params });
    await eventually(async () =>
      expect([await ids(target, 'shop.log_a'), await ids(target, 'shop.log_b')]).toEqual([[2], [7]]),
    );

    const pipeline = await read();
    const leftOver = `SELECT pubname FROM pg_publication UNION ALL
      SELECT slot_name FROM pg_replication_slots WHERE database = current_database()`;
    expect(await source.sql(leftOver)).toEqual([[pipeline.slot], [pipeline.slot]]);
    await heddle.api.call('pipelines.delete', { params });
    await heddle.api.call('systems.delete', { params: { name: source.name } });
    await heddle.stop({ keepData: true });
    expect(await source.sql(leftOver)).toHaveLength(2);
    Object.assign(heddle, await startHeddle({ settings: heddle.settings }));
    await sync.untilGone();
    expect(await source.sql(leftOver)).toEqual([]);
    expect(await topicsOf(pipeline)).toEqual({});
    expect(await (await fetchConnect(`${stack().connectUrl}/connectors`)).text()).not.toContain(
      pipeline.topicPrefix,
    );
    expect(await ids(target, 'shop.log_a')).toEqual([2]);
  });
});
