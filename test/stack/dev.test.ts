import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { join, resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { HeddleClient } from '../../src/client/index.ts';
import { run } from '../../src/stack/index.ts';
import { scratchDir } from '../support/stack.ts';
import { descendantsOf, isRunning } from './processes.ts';

/** The subshell ends the group when stdin closes, so that a test run that is cut off leaves no servers. */
const NPM_START = 'exec 3<&0; (read -r _ <&3; kill 0) >/dev/null 2>&1 & exec npm start --silent -- "$@"';

/** `npm start` in a process group of its own, as a terminal runs it. */
function npmStart(dataDir: string, ...flags: string[]) {
  const env = Object.entries(process.env).filter(([name]) => !/^HEDDLE_(?!CACHE_DIR)/.test(name));
  const child = spawn('sh', ['-c', NPM_START, 'sh', '--data-dir', dataDir, ...flags], {
    detached: true,
    env: { ...Object.fromEntries(env), HEDDLE_POLL_SECONDS: '1' },
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  const ended = once(child, 'close').then(([code]) => ({ code, output }));
  const pressCtrlC = () => {
    if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid!, 'SIGINT');
    return ended;
  };
  onTestFinished(async () => {
    await pressCtrlC();
  }, 60_000);

  async function ready() {
    const address = () => /Heddle is ready at (\S+)/.exec(output)?.[1];
    await expect.poll(() => address() ?? child.exitCode, { timeout: 240_000 }).not.toBeNull();
    expect(output).toContain('broken');
    const url = address()!;
    const api = new HeddleClient({ url });
    const job = (name: string) => api.call('jobs.get', { params: { name } });
    return { url, api, job, output, processes: await descendantsOf(child.pid!) };
  }
  return { ready, ended, pressCtrlC };
}

async function occupy(port: number) {
  const squatter = createServer((socket) => socket.destroy()).listen(port, '127.0.0.1');
  onTestFinished(() => void squatter.close());
  await once(squatter, 'listening');
  return (squatter.address() as AddressInfo).port;
}

const linesIn = (file: string) => readFileSync(file, 'utf8').split('\n').length - 1;

/** Runs the tutorial's commands in a shell, stopping at the first that fails. Gives what they print. */
function followTutorial(url: string): Promise<string> {
  const blocks = [...readFileSync('docs/tutorial.md', 'utf8').matchAll(/^```sh\n(.*?)^```/gms)];
  const script = ['heddle() { node "$CLI" "$@"; }', ...blocks.map(([, lines]) => lines)].join('\n');
  const env = { HEDDLE_URL: url, CLI: resolve('dist/cli/main.js') };
  return run('bash', ['-e', '-c', script], { cwd: scratchDir(), env });
}

test('npm start streams the demo, bears out the tutorial, ends on Ctrl-C, and keeps its data when it comes back on other ports', async () => {
  const dir = join(scratchDir(), 'données de test');
  const first = npmStart(dir);
  const one = await first.ready();
  await expect.poll(async () => (await one.job('earthquakes-archive')).rowsBad).toBeGreaterThan(0);
  await expect.poll(async () => (await one.job('flights-to-mongodb')).rows).toBeGreaterThan(0);
  await expect.poll(async () => (await one.job('delays-by-airport')).rows).toBeGreaterThan(0);
  for (const name of ['flights-from-csv', 'flights-archive'])
    expect((await one.api.call('tasks.get', { params: { name } })).nextTick).not.toBeNull();
  const flights = await one.api.call('topics.get', { params: { topic: 'demo.flights' } });
  expect(flights).toMatchObject({ schemaName: 'demo.flights-value', schemaVersion: 1 });
  expect(await (await fetch(`${one.url}/jobs`)).text()).toContain('<title>Heddle');
  expect(await followTutorial(one.url)).toMatch(
    /Nothing is failing.*NaN.*\ndelay +int +demo.flights-value.*late-to-csv .*succeeded.*late-flights.*Deleted job late-flights/s,
  );
  expect(linesIn(join(dir, 'demo/lake/late.csv'))).toBeGreaterThan(1);
  expect(await npmStart(dir).ended).toMatchObject({
    code: 3,
    output: expect.stringContaining('Another Heddle'),
  });

  const flightsBefore = (await one.job('flights-to-mongodb')).rows!;
  expect((await first.pressCtrlC()).output).not.toMatch(/error|cannot/i);
  expect(one.processes.length).toBeGreaterThan(4);
  await expect.poll(() => Promise.all(one.processes.map(isRunning))).not.toContain(true);

  for (const port of new Set(one.output.match(/(?<=127\.0\.0\.1:)\d+/g))) await occupy(Number(port));
  const two = await npmStart(dir).ready();
  expect(two.url).not.toBe(one.url);
  expect(await two.api.call('topics.get', { params: { topic: 'demo.flights' } })).toMatchObject({
    topicId: flights.topicId,
    kafkaTopicId: flights.kafkaTopicId,
  });
  await expect
    .poll(async () => (await two.job('flights-to-mongodb')).rows)
    .toBeGreaterThan(flightsBefore + 10);
  expect(await two.job('flights-to-mongodb')).toMatchObject({ rowsBad: 0 });
  await expect
    .poll(() => two.job('delays-by-airport'))
    .toMatchObject({
      status: 'RUNNING',
      exact: true,
      rows: expect.toSatisfy((rows) => rows > flightsBefore + 10),
    });

  // With the source paused, the counts over both runs come to rest at what the sink really wrote.
  await two.api.call('jobs.pause', { params: { name: 'earthquakes-from-file' } });
  const unaccounted = async () => {
    const { rows, rowsBad } = await two.job('earthquakes-archive');
    const { records } = await two.api.call('topics.get', { params: { topic: 'demo.earthquakes' } });
    return [rows! - linesIn(join(dir, 'demo/earthquakes-archive.txt')), records! - rows! - rowsBad!];
  };
  await expect.poll(unaccounted).toEqual([0, 0]);
});

test('a port that was asked for and is busy, or a wrong setting, is refused before any server starts', async () => {
  const port = await occupy(0);
  const busy = await npmStart(scratchDir(), '--port', String(port)).ended;
  expect(busy).toMatchObject({ code: 3, output: expect.stringContaining(`error: Port ${port} is busy`) });
  const wrong = await npmStart(scratchDir(), '--poll-seconds', 'often').ended;
  expect(wrong).toMatchObject({ code: 2, output: expect.stringContaining('error: HEDDLE_POLL_SECONDS') });
  expect(busy.output + wrong.output).not.toContain('Starting');
});
