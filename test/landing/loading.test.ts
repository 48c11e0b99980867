import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { useDatabase } from '../batch/database-fixtures.ts';
import { folderSystem } from '../batch/fixtures.ts';
import { useKafka } from '../kafka/fixtures.ts';
import { refusal, unique, useHeddle } from '../support/heddle.ts';
import { folderZone, tableName, zoneOn } from './fixtures.ts';
import { until } from '../support/until.ts';

const heddle = useHeddle();
const db = useDatabase('postgres', heddle);
const kafka = useKafka();

/** A zone whose CSV files go into a table of their own. */
async function intoTable(...[spec, entitySpec]: [Parameters<typeof folderZone>[1]?, object?]) {
  const [zone, table] = [await folderZone(heddle, spec), tableName()];
  await db.sql(`CREATE TABLE ${table} (id int)`);
  const entity = await zone.entity({ target: { system: db.name, table }, ...entitySpec });
  const ids = async () => (await db.sql(`SELECT id FROM ${table} ORDER BY id`)).flat().map(Number);
  return { ...zone, entity, table, ids };
}

describe.concurrent('a file that lands', () => {
  it('is registered, kept raw, checked, loaded and removed', async () => {
    const [zone, table] = [await folderZone(heddle), tableName()];
    const entity = await zone.entity({
      pattern: 'orders_(?<year>\\d{4})(?<month>\\d\\d)(?<day>\\d\\d)\\.csv',
      columns: [
        { name: 'id', type: 'integer', nullable: false },
        { name: 'zip', maxLength: 5 },
      ],
      target: { system: db.name, table },
    });
    const [path, content] = ['eu/orders_20260131.csv', '\uFEFFid,zip\n1,00501\nx,1\n3,123456\n,2\n5,\n'];
    zone.drop(path, content);

    const asset = await zone.untilAsset(path);
    expect(asset).toMatchObject({
      entity: entity.name,
      date: '2026-01-31T00:00:00.000Z',
      bytes: Buffer.byteLength(content),
      sha256: createHash('sha256').update(content).digest('hex'),
      loads: [{ taskName: entity.task, status: 'SUCCEEDED', rows: 2, rowsBad: 3 }],
    });
    expect(await db.sql(`SELECT id, zip FROM ${table} ORDER BY id`)).toEqual([
      ['1', '00501'],
      ['5', null],
    ]);
    expect(fs.readFileSync(join(zone.root, asset.rawPath), 'utf8')).toBe(content);
    await zone.untilGone(path);

    const params = { id: asset.loads[0]!.runId! };
    expect(await heddle.api.call('history.get', { params })).toMatchObject({
      schedule: `file-created-${zone.name}`,
      rows: 2,
      rowsBad: 3,
    });
    expect((await heddle.api.call('history.badRows', { params })).items).toMatchObject([
      { file: 'orders_20260131.csv', line: 3, column: 'id' },
      { line: 4, column: 'zip' },
      { line: 5, column: 'id' },
    ]);
    const metrics = await heddle.metrics();
    expect(metrics).toContain(`heddle_landing_assets{zone="${zone.name}",status="LOADED"} 1`);
    expect(metrics).toContain(`heddle_landing_up{zone="${zone.name}"} 1`);
  });

  it('goes into a topic, which names the zone among its sources', async () => {
    const [zone, topic] = [await folderZone(heddle), await kafka.topic()];
    const entity = await zone.entity({ target: { system: 'default', topic } });
    zone.drop('a.csv', 'id\n1\n2\n');
    await zone.untilAsset('a.csv');
    const { items } = await heddle.api.call('records.list', { params: { topic } });
    expect(items.map(({ value }) => value)).toEqual(expect.arrayContaining([{ id: 1 }, { id: 2 }]));
    await until(async () => {
      const meta = await heddle.api.call('topics.get', { params: { topic } });
      expect(JSON.stringify(meta.sourceList)).toContain(entity.task);
    });
  });

  it("goes into files under its own date, from a zone on a system's root", async () => {
    const [zone, lake] = [await folderZone(heddle, { basePath: '' }), await folderSystem(heddle)];
    await zone.entity({
      pattern: '(?<year>\\d{4})-(?<month>\\d\\d)\\.csv',
      options: { delimiter: ';' },
      target: { system: lake.name, path: '{yyyy}/{MM}', fileName: '{fileName}.jsonl' },
    });
    zone.drop('2025-07.csv', 'id;name\n1;a\n');
    await zone.untilAsset('2025-07.csv');
    await zone.untilGone('2025-07.csv');
    expect(JSON.parse(fs.readFileSync(join(lake.root, '2025/07/2025-07.csv.jsonl'), 'utf8'))).toEqual({
      id: 1,
      name: 'a',
    });
    expect(await zone.assets()).toHaveLength(1);
  });

  it('is loaded once and whole when written in two parts, or under a partial name', async () => {
    const zone = await intoTable({ stableSeconds: 3 });
    zone.drop('slow.csv', 'id\n1\n');
    zone.drop('x.csv.filepart', 'id\n3\n');
    await until(async () => expect((await zone.view()).watch?.waiting).toBe(1));
    fs.appendFileSync(zone.landed('slow.csv'), '2\n');
    fs.appendFileSync(zone.landed('x.csv.filepart'), '4\n');
    fs.renameSync(zone.landed('x.csv.filepart'), zone.landed('x.csv'));
    await Promise.all([zone.untilAsset('slow.csv'), zone.untilAsset('x.csv')]);
    expect(await zone.ids()).toEqual([1, 2, 3, 4]);
    expect(await zone.assets()).toHaveLength(2);
  });

  it('is loaded though older than one that is, and not when its content has been', async () => {
    const zone = await intoTable();
    zone.drop('a.csv', 'id\n1\n');
    await zone.untilGone('a.csv');
    zone.drop('a.csv', 'id\n1\n');
    zone.drop('old.part', 'id\n2\n');
    fs.utimesSync(zone.landed('old.part'), 0, 0);
    fs.renameSync(zone.landed('old.part'), zone.landed('old.csv'));
    await Promise.all([zone.untilGone('a.csv'), zone.untilGone('old.csv')]);
    expect(await zone.ids()).toEqual([1, 2]);
    expect(await zone.assets()).toMatchObject([{ path: 'a.csv', duplicates: 1 }, { duplicates: 0 }]);
  });

  it('stays until it is loaded, holds up no other entity, and is not removed once overwritten', async () => {
    const { name: runtime } = await heddle.api.call('runtimes.create', {
      body: { name: unique('idle'), systems: ['*'] },
    });
    const zone = await intoTable({}, { runtime, pattern: 'a.*' });
    await heddle.api.call('entities.create', {
      body: { ...zone.entity, name: unique('other'), pattern: 'b.*', runtime: undefined },
    });
    zone.drop('a.csv', 'id\n1\n');
    const { mtime } = fs.statSync(zone.landed('a.csv'));
    await zone.untilAsset('a.csv', 'LOADING');
    zone.drop('b.csv', 'id\n3\n');
    await zone.untilGone('b.csv');
    expect(fs.existsSync(zone.landed('a.csv'))).toBe(true);
    zone.drop('a.csv', 'id\n2\n');
    fs.utimesSync(zone.landed('a.csv'), mtime, mtime);

    await heddle.api.call('entities.put', {
      params: zone.entity,
      body: { ...zone.entity, runtime: undefined },
    });
    await zone.untilGone('a.csv');
    expect(await zone.ids()).toEqual([1, 2, 3]);
  });

  it('starts any task, which gets its folder and name as values', async () => {
    const [zone, lake, table] = [await folderZone(heddle), await folderSystem(heddle), tableName()];
    await db.sql(`CREATE TABLE ${table} (folder text, file text)`);
    const tasks = [
      {
        type: 'sql',
        target: { system: db.name },
        sql: `DO $$ BEGIN INSERT INTO ${table} VALUES ({folderPath}, '{fileName}'); END $$`,
      },
      {
        type: 'copy',
        source: { system: zone.system, format: 'binary', path: '{folderPath}', fileName: '{fileName}' },
        target: { system: lake.name, format: 'binary', path: 'copies/{folderPath}' },
      },
    ] as const;
    for (const task of tasks) {
      const { name } = await heddle.api.call('tasks.create', { body: { name: unique('task'), ...task } });
      await heddle.api.call('triggers.create', {
        body: { name, landingZone: zone.name, task: name, pattern: '.*\\.txt' },
      });
    }
    const fileName = "$$'); DROP TABLE x; -- {yyyy}.txt";
    zone.drop(`o'hare/${fileName}`, 'hello');
    const asset = await zone.untilAsset(`o'hare/${fileName}`);
    expect(asset).toMatchObject({ entity: null, loads: [{ status: 'SUCCEEDED' }, { status: 'SUCCEEDED' }] });
    expect(await db.sql(`SELECT * FROM ${table}`)).toEqual([["landing/o'hare", fileName]]);
    expect(fs.readFileSync(join(lake.root, "copies/landing/o'hare", fileName), 'utf8')).toBe('hello');
  });
});

