import { link, mkdir, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { localPath } from '../../src/features/storage/index.ts';
import { refusal, useHeddle } from '../support/heddle.ts';
import { failureOf, useFolder } from './end-fixtures.ts';
import { folderSystem, runTask } from './fixtures.ts';
import { BINARY, CSV, freezeAfter, GatedSite, lakeIn } from './storage-lake.ts';
import { storeStarters } from './storage-stores.ts';

const dir = useFolder();
const store = await storeStarters.files(dir);

describe('a folder', () => {
  it('refuses symbolic links that lead out of its root, and follows those that stay', async () => {
    const [lake, outside] = [lakeIn(store, dir), lakeIn(store, dir)];
    const [root, other] = [join(dir, lake.root), join(dir, outside.root)];
    await store.put(`${outside.root}/a.csv`, 'outside');
    await store.put(`${lake.root}/in/a.csv`, 'inside');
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
    const lake = lakeIn(store, dir);
    await mkdir(join(dir, lake.root, 'out/b'), { recursive: true });
    expect((await failureOf(lake.load({ fence: 1, end: BINARY }, { a: '1', b: '2' }))).message).toMatch(
      /out\/b: it is a folder/,
    );
    expect(await lake.visible()).toEqual({});
    expect(await lake.leftovers()).toEqual([]);
  });

  it('knows its own file after a kill between the link and the removal of the staged one', async () => {
    const lake = lakeIn(store, dir);
    const { gate, frozen } = freezeAfter(5);
    void lake.load(
      { fence: 1, site: Object.assign(new GatedSite(lake.system, dir), { gate }) },
      { x: 'once' },
    );
    await frozen;
    const root = join(dir, lake.root);
    await link(join(root, (await lake.leftovers())[0]!), join(root, 'out/orders.csv'));
    expect(await lake.load({ fence: 2 }, { x: 'twice' })).toMatchObject({ fence: 1 });
    expect(await lake.visible()).toEqual({ 'out/orders.csv': 'once' });
  });

  it('refuses to give several files one name', async () => {
    const loading = lakeIn(store, dir).load(
      { fence: 1, end: { ...BINARY, fileName: 'x' } },
      { a: '1', b: '2' },
    );
    expect(await failureOf(loading)).toMatchObject({
      code: 'invalid',
      hint: expect.stringContaining('Leave fileName out'),
    });
  });

  it('compresses binary files for *.gz, but not twice', async () => {
    const lake = lakeIn(store, dir);
    await lake.load(
      { fence: 1, end: { ...BINARY, fileName: '*.gz' } },
      { a: 'plain', 'b.gz': gzipSync('packed') },
    );
    const unpacked = async (name: string) => String(gunzipSync(await store.get(`${lake.root}/out/${name}`)));
    expect([await unpacked('a.gz'), await unpacked('b.gz')]).toEqual(['plain', 'packed']);
  });
});

describe('tasks', () => {
  const heddle = useHeddle({ kafka: false });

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
