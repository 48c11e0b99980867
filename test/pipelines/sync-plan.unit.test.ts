import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { TableRule } from '../../src/contract/pipelines/pipeline.ts';
import { printTable, type CatalogTable } from '../../src/features/databases/index.ts';
import { historyAccess, SECRET_KEYS } from '../../src/features/pipelines/access-config.ts';
import { syncedTables, type End, type Route } from '../../src/features/pipelines/layout.ts';
import { advance, planJobs, withRoutes, type Progress } from '../../src/features/pipelines/plan.ts';
import { fitsPattern, resolveTables } from '../../src/features/pipelines/resolve.ts';
import type { Setting } from '../../src/features/pipelines/setting.ts';

const SEEDED = { seed: 9, numRuns: 200 };
const end = (database: string): End => ({
  system: database,
  type: 'postgres',
  host: 'db',
  port: 5432,
  database,
});

function table(name: string, columns = ['id']): CatalogTable {
  const column = (each: string) => ({ name: each, type: 'INTEGER', declared: 'integer', nullable: false });
  return {
    schema: 'public',
    name,
    estimate: null,
    partitioned: false,
    primaryKey: ['id'],
    columns: columns.map(column),
  };
}

function resolve(rules: TableRule[], names: string[], { known = [] as Route[], target = 'dw' } = {}) {
  const catalog = names.map((name) => table(name));
  return resolveTables({ rules, source: end('shop'), target: end(target), catalog, known });
}

const targets = ({ routes }: { routes: Route[] }) => routes.map((route) => printTable(route.target));

const system = {
  name: 'db',
  type: 'postgres',
  config: { host: 'db', database: 'shop', user: 'u', password: 'p' },
};
const setting = {
  pipeline: { id: 'a'.repeat(24), name: 'p', masked: {}, control: { desiredState: 'RUNNING' } },
  source: system,
  target: system,
} as Setting;
const jobsFor = (progress: Progress, placements = {}) =>
  planJobs(setting, progress, { placements, lenient: false });
const following = (routes: Route[]): Progress => ({
  tables: withRoutes([], routes, false),
  positioned: true,
  copies: 0,
});

describe("a pipeline's rules", () => {
  it('match as the regular expression would', () => {
    const text = (...units: string[]) => fc.string({ unit: fc.constantFrom(...units), maxLength: 7 });
    const property = fc.property(text('a', 'b', '*'), text('a', 'b'), (pattern, name) => {
      expect(fitsPattern(pattern, name)).toBe(new RegExp(`^${pattern.replaceAll('*', '.*')}$`).test(name));
    });
    fc.assert(property, { ...SEEDED, numRuns: 2000 });
  });

  it('let a listed table win over a pattern', () => {
    const rules = [
      { pattern: '*', target: 'ods.{schema}_{table}', exclude: ['c'] },
      { source: 'A', target: 'x' },
    ];
    expect(targets(resolve(rules, ['a', 'b', 'c']))).toEqual(['public.x', 'ods.public_b']);
  });

  it('give the origin to a target that gathers tables, and never take it away', () => {
    const { routes: known } = resolve([{ pattern: 'log_*', target: 'logs' }], ['log_a']);
    expect(resolve([{ source: 'log_a', target: 'logs' }], ['log_a'], { known }).routes).toMatchObject([
      { origin: 'public.log_a' },
    ]);
  });

  it('do not read what they write', () => {
    const found = resolve([{ pattern: '*', target: 'copy_{table}' }], ['a', 'copy_a'], { target: 'shop' });
    expect(targets(found)).toEqual(['public.copy_a']);
  });

  it('keep a topic for the table that has it', () => {
    const { routes: known } = resolve([{ pattern: '*' }], ['a_b']);
    expect(resolve([{ pattern: '*' }], ['a b', 'a_b'], { known })).toMatchObject({
      routes: [{ source: { name: 'a_b' } }],
      warnings: [expect.stringContaining('would share its topic with public.a_b')],
    });
  });

  it.each<[TableRule[], RegExp]>([
    [[{}], /either source or pattern/],
    [[{ source: 'a' }, { source: 'public.a' }], /listed twice/],
    [[{ source: 'a', target: 'a.b.c' }], /table or schema.table/],
    [[{ source: 'a', target: '${env:HOME}' }], /no quote, dot/],
    [[{ source: 'a', target: 'é'.repeat(32) }], /at most 63 bytes/],
    [[{ pattern: 'z*' }], /match no table/],
  ])('refuse %j', (rules, message) => {
    expect(() => resolve(rules, ['a'])).toThrow(message);
  });
});

