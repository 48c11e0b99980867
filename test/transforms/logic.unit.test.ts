import avsc from 'avsc';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { kafkaAccess, registryAccess } from '../../src/features/transforms/access.ts';
import { advance, countOf, type Ledger } from '../../src/features/transforms/counts.ts';
import { foreignJobs } from '../../src/features/transforms/foreign-jobs.ts';
import { outputSchemas } from '../../src/features/transforms/output-schemas.ts';
import { settle } from '../../src/features/transforms/preview.ts';
import type { TypeTree } from '../../src/features/transforms/runner.ts';
import { avroColumns, guessColumns, jsonColumns } from '../../src/features/transforms/schema-columns.ts';
import { namesIn, SqlText } from '../../src/features/transforms/sql-text.ts';
import { conditionOf, deployedCondition } from '../../src/features/transforms/status.ts';

const seeded = { seed: 6, numRuns: 200 };

describe('SQL text', () => {
  const topics = new Set(['a.b', 'big-orders', 'value', '1.5']);

  it('quotes topics where a table stands, and nowhere else', () => {
    const sql =
      "SELECT value, 1.5, 'from a.b' -- from a.b\nFROM a.b, big-orders JOIN /* c */ value ON x-1 JOIN `a.b`";
    expect(new SqlText(sql, topics).text).toBe(
      "SELECT value, 1.5, 'from a.b' -- from a.b\nFROM `a.b`, `big-orders` JOIN /* c */ `value` ON x-1 JOIN `a.b`",
    );
    expect(namesIn("SELECT 'no' FROM a.b--no\n JOIN `c-d`")).toEqual([
      'SELECT',
      'FROM',
      'a.b',
      'JOIN',
      'c-d',
    ]);
  });

  it('gives a position in what the user typed', () => {
    const piece = fc.constantFrom('FROM a.b ', 'JOIN big-orders ', 'x ', '\n', '\r\n', "'s' ");
    const placeOf = (text: string) => {
      const lines = text.slice(0, text.indexOf('#')).split(/\r?\n/);
      return `line ${lines.length}, column ${lines.at(-1)!.length + 1}`;
    };
    fc.assert(
      fc.property(fc.array(piece), fc.array(piece), (before, after) => {
        const typed = [...before, '# ', ...after].join('');
        const sql = new SqlText(typed, topics);
        const said = [`SQL validation failed. At ${placeOf(sql.text)}: No\ngood`];
        expect(sql.explain(said, (reason) => reason)).toBe(`${placeOf(typed)}: No good`);
      }),
      seeded,
    );
  });
});

