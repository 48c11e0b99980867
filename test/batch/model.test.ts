import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import type { TaskSpec } from '../../src/contract/batch/task.ts';
import { refusal, unique, useHeddle } from '../support/heddle.ts';

const heddle = useHeddle({ kafka: false });
const LOCKBOX = '../shared/data/lockbox';

const shop = {
  name: 'shop',
  type: 'postgres',
  config: { host: '127.0.0.1', port: 5432, database: 'shop', user: 'etl', password: 'planted-secret' },
} as const;
const copy = {
  type: 'copy',
  source: { system: 'shop', format: 'table', table: 'public.orders' },
  target: { system: 'lake', format: 'csv', path: 'orders/{yyyy}/{MM}/{dd}/{hh}/', fileName: 'orders.csv' },
} as const;

const create = (spec: Partial<TaskSpec>) =>
  heddle.api.call('tasks.create', { body: { name: unique('task'), ...copy, ...spec } });
const apply = (resources: object[], options = {}) =>
  heddle.api.call('resources.apply', { body: { resources: resources as never, ...options } });

beforeAll(async () => {
  await heddle.api.call('systems.create', { body: shop });
  await heddle.api.call('systems.create', {
    body: { name: 'lake', type: 'files', config: { root: 'lake' } },
  });
  await heddle.api.call('schedules.create', { body: { name: 'yearly', cron: '0 0 1 1 *' } });
});

describe('systems and engines', () => {
  it("are checked by their types' schemas, and keep their secrets", async () => {
    const wrong = await refusal(
      heddle.api.call('systems.create', { body: { name: 'x', type: 'postgres', config: { root: 'a' } } }),
    );
    expect(wrong.errors?.map(({ path }) => path).sort()).toEqual([
      '/config/database',
      '/config/host',
      '/config/root',
      '/config/user',
    ]);
    const engine = await refusal(
      heddle.api.call('engines.create', {
        body: { name: 'x', type: 'embedded', config: { url: 'http://127.0.0.1:1' } },
      }),
    );
    expect(engine.errors).toEqual([{ path: '/config/url', message: 'is not a known field' }]);

    const params = { name: 'shop' };
    const read = await heddle.api.call('systems.get', { params });
    expect(read.config).toMatchObject({ password: '********' });
    expect((await heddle.api.call('systems.put', { params, body: read })).revision).toBe(1);
    const moved = heddle.api.call('systems.put', {
      params,
      body: { ...read, config: { ...read.config, port: 5433 } },
    });
    expect((await refusal(moved)).detail).toContain('must be given again');
  });

  it('that are for batch stay out of the way of topics and jobs', async () => {
    await heddle.api.call('engines.create', {
      body: { name: 'roomy', type: 'embedded', config: { memoryMb: 2048 } },
    });
    expect((await heddle.api.call('topics.list')).items).toEqual([]);
    expect((await refusal(heddle.api.call('topics.list', { query: { system: 'shop' } }))).detail).toBe(
      'There is no Kafka system "shop".',
    );
    const job = heddle.api.call('jobs.create', {
      body: { name: 'j', engine: 'roomy', connectorConfig: { 'connector.class': 'X' } },
    });
    expect((await refusal(job)).detail).toBe('engine: "roomy" runs batch tasks, not jobs');
    expect((await (await fetch(`${heddle.url}/api/v1/status`)).json()) as object).toMatchObject({
      sources: [{ source: 'mongodb' }],
    });
    await heddle.api.call('engines.delete', { params: { name: 'roomy' } });
    expect(await heddle.db.collection('resources').countDocuments({ kind: 'Engine' })).toBe(0);
  });
});

