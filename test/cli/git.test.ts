import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { unique, useHeddle } from '../support/heddle.ts';
import { commandFor, folderWith } from './heddle-command.ts';

const server = useHeddle({ kafka: false });
const heddle = commandFor(server);

const rule = (name: string, more = '') =>
  `kind: AlertRule\nname: ${JSON.stringify(name)}\ncondition: { type: job-failed }\n${more}\n`;
const channel = (name: string) =>
  `kind: AlertChannel\nname: ${name}\ntype: webhook\nconfig:\n  url: ${server.url}/hook\n  password: $env{PASSWORD}\n`;
const env = { PASSWORD: 'a: "secret" #1' };

test('apply creates, leaves and updates, in the order that the kinds need', async () => {
  const [a, b] = [unique('rule'), unique('channel')];
  const folder = folderWith({ 'a.yaml': rule(a, `channels: [${b}]`), 'b.yaml': channel(b) });

  expect((await heddle(`apply -f ${folder} --dry-run`, { env })).stdout).toBe(
    `Would have created alert channel ${b}\nWould have created alert rule ${a}\n`,
  );
  expect(await heddle(`apply -f ${folder}`, { env })).toEqual({
    code: 0,
    stdout: `Created alert channel ${b}\nCreated alert rule ${a}\n`,
    stderr: '',
  });
  const again = await heddle(`apply -f ${folder}/b.yaml -f -`, { env, stdin: rule(a) });
  expect(again.stdout).toBe(`Left alert channel ${b} unchanged\nUpdated alert rule ${a} to revision 2\n`);
});

test('one invalid file is named with its line and key, and nothing is changed', async () => {
  const good = unique('good');
  const folder = folderWith({ 'a.yaml': rule(good), 'b.yaml': rule('bad', 'forSeconds: soon') });
  const { code, stdout, stderr } = await heddle(`apply -f ${folder}`);
  expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
  expect(stderr).toContain(`${folder}/b.yaml:4: forSeconds: must be`);
  expect((await heddle(`get alert-rule ${good}`)).code).toBe(1);
});

test('diff shows what would change, with secrets masked, and changes nothing', async () => {
  const name = unique('channel');
  await heddle.json('apply -f -', { env, stdin: channel(name) });
  expect(await heddle('diff -f - --exit-code', { env, stdin: channel(name) })).toEqual({
    code: 0,
    stdout: '',
    stderr: 'No changes.\n',
  });

  const changed = { env: { PASSWORD: 'another' }, stdin: `${channel(name)}description: On call\n` };
  const { code, stdout } = await heddle('diff -f - --exit-code', changed);
  expect(code).toBe(1);
  expect(stdout).toContain('+ description: "On call"');
  expect(stdout).toContain('+ config.password: "********"');
  expect(stdout).not.toMatch(/another|secret/);
  expect(await heddle.json(`get alert-channel ${name}`)).toMatchObject({ revision: 1 });
});

test('pruning deletes only the members of its set, and never on empty input', async () => {
  const [set, kept, dropped, outsider] = [
    unique('set'),
    unique('kept'),
    unique('dropped'),
    unique('outsider'),
  ];
  await heddle.json('apply -f -', { stdin: rule(outsider) });
  await heddle.json(`apply -f - --set ${set}`, { stdin: `${rule(kept)}---\n${rule(dropped)}` });

  for (const files of [{}, { 'a.yaml': '# nothing' }, { 'a.yaml': rule(kept), 'b.yaml': '' }]) {
    expect(
      (await heddle(`apply -f ${folderWith(files as Record<string, string>)} --set ${set} --prune`)).code,
    ).toBe(2);
  }
  const { stdout } = await heddle(`apply -f - --set ${set} --prune`, { stdin: rule(kept) });
  expect(stdout).toBe(`Left alert rule ${kept} unchanged\nDeleted alert rule ${dropped}\n`);
  expect((await heddle(`get alert-rules ${kept} ${outsider}`)).code).toBe(0);
});

test('an export names its variables, holds no secret, and applies as unchanged', async () => {
  const set = unique('set');
  const rules = ['a #1?', 'A _1_', '.订单'].map((name) => rule(name, 'description: $$env{KEPT}'));
  await heddle.json(`apply -f - --set ${set}`, { env, stdin: [channel('pager'), ...rules].join('---\n') });

  const { stdout, stderr } = await heddle(`export --set ${set}`);
  expect(stdout).not.toContain('secret');
  expect(stderr).toBe('To apply this, set: ALERTCHANNEL_PAGER_URL, ALERTCHANNEL_PAGER_PASSWORD\n');

  const folder = folderWith();
  await heddle.json(`export --set ${set} --dir ${folder}`);
  expect(readdirSync(join(folder, 'alert-rules'))).toHaveLength(3);
  const secrets = { ALERTCHANNEL_PAGER_URL: `${server.url}/hook`, ALERTCHANNEL_PAGER_PASSWORD: env.PASSWORD };
  for (const path of ['-', folder]) {
    const { items } = await heddle.json(`apply -f ${path} --set ${set}`, { env: secrets, stdin: stdout });
    expect(items).toMatchObject(Array.from({ length: 4 }, () => ({ action: 'unchanged' })));
  }
});