describe('schemas', () => {
  const leaves: TypeTree[] = [
    { root: 'BIGINT', sql: 'BIGINT', children: [] },
    { root: 'VARCHAR', sql: 'STRING', children: [] },
    { root: 'DATE', sql: 'DATE', children: [] },
    { root: 'DECIMAL', sql: 'DECIMAL(9, 3)', children: [], precision: 9, scale: 3 },
    { root: 'TIMESTAMP_WITHOUT_TIME_ZONE', sql: 'TIMESTAMP(3)', children: [], precision: 3 },
    { root: 'TIMESTAMP_WITH_LOCAL_TIME_ZONE', sql: 'TIMESTAMP_LTZ(6)', children: [], precision: 6 },
  ];
  const { row } = fc.letrec<{ type: TypeTree; row: TypeTree }>((tie) => ({
    type: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(...leaves),
      tie('type').map((item) => ({ root: 'ARRAY', sql: `ARRAY<${item.sql}>`, children: [item] })),
      tie('type').map((value) => ({
        root: 'MAP',
        sql: `MAP<STRING, ${value.sql}>`,
        children: [leaves[1]!, value],
      })),
      tie('row'),
    ),
    row: fc.array(tie('type'), { minLength: 1, maxLength: 3 }).map((children) => {
      const names = ['a', 'int', 'Value'].slice(0, children.length);
      return {
        root: 'ROW',
        sql: `ROW<${names.map((name, at) => `\`${name}\` ${children[at]!.sql}`).join(', ')}>`,
        children,
        names,
      };
    }),
  }));

  it('give the next transform the columns of the one before, in either format', () => {
    fc.assert(
      fc.property(row, (type) => {
        const columns = type.names!.map((name, at) => ({ name, type: type.children[at]!.sql }));
        const [avro, json] = (['avro', 'json'] as const).map((format) =>
          JSON.parse(outputSchemas(type, format, []).value.schema),
        );
        expect(
          avsc.Type.forSchema(avro).isValid(Object.fromEntries(type.names!.map((name) => [name, null]))),
        ).toBe(true);
        expect(avroColumns([avro])).toEqual(columns);
        expect(jsonColumns(json, new Map())).toEqual(columns);
      }),
      seeded,
    );
  });

  it('follow references, and name the field that has no SQL type', () => {
    const money = {
      type: 'record',
      name: 'Money',
      namespace: 'x',
      fields: [{ name: 'cents', type: 'long' }],
    };
    const record = (type: unknown) => ({ type: 'record', name: 'x.R', fields: [{ name: 'f', type }] });
    const columns = [{ name: 'f', type: 'ROW<`cents` BIGINT>' }];
    expect(avroColumns([money, record(['null', 'Money'])])).toEqual(columns);
    const imports = new Map([['money', { $defs: { m: { properties: { cents: { type: 'integer' } } } } }]]);
    expect(jsonColumns({ properties: { f: { $ref: 'money#/$defs/m' } } }, imports)).toEqual(columns);
    expect(() => avroColumns([record(['int', 'string'])])).toThrow('its field f does not have one type');
    expect(() => avroColumns([record(['null', 'R'])])).toThrow('contains itself');
    expect(() => jsonColumns({ properties: { f: { $ref: '#/properties/f' } } }, imports)).toThrow(
      'contains itself',
    );
  });

  it('are guessed from records only where they agree', () => {
    const records = [
      { n: 1, mixed: 1, at: '2020-01-01T00:00:00Z', list: [{ x: true }] },
      { n: 1.5, mixed: 'a', none: null },
      'text',
    ];
    expect(guessColumns(records).map(({ name, type }) => `${name} ${type}`)).toEqual([
      'n DOUBLE',
      'at TIMESTAMP_LTZ(3)',
      'list ARRAY<ROW<`x` BOOLEAN>>',
    ]);
  });
});

describe('counts', () => {
  it('are the highest reading of each lineage, added up, and inexact once a counted lineage is left', () => {
    fc.assert(
      fc.property(fc.array(fc.array(fc.nat(50), { minLength: 1 }), { minLength: 1 }), (lineages) => {
        const readings = lineages.flatMap((all, at) =>
          all.map((rows) => ({ lineage: String(at), rows, rowsBad: rows * 2, atRisk: 0, doubt: null })),
        );
        const { totals } = countOf(readings.reduce<Ledger | undefined>(advance, undefined), null);
        const peaks = lineages.map((all) => Math.max(...all));
        const rows = peaks.reduce((sum, peak) => sum + peak);
        expect(totals).toMatchObject({
          rows,
          rowsBad: rows * 2,
          flaws: peaks.slice(0, -1).filter(Boolean).length,
        });
      }),
      seeded,
    );
  });

  it('report one possible loss once, and are unknown without a reading', () => {
    const readings = [0, 9, 0, 9].map((atRisk) => ({
      lineage: '1',
      rows: 20,
      rowsBad: 0,
      atRisk,
      doubt: null,
    }));
    expect(readings.reduce<Ledger | undefined>(advance, undefined)).toMatchObject({
      flaws: 1,
      flaw: expect.stringContaining('up to 9'),
    });
    expect(countOf(undefined, null).totals.rows).toBeNull();
  });
});

describe('status', () => {
  const sighting = (state: string, failedAt: number[] = [], checkpointTime: number | null = null) => ({
    job: {
      jid: 'j',
      name: 'n',
      state,
      'start-time': 0,
      duration: 1_000_000,
      tasks: { total: 1, running: Number(state === 'RUNNING'), finished: 0 },
    },
    failures: failedAt.map((seconds) => ({ timestamp: seconds * 1000, stacktrace: 'boom' })),
    checkpointTime,
  });

  it.each([
    ['RUNNING', sighting('RUNNING')],
    ['PENDING', sighting('INITIALIZING')],
    ['DEGRADED', sighting('RUNNING', [999], 998_000)],
    ['FAILED', sighting('RUNNING', [999, 940, 880], 800_000)],
    ['RUNNING', sighting('RUNNING', [990, 940, 880], 995_000)],
    ['RUNNING', sighting('RUNNING', [100])],
    ['DEGRADED', sighting('RESTARTING', [100])],
  ])('is %s by the failures since the last checkpoint', (status, seen) => {
    expect(conditionOf(seen).status).toBe(status);
  });

  it('calls a job stranded only if it neither ended by itself nor is meant to rest', () => {
    const running = { state: 'RUNNING', halted: false, ended: null } as const;
    expect(deployedCondition(running, undefined).stranded).toBe(true);
    expect(deployedCondition({ ...running, halted: true }, sighting('FINISHED')).stranded).toBe(true);
    expect(deployedCondition(running, sighting('FINISHED'))).toMatchObject({ status: 'FINISHED' });
    expect(deployedCondition({ ...running, ended: 'CANCELED' }, undefined)).not.toHaveProperty('stranded');
    expect(deployedCondition({ ...running, state: 'PAUSED', halted: true }, undefined)).toMatchObject({
      status: 'PAUSED',
    });
  });
});

it('a foreign job keeps its name, succeeds one that ended, and never takes the place of a job of Heddle', () => {
  const flinkJob = (jid: string, name: string, state = 'RUNNING') => ({
    jid,
    name,
    state,
    'start-time': 0,
    duration: 0,
    tasks: { total: 1, running: 1, finished: 0 },
  });
  const imported = (name: string, jid: string) => ({
    id: name,
    masked: { name, connectorConfig: { 'flink.job.id': jid } },
  });
  const own = { id: 'a'.repeat(24), masked: { name: 'mine', connectorConfig: { sql: '' } } };
  const jobs = [
    flinkJob(`${own.id}00000001`, 'mine'),
    flinkJob('1', 'mine'),
    flinkJob('2', 'twin'),
    flinkJob('3', 'twin'),
    flinkJob('4', 'again'),
    flinkJob('5', 'again', 'CANCELED'),
    flinkJob('6', 'over', 'FINISHED'),
    flinkJob('7', 'heddle-preview'),
  ];
  const named = foreignJobs(jobs, [own, imported('twin', '3'), imported('again', '5')]);
  expect(Object.fromEntries([...named].map(([name, { jid }]) => [name, jid]))).toEqual({
    'mine (1)': '1',
    'twin (2)': '2',
    twin: '3',
    again: '4',
  });
});

it('a preview takes back one copy of a row for each retraction', () => {
  expect(
    settle([
      ['INSERT', { a: 1 }],
      ['INSERT', { a: 1 }],
      ['UPDATE_BEFORE', { a: 1 }],
      ['UPDATE_AFTER', { a: 2 }],
      null,
    ]),
  ).toEqual([{ a: 1 }, { a: 2 }]);
});

it('Flink is given what it can use to sign in, and anything else is refused', () => {
  const engine = { url: 'http://127.0.0.1:1' };
  const system = { brokers: ['127.0.0.1:1'], registry: { url: 'http://a%40b:p@127.0.0.1:1/base/' } };
  expect(registryAccess(system, engine)).toEqual({
    url: 'http://127.0.0.1:1/base',
    authorization: `Basic ${btoa('a@b:p')}`,
    tls: {},
  });
  expect(() => kafkaAccess({ ...system, sasl: { mechanism: 'OAUTHBEARER', token: 't' } }, engine)).toThrow(
    'cannot use OAUTHBEARER',
  );
  expect(() => kafkaAccess({ ...system, tls: { rejectUnauthorized: false } }, engine)).toThrow('not checked');
});
