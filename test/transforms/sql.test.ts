import avsc from 'avsc';
import { describe, expect, it, onTestFinished } from 'vitest';
import type { SqlConfig } from '../../src/contract/transforms.ts';
import { jsonLines, sevenInAThousand, untilJob } from '../jobs/fixtures.ts';
import { useKafka } from '../kafka/fixtures.ts';
import { refusal, useHeddle } from '../support/heddle.ts';
import { startHttpProxy } from '../support/proxy.ts';
import { stack } from '../support/stack.ts';
import {
  committed,
  deploy,
  flinkAt,
  idsOf,
  ORDER,
  orders,
  produce,
  rowsOf,
  sqlJob,
  tableOf,
  untilRows,
} from './fixtures.ts';

const heddle = useHeddle({ registry: true, flink: true });
const kafka = useKafka();
const { cluster } = kafka;

const register = async (subject: string, schema: object) =>
  (
    await heddle.api.call('subjects.register', {
      params: { subject },
      body: { schema: JSON.stringify(schema) },
    })
  ).schemaId;
const framed = (id: number, body: Buffer) => Buffer.concat([Buffer.from([0, 0, 0, id >> 8, id & 255]), body]);
const valuesOf = async (topic: string) =>
  (await heddle.api.call('records.list', { params: { topic }, query: { from: 'oldest' } })).items.map(
    ({ value }) => value,
  );
const reasonsOf = async (name: string) =>
  (await heddle.api.call('deadLetters.list', { params: { name }, query: { sort: 'arrival' } })).items.map(
    ({ reason }) => reason,
  );

