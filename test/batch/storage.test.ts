import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { PassThrough, Readable } from 'node:stream';
import { gunzipSync, gzipSync } from 'node:zlib';
import {
  ContainerSASPermissions,
  generateBlobSASQueryParameters,
  StorageSharedKeyCredential,
} from '@azure/storage-blob';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import type { StorageSystem, StorageType } from '../../src/adapters/storage/index.ts';
import type { SystemSpec } from '../../src/contract/systems.ts';
import { Site } from '../../src/features/storage/site.ts';
import { HeddleError } from '../../src/platform/errors.ts';
import { useHeddle } from '../support/heddle.ts';
import { failureOf, useFolder } from './end-fixtures.ts';
import { runAgain, runTask } from './fixtures.ts';
import { BINARY, bytes, CSV, freezeAfter, GatedSite, lakeIn } from './storage-lake.ts';
import { startGatedProxy, storeStarters, type Store } from './storage-stores.ts';

const dir = useFolder();
const types = Object.keys(storeStarters) as StorageType[];
const stores = {} as Record<StorageType, Store>;
beforeAll(() =>
  Promise.all(types.map(async (type) => (stores[type] = await storeStarters[type](join(dir, type))))),
);
afterAll(() => Promise.all(Object.values(stores).map((store) => store.stop())));

