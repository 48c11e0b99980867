import { copyFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { beforeAll, describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import type { Operator, Operators } from '../../src/contract/batch/dataflow-operators.ts';
import type { TaskSpec } from '../../src/contract/batch/task.ts';
import { refusal, unique, useHeddle } from '../support/heddle.ts';
import { useDatabase } from './database-fixtures.ts';
import { folderSystem, runAgain, runTask } from './fixtures.ts';

const STORE = '../shared/data/dataflow';
const heddle = useHeddle({ kafka: false });
const [db, mysql] = [useDatabase('postgres', heddle), useDatabase('mysql', heddle)];
let folder: { name: string; root: string };

beforeAll(async () => {
  folder = await folderSystem(heddle);
  writeFileSync(join(folder.root, 'people.csv'), 'id;name;zip\n1;Ada;00501\n2;Bo;10115\n3;Cy;\n');
  await db.sql(
    'CREATE TABLE orders (id int, person int, amount numeric, doc text)',
    `INSERT INTO orders VALUES (1, 1, 10.50, '{"tags":["a-b"],"price":1884518522.1684267241,"n":"7"}'),
      (2, 1, 200, '{broken'), (3, 2, 300, '{"tags":["c"],"n":"1.5"}'), (4, 9, 400, NULL)`,
  );
});

const file = (fileName: string): Operator => ({ type: 'input', source: { system: folder.name, fileName } });
const orders = (): Operator => ({ type: 'input', source: { system: db.name, table: 'orders' } });
const into = (from: string, fileName = `${unique('out')}.csv`) =>
  ({ type: 'output', from, target: { system: folder.name, fileName } }) as const;
const preview = (operators: Record<string, object>, show?: string) =>
  heddle.api.call('dataflows.preview', { body: { operators: operators as never, show } });
const flow = (operators: Operators, spec: Partial<TaskSpec> = {}) =>
  runTask(heddle, { type: 'dataflow', operators, ...spec });

const parsing = (): Operators => ({
  orders: orders(),
  parsed: {
    type: 'parse-json',
    from: 'orders',
    column: 'DOC',
    fields: { tag: 'tags[0]', price: 'price', n: 'n' },
  },
  parts: { type: 'split', from: 'parsed', column: 'tag', separator: '-', into: ['first', 'second'] },
  typed: {
    type: 'fields',
    from: 'parts',
    cast: { n: 'integer' },
    drop: ['doc', 'tag'],
    rename: { id: 'order' },
    add: { twice: 'amount * 2' },
  },
});

describe.concurrent('a dataflow', () => {
  it.skipIf(!existsSync(STORE))('turns the pipeline store in MySQL into the expected mappings', async () => {
    for (const [name, table] of [
      ['pipeline-store.csv', 'pipeline_store'],
      ['expected-mappings.csv', 'expected'],
    ] as const) {
      copyFileSync(join(STORE, name), join(folder.root, name));
      await runTask(heddle, {
        source: { system: folder.name, fileName: name },
        target: { system: mysql.name, table },
      });
    }
    const example = parse(readFileSync('examples/dataflows/table-mappings.yaml', 'utf8'));
    await heddle.api.call('resources.apply', {
      body: { resources: [{ ...mysql.system, kind: 'System', name: 'store' }, example] },
    });
    expect((await runAgain(heddle, example.name)).run).toMatchObject({
      status: 'SUCCEEDED',
      rows: 5,
      rowsBad: 0,
    });
    const read = (table: string) => mysql.sql(`SELECT Source_Table_ID, ${table}.* FROM ${table} ORDER BY 1`);
    expect(await read('table_mappings')).toEqual(await read('expected'));
    const { items } = await heddle.api.call('resources.export', { query: { name: example.name } });
    expect(items).toEqual([example]);
  });

  it('sets aside the rows that an operator cannot handle, naming it, and keeps every digit of the rest', async () => {
    const out = into('typed');
    const { run } = await flow({ ...parsing(), out });
    expect(run).toMatchObject({ status: 'SUCCEEDED', rows: 2, rowsBad: 2, execution: { rowsRead: 4 } });
    expect(readFileSync(join(folder.root, out.target.fileName), 'utf8')).toBe(
      'order,person,amount,price,n,first,second,twice\n1,1,10.50,1884518522.1684267241,7,a,b,21.00\n4,9,400.00,,,,,800.00\n',
    );
    expect((await heddle.api.call('history.badRows', { params: { id: run.id } })).items).toMatchObject([
      {
        column: 'doc',
        reason: 'operators.parsed: It is not JSON.',
        text: expect.stringContaining('{broken'),
      },
      { column: 'n', reason: 'operators.typed: "1.5" is not a whole number that fits INTEGER.' },
    ]);
    const strict = await flow({ ...parsing(), out: into('typed', 'never.parquet') }, { maxBadRows: 1 });
    expect([strict.run.status, existsSync(join(folder.root, 'never.parquet'))]).toEqual(['FAILED', false]);
  });

  it('joins a file with a table, through Parquet, and merges into a table', async () => {
    const first = await flow({
      orders: orders(),
      people: file('people.csv'),
      large: { type: 'filter', from: 'orders', where: 'amount > 100 -- a comment' },
      totals: {
        type: 'sql',
        from: ['large'],
        sql: 'SELECT person AS id, sum(id) AS ids FROM large GROUP BY ALL;',
      },
      both: { type: 'join', from: ['people', 'totals'], on: { id: 'id' }, kind: 'full' },
      out: into('both', 'both.parquet'),
    });
    expect(Object.keys(first.run.sourceList)).toHaveLength(2);
    const target = {
      system: db.name,
      table: 'totals',
      write: 'merge',
      key: ['id'],
    } satisfies TaskSpec['target'];
    const twice: Operator = { type: 'union', from: ['both', 'both'], distinct: true };
    const { run } = await flow(
      { both: file('both.parquet'), twice, out: { type: 'output', from: 'twice', target } },
      { checks: [{ type: 'unique', columns: ['id'] }] },
    );
    expect(run).toMatchObject({
      status: 'SUCCEEDED',
      rows: 4,
      validation: { 'unique(id)': { passed: true } },
    });
    expect(await db.sql('SELECT * FROM totals ORDER BY id')).toEqual([
      ['1', 'Ada', '00501', '2'],
      ['2', 'Bo', '10115', '3'],
      ['3', 'Cy', null, null],
      ['9', null, null, '4'],
    ]);
  });

  it.for([
    ['is plain to its end', '', '8000,31996000,BIGINT,DATE', 0, null],
    [
      'ends with a decimal and another spelling',
      '0.5,31.12.2024,x\n',
      '8001,31996000.5,"DECIMAL(38,1)",DATE',
      0,
      8001,
    ],
    [
      'ends with a leading zero and a blank row',
      '007,2024-01-01,x\n,,\n',
      '8001,31996007,VARCHAR,DATE',
      0,
      8001,
    ],
    ['ends with a malformed line', '1,2024-01-01,x,y\n', '8000,31996000,BIGINT,DATE', 1, 8001],
  ] as const)(
    'reads a long CSV file that %s as a copy would',
    async ([, ending, summary, rowsBad, rowsRead]) => {
      const fileName = `${unique('long')}.csv`;
      const lines = Array.from(
        { length: 8000 },
        (_, n) => `${n},2024-01-01,"a note, with ""quotes"" in it"\n`,
      );
      writeFileSync(join(folder.root, fileName), `n,day,note\n${lines.join('')}${ending}`);
      const sql =
        "SELECT count(*) AS a, rtrim(rtrim(sum(n::DECIMAL(18,1))::VARCHAR, '0'), '.') AS b, typeof(min(n)) AS c, typeof(min(day)) AS d FROM long";
      const out = into('summary');
      const { run } = await flow({
        long: file(fileName),
        summary: { type: 'sql', from: ['long'], sql },
        out,
      });
      expect(run).toMatchObject({ status: 'SUCCEEDED', rowsBad, execution: { rowsRead } });
      expect(readFileSync(join(folder.root, out.target.fileName), 'utf8')).toBe(`a,b,c,d\n${summary}\n`);
    },
  );

  it('names the operator that fails while it runs', async () => {
    const failing: Operator = { type: 'sql', from: ['orders'], sql: 'SELECT doc::INTEGER AS n FROM orders' };
    const errors = await Promise.all([
      flow({ orders: orders(), failing, out: into('failing') }),
      flow({ absent: file('absent.csv'), out: into('absent') }),
    ]);
    expect(errors.map(({ run }) => run.error?.split(':')[0])).toEqual([
      'operators.failing',
      'operators.absent',
    ]);
  });

  it('is refused when saved if it is not one whole graph, by operator', async () => {
    const filter = (from: string): Operator => ({ type: 'filter', from, where: 'true' });
    const cases: [Operators, string][] = [
      [{ a: orders() }, 'operators: needs an operator of type output'],
      [{ out: into('a') }, 'operators.out.from: there is no operator "a"'],
      [
        { a: filter('b'), b: filter('a'), out: into('a') },
        'operators.b.from: makes a cycle: a feeds b feeds a',
      ],
      [{ a: orders(), b: orders(), out: into('a') }, 'operators.b: does not lead to the output'],
      [{ a: orders(), out: into('a'), more: into('a') }, 'operators.more: is a second output, beside "out"'],
      [
        { a: { type: 'input', source: { system: db.name, fileName: 'a.csv' } }, out: into('a') },
        'operators.a.source.format: must be one of table, query',
      ],
      [{ a: file('../a.csv'), out: into('a') }, 'operators.a.source.fileName'],
      [{ a: file('{day}.csv'), out: into('a') }, 'operators.a.source.fileName: has the unknown token {day}'],
    ];
    for (const [operators, detail] of cases)
      expect(
        (
          await refusal(
            heddle.api.call('tasks.create', { body: { name: 'bad', type: 'dataflow', operators } }),
          )
        ).detail,
      ).toContain(detail);
  });
});

describe('a preview', () => {
  it("gives one operator's rows, and every operator's columns or error", async () => {
    const { operators, rows, badRows, sampled } = await preview(
      {
        ...parsing(),
        wrong: { type: 'fields', from: 'orders', keep: ['nothing'] },
        after: { type: 'filter', from: 'wrong', where: 'true' },
        unfinished: { type: 'filter', from: 'orders' },
        clash: { type: 'join', from: ['orders', 'parsed'], on: { id: 'id' } },
      },
      'parts',
    );
    expect(rows.map((row) => [row[0], ...row.slice(-2)])).toEqual([
      ['1', 'a', 'b'],
      ['3', 'c', null],
      ['4', null, null],
    ]);
    expect([badRows.length, sampled]).toEqual([1, false]);
    expect(operators.typed!.columns).toContainEqual({ name: 'n', type: 'INTEGER' });
    expect(operators).toMatchObject({
      wrong: {
        columns: null,
        error: '"orders" has no column "nothing". It has "id", "person", "amount", "doc".',
      },
      after: { columns: null, error: null },
      unfinished: { error: 'where: is required' },
      clash: { error: expect.stringContaining('two columns named "person"') },
    });
  });

  it('finds every number in JSON with all its digits', async () => {
    const digits = (most: number) =>
      fc.string({ unit: fc.constantFrom(...'0000999917'.split('')), minLength: 1, maxLength: most });
    const random = fc
      .sample(fc.tuple(digits(12), digits(22)), { seed: 8, numRuns: 300 })
      .map(([a, b]) => `1${a}.${b}1`);
    const numbers = [
      '1.00000000000000001',
      '0.99999999999999999999',
      '-1884518522.1684267241',
      '123456789012345678901234567890',
      ...random,
    ];
    const list = numbers.map((number) => `'{"s":"12345678901234567890","n":${number}}'`).join();
    const docs = { type: 'sql', from: ['orders'], sql: `SELECT unnest([${list}]) AS doc` };
    const parsed = { type: 'parse-json', from: 'docs', column: 'doc', fields: { n: 'n' } };
    const { rows } = await heddle.api.call('dataflows.preview', {
      body: { operators: { orders: orders(), docs, parsed }, show: 'parsed', limit: 1000 },
    });
    expect(rows.map(([, n]) => n)).toEqual(numbers);
  });

  it('reads only a sample of a large input', async () => {
    const many = {
      type: 'input',
      source: { system: db.name, query: 'SELECT n FROM generate_series(1, 3000000) n' },
    };
    const count = { type: 'sql', from: ['many'], sql: 'SELECT count(*) FROM many' };
    expect(await preview({ many, count }, 'count')).toMatchObject({ rows: [['10000']], sampled: true });
  });

  it("lets users' SQL reach nothing but its inputs", async () => {
    const path = join(folder.root, 'people.csv');
    const refused = [
      `FROM '${path}'`,
      `FROM read_text('${path}')`,
      "FROM glob('*')",
      'FROM people',
      'FROM t2',
      'FROM main._t4',
      'WITH t2 AS (FROM t2) FROM t2',
      'SELECT (WITH t2 AS (SELECT 1) FROM t2), (SELECT count(*) FROM t2)',
      "FROM query('FROM t2')",
      'FROM duckdb_settings()',
      "SELECT current_setting('temp_directory')",
      'FROM (SHOW TABLES)',
      `COPY orders TO '${path}'`,
      'SELECT 1; SELECT 2',
      'SET enable_external_access = true',
    ];
    const allowed = [
      'WITH RECURSIVE n AS (SELECT 1 AS i UNION ALL SELECT i + 1 FROM n WHERE i < 3), m AS (FROM n) FROM m, ORDERS, range(2)',
    ];
    const operators = Object.fromEntries(
      [...refused, ...allowed].map((sql, index) => [`q${index}`, { type: 'sql', from: ['orders'], sql }]),
    );
    const found = await preview({
      orders: orders(),
      people: file('people.csv'),
      ...operators,
      filter: { type: 'filter', from: 'orders', where: 'true) UNION ALL BY NAME (FROM t2' },
      added: { type: 'fields', from: 'orders', add: { n: `(SELECT count(*) FROM '${path}')` } },
    });
    const working = Object.keys(found.operators).filter(
      (name) => !/can read only|not available|one SELECT/.test(found.operators[name]!.error ?? ''),
    );
    expect(working).toEqual(['orders', 'people', `q${refused.length}`]);
    expect(found.operators[`q${refused.length}`]!.error).toBeNull();
  });

  it('joins and unites as a plain model does, whatever the columns are called', async () => {
    const side = fc.array(fc.option(fc.integer({ min: 1, max: 3 })), { maxLength: 4 });
    const name = fc.constantFrom('k', 'a "b"', "it's", 'select', 'l.k');
    const cases = fc.sample(fc.tuple(side, side, fc.constantFrom('inner', 'left', 'right', 'full'), name), {
      seed: 8,
      numRuns: 16,
    });
    const operators: Record<string, object> = { orders: orders() };
    const expected = cases.flatMap(([left, right, kind, column], at) => {
      const values = (keys: (number | null)[]) => ({
        type: 'sql',
        from: ['orders'],
        sql: `SELECT unnest(${JSON.stringify(keys)}::INT[]) AS "${column.replaceAll('"', '""')}"`,
      });
      Object.assign(operators, {
        [`l${at}`]: values(left),
        [`r${at}`]: values(right),
        [`j${at}`]: { type: 'join', from: [`l${at}`, `r${at}`], on: { [column]: column }, kind },
        [`f${at}`]: { type: 'fields', from: `j${at}`, rename: { [column]: 'key' }, add: { at: String(at) } },
      });
      const alone = (own: typeof left, other: typeof left) =>
        own.filter((key) => key === null || !other.includes(key));
      return [
        ...left.flatMap((key) => right.filter((other) => key !== null && other === key)),
        ...(kind === 'left' || kind === 'full' ? alone(left, right) : []),
        ...(kind === 'right' || kind === 'full' ? alone(right, left) : []),
      ].map((key) => `${key}/${at}`);
    });
    const { rows } = await preview(
      { ...operators, all: { type: 'union', from: cases.map((_, at) => `f${at}`) } },
      'all',
    );
    expect(rows.map(([key, at]) => `${key}/${at}`).sort()).toEqual(expected.sort());
  });
});

it('runs only what is published, and restores an earlier version as the draft', async () => {
  const params = { name: unique('flow') };
  const version = (where: string): Operators => ({
    orders: orders(),
    some: { type: 'filter', from: 'orders', where },
    out: into('some', `${params.name}.csv`),
  });
  const save = (operators: object) =>
    heddle.api.call('dataflows.saveDraft', { params, body: { operators: operators as never } });
  const publish = (force?: boolean) => heddle.api.call('dataflows.publish', { params, body: { force } });
  const rows = async () => (await runAgain(heddle, params.name)).run.rows;
  await heddle.api.call('tasks.put', { params, body: { type: 'dataflow' } });
  await save({ some: { type: 'filter' } });
  expect((await runAgain(heddle, params.name)).run.error).toContain('no published operators');
  expect((await refusal(publish())).detail).toContain('operators.some.from: is required');

  await save(version('id = 1'));
  const { revision } = await publish();
  expect(await save(version('id > 1'))).toMatchObject({ saved: true, stale: false });
  expect(await rows()).toBe(1);
  await heddle.api.call('tasks.put', { params, body: { type: 'dataflow', operators: version('true') } });
  expect((await refusal(publish())).detail).toContain('Another version has been published');
  await publish(true);
  expect(await rows()).toBe(3);

  expect((await heddle.api.call('dataflows.versions', { params })).items.map((one) => one.revision)).toEqual([
    4, 3, 2,
  ]);
  expect((await heddle.api.call('dataflows.restore', { params, body: { revision } })).operators).toEqual(
    version('id = 1'),
  );
  await publish();
  expect(await heddle.api.call('dataflows.draft', { params })).toMatchObject({
    saved: false,
    operators: version('id = 1'),
  });
});
