import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { promisify } from 'node:util';
import { describe, expect, onTestFinished, test } from 'vitest';
import { heddleSettings, useHeddle } from '../support/heddle.ts';
import { startTcpProxy } from '../support/proxy.ts';
import { commandFor, folderWith, heddleCommand } from './heddle-command.ts';

/** A port of our own that cuts every connection. */
async function deadPort() {
  const proxy = await startTcpProxy(0);
  proxy.setDown(true);
  onTestFinished(() => proxy.close());
  return proxy.port;
}

test('the built serve lets a flag replace a variable, says where it listens, and ends cleanly on SIGTERM', async () => {
  expect(existsSync('dist/cli/main.js'), 'Run `npm run build` first.').toBe(true);
  const env = { ...heddleSettings({ kafka: false }), HEDDLE_PORT: 'not a port', HEDDLE_ADMIN_TOKEN: 'old' };
  const args = ['serve', '--port', '0', '--admin-token-file', `${folderWith({ token: 'new\n' })}/token`];
  const child = spawn(process.execPath, ['dist/cli/main.js', ...args], {
    env,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  const [line] = await once(child.stdout, 'data');
  const heddle = commandFor({ url: /listening at (\S+)/.exec(String(line))![1]! });

  expect((await heddle('get systems', { env: { HEDDLE_TOKEN: 'new' } })).code).toBe(0);
  expect(await heddle('get systems', { env: { HEDDLE_TOKEN: 'old' } })).toMatchObject({
    code: 3,
    stdout: '',
  });
  child.kill('SIGTERM');
  expect(await once(child, 'exit')).toEqual([0, null]);
});

test('serve exits with 2 for a wrong setting, and with 3 for a busy port', async () => {
  expect(await heddleCommand('serve')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('HEDDLE_MONGO_URL'),
  });
  const busy = await heddleCommand(`serve --port ${await deadPort()}`, { env: heddleSettings() });
  expect(busy).toMatchObject({ code: 3, stderr: expect.stringContaining('--port') });
});

test('a server that does not answer gives 3', async () => {
  const heddle = commandFor({ url: `http://127.0.0.1:${await deadPort()}` });
  expect(await heddle('get jobs')).toEqual({
    code: 3,
    stdout: '',
    stderr: expect.stringContaining('did not answer'),
  });
  expect(await heddle('doctor')).toMatchObject({
    code: 3,
    stdout: expect.stringMatching(/FAILED +heddle +server/),
  });
});

test("a server that closes the process's first connection gives 3 too, with a message", async () => {
  const args = ['dist/cli/main.js', 'get', 'jobs', '--url', `http://127.0.0.1:${await deadPort()}`];
  const outcome = await promisify(execFile)(process.execPath, args).catch((error: unknown) => error);
  expect(outcome).toMatchObject({ code: 3, stderr: expect.stringMatching(/^error: /) });
});

describe('doctor', () => {
  const server = useHeddle({ registry: true, connect: true, settings: { HEDDLE_ADMIN_TOKEN: 'admin' } });
  const heddle = commandFor(server);
  const env = { HEDDLE_TOKEN: 'admin' };

  test('names a missing token', async () => {
    expect(await heddle('doctor')).toMatchObject({
      code: 3,
      stdout: expect.stringMatching(/FAILED +heddle +sign-in/),
    });
  });

  test('passes on working servers, and names the one that is down', async () => {
    const healthy = await heddle('doctor', { env });
    expect(healthy).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/ok +system default[^]*ok +engine default/),
    });

    const stdin = `kind: Engine\nname: down\ntype: connect\nconfig: { url: "http://127.0.0.1:${await deadPort()}" }`;
    await heddle.json('apply -f -', { env, stdin });
    const { code, stdout } = await heddle('doctor', { env });
    expect(code).toBe(3);
    expect(stdout).toMatch(/ok +engine default[^]*FAILED +engine down/);
    expect((await heddle('test engine down', { env })).code).toBe(3);
  });
});
