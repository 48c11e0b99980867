import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, mkdtemp, readdir, rm, writeFile } from 'node:fs/promises';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { cached } from '../../src/stack/cache.ts';
import { checkPrerequisites, claimFolder, freePort } from '../../src/stack/index.ts';
import { allOrNone, launch } from '../../src/stack/server-process.ts';
import { isRunning } from './processes.ts';

let dir: string;
beforeEach(async () => {
  dir = await mkdtemp(join(tmpdir(), 'heddle-test-'));
});
afterEach(async () => {
  vi.unstubAllEnvs();
  await rm(dir, { recursive: true });
});

async function shellServer(name: string, script: string) {
  await mkdir(join(dir, name));
  const ready = (log: () => string) => log().includes('ready');
  return launch({ name, program: 'sh', args: ['-c', script], dir: join(dir, name), ready }, {}, {});
}

test('a server that dies while starting is named with its log, and the others are stopped', async () => {
  const good = await shellServer('good', 'echo ready; exec sleep 600');
  const pid = good.pid!;
  await expect(allOrNone([Promise.resolve(good), shellServer('bad', 'echo no space left')])).rejects.toThrow(
    /bad stopped while starting.*server\.log:\nno space left/s,
  );
  expect(await isRunning(pid)).toBe(false);
});

test('when the owner is killed, its server ends and its folder can be claimed again', async () => {
  const script = `
    import { claimFolder } from './src/stack/claim.ts';
    import { launch } from './src/stack/server-process.ts';
    const dir = process.argv[1];
    await claimFolder(dir);
    const server = await launch({ name: 'a', program: 'sleep', args: ['600'], dir, ready: () => true }, {}, {});
    console.log(String(server.pid));`;
  const owner = spawn(process.execPath, ['--import=tsx', '--input-type=module', '--eval', script, dir]);
  const pid = Number((await once(owner.stdout, 'data'))[0]);
  expect(await isRunning(pid)).toBe(true);
  await expect(claimFolder(dir)).rejects.toThrow(/Another Heddle/);

  owner.kill('SIGKILL');
  await once(owner, 'exit');
  const release = await claimFolder(dir);
  release();
  expect(await isRunning(pid)).toBe(false);
});

test('a busy port is replaced, and a free one is kept', async () => {
  const squatter = createServer().listen(0, '127.0.0.1');
  await once(squatter, 'listening');
  const { port } = squatter.address() as AddressInfo;
  expect(await freePort(port)).not.toBe(port);
  await once(squatter.close(), 'close');
  expect(await freePort(port)).toBe(port);
});

test('a download that fails half way leaves nothing, and two at once leave one whole folder', async () => {
  const folder = join(dir, 'bundle');
  const fill = async (staging: string) => {
    await mkdir(staging);
    await writeFile(join(staging, 'a.jar'), '');
  };
  const failing = (staging: string) => fill(staging).then(() => Promise.reject(new Error('offline')));
  await expect(cached(folder, failing)).rejects.toThrow('offline');
  expect(await readdir(dir)).toEqual([]);

  await Promise.all([cached(folder, fill), cached(folder, fill)]);
  expect(await readdir(dir, { recursive: true })).toEqual(['bundle', 'bundle/a.jar']);
});

test('every missing prerequisite is named at once, with how to get it', async () => {
  vi.stubEnv('PATH', dir);
  vi.stubEnv('HEDDLE_CACHE_DIR', dir);
  await expect(checkPrerequisites()).rejects.toThrow(
    /Java 17.*install.*\nMaven.*install.*\nmongod.*install MongoDB.*micromamba/,
  );
});