describe.concurrent('the quarantine', () => {
  it('keeps a file that matches no entity, two, or none on its date, until it is retried', async () => {
    const zone = await intoTable(
      {},
      { pattern: 'a(?<year>\\d{4})(?<month>\\d\\d)\\.csv', validTo: '2025-12-31' },
    );
    const other = { ...zone.entity, name: unique('other'), pattern: 'a2024.*', validTo: undefined };
    await heddle.api.call('entities.create', { body: other });
    const reasons = {
      'b.csv': "It matches no entity's pattern.",
      'a202401.csv': `It matches the entities "${zone.entity.name}" and "${other.name}"`,
      'a202601.csv': 'is valid until 2025-12-31',
      'a202513.csv': 'which is no date',
      'a*.csv': 'Its name must not hold * or ?.',
    };
    for (const path of Object.keys(reasons)) zone.drop(path, 'id\n1\n');
    for (const [path, reason] of Object.entries(reasons)) {
      expect((await zone.untilAsset(path, 'QUARANTINED')).reason).toContain(reason);
      await zone.untilGone(path);
    }

    const { id } = await zone.untilAsset('a*.csv', 'QUARANTINED');
    const download = await fetch(`${heddle.url}/api/v1/assets/${id}/file`);
    expect(await download.text()).toBe('id\n1\n');
    await heddle.api.call('assets.delete', { params: { id } });
    await heddle.api.call('entities.delete', { params: other });
    expect(await heddle.api.call('assets.retryAll', { body: { landingZone: zone.name } })).toEqual({
      retried: 4,
    });
    await zone.untilAsset('a202401.csv');
    await until(async () => expect((await zone.view()).assets).toMatchObject({ LOADED: 1, QUARANTINED: 3 }));
    expect(await zone.ids()).toEqual([1]);
  });

  it('keeps a file whose load has failed, which its asset or its instance can retry', async () => {
    const zone = await intoTable({}, { maxBadRows: 0 });
    zone.drop('a.csv', 'id\n1\nx\n');
    zone.drop('b.csv', 'id\n2\nx\n');
    const [a, b] = [
      await zone.untilAsset('a.csv', 'QUARANTINED'),
      await zone.untilAsset('b.csv', 'QUARANTINED'),
    ];
    expect(a.reason).toMatch(/failed: .*bad row/);
    expect(await zone.ids()).toEqual([]);

    await heddle.api.call('entities.put', { params: zone.entity, body: { ...zone.entity, maxBadRows: 1 } });
    await heddle.api.call('assets.retry', { params: a });
    await heddle.api.call('task-instances.retry', { params: { id: b.loads[0]!.instanceId! }, body: {} });
    expect((await zone.untilAsset('a.csv')).loads).toMatchObject([
      { instanceId: a.loads[0]!.instanceId, rows: 1 },
    ]);
    await zone.untilAsset('b.csv');
    expect(await zone.ids()).toEqual([1, 2]);
    expect(await refusal(heddle.api.call('assets.retry', { params: a }))).toMatchObject({ status: 409 });
    expect(await refusal(heddle.api.call('assets.delete', { params: a }))).toMatchObject({ status: 409 });
  });

  it('takes more files than a lane holds at once, and follows no link', async () => {
    const zone = await folderZone(heddle);
    for (let n = 0; n < 20; n++) zone.drop(`${n}.txt`, 'x');
    fs.symlinkSync(zone.root, zone.landed('loop'));
    await until(async () => expect((await zone.view()).assets.QUARANTINED).toBe(20));
    await until(() => expect(fs.readdirSync(zone.landed(''))).toEqual(['loop']));
  });
});

