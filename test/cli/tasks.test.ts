import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import type { TaskSpec } from '../../src/contract/batch/task.ts';
import { folderSystem } from '../batch/fixtures.ts';
import { unique, useHeddle } from '../support/heddle.ts';
import { commandFor, folderWith, startCommand } from './heddle-command.ts';

const server = useHeddle({ kafka: false, settings: { HEDDLE_RUNNER_NAME: 'here' } });
const heddle = commandFor(server);
const start = (args: string, tty = false) =>
  startCommand(args.split(' '), { env: { HEDDLE_URL: server.url }, tty });
let folder: { name: string; root: string };

beforeAll(async () => {
  folder = await folderSystem(server);
  writeFileSync(join(folder.root, 'in.csv'), 'id,amount\n1,10\n2,lots\n3,30\n');
  await server.api.call('schedules.create', { body: { name: 'yearly', cron: '0 0 1 1 *' } });
});

async function addTask(fields: Partial<TaskSpec> = {}) {
  const body = { name: unique('task'), type: 'external', ...fields };
  return (await server.api.call('tasks.create', { body })).name;
}

function addCopy(fileName: string, fields: Partial<TaskSpec> = {}) {
  const columns = ['id', 'amount'].map((name) => ({ name, type: 'integer' as const }));
  const source = { system: folder.name, fileName, columns };
  const target = { system: folder.name, path: unique('out'), fileName: 'out.csv' };
  return addTask({ type: 'copy', source, target, attempts: 1, ...fields });
}

/** Does the work of an external task's tool. */
async function step(name: string, end: string) {
  const { auditTrailId } = await heddle.json(`step start ${name}`);
  return heddle.json(`step end ${name} ${auditTrailId} ${end}`);
}

const waiting = ({ output }: ReturnType<typeof start>) =>
  expect.poll(() => output.stderr).toContain('Waits for its tool to start a step.');