describe.each(types)('%s', (type) => {
  const newLake = () => lakeIn(stores[type], dir);

  it('shows a file only with the commit, and gives its receipt to later executions', async () => {
    const lake = newLake();
    const { target, receipt } = lake.open({ fence: 1 });
    expect(await target.settle('one')).toBeNull();
    const { dataset } = await target.stage(bytes('a\n'), {});
    expect(await lake.visible()).toEqual({});
    await target.commit(receipt);
    await target.close();

    expect(await lake.load({ fence: 2 }, { x: 'again\n' })).toEqual(receipt);
    expect(await lake.visible()).toEqual({ 'out/orders.csv': 'a\n' });
    expect(await lake.leftovers()).toEqual([]);
    const name = `${lake.root}/out/orders.csv`;
    expect(dataset).toEqual({
      system: lake.root,
      ...{
        files: { namespace: 'file', name: join(dir, 'files', name) },
        s3: { namespace: 's3://lake', name },
        'azure-blob': { namespace: 'wasbs://lake@heddletests.dfs.core.windows.net', name },
      }[type],
    });
  });

  it.each(['append', 'replace'] as const)(
    'publishes exactly once with %s, wherever a runner is frozen, and lets it change nothing when it wakes',
    async (write) => {
      const end = { ...BINARY, write };
      const outcomes = new Set<number>();
      for (let steps = 0, finished = false; !finished; steps++) {
        const [store, lake, { gate, frozen, wake }] = [stores[type], newLake(), freezeAfter(steps)];
        const proxy = store.endpoint ? await startGatedProxy(store.endpoint, gate) : undefined;
        const site = proxy
          ? new Site(store.system(lake.root, proxy.endpoint), dir)
          : Object.assign(new GatedSite(lake.system, dir), { gate });
        const late = lake
          .load({ fence: 1, end, site }, { a: 'from 1', b: 'from 1' })
          .catch((error: unknown) => error);
        finished = await Promise.race([frozen.then(() => false), late.then(() => true)]);

        // So far this is a kill.
        const { fence } = await lake.load({ fence: 2, end }, { a: 'from 2', b: 'from 2' });
        outcomes.add(fence);
        expect(await lake.visible(), `after ${steps} steps`).toEqual({
          'out/a': `from ${fence}`,
          'out/b': `from ${fence}`,
        });
        expect(await lake.leftovers(), `after ${steps} steps`).toEqual([]);

        await store.remove(`${lake.root}/out/a`);
        await store.put(`${lake.root}/out/b`, 'newer');
        wake();
        const outcome = await late;
        if (!(outcome instanceof HeddleError)) expect(outcome).toMatchObject({ fence });
        expect(await lake.visible(), `woken after ${steps} steps`).toEqual({ 'out/b': 'newer' });
        // Azure has no call to drop the blocks of a copy that was not completed. It drops them itself after a week.
        const leftovers = (await lake.leftovers()).filter(
          (key) => type !== 'azure-blob' || !key.includes('/out/'),
        );
        expect(leftovers, `woken after ${steps} steps`).toEqual([]);
        proxy?.close();
      }
      expect([...outcomes]).toEqual([2, 1]);
    },
  );

  it('shows nothing of an attempt that fails half way through its files', async () => {
    const lake = newLake();
    const { target } = lake.open({ fence: 1, end: BINARY });
    await target.settle('one');
    await target.stage(bytes('whole'), { name: 'a' });
    const broken = new HeddleError('unavailable', 'The source broke off.');
    async function* half() {
      yield Buffer.from('half');
      throw broken;
    }
    await expect(target.stage(Readable.from(half()), { name: 'b' })).rejects.toBe(broken);
    await expect(target.stage(new PassThrough().destroy(broken), { name: 'c' })).rejects.toBe(broken);
    await target.close();
    expect(await lake.visible()).toEqual({});
    expect(await lake.leftovers()).toEqual([]);
  });

  it('stops writing when it is canceled, though its source is silent', async () => {
    const lake = newLake();
    const { target, cancel } = lake.open({ fence: 1 });
    await target.settle('one');
    const silent = new PassThrough();
    silent.write('a\n');
    const staging = target.stage(silent, {});
    await expect.poll(() => silent.readableLength, { interval: 5 }).toBe(0);
    cancel.abort();
    await expect(staging).rejects.toThrow(/abort/i);
    await target.close();
    expect(await lake.leftovers()).toEqual([]);
  });

  it('gives a suffix to the later of instances that want one name, even at the same moment', async () => {
    const lake = newLake();
    const end = { ...CSV, fileName: 'orders.csv.gz' };
    const rivals = [7, 8, 9].map((fence) => lake.open({ instanceId: `i${fence}`, fence, end }));
    for (const { target, receipt } of rivals) {
      await target.settle(receipt.instanceId);
      await target.stage(bytes(receipt.mark), {});
    }
    await Promise.all(
      rivals.map(({ target, receipt }) => target.commit(receipt).finally(() => target.close())),
    );
    await lake.load({ instanceId: 'i10', fence: 10, end }, { x: 'mark 10' });

    const winner = rivals.find(({ findings }) => !findings.targets)!.receipt.fence;
    for (const fence of [7, 8, 9, 10]) {
      const key = `${lake.root}/out/orders${fence === winner ? '' : `-${fence}`}.csv.gz`;
      expect(String(gunzipSync(await stores[type].get(key)))).toBe(`mark ${fence}`);
    }
    expect(Object.keys(await lake.visible())).toHaveLength(4);
    const loser = rivals.find(({ findings }) => findings.targets)!;
    expect(loser.findings.targets![0]!.name).toContain(`orders-${loser.receipt.fence}.csv.gz`);
    expect(await lake.leftovers()).toEqual([]);
  });

  it('overwrites with replace', async () => {
    const lake = newLake();
    for (const fence of [1, 2])
      await lake.load(
        { instanceId: `i${fence}`, fence, end: { ...CSV, write: 'replace' } },
        { x: `run ${fence}` },
      );
    expect(await lake.visible()).toEqual({ 'out/orders.csv': 'run 2' });
  });

  it('keeps the names and bytes of binary files, from empty to several parts', async () => {
    const lake = newLake();
    const files = {
      empty: Buffer.alloc(0),
      'große/a b+%20&#?.gz': gzipSync('packed'),
      large: randomBytes(17 * 1024 * 1024),
    };
    await lake.load({ fence: 1, end: BINARY }, files);
    for (const [name, content] of Object.entries(files))
      expect((await stores[type].get(`${lake.root}/out/${name}`)).equals(content), name).toBe(true);
    const [large] = (await lake.read({ path: 'out', fileName: 'l*' })).files;
    expect((await readFile(large!.path)).equals(files.large)).toBe(true);
  });

  it('removes manifests after a week, and no data', async () => {
    const lake = newLake();
    await lake.load({ instanceId: 'old', fence: 1 }, { x: 'old' });
    await lake.load({ instanceId: 'soon', fence: 2 }, { x: 'soon' });
    expect(await lake.keys()).toContain('.heddle/task/instances/old/3.json');
    const clock = { now: () => new Date(Date.now() + 8 * 24 * 3600 * 1000) };
    await lake.load({ instanceId: 'new', fence: 3, clock }, { x: 'new' });
    expect((await lake.keys()).filter((key) => /old|soon/.test(key))).toEqual([]);
    expect(await lake.keys()).toContain('.heddle/task/instances/new/3.json');
    expect(Object.values(await lake.visible()).sort()).toEqual(['new', 'old', 'soon']);
  });

  it("reads what matches in order of name, and never hidden files or Heddle's own", async () => {
    const lake = newLake();
    const wanted = ['d1/o.csv', 'd1/o-9.csv', 'd1/o-10.csv', 'd2/o[1].csv'];
    for (const key of [...wanted, 'd1/.o.csv', 'd1/o.csv.filepart', 'd10/o.csv', 'd1/deep.csv/o.csv'])
      await stores[type].put(`${lake.root}/in/${key}`, key);
    const { files, datasets } = await lake.read({ path: './in//d?/', fileName: '*.csv' });
    expect(files.map(({ name }) => name)).toEqual(wanted);
    expect(await Promise.all(files.map(({ path }) => readFile(path, 'utf8')))).toEqual(wanted);
    expect(files[0]!.path.startsWith(join(dir, 'files'))).toBe(type === 'files');
    expect(datasets).toHaveLength(4);
    expect((await lake.read({ path: 'in/d2', fileName: 'o[1].csv' })).files).toMatchObject([
      { name: 'o[1].csv' },
    ]);

    await lake.load({ fence: 1 }, { x: 'x' });
    for (const path of ['*/*/*/*', '.*/*/*/*', '.heddl?/task/instances/one'])
      expect((await failureOf(lake.read({ path, fileName: '*' }))).code).toBe('not_found');
  });

  it('names a missing file, in a failure that is retried', async () => {
    const lake = newLake();
    expect(await failureOf(lake.read({ path: 'in', fileName: 'a.csv' }))).toMatchObject({
      code: 'not_found',
      message: expect.stringMatching(`^There is no file .*${lake.root}/in/a.csv`),
    });
  });

  it('tests the connection, and says what is wrong', async () => {
    const { system, root, driver } = newLake();
    const test = (change: object) =>
      driver.test!(
        { ...system, config: { ...system.config, ...change } } as StorageSystem,
        new AbortController().signal,
      );
    await stores[type].put(`${root}/file`, 'x');
    expect(await test({})).toMatchObject({ passed: true });
    const faults: [object, RegExp][] = {
      files: [[{ root: join(dir, 'files', root, 'file') }, /not a directory/]],
      s3: [
        [{ secretAccessKey: 'wrong' }, /403/],
        [{ bucket: 'other' }, /404/],
        [{ secretAccessKey: undefined }, /both/],
      ],
      'azure-blob': [
        [{ accountKey: btoa('wrong') }, /403/],
        [{ container: 'other' }, /404 ContainerNotFound/],
      ],
    }[type] as never;
    for (const [change, detail] of faults)
      expect(await test(change)).toMatchObject({
        passed: false,
        checks: [{ detail: expect.stringMatching(detail) }],
      });
  });
});

