import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { chooseServer } from '../../src/cli/contexts.ts';
import { instant } from '../../src/cli/flags/parsers.ts';
import { allPages } from '../../src/cli/listings/listing.ts';
import { table } from '../../src/cli/output/table.ts';
import { render } from '../../src/cli/output/text.ts';
import { resourceKinds } from '../../src/contract/kinds.ts';
import { MAX_LIMIT } from '../../src/contract/list.ts';
import { folderWith, heddleCommand } from './heddle-command.ts';

describe('a wrong command line', () => {
  test.each([
    ['aply', 'Did you mean apply?'],
    ['get jobs --status sleeping', 'must be one of FAILED'],
    ['get jobs -o xml', 'json, yaml'],
    ['get job a --status failed', 'names or filters'],
    ['apply', '--file'],
    ['apply -f . --prune', '--prune needs --set'],
    ['apply -f . --wait --dry-run', 'cannot be used with'],
    ['apply -f /no/such.yaml', '/no/such.yaml cannot be read: no such file'],
    ['apply -f - --set a --prune', '<stdin> is empty'],
    ['pause', 'Name the jobs to pause'],
    ['pause --label= --status running', 'It must name a label'],
    ['delete job ', 'A name cannot be empty'],
    ['dead-letters show a ..', 'A name cannot be empty'],
    ['asset download .. -f a', 'A name cannot be empty'],
    ['asset upload a /no/such.csv', '/no/such.csv cannot be read: no such file'],
    ['upload /no/such.jar', '/no/such.jar cannot be read: no such file'],
    ['delete jbo a', 'The types are template'],
    ['offsets set a orders:0', 'topic:partition=offset'],
    ['offsets rewind a 2025-06-01T09:30', 'with its zone'],
    ['produce a b --tombstone', 'one of the three'],
    ['run', 'Name either a task, or a group'],
    ['run a --group b', 'Name either a task, or a group'],
    ['run a --idempotency-key=', 'It cannot be empty'],
    ['run a --no-wait --timeout 1m', 'cannot be used with'],
    ['backfill a --from 2d', "'--to <time>' not specified"],
    ['backfill a --from 2026-01-01 --to 1d', 'with its zone'],
    ['cancel --status queued', 'choose them with --task-name'],
    ['cancel --group a --task-name=', 'choose them with --task-name'],
    ['retry id --task-name a', 'ids or filters'],
    ['mark id', "'--as <status>' not specified"],
    ['watermark set a ', 'It cannot be empty'],
    ['step end a  --status failed', 'whole number'],
    ['runner', "'--runtime <runtime>' not specified"],
    ['runner --runtime a --port 1', "unknown option '--port'"],
    ['get jobs --url localhost:8080', 'must start with http'],
    ['get jobs --context nowhere', 'There is no context nowhere'],
  ])('`%s` exits with 2 and prints nothing on stdout', async (args, message) => {
    expect(await heddleCommand(args)).toEqual({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining(message),
    });
  });
});

test.each(['get', 'describe', 'delete', 'revisions', 'rollback'])(
  '%s knows every kind of the contract',
  async (verb) => {
    for (const { kind, collection } of resourceKinds) {
      for (const spelling of [kind, collection]) {
        const { stdout } = await heddleCommand([verb, spelling, '--help']);
        expect(stdout).toMatch(new RegExp(`^Usage: heddle ${verb} \\S+ \\[options\\] [<[]`));
      }
    }
  },
);

test.each(['asset download a', 'audit export', 'bad-rows download a', 'table-mappings --format csv'])(
  '`%s -f -` does not write to a terminal',
  async (args) => {
    expect(await heddleCommand(`${args} -f -`, { tty: true })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('not written to a terminal'),
    });
  },
);

test('an offset that would lose digits is refused', async () => {
  const stdin = '[{ "partition": {}, "offset": { "lsn": 9007199254740993 } }]';
  const outcome = await heddleCommand('offsets set a -f -', { stdin });
  expect(outcome).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('<stdin>:1: [0].offset.lsn: is beyond'),
  });
});

test('a time is taken with its zone or as an age, and a day that does not exist is refused', () => {
  expect(instant('2025-06-01 09:30+02:00')).toBe('2025-06-01T07:30:00.000Z');
  expect(instant('2025-06-01T09:30:00.1234567+02:00')).toBe('2025-06-01T07:30:00.1234567Z');
  expect((Date.now() - Date.parse(instant('2h'))) / 3_600_000).toBeCloseTo(2, 1);
  for (const text of ['2025-02-30T00:00Z', '2025-06-01', '01/06/2025', '2025-06-01T25:00Z']) {
    expect(() => instant(text)).toThrow('with its zone');
  }
});

test('a list is read page after page, to its end or to the limit', async () => {
  const sizes = fc.integer({ min: 0, max: 3500 });
  const complete = fc.asyncProperty(sizes, fc.option(sizes, { nil: undefined }), async (total, most) => {
    const all = Array.from({ length: total }, (_, index) => index);
    const page = await allPages(async ({ offset, limit }) => {
      expect(limit).toBeLessThanOrEqual(MAX_LIMIT);
      return { items: all.slice(offset, offset + limit), total };
    }, most);
    expect(page).toEqual({ items: all.slice(0, most), total });
  });
  await fc.assert(complete, { seed: 1, numRuns: 30 });
});

