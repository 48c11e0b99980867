import { describe, it, type TestContext } from 'vitest';
import type { HeddleClient } from '../../src/client/index.ts';
import { CALM_MS } from '../../src/features/pipeline-tables/decisions.ts';
import { createDatabase, type DatabaseType } from '../batch/database-fixtures.ts';
import { refusal, startHeddle, unique } from '../support/heddle.ts';
import { startTcpProxy } from '../support/proxy.ts';
import { stack } from '../support/stack.ts';

const PATIENT = { timeout: 150_000, interval: 200 };
const PASSWORD = 'the-writer-password';
const TABLES = ['items', 'notes', 'orders'];

/** A pipeline from PostgreSQL to a target that wants positive amounts in `orders`, behind a proxy. */
async function setUp(type: DatabaseType, { expect, onTestFinished }: TestContext) {
  let skipped = 0;
  const options = { connect: true, clock: { now: () => new Date(Date.now() + skipped) } };
  let heddle = await startHeddle(options);
  const [source, target] = [await createDatabase('postgres', heddle), await createDatabase(type)];
  const proxy = await startTcpProxy(stack()[type].port);
  const [name, user] = [unique('tables'), target.name];
  onTestFinished(async () => {
    proxy.setDown(false);
    await heddle.api.call('pipelines.delete', { params: { name } }).catch(() => {});
    await expect.poll(() => heddle.db.collection('pipeline_states').countDocuments(), PATIENT).toBe(0);
    await heddle.stop();
    proxy.close();
    await target.sql(...(type === 'postgres' ? [`DROP OWNED BY ${user}`] : []), `DROP USER ${user}`);
    await Promise.all([source.drop(), target.drop()]);
  });

  const create = (table: string, rule = '') =>
    `CREATE TABLE ${table} (id int PRIMARY KEY, amount decimal(9,2)${rule})`;
  const grant = (table: string) => `GRANT ALL ON ${table} TO ${user}`;
  await source.sql(
    ...TABLES.flatMap((table) => [create(table), `INSERT INTO ${table} VALUES (1, 1), (2, 2)`]),
  );
  await target.sql(
    `CREATE USER ${user} ${type === 'postgres' ? 'PASSWORD' : 'IDENTIFIED BY'} '${PASSWORD}'`,
    create('items'),
    create('notes'),
    create('orders', ', CONSTRAINT positive CHECK (amount > 0)'),
    ...TABLES.map(grant),
    ...(type === 'postgres' ? TABLES.map((table) => `ALTER TABLE ${table} OWNER TO ${user}`) : []),
  );
  const config = { ...target.system.config, port: proxy.port, user, password: PASSWORD };
  await heddle.api.call('systems.create', { body: { ...target.system, config } });
  await heddle.api.call('pipelines.create', {
    body: {
      name,
      source: { system: source.name },
      target: { system: target.name },
      tables: [{ pattern: 'public.*' }],
      maxBadRows: 2,
    },
  });

  const params = (table: string) => ({ name, table: `public.${table}` });
  const call: HeddleClient['call'] = (id, ...input) => heddle.api.call(id, ...input);
  const rowsIn = (database: typeof source, table: string) =>
    database.sql(`SELECT * FROM ${table} ORDER BY id`);
  return {
    name,
    user,
    source,
    target,
    proxy,
    call,
    params,
    grant,
    metrics: () => heddle.metrics(),
    skip: (ms: number) => void (skipped += ms),
    until: (table: string) =>
      expect.poll(() => call('pipelineTables.get', { params: params(table) }).catch(String), PATIENT),
    untilEqual: async (table: string) =>
      expect.poll(() => rowsIn(target, table), PATIENT).toEqual(await rowsIn(source, table)),
    async restartHeddle() {
      await heddle.stop({ keepData: true });
      heddle = await startHeddle({ ...options, settings: heddle.settings });
    },
  };
}