describe('a SQL transform', () => {
  it('counts 993 and 7 of 1,000, keeps the bad rows whole, and takes a mended one back', async () => {
    const [from, to] = [
      await kafka.topic({ topic: kafka.name('shop.eu-orders'), partitions: 2 }),
      kafka.name('out'),
    ];
    const lines = jsonLines(1000, { isBroken: sevenInAThousand });
    lines[7] = '{"id":"7"}';
    const headers = [{ key: 'trace', value: Buffer.from('t-1') }];
    await cluster.produce(
      from,
      lines.map((line, id) => ({
        partition: id % 2,
        key: Buffer.from(`k${id}`),
        value: Buffer.from(line),
        headers,
      })),
    );
    const job = sqlJob({ sql: `SELECT id FROM ${from};`, inputs: { [from]: ORDER }, output: { topic: to } });
    const { name } = job;
    await deploy(heddle.api, job);

    const counted = await untilJob(heddle.api, name, {
      rows: 993,
      rowsBad: 7,
      exact: true,
      measuredBy: 'counters',
    });
    expect(counted).toMatchObject({
      engine: 'flink',
      connectorCategory: 'transform',
      connectorType: 'TRANSFORM_FLINK_SQL',
    });
    await untilRows(cluster, to, 993);
    expect((await cluster.topic(to)).partitions).toHaveLength(2);
    expect(await heddle.metrics()).toContain(`heddle_job_bad_rows_total{name="${name}",engine="flink"} 7`);
    expect((await heddle.api.call('history.list', { query: { taskName: name } })).items).toMatchObject([
      { kind: 'transform', rows: 993, rowsBad: 7 },
    ]);
    await expect
      .poll(() => heddle.api.call('topics.get', { params: { topic: to } }))
      .toMatchObject({ sourceList: { [name]: { type: 'TRANSFORM_FLINK_SQL' } }, schemaName: `${to}-value` });

    await expect.poll(() => reasonsOf(name)).toHaveLength(7);
    const { items } = await heddle.api.call('deadLetters.list', {
      params: { name },
      query: { q: 'expected BIGINT' },
    });
    expect(items).toMatchObject([
      {
        topic: from,
        partition: 1,
        offset: 3,
        key: 'k7',
        value: { id: '7' },
        reason: 'id: expected BIGINT, found text',
      },
    ]);
    const letters = await committed(cluster, counted.deadLetterTopic!);
    expect(letters.find(({ key }) => key!.toString() === 'k157')).toMatchObject({
      value: Buffer.from(lines[157]!),
      headers: expect.arrayContaining(headers),
    });

    await heddle.api.call('deadLetters.replay', {
      params: { name },
      body: { items: [{ id: items[0]!.id, value: { id: 7 } }] },
    });
    await expect.poll(() => idsOf(cluster, to)).toContain(7);
  });

  it('joins topics, closes windows past an idle partition, and keeps a keyed topic up to date', async () => {
    const [sales, shops, to] = [await kafka.topic({ partitions: 2 }), await kafka.topic(), kafka.name('out')];
    await produce(cluster, shops, [
      { shop: 1, city: 'Oslo' },
      { shop: 2, city: 'Lima' },
    ]);
    const sale = (shop: number, second: number, amount: number) => ({
      shop,
      at: 1_700_000_040 + second,
      amount,
    });
    await produce(
      cluster,
      sales,
      [sale(1, 0, 1), sale(2, 1, 2), sale(1, 59, 4), sale(2, 61, 20), sale(2, 200, 0)],
      0,
    );
    const sql = `
      SELECT city, SUM(total) AS total, COUNT(*) AS minutes
      FROM (SELECT shop, SUM(amount) AS total
            FROM TABLE(TUMBLE(TABLE \`${sales}\`, DESCRIPTOR(\`at\`), INTERVAL '1' MINUTE))
            GROUP BY shop, window_start, window_end)
      JOIN \`${shops}\` USING (shop)
      GROUP BY city HAVING SUM(total) < 100`;
    const eventTime = { column: 'at', from: 'epochSeconds', idleSeconds: 0.5 } as const;
    const inputs: SqlConfig['inputs'] = {
      [sales]: { columns: { shop: 'INT', at: 'BIGINT', amount: 'INT' }, eventTime },
      [shops]: { columns: { shop: 'INT', city: 'STRING NOT NULL' } },
    };
    await deploy(heddle.api, sqlJob({ sql, inputs, output: { topic: to, key: ['city'] }, parallelism: 2 }));
    const oslo = { '{"city":"Oslo"}': { city: 'Oslo', total: 5, minutes: 1 } };
    await expect
      .poll(() => tableOf(cluster, to))
      .toEqual({ ...oslo, '{"city":"Lima"}': { city: 'Lima', total: 22, minutes: 2 } });
    expect((await cluster.areCompacted([to])).get(to)?.value).toBe(true);

    await produce(cluster, sales, [sale(2, 201, 500), sale(1, 400, 0)], 0);
    await expect.poll(() => tableOf(cluster, to)).toEqual(oslo);
  });

  it('carries every type from JSON to Avro and back, with the columns of the registry', async () => {
    const [from, middle, to] = [await kafka.topic(), kafka.name('avro'), kafka.name('json')];
    const columns = {
      big: 'BIGINT',
      small: 'SMALLINT',
      ratio: 'FLOAT',
      flag: 'BOOLEAN',
      price: 'DECIMAL(30, 4)',
      data: 'BYTES',
      day: 'DATE',
      clock: 'TIME(3)',
      wall: 'TIMESTAMP(3)',
      instant: 'TIMESTAMP_LTZ(6)',
      tags: 'ARRAY<STRING>',
      stock: 'MAP<STRING, INT>',
      lines: 'ARRAY<ROW<sku STRING, size ROW<cm DOUBLE>>>',
    };
    const record =
      '{"big":9007199254740993,"small":-3,"ratio":0.5,"flag":true,"price":-12345678901234567890.0625,"data":"AP8=","day":"1969-07-20",' +
      '"clock":"20:17:40.123","wall":"2024-02-29T23:59:59.999","instant":"1969-12-31T23:59:59.000001Z","tags":["æ\\n",null],"stock":{"a":1,"b":null},' +
      '"lines":[{"sku":"x","size":{"cm":1.5}},{"sku":null,"size":null}]}';
    const nothing = JSON.stringify(Object.fromEntries(Object.keys(columns).map((column) => [column, null])));
    await produce(cluster, from, [record, '{}']);
    await deploy(
      heddle.api,
      sqlJob({
        sql: `SELECT * FROM ${from}`,
        inputs: { [from]: { columns } },
        output: { topic: middle, format: 'avro' },
      }),
    );
    await deploy(heddle.api, sqlJob({ sql: `SELECT * FROM ${middle}`, output: { topic: to } }));
    await untilRows(cluster, to, 2);
    expect((await committed(cluster, to)).map(({ value }) => value!.toString())).toEqual([record, nothing]);
    expect((await valuesOf(middle))[0]).toMatchObject({
      big: '9007199254740993',
      price: '-12345678901234567890.0625',
      stock: { a: 1, b: null },
    });
    const described = await heddle.api.call('transforms.columns', { query: { topic: to } });
    expect(described).toMatchObject({
      from: 'registry',
      columns: expect.arrayContaining([{ name: 'price', type: 'DECIMAL(30, 4)' }]),
    });
  });

  it('reads Avro of several versions, and takes an outage of the registry for no bad row', async () => {
    const proxy = await startHttpProxy(stack().registryUrl);
    onTestFinished(() => proxy.close());
    await heddle.api.call('engines.create', {
      body: { name: 'proxied', type: 'flink', config: { url: stack().flinkUrl, registryUrl: proxy.url } },
    });
    const [from, to] = [await kafka.topic(), kafka.name('out')];
    const version = async (subject: string, ...fields: object[]) => {
      const schema = { type: 'record', name: 'Order', fields };
      const id = await register(subject, schema);
      return (value: object) => framed(id, avsc.Type.forSchema(schema as never).toBuffer(value));
    };
    const first = await version(`${from}-value`, { name: 'id', type: 'int' });
    const second = await version(
      `${from}-value`,
      { name: 'id', type: 'long' },
      { name: 'note', type: 'string', default: 'none' },
    );
    const wrong = await version(kafka.name(), { name: 'id', type: 'string' });
    const whole = second({ id: 2, note: 'hi' });
    const gigabyte = Buffer.concat([whole.subarray(0, 6), Buffer.from([0x80, 0x80, 0x80, 0x80, 0x08])]);
    const bad = [
      '{"id":1}',
      framed(65_000, Buffer.alloc(1)),
      whole.subarray(0, -1),
      Buffer.concat([whole, Buffer.alloc(1)]),
      gigabyte,
      wrong({ id: '3' }),
      null,
    ];
    await produce(cluster, from, [first({ id: 1 }), whole, ...bad]);

    proxy.fault = () => ({ status: 404, body: '<html>Not found</html>' });
    const job = sqlJob({ sql: `SELECT * FROM ${from}`, output: { topic: to } }, { engine: 'proxied' });
    await heddle.api.call('jobs.create', { body: job });
    await untilJob(heddle.api, job.name, {
      error: expect.stringContaining('schema registry cannot be asked'),
      rowsBad: 0,
    });
    proxy.fault = undefined;
    await untilJob(heddle.api, job.name, {
      status: 'RUNNING',
      rows: 2,
      rowsBad: 7,
      exact: true,
      error: null,
    });
    await expect
      .poll(() => rowsOf(cluster, to))
      .toEqual([
        { id: 1, note: 'none' },
        { id: 2, note: 'hi' },
      ]);
    await expect
      .poll(() => reasonsOf(job.name))
      .toEqual([
        'The value does not begin with a schema id',
        'The registry has no Avro schema with the id 65000',
        expect.stringContaining('is cut short'),
        'More follows the Avro record',
        expect.stringContaining('is cut short'),
        'id: expected BIGINT, found string',
        'The record is a tombstone',
      ]);
  });
});