describe.concurrent('an upload', () => {
  it('is loaded once, and cannot leave the zone', async () => {
    const zone = await intoTable();
    const upload = (path: string) =>
      heddle.api.call('assets.upload', {
        query: { landingZone: zone.name, path },
        body: Buffer.from('id\n7\n'),
      });
    const { id } = await upload('eu/a.csv');
    await zone.untilAsset('eu/a.csv');
    expect(await upload('eu/a.csv')).toMatchObject({ id, status: 'LOADED', duplicates: 1 });
    expect(await zone.ids()).toEqual([7]);
    for (const path of ['../a.csv', '/a.csv', 'eu/', '.heddle/a.csv', 'a\\b.csv'])
      expect(await refusal(upload(path))).toMatchObject({ errors: [{ path: '/path' }] });
  });
});

describe.concurrent('a zone that is broken', () => {
  it('says why it cannot be watched', async () => {
    const zone = await folderZone(heddle, { disabled: true });
    fs.writeFileSync(join(zone.root, 'landing'), '');
    await heddle.api.call('landing-zones.put', {
      params: zone,
      body: { ...(await zone.view()), disabled: false },
    });
    await until(async () =>
      expect((await zone.view()).watch).toMatchObject({
        error: expect.stringContaining('Cannot'),
        waiting: null,
      }),
    );
    expect(await heddle.metrics()).toContain(`heddle_landing_up{zone="${zone.name}"} 0`);
  });

  it('says why its system cannot be opened', async () => {
    const config = { bucket: 'lake', endpoint: heddle.url, accessKeyId: 'without-a-secret' };
    const { name } = await heddle.api.call('systems.create', {
      body: { name: unique('s3'), type: 's3', config },
    });
    const zone = await zoneOn(heddle, name);
    await until(async () => expect((await zone.view()).watch?.error).toContain('secretAccessKey'));
  });

  it('leaves a file where it is when no raw copy can be kept', async () => {
    const zone = await folderZone(heddle);
    fs.writeFileSync(join(zone.root, 'raw'), '');
    zone.drop('a.csv', 'id\n1\n');
    await until(async () => expect((await zone.view()).watch?.stuck).toMatchObject([{ path: 'a.csv' }]));
    expect(fs.existsSync(zone.landed('a.csv'))).toBe(true);
    expect(await zone.assets()).toEqual([]);
  });
});