describe.concurrent('the tables of a pipeline', { timeout: 600_000 }, () => {
  it.for(['postgres', 'mysql'] as const)(
    'set rejected rows aside, stop at the threshold, and retry safely, into %s',
    async (type, context) => {
      const { expect } = context;
      const pipeline = await setUp(type, context);
      const { name, source, target, call, until, untilEqual } = pipeline;
      const params = pipeline.params('orders');
      await until('orders').toMatchObject({
        phase: 'FOLLOWING',
        rows: 2,
        exact: true,
        delaySeconds: 0,
        ownSink: false,
      });

      await source.sql(
        'INSERT INTO orders VALUES (3, -3.5), (4, 4), (5, -5), (6, -6), (7, 7)',
        'DELETE FROM items WHERE id = 1',
      );
      await until('orders').toMatchObject({ ownSink: true, job: null });
      await pipeline.restartHeddle();
      await until('orders').toMatchObject({
        phase: 'STOPPED',
        reason: expect.stringContaining('maxBadRows (2)'),
        job: null,
        rows: 3,
        pendingRows: 2,
        exact: false,
        rejectedRows: 2,
      });
      await source.sql('INSERT INTO items VALUES (3, 3)', 'UPDATE orders SET amount = 55 WHERE id = 5');
      await untilEqual('items');
      await until('items').toMatchObject({ phase: 'FOLLOWING', rows: 4, pendingRows: 0, ownSink: false });
      await until('orders').toMatchObject({ pendingRows: 3 });
      expect(await call('pipelineTables.list', { params: { name }, query: { limit: 1 } })).toMatchObject({
        items: [{ source: 'public.orders' }],
        total: 3,
        phases: [
          { phase: 'STOPPED', tables: 1 },
          { phase: 'FOLLOWING', tables: 2 },
        ],
      });
      expect(await pipeline.metrics()).toContain(
        `heddle_pipeline_table_open_rejected_rows{pipeline="${name}",table="public.orders"} 2`,
      );
      expect((await call('pipelineTables.rejectedRows', { params })).items).toMatchObject([
        { key: { id: 5 }, status: 'OPEN' },
        { operation: 'insert', row: { id: 3, amount: '-3.50' }, reason: expect.stringContaining('positive') },
      ]);
      expect((await refusal(call('pipelineTables.retry', { params, body: {} }))).status).toBe(422);
      expect((await refusal(call('pipelineTables.get', { params: pipeline.params('none') }))).status).toBe(
        404,
      );

      await target.sql('ALTER TABLE orders DROP CONSTRAINT positive');
      expect(await call('pipelineTables.retry', { params, body: { all: true } })).toMatchObject({
        retried: 1,
        superseded: 1,
      });
      await call('pipelineTables.resume', { params, body: {} });
      await untilEqual('orders');
      await until('orders').toMatchObject({
        phase: 'FOLLOWING',
        reason: null,
        rows: 7,
        rejectedRows: 0,
        rejectedRowsTotal: 2,
      });

      pipeline.skip(CALM_MS);
      await until('orders').toMatchObject({ ownSink: false, job: `${name}-sink`, rows: 7, pendingRows: 0 });
      await source.sql('INSERT INTO orders VALUES (8, 8)');
      await untilEqual('orders');
      const { items } = await call('pipelineTables.rejectedRows', {
        params,
        query: { status: ['REPLAYED', 'DISMISSED'] },
      });
      expect(items.map(({ status }) => status)).toEqual(['DISMISSED', 'REPLAYED']);
    },
  );

  it.for(['postgres', 'mysql'] as const)(
    'reject no row for an outage or a lost permission, into %s',
    async (type, context) => {
      const { expect } = context;
      const pipeline = await setUp(type, context);
      const { name, user, source, target, proxy, call, until, untilEqual } = pipeline;
      await until('notes').toMatchObject({ phase: 'FOLLOWING', rows: 2 });

      proxy.setDown(true);
      await source.sql('INSERT INTO orders VALUES (3, 3)');
      await until('orders').toMatchObject({ phase: 'FAILED', pendingRows: 1 });
      await target.sql(`REVOKE INSERT ON notes FROM ${user}`);
      proxy.setDown(false);
      await call('pipelineTables.resume', { params: pipeline.params('orders'), body: {} });
      await untilEqual('orders');

      await source.sql('INSERT INTO notes VALUES (3, 3)', 'INSERT INTO items VALUES (3, 3)');
      await until('notes').toMatchObject({
        phase: 'FAILED',
        reason: expect.stringContaining('denied'),
        job: expect.stringContaining('-sink-'),
      });
      await untilEqual('items');
      await target.sql(pipeline.grant('notes'));
      await call('pipelineTables.resume', { params: pipeline.params('notes'), body: {} });
      await untilEqual('notes');
      await expect
        .poll(async () => (await call('pipelineTables.list', { params: { name } })).items, PATIENT)
        .toMatchObject(
          [false, true, false].map((ownSink) => ({
            phase: 'FOLLOWING',
            rows: 3,
            rejectedRowsTotal: 0,
            ownSink,
          })),
        );
    },
  );
});
