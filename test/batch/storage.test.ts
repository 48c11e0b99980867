import { randomBytes } from 'node:crypto';
import { link, mkdir, readFile, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { PassThrough, Readable } from 'node:stream';
import { gunzipSync, gzipSync } from 'node:zlib';
import {
  ContainerSASPermissions,
  generateBlobSASQueryParameters,
  StorageSharedKeyCredential,
} from '@azure/storage-blob';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import type { Storage, StorageSystem, StorageType } from '../../src/adapters/storage/index.ts';
import type { TaskSource, TaskTarget } from '../../src/contract/batch/ends/index.ts';
import type { SystemSpec } from '../../src/contract/systems.ts';
import type { FileSource } from '../../src/features/loads/index.ts';
import { localPath, storageDriver } from '../../src/features/storage/index.ts';
import { Site } from '../../src/features/storage/site.ts';
import { StorageTarget } from '../../src/features/storage/target.ts';
import { systemClock, type Clock } from '../../src/platform/clock.ts';
import { HeddleError } from '../../src/platform/errors.ts';
import { refusal, unique, useHeddle } from '../support/heddle.ts';
import { failureOf, openingOf, useFolder } from './end-fixtures.ts';
import { folderSystem, runAgain, runTask } from './fixtures.ts';
import { startGatedProxy, storeStarters, type Store } from './storage-stores.ts';

const dir = useFolder();
const types = Object.keys(storeStarters) as StorageType[];
const stores = {} as Record<StorageType, Store>;
beforeAll(() =>
  Promise.all(types.map(async (type) => (stores[type] = await storeStarters[type](join(dir, type))))),
);
afterAll(() => Promise.all(Object.values(stores).map((store) => store.stop())));

const driver = storageDriver({ config: { dataDir: dir }, clock: systemClock });
const CSV = { format: 'csv', path: 'out/', fileName: 'orders.csv' } as const;
const BINARY = { format: 'binary', path: 'out' } as const;
const bytes = (content: string | Buffer) => Readable.from([Buffer.from(content)]);

interface Attempt {
  instanceId?: string;
  fence: number;
  end?: Omit<TaskTarget, 'system'>;
  site?: Site;
  clock?: Clock;
}

/** A root of its own in a store, and executions that write to it as a copy does. */
function lakeIn(store: Store) {
  const root = unique('root');
  const system = store.system(root);
  const open = ({
    instanceId = 'one',
    fence,
    end = CSV,
    site = new Site(system, dir),
    clock = systemClock,
  }: Attempt) => {
    const opening = openingOf<StorageType>(system, { taskId: 'task', instanceId, fence }, dir);
    const target = new StorageTarget(site, { system: root, ...end }, opening, clock);
    return { ...opening, target, receipt: { taskId: 'task', instanceId, fence, mark: `mark ${fence}` } };
  };
  const keys = async () => (await store.keys(`${root}/`)).map((key) => key.slice(root.length + 1));
  return {
    root,
    system,
    open,
    keys,
    async load(attempt: Attempt, files: Record<string, string | Buffer>) {
      const { target, receipt } = open(attempt);
      try {
        const earlier = await target.settle(receipt.instanceId);
        if (earlier) return earlier;
        for (const [name, content] of Object.entries(files)) await target.stage(bytes(content), { name });
        await target.commit(receipt);
        return receipt;
      } finally {
        await target.close();
      }
    },
    read: (end: Omit<TaskSource, 'system'>) =>
      (
        driver.source(
          { system: root, format: 'csv', ...end },
          openingOf<StorageType>(system, {}, dir),
        ) as FileSource
      ).read(),
    /** What a reader of the data folders finds. */
    async visible() {
      const data = (await keys()).filter((key) => !key.startsWith('.heddle/'));
      return Object.fromEntries(
        await Promise.all(data.map(async (key) => [key, String(await store.get(`${root}/${key}`))] as const)),
      );
    },
    leftovers: async () => [
      ...(await keys()).filter((key) => /^\.heddle\/task\/instances\/\w+\/(?!\d+\.json$)/.test(key)),
      ...(await store.unfinished(`${root}/`)),
    ],
  };
}

/** Lets `steps` writes through, and holds the others until it is woken. */
function freezeAfter(steps: number) {
  const [frozen, woken] = [new AbortController(), new AbortController()];
  const when = ({ signal }: AbortController) =>
    new Promise<void>((resolve) => signal.addEventListener('abort', () => resolve()));
  const awake = when(woken);
  const gate = async () => {
    if (steps-- > 0) return;
    frozen.abort();
    await awake;
  };
  return { gate, frozen: when(frozen), wake: () => woken.abort() };
}

/** A folder has no requests to hold, so its calls are held. */
class GatedSite extends Site {
  gate = async () => {};

  override async storage(): Promise<Storage> {
    const storage = await super.storage();
    return new Proxy(storage, {
      get: (_, name: keyof Storage) => {
        const method = (storage[name] as ((...input: unknown[]) => unknown) | undefined)?.bind(storage);
        const writes = ['write', 'create', 'prepareMove', 'move', 'clear'].includes(name);
        return writes ? (...input: unknown[]) => this.gate().then(() => method!(...input)) : method;
      },
    });
  }
}

describe.each(types)('%s', (type) => {
  const newLake = () => lakeIn(stores[type]);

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
    const { system, root } = newLake();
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

describe('a folder', () => {
  it('refuses symbolic links that lead out of its root, and follows those that stay', async () => {
    const [lake, outside] = [lakeIn(stores.files), lakeIn(stores.files)];
    const [root, other] = [join(dir, 'files', lake.root), join(dir, 'files', outside.root)];
    await stores.files.put(`${outside.root}/a.csv`, 'outside');
    await stores.files.put(`${lake.root}/in/a.csv`, 'inside');
    await symlink(other, join(root, 'out'));
    await symlink(join(other, 'a.csv'), join(root, 'in/b.csv'));
    await symlink('in', join(root, 'alias'));

    for (const attempt of [
      () => lake.read({ path: 'out', fileName: 'a.csv' }),
      () => lake.read({ path: 'o*', fileName: '*' }),
      () => lake.read({ path: 'in', fileName: '*.csv' }),
      () => lake.read({ path: `../${outside.root}`, fileName: 'a.csv' }),
      () => lake.load({ fence: 1 }, { x: 'x' }),
      () => lake.load({ fence: 2, end: { ...CSV, path: 'out/new', write: 'replace' } }, { x: 'x' }),
      () => lake.load({ fence: 3, end: { format: 'binary' } }, { [`../${outside.root}/b`]: 'x' }),
      () => localPath(lake.system as never, dir, { path: 'out', fileName: '*.csv' }, '/inputs/a'),
    ])
      expect((await failureOf(attempt())).code, String(attempt)).toBe('invalid');
    expect(await outside.keys()).toEqual(['a.csv']);
    expect((await lake.read({ path: 'alias', fileName: 'a.csv' })).files).toHaveLength(1);
  });

  it('publishes none of several files if one of them has no place', async () => {
    const lake = lakeIn(stores.files);
    await mkdir(join(dir, 'files', lake.root, 'out/b'), { recursive: true });
    expect((await failureOf(lake.load({ fence: 1, end: BINARY }, { a: '1', b: '2' }))).message).toMatch(
      /out\/b: it is a folder/,
    );
    expect(await lake.visible()).toEqual({});
    expect(await lake.leftovers()).toEqual([]);
  });

  it('knows its own file after a kill between the link and the removal of the staged one', async () => {
    const lake = lakeIn(stores.files);
    const { gate, frozen } = freezeAfter(5);
    void lake.load(
      { fence: 1, site: Object.assign(new GatedSite(lake.system, dir), { gate }) },
      { x: 'once' },
    );
    await frozen;
    const root = join(dir, 'files', lake.root);
    await link(join(root, (await lake.leftovers())[0]!), join(root, 'out/orders.csv'));
    expect(await lake.load({ fence: 2 }, { x: 'twice' })).toMatchObject({ fence: 1 });
    expect(await lake.visible()).toEqual({ 'out/orders.csv': 'once' });
  });

  it('refuses to give several files one name', async () => {
    const loading = lakeIn(stores.files).load(
      { fence: 1, end: { ...BINARY, fileName: 'x' } },
      { a: '1', b: '2' },
    );
    expect(await failureOf(loading)).toMatchObject({
      code: 'invalid',
      hint: expect.stringContaining('Leave fileName out'),
    });
  });

  it('compresses binary files for *.gz, but not twice', async () => {
    const lake = lakeIn(stores.files);
    await lake.load(
      { fence: 1, end: { ...BINARY, fileName: '*.gz' } },
      { a: 'plain', 'b.gz': gzipSync('packed') },
    );
    const unpacked = async (name: string) =>
      String(gunzipSync(await stores.files.get(`${lake.root}/out/${name}`)));
    expect([await unpacked('a.gz'), await unpacked('b.gz')]).toEqual(['plain', 'packed']);
  });
});

it('writes to Azure with a shared access signature', async () => {
  const store = stores['azure-blob'];
  const lake = lakeIn(store);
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
    const [bucket, container] = [lakeIn(stores.s3), lakeIn(stores['azure-blob'])];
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

  it('tries again for a file that is missing', async () => {
    const { name: system, root } = await folderSystem(heddle);
    const ends = { source: { system, fileName: 'late.csv' }, target: { system, fileName: 'out.csv' } };
    const { instance, run } = await runTask(heddle, { ...ends, attempts: 2, retryDelaySeconds: 0 });
    expect(instance.executions).toHaveLength(2);
    expect(run.error).toContain(`There is no file ${root}/late.csv.`);
  });

  it('refuses a path that leaves the root when it is saved', async () => {
    const { name: system } = await folderSystem(heddle);
    const fine = { system, format: 'csv', fileName: 'a.csv' } as const;
    const faults = [
      { path: 'a/../..' },
      { path: '/a' },
      { path: 'a\\b' },
      { path: 'a\0' },
      { path: '.heddle' },
      { fileName: '../a.csv' },
    ];
    const cases = [
      ...faults.flatMap((fault) => [['source', fault] as const, ['target', fault] as const]),
      ...[{ path: '*' }, { fileName: '*' }, { fileName: undefined }].map(
        (fault) => ['target', fault] as const,
      ),
    ];
    for (const [side, fault] of cases) {
      const saving = runTask(heddle, { source: fine, target: fine, [side]: { ...fine, ...fault } });
      expect((await refusal(saving)).errors).toMatchObject([{ path: `/${side}/${Object.keys(fault)[0]}` }]);
    }
    const body = { name: 'above', type: 'files', config: { root: '..' } } as const;
    expect((await refusal(heddle.api.call('systems.create', { body }))).errors).toMatchObject([
      { path: '/config/root' },
    ]);
  });
});
