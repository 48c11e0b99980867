import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { DatasetRef } from '../../src/contract/history.ts';
import type { GraphQuery, LineageNode } from '../../src/contract/lineage.ts';
import type { PipelineTable } from '../../src/contract/pipelines/tables.ts';
import { datasetsByRules } from '../../src/features/connect/dataset-rules.ts';
import { tablesNamed } from '../../src/features/databases/index.ts';
import type { RunRecord } from '../../src/features/history/index.ts';
import type { Cluster, Estate, Mover, Sees } from '../../src/features/lineage/estate.ts';
import { FilePatterns } from '../../src/features/lineage/file-patterns.ts';
import { graphOf } from '../../src/features/lineage/graph.ts';
import { nodeOf } from '../../src/features/lineage/nodes.ts';
import { select } from '../../src/features/lineage/selection.ts';
import { eventsDue, stageOf } from '../../src/features/open-lineage/events.ts';
import { manifestOf } from '../stack/connector-folders.ts';

const ref = (namespace: string, name: string, system: string | null = null): DatasetRef => ({
  namespace,
  name,
  system,
});
const table = (name: string | number) => ref('postgres://db:5432', `shop.public.t${name}`);
const topic = (name: string) => ref('kafka://a:9092', name, 'default');

function job(
  name: string,
  reads: DatasetRef[],
  writes: DatasetRef[],
  more: Partial<Mover & LineageNode> = {},
): Mover {
  const node = nodeOf({ id: `job:${name}`, kind: 'job', name, ...more });
  return { node, reads, writes, group: null, deadLetterTopic: null, ...more };
}

/** Each topic is in the namespace before its dot. */
function cluster(topics: string[], groups: Record<string, string[]> = {}): Cluster {
  const own = (kind: 'topic' | 'group', name: string) =>
    nodeOf({ id: `${kind}:default/${name}`, kind, name, system: 'default', namespace: name.split('.')[0] });
  return {
    systems: ['default', 'alias'],
    brokers: ['a:9092', 'b:9092'],
    up: true,
    topics: new Map(topics.map((name) => [name, { node: own('topic', name), internal: false }])),
    groups: Object.entries(groups).map(([name, read]) => ({
      node: own('group', name),
      lags: new Map(read.map((one) => [one, 1])),
    })),
  };
}

function lineage(parts: Partial<Estate>, query: GraphQuery = {}, sees?: Sees) {
  const empty = { movers: [], clusters: [], databases: [], zones: [], namespaces: new Map(), tables: [] };
  return select(graphOf({ ...empty, ...parts }, sees), query);
}
const ids = (...given: Parameters<typeof lineage>) => lineage(...given).nodes.map(({ id }) => id);

describe('one node', () => {
  it.each<[string, DatasetRef, DatasetRef, boolean]>([
    [
      'the usual port',
      ref('postgres://DB', 'shop.public.a'),
      ref('postgres://db:5432', 'shop.public.A'),
      true,
    ],
    ['loopback', ref('mariadb://localhost', 'shop.a'), ref('mysql://127.0.0.1:3306', 'shop.a'), true],
    [
      'another port',
      ref('postgres://db', 'shop.public.a'),
      ref('postgres://db:5433', 'shop.public.a'),
      false,
    ],
    ['another broker', topic('x'), ref('kafka://b', 'x'), true],
    ['a second system of the cluster', topic('x'), ref('kafka://c:1', 'x', 'alias'), true],
    ['another cluster', topic('x'), ref('kafka://c:9092', 'x'), false],
    ['a date', ref('s3://b', 'o/{yyyy}/{MM}/o.csv'), ref('s3://b', 'o/2026/*/o*.csv'), true],
    ['no date', ref('s3://b', 'o/{yyyy}/o.csv'), ref('s3://b', 'o/misc/o.csv'), false],
    ['files side by side', ref('file', '/x/a_{dd}.csv'), ref('file', '/x/b_{dd}.csv'), false],
    ['an untidy path', ref('file', '/x//./a.csv'), ref('file', '/x/a.csv'), true],
  ])('%s', (_, written, read, same) => {
    const estate = { movers: [job('w', [], [written]), job('r', [read], [])], clusters: [cluster(['x'])] };
    expect(ids(estate, { focus: 'job:w' }).includes('job:r')).toBe(same);
  });

  it('a reader of many files hangs on each, and does not join them', () => {
    const file = (name: string) => [ref('file', `/x/${name}`)];
    const movers = [job('a', [], file('a.csv')), job('b', [], file('b.csv'))];
    movers.push(job('all', file('*'), []), job('one', file('a.csv'), []));
    expect(ids({ movers }, { focus: 'one' })).toEqual(['job:a', 'file:///x/a.csv', 'job:one']);
    expect(ids({ movers }, { focus: 'all' })).toHaveLength(5);
  });

  it('two patterns meet exactly when some name matches both', () => {
    const pattern = fc.string({ unit: fc.constantFrom('a', 'b', '*', '?'), minLength: 1, maxLength: 4 });
    const names = [''];
    for (const name of names) if (name.length < 7) names.push(`${name}a`, `${name}b`);
    const regex = (text: string) => new RegExp(`^${text.replaceAll('?', '.').replaceAll('*', '.*')}$`);
    const property = fc.property(pattern, pattern, (a, b) => {
      const files = new FilePatterns<string>();
      files.set(`x/${a}`, a);
      const [one, other] = [regex(a), regex(b)];
      expect(files.meeting(`x/${b}`).length > 0).toBe(
        names.some((name) => one.test(name) && other.test(name)),
      );
    });
    fc.assert(property, { seed: 96, numRuns: 300 });
  });
});