describe('a task', () => {
  it('needs no group, schedule, engine or runtime, and reads as it can be written', async () => {
    const task = await create({ incremental: { by: 'watermark', column: 'updated_at', key: ['id'] } });
    expect(task).toMatchObject({ status: null, rows: null, watermark: null, nextTick: null });
    expect(Object.keys(task.sourceList)).toEqual(['postgres://127.0.0.1:5432/shop.public.orders']);
    expect((await heddle.api.call('tasks.put', { params: { name: task.name }, body: task })).revision).toBe(
      1,
    );
    expect((await refusal(heddle.api.call('systems.delete', { params: { name: 'lake' } }))).status).toBe(409);
  });

  it.each<[Partial<TaskSpec>, string]>([
    [{ type: 'move' }, 'type: must be one of copy, sql, dataflow, external'],
    [{ source: { system: 'gone', table: 't' } }, 'source.system: there is no system "gone"'],
    [{ source: undefined }, 'source: is required'],
    [
      { source: { system: 'shop', format: 'csv' } },
      'source.format: this copy task takes the format table or query, not csv',
    ],
    [{ source: { system: 'shop', format: 'table' } }, 'source.table: is required'],
    [{ source: { system: 'shop', table: 't', delimiter: ';' } }, 'source.delimiter: is not a known field'],
    [{ target: { system: 'lake', fileName: 'a.dat' } }, 'target.format: is required'],
    [{ target: { system: 'lake', fileName: 'a', format: 'binary' } }, 'not binary'],
    [
      { target: { system: 'lake', path: '{YYYY}', fileName: 'a.csv' } },
      'target.path: has the unknown token {YYYY}',
    ],
    [{ target: { system: 'lake', path: '../up', fileName: 'a.csv' } }, 'target.path'],
    [{ target: { system: 'shop', table: 't', write: 'merge' } }, 'target.key: is required for merge'],
    [{ incremental: { by: 'watermark' } }, 'incremental.column: is required'],
    [
      { incremental: { by: 'watermark', column: 'at', lookBack: '5m' } },
      'incremental.key: is required with lookBack',
    ],
    [
      { incremental: { by: 'window', column: 'at', stepType: 'WIL' } },
      'incremental.length: is required for WIL',
    ],
    [{ incremental: { by: 'window', column: 'at' }, maxOpen: 2 }, 'maxOpen: must be 1'],
    [{ type: 'external' }, 'source: is not for this kind of external task'],
    [{ type: 'sql', source: undefined, target: { system: 'shop' } }, 'sql: is required'],
    [{ schedule: 'never' }, 'schedule: there is no schedule "never"'],
  ])('is refused when saved: %j', async (spec, detail) => {
    expect(await refusal(create(spec))).toMatchObject({
      status: 422,
      detail: expect.stringContaining(detail),
    });
  });

  it('needs a runtime that has both its systems, and is told which mapping is missing', async () => {
    await heddle.api.call('runtimes.create', { body: { name: 'plant', systems: ['shop'] } });
    expect((await refusal(create({ runtime: 'plant' }))).errors).toEqual([
      { path: '/target/system', message: 'the runtime "plant" has no mapping to the system "lake"' },
    ]);
    await heddle.api.call('runtimes.put', { params: { name: 'plant' }, body: { systems: ['shop', 'lake'] } });
    expect((await create({ runtime: 'plant' })).runtime).toBe('plant');
  });

  it('has a type whose mappings hold the schemas that check it', async () => {
    const query = {
      sourceType: 'postgres',
      sourceFormat: 'table',
      targetType: 'files',
      targetFormat: 'csv',
    } as const;
    const { items } = await heddle.api.call('task-types.mappings', { params: { name: 'copy' }, query });
    expect(items).toHaveLength(1);
    const check = async (document: object) =>
      (await heddle.api.call('task-types.validate', { body: { schema: items[0]!.schema, document } })).errors;
    expect(await check({ source: copy.source, target: copy.target })).toEqual([]);
    expect(await check({ source: copy.source })).toEqual([
      { path: '/target', message: 'is required', keyword: 'required' },
    ]);
  });
});

describe('groups', () => {
  const group = (name: string, ...dependsOn: string[]) => ({
    kind: 'TaskGroup',
    name,
    dependsOn: dependsOn.map((other) => ({ group: other })),
  });
  const task = (name: string, inGroup: string, schedule?: string) => ({
    kind: 'Task',
    name,
    type: 'external',
    group: inGroup,
    schedule,
  });

  it('are applied in any order and pruned together, and a cycle is refused', async () => {
    await apply([group('marts', 'core'), group('core', 'stage'), group('stage'), group('other')], {
      set: 'layers',
    });
    const cycle = heddle.api.call('task-groups.put', {
      params: { name: 'stage' },
      body: { dependsOn: [{ group: 'marts' }] },
    });
    expect((await refusal(cycle)).detail).toBe(
      'dependsOn: would make a cycle: stage waits for marts waits for core waits for stage',
    );
    expect((await refusal(apply([group('x', 'y'), group('y', 'x')]))).detail).toContain('cycle');
    expect((await refusal(heddle.api.call('task-groups.delete', { params: { name: 'core' } }))).status).toBe(
      409,
    );
    const { items } = await apply([group('other')], { set: 'layers', prune: true });
    expect(items.filter(({ action }) => action === 'delete')).toHaveLength(3);
  });

  it('link only tasks that share a schedule', async () => {
    const groups = [group('first'), group('second', 'first')];
    const clash = await refusal(apply([...groups, task('a', 'first', 'yearly'), task('b', 'second')]));
    expect(clash.detail).toContain('the task "b" (no schedule) would wait for "a" (schedule "yearly")');
    await apply([...groups, task('a', 'first'), task('b', 'second')]);
    expect((await refusal(apply([task('a', 'first', 'yearly')]))).status).toBe(422);
    await apply([task('a', 'first', 'yearly'), task('b', 'second', 'yearly')]);
  });
});

