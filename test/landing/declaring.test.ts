import { describe, expect, it, onTestFinished } from 'vitest';
import { folderSystem, runAgain } from '../batch/fixtures.ts';
import { refusal, startHeddle, unique, useHeddle } from '../support/heddle.ts';
import { folderZone } from './fixtures.ts';
import { until } from '../support/until.ts';

const heddle = useHeddle({ kafka: false });

describe('a landing zone', () => {
  it('has a trigger from the built-in template, which follows it', async () => {
    const zone = await folderZone(heddle);
    const system = await heddle.api.call('systems.get', { params: { name: zone.system } });
    const triggers = async () =>
      (await heddle.api.call('triggers.list', { query: { landingZone: zone.name } })).items;
    const params = { name: (await zone.view()).trigger };
    expect(await triggers()).toMatchObject([
      { ...params, type: 'file-created', basePath: 'landing/', scope: system.id },
    ]);

    await heddle.api.call('landing-zones.put', {
      params: zone,
      body: { system: zone.system, basePath: 'in' },
    });
    expect(await triggers()).toMatchObject([{ basePath: 'in', revision: 2 }]);
    expect(await refusal(heddle.api.call('triggers.delete', { params }))).toMatchObject({ status: 409 });
    await heddle.api.call('landing-zones.delete', { params: zone });
    expect(await triggers()).toEqual([]);
  });

  it('can be looked up by its name or its id', async () => {
    const zone = await folderZone(heddle);
    const { id } = await zone.view();
    const system = await heddle.api.call('systems.get', { params: { name: zone.system } });
    const body = [`##landingZone/${zone.name}/BasePath##`, `##landingZone/${id}/StorageResourceId##`];
    const params = await heddle.api.call('templates.create', { body: { name: unique('template'), body } });
    expect((await heddle.api.call('templates.render', { params, body: {} })).result).toEqual([
      'landing/',
      system.id,
    ]);

    const parameters = { zone: `##landingZone/${zone.name}##`, folderPath: 'in', fileName: 'a.csv' };
    const file = await heddle.api.call('templates.render', {
      params: { name: 'landing-file-dataset' },
      body: { parameters },
    });
    expect(file.result).toEqual({ system: zone.system, path: 'in', fileName: 'a.csv' });
  });

  it.for([
    [{ basePath: 'landing/eu' }, '/basePath'],
    [{ basePath: 'in/new', rawPath: 'in' }, '/rawPath'],
    [{ basePath: 'in', rawPath: 'landing/raw' }, '/rawPath'],
    [{ basePath: '../in' }, '/basePath'],
    [{ basePath: '/etc' }, '/basePath'],
    [{ basePath: 'in*' }, '/basePath'],
  ] as const)('is refused with %j', async ([spec, path]) => {
    const { system } = await folderZone(heddle);
    const body = { name: unique('zone'), system, ...spec };
    expect(await refusal(heddle.api.call('landing-zones.create', { body }))).toMatchObject({
      errors: [{ path }],
    });
  });
});

describe('an entity', () => {
  const out = (system: string) => ({ system, path: 'out', fileName: 'rows.csv' });

  it('has a task that only it can change, which needs a file and goes with it', async () => {
    const zone = await folderZone(heddle);
    const entity = await zone.entity({ target: out(zone.system) });
    const params = { name: entity.task };
    const task = await heddle.api.call('tasks.get', { params });
    expect(task).toMatchObject({ type: 'copy', source: { system: zone.system, fileName: '{fileName}' } });
    expect((await refusal(heddle.api.call('tasks.put', { params, body: task }))).detail).toContain(
      entity.name,
    );
    expect((await runAgain(heddle, task.name)).instance.error).toContain('only a run that a trigger starts');
    expect((await refusal(heddle.api.call('landing-zones.delete', { params: zone }))).detail).toContain(
      entity.name,
    );

    await heddle.api.call('entities.delete', { params: entity });
    await heddle.api.call('landing-zones.delete', { params: zone });
    expect(await refusal(heddle.api.call('tasks.get', { params }))).toMatchObject({ status: 404 });
    await until(async () =>
      expect(await heddle.db.collection('resources').countDocuments({ name: entity.name })).toBe(0),
    );
  });

  it.for([
    [{ pattern: '*.csv' }, '/pattern'],
    [{ pattern: '(?<yyyy>\\d{4})' }, '/pattern'],
    [{ pattern: '(?<year>\\d{4})(?<day>\\d\\d)' }, '/pattern'],
    [{ validFrom: '2026-02-01', validTo: '2026-01-01' }, '/validTo'],
    [{ options: { sheet: 'Orders' } }, '/options/sheet'],
    [{ format: 'binary' }, '/target/format'],
    [{ runtime: 'nowhere' }, '/runtime'],
  ] as const)('is refused with %j', async ([spec, path]) => {
    const zone = await folderZone(heddle);
    expect(await refusal(zone.entity({ target: out(zone.system), ...spec }))).toMatchObject({
      errors: [{ path }],
    });
  });

  it('is refused if it writes where its files land', async () => {
    const zone = await folderZone(heddle);
    const target = { ...out(zone.system), path: 'landing/done' };
    expect(await refusal(zone.entity({ target }))).toMatchObject({ errors: [{ path: '/target/path' }] });
  });
});

it('gives no diff when exported and applied to an empty Heddle, and can be pruned', async () => {
  const [{ name: system, root }, set] = [await folderSystem(heddle), unique('set')];
  const target = { system, path: 'out', fileName: 'rows.csv' };
  const zone = '##landingZone/inbox##';
  const resources = [
    { kind: 'System', name: system, type: 'files', config: { root } },
    { kind: 'LandingZone', name: 'inbox', system, basePath: 'landing/' },
    { kind: 'Entity', name: 'orders', landingZone: 'inbox', pattern: '.*', format: 'csv', target },
    {
      kind: 'Task',
      name: 'archive',
      template: { name: 'ingest-from-landing', parameters: { zone, target } },
    },
    {
      kind: 'Trigger',
      name: 'archive',
      task: 'archive',
      template: { name: 'file-created-trigger', parameters: { zone } },
    },
  ];
  await heddle.api.call('resources.apply', { body: { resources, set } });
  const { items } = await heddle.api.call('resources.export', { query: { set } });
  expect(items).toHaveLength(resources.length);

  const empty = await startHeddle({ kafka: false });
  onTestFinished(() => empty.stop());
  const apply = async (documents: typeof items, more = {}) =>
    (await empty.api.call('resources.apply', { body: { resources: documents, set, ...more } })).items;
  await apply(items);
  expect((await empty.api.call('resources.export', {})).items).toEqual(items);
  expect((await apply(items, { dryRun: true })).filter(({ action }) => action !== 'unchanged')).toEqual([]);
  await apply([{ kind: 'Schedule', name: 'only', cron: '@daily' }], { prune: true });
  expect((await empty.api.call('triggers.list', {})).total).toBe(0);
});