describe('following', () => {
  const side = fc.uniqueArray(fc.nat(9), { maxLength: 3 });
  const estates = fc.array(fc.tuple(side, side, fc.boolean()), { minLength: 1, maxLength: 8 }).map((all) => ({
    movers: all.map(([reads, writes, paired], at) =>
      job(`j${at}`, reads.map(table), writes.map(table), {
        pairs: paired ? reads.slice(0, writes.length).map((_, index) => [index, index]) : [],
      }),
    ),
  }));

  it('A feeds B exactly when B breaks if A stops, in any graph, cycles included', () => {
    const property = fc.property(estates, (estate) => {
      const reach = (direction: GraphQuery['direction']) =>
        ids(estate).flatMap((focus) => ids(estate, { focus, direction }).map((id) => [focus, id]));
      const fed = reach('upstream').map((pair) => pair.toReversed().join(' '));
      expect(fed.sort()).toEqual(
        reach('downstream')
          .map((pair) => pair.join(' '))
          .sort(),
      );
    });
    fc.assert(property, { seed: 96, numRuns: 30 });
  });

  it('a limit is kept, with the focus in it and no edge left hanging', () => {
    const property = fc.property(
      estates,
      fc.integer({ min: 1, max: 12 }),
      fc.boolean(),
      (estate, limit, focused) => {
        const query = focused ? { focus: 'job:j0' } : {};
        const { nodes, edges, total } = lineage(estate, { ...query, limit });
        const kept = nodes.map(({ id }) => id);
        expect(kept.length).toBeLessThanOrEqual(limit);
        expect(total).toBe(ids(estate, query).length);
        expect(kept).toEqual(
          expect.arrayContaining([...Object.values(query), ...edges.flatMap((e) => [e.source, e.target])]),
        );
      },
    );
    fc.assert(property, { seed: 96, numRuns: 200 });
  });

  it('of 200 tables in one source and one sink, a table has only its own, and a drawing reaches both ends', () => {
    const all = Array.from({ length: 200 }, (_, at) => at);
    const [topics, pairs] = [all.map((at) => topic(`p.${at}`)), all.map((at): [number, number] => [at, at])];
    const targets = all.map((at) => table(`_copy${Math.floor(at / 2)}`));
    const movers = [
      job('source', all.map(table), [...topics, topic('p.heartbeat')], { pairs }),
      job('sink', topics, targets, { pairs }),
    ];
    const names = (query: GraphQuery) =>
      lineage({ movers, clusters: [cluster([])] }, query).nodes.map(({ name }) => name);
    const merged = [
      'shop.public.t14',
      'shop.public.t15',
      'source',
      'p.14',
      'p.15',
      'sink',
      'shop.public.t_copy7',
    ];
    expect(names({ focus: 't_copy7' })).toEqual(merged);
    expect(names({ focus: 't14' })).toEqual(merged.filter((name) => !name.endsWith('15')));
    expect(names({ focus: 'source' })).toHaveLength(503);
    expect(names({ focus: 'source', limit: 48 })).toContain('shop.public.t_copy0');
  });

  it('what a caller may not see is neither named nor followed', () => {
    const secret = ref('file', '/x/secret-{dd}.csv');
    const movers = [
      job('hidden', [table('_secret'), topic('mine.in')], [topic('mine.out'), secret], {
        namespace: 'secret',
        group: 'own',
      }),
      job('open', [topic('mine.out'), topic('secret.x'), ref('file', '/x/*')], [table(1)], {
        namespace: 'mine',
        pairs: [[1, 0]],
      }),
    ];
    const groups = { own: ['mine.in'], 'mine.app': ['mine.out'], mixed: ['mine.out', 'secret.x'] };
    const estate = { movers, clusters: [cluster(['mine.in', 'mine.out', 'secret.x'], groups)] };
    const sees: Sees = (namespace) => namespace !== 'secret';
    expect(JSON.stringify(lineage(estate, {}, sees))).not.toMatch(/secret|hidden|mixed|\/own/);
    expect(lineage(estate, {}, sees).total).toBe(6);
    expect(ids(estate, { focus: 'mine.in' }, sees)).toEqual(['topic:default/mine.in']);
    expect(() => lineage(estate, { focus: 'job:hidden' }, sees)).toThrow('Nothing in the lineage');
  });
});