describe('run', () => {
  test('prints one line for a success, whose log and bad rows can then be read', async () => {
    const name = await addCopy('in.csv');
    const { code, stdout, stderr } = await heddle(`run ${name} --logical-time 2026-03-01T02:00Z`);
    expect([code, stdout]).toEqual([
      0,
      expect.stringMatching(
        /^Task \S+ for 2026-03-01T02:00:00.000Z succeeded after [\d.]+ s: 2 rows, 1 bad row\n$/,
      ),
    ]);
    expect(stderr).not.toContain('\r');
    const [, instance] = /heddle bad-rows (\S+)/.exec(stderr)!;
    expect((await heddle(`bad-rows ${instance}`)).stdout).toMatch(/in\.csv +3 +amount .* 2,lots\n$/);

    const file = join(folderWith(), 'bad.jsonl');
    expect((await heddle(['bad-rows', 'download', name, '-f', file])).stdout).toBe(`Wrote ${file}\n`);
    expect(JSON.parse(readFileSync(file, 'utf8'))).toMatchObject({ line: 3, text: '2,lots' });
    expect((await heddle(`bad-rows download ${name} -f -`)).stdout).toContain('"2,lots"');
    expect((await heddle(`bad-rows download ${name} -f -`, { tty: true })).code).toBe(2);

    const log = await heddle.json(`logs ${name}`);
    expect(log.total).toBeGreaterThan(0);
    for (const id of [instance, log.items[0].execution]) expect(await heddle.json(`logs ${id}`)).toEqual(log);
  });

  test('tells of a retry and exits with 1 for a failure, while logs follows both attempts', async () => {
    const name = await addCopy('missing.csv', { attempts: 2, retryDelaySeconds: 600 });
    const running = start(`run ${name}`);
    await expect
      .poll(() => running.output.stderr)
      .toMatch(/attempt 1 failed, and the next is due at .*missing\.csv/);
    const following = start(`logs ${name} --follow -o json`);
    await expect.poll(() => following.output.stdout).toContain('missing.csv');

    const [{ id }] = (await heddle.json(`get instances --task-name ${name}`)).items;
    const stdin = JSON.stringify({ ...(await heddle.json(`get task ${name}`)), attempts: 1 });
    await heddle.json('apply -f -', { stdin });
    await heddle.json(`retry ${id}`);
    expect(await running.finished).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(
        new RegExp(`error: Task .* failed: .*missing\\.csv[^]*heddle logs ${id}`),
      ),
    });
    const followed = (await following.finished).stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(followed).toEqual((await heddle.json(`logs ${id}`)).items);
    expect(new Set(followed.map(({ execution }) => execution)).size).toBe(2);
  });

  test('leaves the run going on Ctrl-C, says how to cancel it, and finds it again by its key', async () => {
    const command = `run ${await addTask()} --idempotency-key one`;
    const running = start(command);
    await waiting(running);
    process.emit('SIGINT');
    const { code, stderr } = await running.finished;
    const [, cancel, id] = /heddle (cancel (\S+))/.exec(stderr)!;
    expect(code).toBe(130);
    expect(await heddle.json(`${command} --no-wait`)).toMatchObject({ id, status: 'QUEUED' });
    expect(await heddle(`${command} --timeout 0s`)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(cancel!),
    });

    await heddle.json(`${cancel} --comment mistake`);
    const again = await heddle(`${command} -o json`);
    expect([again.code, JSON.parse(again.stdout)]).toMatchObject([
      1,
      { status: 'CANCELED', comments: [{ comment: 'mistake' }] },
    ]);
  });

  test('follows a group with a bar on a terminal, and names the step that did not succeed', async () => {
    const { name: group } = await server.api.call('task-groups.create', { body: { name: unique('group') } });
    const [good, bad] = [await addTask({ group }), await addTask({ group })];
    const running = start(`run --group ${group}`, true);
    await waiting(running);
    await step(good, '--status succeeded --rows 7');
    await expect
      .poll(() => running.output.stderr)
      .toContain('\r\x1b[K[############............] 50% 1 of 2 ended');
    await step(bad, '--status failed --error broken');
    const { code, stdout, stderr } = await running.finished;
    expect([code, stdout.split('\n').at(-2)]).toEqual([1, '1 of 2 instances succeeded: 7 rows']);
    expect(stderr).toMatch(new RegExp(`${bad} for \\S+ failed: broken`));

    const marked = await heddle.json(`mark --group ${group} --as succeeded --comment by-hand`);
    expect(marked.items).toMatchObject([
      { taskName: bad, status: 'SUCCEEDED', comments: [{ comment: 'by-hand' }] },
    ]);
    expect((await heddle(`describe task-group ${group}`)).stdout).toMatch(
      /Latest batch runs:[^]*SUCCEEDED +2/,
    );
  });

  test.each(['run nothing', 'logs nothing', 'bad-rows nothing', 'cancel nothing'])(
    '`%s` exits with 1',
    async (args) => {
      expect(await heddle(args)).toEqual({
        code: 1,
        stdout: '',
        stderr: expect.stringContaining('"nothing"'),
      });
    },
  );
});