describe('output', () => {
  test('no text can put a control character on the terminal', () => {
    const text = fc.string({
      unit: fc.oneof(fc.constantFrom('\x1b', '\x9b', '\u202e', '\n'), fc.string({ unit: 'binary' })),
    });
    const harmless = fc.property(
      text,
      (value) => !/[\p{Cc}\u202e]/u.test(render(['a', { text: value, tone: 'red' }], false)),
    );
    fc.assert(harmless, { seed: 1 });
  });

  test('columns line up around wide and escaped characters, and unknown is not 0', () => {
    const items = [
      ['订单', 0],
      ['a\nb', null],
      ['orders', 12],
    ] as const;
    const lines = table(items, { NAME: ([name]) => name, ROWS: ([, rows]) => rows });
    expect(lines.map((line) => render(line, false))).toEqual([
      'NAME    ROWS',
      '订单    0',
      'a\\nb    -',
      'orders  12',
    ]);
  });

  test('colour is for a terminal, unless NO_COLOR is set', async () => {
    const stderr = async (tty: boolean, env = {}) => (await heddleCommand('pause', { tty, env })).stderr;
    expect(await stderr(true)).toContain('\x1b[31m');
    expect(await stderr(false)).not.toContain('\x1b');
    expect(await stderr(true, { NO_COLOR: '1' })).not.toContain('\x1b');
  });
});

describe('contexts', () => {
  async function twoContexts() {
    const folder = folderWith({ token: 'from-file\n' });
    const env = { HEDDLE_CONTEXTS_FILE: join(folder, 'new', 'contexts.yaml') };
    await heddleCommand('context set local --url http://127.0.0.1:1', { env });
    await heddleCommand(`context set prod --url http://127.0.0.1:2 --token-file ${folder}/token`, { env });
    return env;
  }

  test('can be added, chosen, changed and forgotten, and hold no token', async () => {
    const env = await twoContexts();
    expect((await heddleCommand('context', { env })).stdout).toContain('local*');
    expect((await heddleCommand('context use prod', { env })).stdout).toBe('Switched to context prod\n');
    expect(await chooseServer({}, env)).toEqual({ url: 'http://127.0.0.1:2', token: 'from-file' });
    expect(readFileSync(env.HEDDLE_CONTEXTS_FILE, 'utf8')).not.toContain('from-file');

    await heddleCommand('context set prod --token-env PROD', { env });
    expect(await chooseServer({}, { ...env, PROD: 'p' })).toEqual({ url: 'http://127.0.0.1:2', token: 'p' });
    await expect(chooseServer({}, env)).rejects.toMatchObject({ kind: 'environment' });

    await heddleCommand('context delete prod', { env });
    expect(await chooseServer({}, env)).toEqual({ url: 'http://127.0.0.1:8080' });
  });

  test('a flag beats the environment, which beats the current context, and each token stays with its server', async () => {
    const env = { ...(await twoContexts()), HEDDLE_URL: 'http://127.0.0.1:3', HEDDLE_TOKEN: 'from-env' };
    expect(await chooseServer({}, env)).toEqual({ url: 'http://127.0.0.1:3', token: 'from-env' });
    expect(await chooseServer({ context: 'local' }, env)).toEqual({ url: 'http://127.0.0.1:1' });
    const inProd = { HEDDLE_CONTEXTS_FILE: env.HEDDLE_CONTEXTS_FILE, HEDDLE_CONTEXT: 'prod' };
    expect(await chooseServer({ url: 'http://127.0.0.1:4' }, inProd)).toEqual({ url: 'http://127.0.0.1:4' });
  });

  test('a broken file is named with its line', async () => {
    const env = {
      HEDDLE_CONTEXTS_FILE: join(folderWith({ 'c.yaml': 'contexts:\n  - name: a\n' }), 'c.yaml'),
    };
    expect((await heddleCommand('context list', { env })).stderr).toContain(
      'c.yaml:2: contexts[0]: needs a name and a url',
    );
  });
});

describe('completion', () => {
  test.each([
    ['res', 'restore resume restart restarts'],
    ['-o json get jo', 'jobs'],
    ['get jobs --sta', '--status'],
    ['get job --status F', 'FAILED FINISHED'],
    ['completion ', 'bash zsh fish'],
    ['apply -f ', ''],
  ])('of `%s` offers `%s`', async (typed, offered) => {
    const { stdout } = await heddleCommand(`__complete -- ${typed}`);
    expect(stdout.trim().replaceAll('\n', ' ')).toBe(offered);
  });

  test('in bash, a name reaches the command line quoted', async () => {
    const { stdout: script } = await heddleCommand('completion bash');
    const use = `heddle() { printf '%s\\n' "$*" 'a $(b)'; }; COMP_WORDS=(heddle pause a); COMP_CWORD=2; _heddle; printf '%s\\n' "\${COMPREPLY[@]}"`;
    expect(execFileSync('bash', ['-c', script + use], { encoding: 'utf8' })).toBe(
      '__complete\\ --\\ pause\\ a\na\\ \\$\\(b\\)\n',
    );
  });
});