it("a pipeline's target has the worst phase and the sums of the tables that go into it", () => {
  const state = (phase: string, reason: string | null) => ({
    dataset: table(1),
    namespace: null,
    table: { phase, reason, rows: 5, rejectedRows: 1, pendingRows: 2, exact: true } as PipelineTable,
  });
  const tables = [state('FOLLOWING', null), state('STOPPED', 'At its limit.'), state('COPYING', null)];
  expect(lineage({ movers: [job('sink', [], [table(1)])], tables }).nodes[1]).toMatchObject({
    status: 'STOPPED',
    health: 'failed',
    error: 'At its limit.',
    rows: 15,
    rowsBad: 3,
    lag: 6,
  });
});

describe("a connector's tables", () => {
  const router = (regex: string, replacement: string, more = {}) => ({
    transforms: 'r',
    'transforms.r.type': 'org.apache.kafka.connect.transforms.RegexRouter',
    'transforms.r.regex': regex,
    'transforms.r.replacement': replacement,
    ...more,
  });
  const given = {
    'connection.url': 'jdbc:postgresql://db/dw',
    'database.hostname': 'db',
    'topic.prefix': 'p',
  };
  const passthrough = { 'collection.naming.strategy': 'PassthroughCollectionNamingStrategy' };
  const unless = {
    'transforms.r.predicate': 'q',
    'transforms.r.negate': 'true',
    'predicates.q.pattern': '.*a',
  };

  it.each<[string, Record<string, string>, string[]]>([
    [
      'debezium-jdbc-sink',
      { 'connection.url': 'jdbc:postgresql://db/dw?currentSchema=x' },
      ['dw.x.p_s_a p.s.a'],
    ],
    ['debezium-jdbc-sink', { 'collection.name.format': 'ods.${source.table}' }, ['dw.ods.a p.s.a']],
    ['debezium-jdbc-sink', router('\\Qp.s.\\E(a|b)', 'ods."x.$1"', passthrough), ['dw.ods.x.a p.s.a']],
    [
      'debezium-jdbc-sink',
      router('.*', 'b', { ...unless, 'predicates.q.type': 'x.TopicNameMatches' }),
      ['dw.public.p_s_a p.s.a'],
    ],
    ['debezium-jdbc-sink', router('(', ''), []],
    [
      'confluent-jdbc-sink',
      { 'connection.url': 'jdbc:mysql://db/dw', 'table.name.format': 'other.t' },
      ['other.t undefined'],
    ],
    ['debezium-mysql', {}, ['s.a p.s.a']],
    ['debezium-mysql', { 'table.include.list': 's\\.x\\x2cy,^s.b$' }, ['s.x,y p.s.x_y', 's.b p.s.b']],
    [
      'debezium-mysql',
      router('p\\.s\\.(?<t>.*)', 'all.${t}', { 'table.include.list': 's.b' }),
      ['s.b all.b'],
    ],
    ['debezium-mysql', { 'table.include.list': 's.b', 'topic.delimiter': '-' }, ['s.b undefined']],
  ])('%s with %j', (folder, config, expected) => {
    const topics = folder.endsWith('sink') ? ['p.s.a'] : ['p', 'p.transaction', 'p.s.a'];
    const found = datasetsByRules(manifestOf(folder).datasets, { ...given, ...config }, topics);
    expect(found.map((one) => `${one.name} ${one.topic}`)).toEqual(expected);
  });
});

it.each([
  [
    'SELECT extract(year FROM d), a IS DISTINCT FROM b FROM s.a x, "B c" JOIN c USING (id), d ORDER BY e, f',
    's.a,"B c",c,d',
    '',
  ],
  [
    "WITH r (n) AS (SELECT 1 FROM a), q AS (SELECT 'FROM x') INSERT INTO b (n) SELECT * FROM r, q, unnest(z)",
    'a',
    'b',
  ],
  ['INSERT INTO a SELECT x, y FROM b ON CONFLICT (id) DO UPDATE SET x = 1, y = 2 -- FROM c', 'b', 'a'],
  ['INSERT INTO a SELECT x FROM b ON DUPLICATE KEY UPDATE x = 1, y = 2', 'b', 'a'],
  ['UPDATE ONLY a SET x = 1, y = (SELECT 1 FROM c FOR UPDATE) FROM b; TRUNCATE TABLE d, e', 'c,b', 'a,d,e'],
  ['MERGE INTO a USING b ON true WHEN MATCHED THEN UPDATE SET x = 1, y = 2', 'b', 'a'],
  ['CREATE TEMP TABLE t AS SELECT * FROM a; CREATE TABLE IF NOT EXISTS b AS SELECT * FROM t', 'a', 'b'],
  ['REFRESH MATERIALIZED VIEW CONCURRENTLY v; REVOKE UPDATE ON a FROM b; CALL c()', '', 'v'],
])('finds the tables of %s', (sql, reads, writes) => {
  const found = tablesNamed(sql, 'postgres');
  expect([found.reads.join(), found.writes.join()]).toEqual([reads, writes]);
});

it("tells OpenLineage of a job's datasets that show after its start", () => {
  const run = { kind: 'connect', status: 'RUNNING', sources: [], targets: [] } as unknown as RunRecord;
  expect([eventsDue(run, undefined), eventsDue(run, stageOf(run))]).toEqual([['START'], []]);
  expect(eventsDue({ ...run, targets: [topic('a')] }, stageOf(run))).toEqual(['RUNNING']);
});