it('writes to Azure with a shared access signature', async () => {
  const store = stores['azure-blob'];
  const lake = lakeIn(store, dir);
  const { accountKey, ...config } = (lake.system as SystemSpec<'azure-blob'>).config;
  const sasToken = generateBlobSASQueryParameters(
    {
      containerName: config.container,
      permissions: ContainerSASPermissions.parse('rwdl'),
      expiresOn: new Date(Date.now() + 600_000),
    },
    new StorageSharedKeyCredential(config.account, accountKey!),
  ).toString();
  const site = new Site({ name: 'signed', type: 'azure-blob', config: { ...config, sasToken } }, dir);
  await lake.load({ fence: 1, site }, { x: 'signed' });
  expect(await lake.visible()).toEqual({ 'out/orders.csv': 'signed' });
});

describe('tasks', () => {
  const heddle = useHeddle({ kafka: false, settings: { HEDDLE_DATA_DIR: dir } });

  it('copies from a folder to S3, on to Azure and back', async () => {
    const [bucket, container] = [lakeIn(stores.s3, dir), lakeIn(stores['azure-blob'], dir)];
    const folder = { name: 'near', type: 'files', config: { root: 'near' } } as const;
    for (const body of [folder, bucket.system, container.system])
      await heddle.api.call('systems.create', { body });
    const rows = 'zip,amount\n00501,1884518522.1684267241\n';
    await stores.files.put('near/in/a.csv', rows);

    const tick = { logicalTime: '2026-03-04T05:00:00Z' };
    const target = { system: bucket.root, path: '{yyyy}/{MM}', fileName: 'a.csv.gz' };
    const { name } = await runTask(
      heddle,
      { source: { system: 'near', path: 'in', fileName: '*.csv' }, target },
      tick,
    );
    const { run } = await runAgain(heddle, name, { logicalTime: '2026-03-05T05:00:00Z' });
    expect(Object.keys(run.targetList)).toEqual([
      `s3://lake/${bucket.root}/2026/03/a-${run.execution!.auditTrailId}.csv.gz`,
    ]);

    await runTask(heddle, {
      source: { system: bucket.root, format: 'binary', path: '2026/*', fileName: '*' },
      target: { system: container.root, format: 'binary' },
    });
    const back = await runTask(heddle, {
      source: { system: container.root, path: '03', fileName: '*.csv.gz' },
      target: { system: 'near', fileName: 'back.csv' },
    });
    expect(back.run).toMatchObject({ status: 'SUCCEEDED', rows: 2 });
    expect(String(await stores.files.get('near/back.csv'))).toBe(`${rows}00501,1884518522.1684267241\n`);
  });
});