describe('a schedule', () => {
  it('says in words when it ticks', async () => {
    const { words, nextTicks } = await heddle.api.call('schedules.preview', {
      body: { cron: '30 2 * * *', timeZone: 'Asia/Kolkata' },
    });
    expect(words).toBe('At 02:30 (Asia/Kolkata)');
    expect(nextTicks.map((tick) => tick.slice(11))).toEqual(Array(5).fill('21:00:00.000Z'));
  });

  it.each([
    [{}, 'cron: is required, unless at is given'],
    [{ cron: '* * *' }, 'cron: must have five or six fields'],
    [{ cron: '2024-05-01T00:00:00' }, 'cron: must have five or six fields'],
    [{ cron: '61 * * * *' }, 'cron: '],
    [{ cron: '0 0 30 2 *' }, 'cron: names no time that will come'],
    [{ cron: '@daily', timeZone: 'Berlin' }, 'timeZone: is not a time zone'],
  ])('is refused as %j', async (timing, detail) => {
    expect(
      (await refusal(heddle.api.call('schedules.create', { body: { name: 'bad', ...timing } }))).detail,
    ).toContain(detail);
  });
});

it('exports everything so that applying it changes nothing', async () => {
  const { items } = await heddle.api.call('resources.export');
  expect(JSON.stringify(items)).not.toContain('planted-secret');
  const applied = await apply(items.filter(({ name }) => name !== 'shop'));
  expect(new Set(applied.items.map(({ kind }) => kind))).toEqual(
    new Set(['System', 'Runtime', 'Schedule', 'TaskGroup', 'Task']),
  );
  expect(applied.items.filter(({ action }) => action !== 'unchanged')).toEqual([]);
});

describe('/validate', () => {
  const validate = (schema: object, document: unknown) =>
    heddle.api.call('task-types.validate', { body: { schema: { ...schema }, document } });

  it('goes by the draft that a schema names', async () => {
    const draft04 = {
      $schema: 'http://json-schema.org/draft-04/schema#',
      minimum: 1,
      exclusiveMinimum: true,
    };
    const draft2020 = {
      $schema: 'https://json-schema.org/draft/2020-12/schema',
      prefixItems: [{ type: 'string' }],
    };
    expect(
      [await validate(draft04, 1), await validate(draft04, 2), await validate(draft2020, [1])].map(
        ({ valid }) => valid,
      ),
    ).toEqual([false, true, false]);
    expect((await refusal(validate({ $ref: 'http://127.0.0.1:1/other' }, 1))).status).toBe(422);
  });

  it.skipIf(!existsSync(LOCKBOX))("gives the 29 verdicts on Lockbox's schemas", async () => {
    const read = (path: string) => JSON.parse(readFileSync(join(LOCKBOX, path), 'utf8'));
    const cases = read('cases.json') as {
      schema: string;
      document: string;
      valid: boolean;
      errors?: string[];
    }[];
    expect(cases).toHaveLength(29);
    for (const { schema, document, valid, errors = [] } of cases) {
      const verdict = await validate(read(schema), read(document));
      // The cases name the object that lacks a field, and Heddle the field.
      const found = verdict.errors.map(
        ({ path, keyword }) =>
          `${keyword === 'required' ? path.replace(/\/[^/]*$/, '') || '/' : path} ${keyword}`,
      );
      expect([verdict.valid, [...new Set(found)].sort()], `${document} against ${schema}`).toEqual([
        valid,
        errors,
      ]);
    }
  });
});