describe('before it runs', () => {
  it('refuses a mistake in one line with its position, and stores and starts nothing', async () => {
    const [from, bare, to] = [
      await kafka.topic({ topic: kafka.name('in.x') }),
      await kafka.topic(),
      kafka.name('out'),
    ];
    const base = sqlJob({ sql: `SELECT id FROM ${from}`, inputs: { [from]: ORDER }, output: { topic: to } });
    const cases: [Partial<SqlConfig>, string, string | RegExp][] = [
      [{ sql: `SELECT id,\n  FROM ${from}` }, 'sql', /^line 2, column 3: .*'FROM'/],
      [
        { sql: `SELECT id FROM ${from} WHERE amout > 1` },
        'sql',
        `line 1, column ${23 + from.length}: Column 'amout' not found in any table`,
      ],
      [
        { sql: 'SELECT id FROM no.such-topic' },
        'sql',
        'line 1, column 16: There is no topic "no.such-topic"',
      ],
      [
        { sql: `SELECT id FROM ${bare}` },
        'sql',
        /^line 1, column 16: The columns of the topic .* no schema; give them in inputs$/,
      ],
      [
        { sql: `SELECT nope(id) FROM ${from}` },
        'sql',
        /^line 1, column 8: No match found for function signature nope/,
      ],
      [{ sql: `INSERT INTO ${to} SELECT id FROM ${from}` }, 'sql', /must be one SELECT|^line 1/],
      [{ sql: `SELECT id FROM ${from}; DROP TABLE x` }, 'sql', /must be one SELECT/],
      [
        { sql: `SELECT UPPER(id, 1) FROM ${from}` },
        'sql',
        "line 1, column 8: Invalid number of arguments to function 'UPPER'. Was expecting 1 arguments",
      ],
      [{ sql: `SELECT COUNT(*) FROM ${from}` }, 'output/key', /the query updates its rows/],
      [
        { sql: `SELECT id + 1 FROM ${from}`, output: { topic: to, format: 'avro' } },
        'sql',
        /EXPR\$0 needs a name/,
      ],
      [{ output: { topic: to, key: ['amount'] } }, 'output/key', /does not select/],
      [{ output: { topic: from } }, 'output/topic', 'is also an input'],
      [{ inputs: { [from]: { columns: { id: 'NUMBERISH(' } } } }, `inputs/${from}/columns/id`, /./],
      [
        { inputs: { [from]: { ...ORDER, eventTime: { column: 'id' } } } },
        `inputs/${from}/eventTime/column`,
        /for a number, set from/,
      ],
      [{ inputs: { [from]: ORDER, typo: ORDER } }, 'inputs/typo', 'is not a topic'],
      [{ parallelism: 0 }, 'parallelism', /1/],
    ];
    for (const [change, key, message] of cases) {
      const { status, errors } = await refusal(
        heddle.api.call('jobs.create', {
          body: { ...base, connectorConfig: { ...base.connectorConfig, ...change } },
        }),
      );
      const wording = typeof message === 'string' ? message : expect.stringMatching(message);
      expect
        .soft({ status, errors })
        .toEqual({ status: 422, errors: [{ path: `/connectorConfig/${key}`, message: wording }] });
      expect(errors?.[0]?.message).not.toContain('\n');
    }
    expect(await refusal(heddle.api.call('jobs.get', { params: { name: base.name } }))).toMatchObject({
      status: 404,
    });
    expect((await cluster.metadata([to])).topics.size).toBe(0);
    expect((await flinkAt().jobs()).map(({ name }) => name)).not.toContain(base.name);
  });

  it('previews the settled result and the bad rows, and writes nothing', async () => {
    const [from, to] = [await kafka.topic({ partitions: 2 }), kafka.name('out')];
    await produce(cluster, from, [...orders(1, 9), '{"id":1.5}']);
    const connectorConfig = {
      sql: `SELECT MOD(id, 2) AS odd, SUM(amount) AS total FROM ${from} GROUP BY MOD(id, 2)`,
      inputs: { [from]: ORDER },
      output: { topic: to },
    };
    const preview = await heddle.api.call('transforms.preview', { body: { connectorConfig } });
    expect(preview).toMatchObject({
      read: 10,
      updates: true,
      truncated: false,
      rowsBad: 1,
      bad: [{ topic: from, partition: 1, offset: 4 }],
    });
    expect(new Set(preview.rows)).toEqual(
      new Set([
        { odd: 1, total: 25 },
        { odd: 0, total: 20 },
      ]),
    );
    expect((await cluster.metadata([to])).topics.size).toBe(0);
    expect((await heddle.api.call('jobs.list', { query: { q: 'heddle-preview' } })).total).toBe(0);

    const timed = await kafka.topic();
    const overNothing = { sql: `SELECT id FROM ${timed}`, inputs: { [timed]: ORDER } };
    expect(
      await heddle.api.call('transforms.preview', { body: { connectorConfig: overNothing } }),
    ).toMatchObject({ read: 0, rows: [] });
    await produce(
      cluster,
      timed,
      ['00:00:01.000001', '00:00:59', '00:01:00'].map((time) => ({ t: `2024-01-01 ${time}` })),
    );
    const windowed = {
      sql: `SELECT window_start, COUNT(*) AS n FROM TUMBLE(TABLE ${timed}, DESCRIPTOR(t), INTERVAL '1' MINUTE) GROUP BY window_start, window_end`,
      inputs: { [timed]: { columns: { t: 'TIMESTAMP(6)' }, eventTime: { column: 't' } } },
    };
    expect(
      (await heddle.api.call('transforms.preview', { body: { connectorConfig: windowed } })).rows,
    ).toEqual([
      { window_start: '2024-01-01T00:00:00', n: 2 },
      { window_start: '2024-01-01T00:01:00', n: 1 },
    ]);

    const failing = { ...connectorConfig, sql: `SELECT 10 / (id - 3) AS x FROM ${from}` };
    expect(
      (await refusal(heddle.api.call('transforms.preview', { body: { connectorConfig: failing } }))).detail,
    ).toMatch(/fails on these records.*by zero/);
  });
});