describe("a pipeline's jobs", () => {
  it('are two for 200 tables, and a sink more for a table that is set apart', () => {
    const names = Array.from({ length: 200 }, (_, index) => `t${index}`);
    const progress = following(resolve([{ pattern: '*', target: 'ods_{table}' }], names).routes);
    expect(jobsFor(progress).map(({ spec }) => [spec.name, spec.connectorConfig.transforms])).toEqual([
      ['p-source', undefined],
      ['p-sink', 'route0'],
    ]);
    const [own, none] = syncedTables(setting.pipeline, progress.tables, {});
    const sinks = jobsFor(progress, { [own!.id]: 'own', [none!.id]: 'none' }).slice(1);
    expect(sinks.map(({ spec }) => String(spec.connectorConfig.topics).split(',').length)).toEqual([1, 198]);
  });

  it('route every topic to its target, whatever the names', () => {
    const name = fc.string({
      unit: fc.constantFrom(...'ab_ $1\\(+,é'.split('')),
      minLength: 1,
      maxLength: 5,
    });
    const property = fc.property(
      fc.uniqueArray(fc.tuple(name, name, name), { minLength: 1, maxLength: 5 }),
      (picks) => {
        const rules = picks.map(([source, before, after]) => ({
          pattern: source,
          target: `"${before}{table}${after}"`,
        }));
        const progress = following(resolve(rules, [...new Set(picks.map(([source]) => source))]).routes);
        for (const { topic, target, sharedSink } of syncedTables(setting.pipeline, progress.tables, {})) {
          const config = jobsFor(progress).find(({ spec }) => spec.name === sharedSink.job)!.spec
            .connectorConfig;
          const routed = String(config.transforms)
            .split(',')
            .reduce((text, step) => {
              const match = new RegExp(`^(?:${String(config[`transforms.${step}.regex`])})$`).exec(text);
              const replacement = String(config[`transforms.${step}.replacement`]);
              // As Java reads a replacement.
              return match
                ? replacement.replace(/\\(.)|\$1/g, (_, plain?: string) => plain ?? match[1]!)
                : text;
            }, topic);
          expect(routed.replaceAll('"', '')).toBe(`public.${target.name}`);
        }
      },
    );
    fc.assert(property, SEEDED);
  });

  it('never have the source run between the start and the end of a copy, and copy each table once', () => {
    const seen = fc.record({
      sourceHasOffset: fc.boolean(),
      isQuiet: fc.boolean(),
      copyHasFinished: fc.boolean(),
    });
    const property = fc.property(fc.array(fc.option(seen, { freq: 4 }), { maxLength: 30 }), (events) => {
      let progress: Progress = { tables: [], positioned: false, copies: 0 };
      const copiedBy = new Map<string, number>();
      for (const event of events) {
        const before = progress;
        const names = [...before.tables.map(({ source }) => source.name), `t${before.tables.length}`];
        progress = event
          ? advance(before, event)
          : { ...before, tables: withRoutes(before.tables, resolve([{ pattern: '*' }], names).routes, true) };
        expect(progress.copies === before.copies || (event?.isQuiet && before.positioned)).toBe(true);
        for (const { source } of progress.tables.filter(({ copy }) => copy === 'copying')) {
          expect(jobsFor(progress)[0]).toMatchObject({ spec: { name: 'p-source' }, state: 'STOPPED' });
          expect(copiedBy.get(source.name) ?? progress.copies).toBe(progress.copies);
          copiedBy.set(source.name, progress.copies);
        }
      }
    });
    fc.assert(property, SEEDED);
  });

  it("have Kafka's secrets only under keys that are masked", () => {
    const config = historyAccess({
      name: 'kafka',
      type: 'kafka',
      config: {
        brokers: ['kafka:9092'],
        tls: { ca: 'ca', cert: 'cert', key: 'hush', passphrase: 'hush' },
        sasl: { mechanism: 'SCRAM-SHA-512', username: 'u', password: 'hush' },
      },
    });
    const secret = Object.keys(config).filter((key) => config[key]!.includes('hush'));
    expect(secret).toHaveLength(6);
    expect(SECRET_KEYS).toEqual(expect.arrayContaining(secret));
  });
});