test.each(['yaml', 'json'])('what get prints as %s can be applied, and keeps its secrets', async (format) => {
  const name = unique('channel');
  await heddle.json('apply -f -', { env, stdin: channel(name) });
  const { stdout } = await heddle(`get alert-channels -q ${name} -o ${format}`);
  expect((await heddle('apply -f -', { stdin: stdout })).stdout).toBe(
    `Left alert channel ${name} unchanged\n`,
  );
});

test('revisions are listed, compared and rolled back', async () => {
  const name = unique('rule');
  for (const seconds of [10, 20])
    await heddle.json('apply -f -', { stdin: rule(name, `forSeconds: ${seconds}`) });

  expect((await heddle(`revisions alert-rule ${name}`)).stdout).toMatch(/^REVISION.*\n2 .*forSeconds\n1 /);
  expect((await heddle(`revisions alert-rule ${name} 1 2`)).stdout).toBe(
    '- forSeconds: 10\n+ forSeconds: 20\n',
  );
  expect((await heddle(`rollback alert-rule ${name} 1 --dry-run`)).stdout).toContain('  + forSeconds: 10');
  expect((await heddle(`rollback alert-rule ${name} 1`)).stdout).toBe(
    `Rolled alert rule ${name} back to revision 1\n`,
  );
  expect(await heddle.json(`get alert-rule ${name}`)).toMatchObject({ revision: 3, forSeconds: 10 });
});

test('delete -f needs no secrets and takes dependents first; a missing name does not hold back the rest', async () => {
  const [a, b, c] = [unique('rule'), unique('channel'), unique('rule')];
  const stdin = `${channel(b)}---\n${rule(a, `channels: [${b}]`)}`;
  await heddle.json('apply -f -', { env, stdin: `${stdin}---\n${rule(c)}` });

  expect((await heddle(`delete alert-rule ${c} --dry-run`)).stdout).toBe(
    `Would have deleted alert rule ${c}\n`,
  );
  expect((await heddle('delete -f -', { stdin })).stdout).toBe(
    `Deleted alert rule ${a}\nDeleted alert channel ${b}\n`,
  );
  expect(await heddle(`delete alert-rules ${a} ${c}`)).toEqual({
    code: 1,
    stdout: `Deleted alert rule ${c}\n`,
    stderr: expect.stringContaining(a),
  });
});

test('repeated labels all have to match', async () => {
  const batch = unique('batch');
  const stdin = [rule('both', `labels: { ${batch}: a, b: c }`), rule('one', 'labels: { b: c }')].join(
    '---\n',
  );
  await heddle.json('apply -f -', { stdin });
  expect((await heddle.json(`get alert-rules -l ${batch} -l b=c`)).items).toMatchObject([{ name: 'both' }]);
});

test('get says when --limit cut the list', async () => {
  const batch = unique('batch');
  await heddle.json('apply -f -', {
    stdin: ['a', 'b', 'c'].map((name) => rule(`${batch}-${name}`)).join('---\n'),
  });
  const { stdout, stderr } = await heddle(`get alert-rules -q ${batch} --sort -name --limit 2`);
  expect(stdout).toMatch(/^NAME .*\n\S+-c .*\n\S+-b .*\n$/);
  expect(stderr).toContain('2 of 3');
});

test("users' text cannot drive the terminal, and -o gives it back exactly", async () => {
  const [name, description] = [unique('rule'), 'a\x1b[2J\u009b\u202e\nb'];
  await heddle.json('apply -f -', { stdin: rule(name, `description: ${JSON.stringify(description)}`) });
  expect((await heddle(`describe alert-rule ${name}`)).stdout).toContain('a\\u001b[2J\\u009b\\u202e\\nb');
  const { stdout } = await heddle(`get alert-rule ${name} -o json`);
  expect(stdout).not.toMatch(/[\u009b\u202e]/);
  expect(JSON.parse(stdout).description).toBe(description);
});

test('completion offers the names on the server', async () => {
  const name = unique('completed');
  await heddle.json('apply -f -', { stdin: rule(name) });
  expect((await heddle('__complete -- describe alert-rule compl')).stdout).toBe(`${name}\n`);
});
