import { expect, it, onTestFinished } from 'vitest';
import { useDatabase } from '../batch/database-fixtures.ts';
import { refusal, startHeddle, unique, useHeddle } from '../support/heddle.ts';

const PATIENT = { timeout: 150_000 };
const heddle = useHeddle({ connect: true });
const pg = useDatabase('postgres', heddle);
const my = useDatabase('mysql', heddle);

it(
  'verifies merged tables with flagged deletes, and tells a difference from changes in flight',
  { timeout: 400_000 },
  async () => {
    const params = { name: unique('verified') };
    const start = (tables?: string[]) => heddle.api.call('pipelines.verify', { params, body: { tables } });
    const ended = async ({ id }: { id: string }) => {
      const read = () => heddle.api.call('history.get', { params: { id } });
      await expect.poll(read, PATIENT).not.toMatchObject({ status: 'RUNNING' });
      return read();
    };
    const verified = async (tables?: string[]) => ended(await start(tables));
    const untilTables = (expected: object[]) =>
      expect
        .poll(
          async () =>
            (await heddle.api.call('pipelineTables.list', { params, query: { sort: 'source' } })).items,
          PATIENT,
        )
        .toMatchObject(expected);

    for (const table of ['eu', 'us']) {
      await pg.sql(
        `CREATE TABLE ${table} (id int PRIMARY KEY, amount numeric, at timestamptz, only_${table} text DEFAULT 'x')`,
        `ALTER TABLE ${table} REPLICA IDENTITY FULL`,
        `INSERT INTO ${table} SELECT n, n / 8.0, now() FROM generate_series(1, 3) n`,
      );
    }
    const tables = [{ pattern: 'public.*', target: 'orders' }];
    await heddle.api.call('pipelines.create', {
      body: {
        ...params,
        source: { system: pg.name },
        target: { system: my.name },
        tables,
        deletes: 'flagged',
      },
    });
    onTestFinished(async () => {
      await heddle.api.call('pipelines.delete', { params });
      await expect.poll(() => heddle.db.collection('pipeline_states').countDocuments(), PATIENT).toBe(0);
    }, PATIENT.timeout);
    await expect.poll(() => my.sql('SELECT count(*) FROM orders').catch(String), PATIENT).toEqual([['6']]);
    await pg.sql('DELETE FROM eu WHERE id = 1');
    await untilTables([4, 3].map((rows) => ({ phase: 'FOLLOWING', rows, pendingRows: 0 })));

    expect(await verified()).toMatchObject({
      kind: 'verify',
      taskName: params.name,
      status: 'SUCCEEDED',
      rows: 5,
      validation: {
        'public.eu': {
          passed: true,
          detail: expect.stringMatching(/^Both have 2 rows, with the checksum [\da-f]{16}\.$/),
        },
        'public.us': { passed: true },
      },
    });
    expect((await refusal(start(['public.nope']))).errors).toMatchObject([{ path: '/tables/0' }]);

    await my.sql("UPDATE orders SET at = at + INTERVAL 1 MICROSECOND WHERE id = 2 AND _origin LIKE '%us'");
    const tampered = await start();
    expect((await refusal(start())).status).toBe(409);
    expect(await ended(tampered)).toMatchObject({
      status: 'FAILED',
      error: '1 of 2 tables is different.',
      validation: {
        'public.eu': { passed: true },
        'public.us': { passed: false, detail: expect.stringContaining('no changes in flight') },
      },
    });

    await heddle.api.call('pipelines.pause', { params });
    await untilTables([{ phase: 'PAUSED' }, { phase: 'PAUSED' }]);
    await expect
      .poll(() => heddle.api.call('pipelines.get', { params }), PATIENT)
      .toMatchObject({ settled: true });
    await pg.sql('INSERT INTO eu (id) VALUES (9)');
    expect((await verified(['eu'])).validation).toEqual({
      'public.eu': {
        passed: false,
        detail: 'The source has 3 rows and the target 2. This may be changes in flight: the table is PAUSED.',
      },
    });

    // Another server is stopped in the middle of one.
    const other = await startHeddle({ settings: heddle.settings });
    const cut = await other.api.call('pipelines.verify', { params, body: {} });
    await other.stop({ keepData: true });
    expect(await ended(cut)).toMatchObject({ status: 'FAILED', error: 'The server stopped.' });

    await my.sql('DROP TABLE orders');
    expect(await verified(['us'])).toMatchObject({ error: '1 of 1 tables is not readable.', rows: null });
  },
);