describe('backfill', () => {
  const range = '--from 2020-01-01T00:00Z --to 2022-01-01T00:00Z';

  test('shows its ranges in a dry run, and otherwise waits for all and sums them up', async () => {
    const name = await addTask({ schedule: 'yearly' });
    const { stdout } = await heddle(`backfill ${name} ${range} --dry-run`);
    expect(stdout).toMatch(/^Would have queued 2 instances .*\n.*\n +2021\S+ +2020\S+ +2021\S+/);
    expect((await heddle.json(`get instances --task-name ${name}`)).total).toBe(0);

    const running = start(`backfill ${name} ${range}`);
    await waiting(running);
    for (const rows of [3, 4]) await step(name, `--status succeeded --rows ${rows} --rows-bad 0`);
    expect(await running.finished).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/\n2 of 2 instances succeeded: 7 rows, 0 bad rows\n$/),
    });
  });

  test('is canceled as a whole by the command that it suggests', async () => {
    const name = await addTask({ schedule: 'yearly' });
    const other = await heddle.json(`run ${name} --no-wait`);
    const [, cancel] = /heddle (cancel .*)/.exec(
      (await heddle(`backfill ${name} ${range} --timeout 0s`)).stderr,
    )!;
    expect((await heddle(`${cancel} --dry-run`)).stdout).toMatch(/^(Would have canceled .*\n){2}$/);
    expect((await heddle.json(cancel!)).items).toMatchObject([
      { status: 'CANCELED' },
      { status: 'CANCELED' },
    ]);
    expect(await heddle.json(`get instance ${other.id}`)).toMatchObject({ status: 'QUEUED' });
  });
});

test('a shell gets an overridden window to its seventh digit, and a cleared override is gone', async () => {
  const name = await addTask();
  const [from, before] = ['2019-09-24T13:54:29.6989653Z', '2019-09-24T15:49:57.8288227Z'];
  await heddle.json(`window override ${name} --from ${from} --before ${before}`);
  expect((await heddle(`get windows -q ${name}`)).stdout).toContain(`${from}  ${before}`);
  const { stdout } = await heddle(`step start ${name}`);
  const script = 'eval "$1"; printf %s "$AUDIT_TRAIL_ID $WINDOW_FROM $WINDOW_BEFORE"';
  const [id, ...window] = execFileSync('sh', ['-c', script, 'sh', stdout], { encoding: 'utf8' }).split(' ');
  expect(window).toEqual([from, before]);
  expect((await heddle(`step end ${name} ${id} --status failed`)).code).toBe(0);

  expect(await heddle.json(`window ${name}`)).toMatchObject({ override: { from, before } });
  expect(await heddle.json(`window clear ${name}`)).toMatchObject({ override: null });
});

test('a watermark is set as typed, and a reset says what it was', async () => {
  const name = await addCopy('in.csv', { incremental: { by: 'watermark', column: 'id' } });
  await heddle.json(`watermark set ${name} 9007199254740993`);
  expect(await heddle.json(`watermark ${name}`)).toMatchObject({
    value: '9007199254740993',
    type: 'integer',
  });
  expect((await heddle(`watermark set ${name} soon`)).code).toBe(2);
  expect((await heddle(`watermark reset ${name}`)).stdout).toContain('from 9007199254740993 to the start');
});

test('a runner is switched off and on, and an unknown one does not hold it back', async () => {
  const name = 'default.here.1';
  expect(await heddle(`disable runner nobody ${name}`)).toMatchObject({
    code: 1,
    stdout: `Disabled runner ${name}\n`,
  });
  expect((await heddle('get runners')).stdout).toMatch(/default\.here\.1 +OFF/);
  expect((await heddle.json(`enable runner ${name}`)).items).toMatchObject([{ enabled: true }]);
});

test('completion knows tasks, and tells task groups from consumer groups', async () => {
  await server.api.call('task-groups.create', { body: { name: 'zebra' } });
  await addTask({ name: 'zulu' });
  const offered = async (typed: string) => (await heddle(`__complete -- ${typed} z`)).stdout;
  for (const typed of ['run', 'logs', 'watermark set', 'describe window', 'cancel --task-name'])
    expect(await offered(typed), typed).toBe('zulu\n');
  for (const typed of ['run --group', 'get tasks --group'])
    expect(await offered(typed), typed).toBe('zebra\n');
});

test('doctor passes with a folder and a declared embedded engine', async () => {
  await server.api.call('engines.create', {
    body: { name: 'embedded', type: 'embedded', config: { memoryMb: 256 } },
  });
  expect((await heddle('get engines')).stdout).toMatch(/embedded +embedded +- /);
  expect(await heddle('doctor')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/ok +engine embedded/),
  });
});
