import { expect, onTestFinished, test } from 'vitest';
import { useKafka } from '../kafka/fixtures.ts';
import { unique, useHeddle } from '../support/heddle.ts';
import { startTcpProxy } from '../support/proxy.ts';
import { commandFor, folderWith, startCommand } from './heddle-command.ts';

const server = useHeddle({ registry: true });
const heddle = commandFor(server);
const kafka = useKafka();

const avro = (...fields: object[]) =>
  JSON.stringify({ type: 'record', name: 'Order', fields: [{ name: 'id', type: 'long' }, ...fields] });

test('a topic is created, changed and described, and deleted only once that is confirmed', async () => {
  const topic = kafka.name();
  const created = await heddle(
    `topic create ${topic} --partitions 2 --setting retention.ms=60000 --owner data`,
  );
  expect(created.stdout).toBe(`Created topic ${topic}\n`);
  await heddle.json(
    `topic update ${topic} --partitions 3 --setting cleanup.policy=compact --unset retention.ms --owner=`,
  );
  await expect
    .poll(() => heddle.json(`get topic ${topic}`))
    .toMatchObject({ partitions: 3, owner: null, settings: [{ name: 'cleanup.policy', value: 'compact' }] });
  expect((await heddle(`describe topic ${topic}`)).stdout).toMatch(
    /Partitions:\n +PARTITION +LEADER.*\n +0 .*\n +1 .*\n +2 /,
  );

  expect(await heddle(`delete topic ${topic}`)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--yes'),
  });
  expect((await heddle(`delete topic ${topic}`, { tty: true, stdin: 'n\n' })).code).toBe(1);
  expect((await heddle(`delete topic ${topic}`, { tty: true, stdin: 'y\n' })).stdout).toContain(
    `Deleted topic ${topic}`,
  );
  await expect.poll(() => heddle.json(`get topic ${topic}`)).toMatchObject({ topicStatus: 'DELETED' });
});

test("a group's lag is listed, and its offsets move after a preview", async () => {
  const [topic, group] = [await kafka.topic(), unique('team/a b')];
  await kafka.write(topic, 5);
  await kafka.commit(group, topic, [3]);
  await expect
    .poll(async () => (await heddle(`get groups --topic ${topic}`)).stdout)
    .toMatch(new RegExp(`${group} +Empty +0 +2 `));

  const reset = ['group', 'reset', group, '--to', 'shift', '--shift', '-2'];
  expect(await heddle.json([...reset, '--dry-run'])).toMatchObject({
    applied: false,
    moves: [{ from: 3, to: 1 }],
  });
  expect(await heddle.json([...reset, '--yes'])).toMatchObject({
    applied: true,
    moves: [{ from: 3, to: 1 }],
  });
  await expect.poll(() => heddle.json(['describe', 'group', group])).toMatchObject({ lag: 4 });
});

test('a schema is checked, registered, compared and deleted', async () => {
  const subject = unique('google/any.proto');
  const folder = folderWith({
    '1.avsc': `\ufeff${avro()}\r\n`,
    '2.avsc': avro({ name: 'note', type: 'string', default: '' }),
    'bad.avsc': avro({ name: 'city', type: 'string' }),
  });
  expect((await heddle(`schema register ${subject} -f ${folder}/1.avsc`)).stdout).toContain(
    'Registered version 1',
  );
  await heddle.json(`schema compatibility ${subject} backward`);
  expect(await heddle(`schema check ${subject} -f ${folder}/bad.avsc`)).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/does not meet BACKWARD[^]*\+ city: string/),
  });
  await heddle.json(`schema register ${subject} -f ${folder}/2.avsc`);
  expect((await heddle(`schema diff ${subject}`)).stdout).toMatch(/^\+ note: string/);
  expect(JSON.parse((await heddle(`schema show ${subject} 1`)).stdout)).toEqual(JSON.parse(avro()));
  expect((await heddle(`describe subject ${subject}`)).stdout).toMatch(/versions: +1, 2/);
  expect((await heddle(`delete subject ${subject}`)).stdout).toBe(`Deleted subject ${subject}\n`);
});

test('records are produced against the schema, and read back with every digit', async () => {
  const topic = kafka.name();
  await heddle.json(`topic create ${topic} --partitions 1 --schema -`, { stdin: avro() });
  onTestFinished(async () => {
    await heddle(`delete subject ${topic}-value --force`);
  });

  const produced = await heddle(`produce ${topic} {"id":1152921504606846977} -k a -H from=test`);
  expect(produced.stdout).toBe(`Produced a record to ${topic} at 0:0\n`);
  expect((await heddle(`produce ${topic} {"id":"many"}`)).code).toBe(2);
  await heddle.json(`produce ${topic} -f -`, { stdin: '{"id":2}\r\n' });
  await heddle.json(`produce ${topic} --tombstone -k a`);

  const { stdout } = await heddle(`records ${topic} --from oldest`);
  expect(stdout.replace(/ {2}\S+Z/g, '').split('\n')).toEqual([
    '0:0  a  {"id":"1152921504606846977"}  {"from":"test"}',
    '0:1  -  {"id":2}',
    '0:2  a  (tombstone)',
    '',
  ]);
  expect((await heddle.json(`records ${topic} --where value.id=2`)).items).toMatchObject([{ offset: 1 }]);
});

test('records reads on past one page', async () => {
  const topic = await kafka.topic();
  await kafka.write(topic, 1200);
  const { items } = await heddle.json(`records ${topic} --offset 100 -n 1050`);
  expect(items.map(({ offset }: { offset: number }) => offset)).toEqual(
    Array.from({ length: 1050 }, (_, n) => n + 100),
  );
});

test('tail prints a line of JSON for each record written after it started', async () => {
  const topic = await kafka.topic();
  await kafka.write(topic, 1);
  const { output, finished } = startCommand([
    'tail',
    topic,
    '--limit',
    '2',
    '-o',
    'json',
    '--url',
    server.url,
  ]);
  await expect.poll(() => output.stderr).toContain('Following');
  await kafka.write(topic, 3);
  const { code, stdout } = await finished;
  expect(code).toBe(0);
  expect(
    stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).offset),
  ).toEqual([1, 2]);
});

test('tail exits with 3 when Heddle goes away', async () => {
  const proxy = await startTcpProxy(Number(new URL(server.url).port));
  onTestFinished(() => proxy.close());
  const { output, finished } = startCommand([
    'tail',
    await kafka.topic(),
    '--url',
    `http://127.0.0.1:${proxy.port}`,
  ]);
  await expect.poll(() => output.stderr).toContain('Following');
  proxy.setDown(true);
  expect(await finished).toMatchObject({ code: 3, stdout: '' });
});

test('an alert is listed and silenced, and the silence is ended', async () => {
  const topic = await kafka.topic();
  const stdin = `kind: AlertRule\nname: quiet\ncondition: { type: topic-silent, seconds: 1, topics: [${topic}] }`;
  await heddle.json('apply -f -', { stdin });
  await expect.poll(async () => (await heddle(`get alerts --topic ${topic}`)).stdout).toContain('FIRING');

  const [alert] = (await heddle.json('get alerts --state firing')).items;
  const silence = await heddle.json(`silence ${alert.id} --for 2h --comment known`);
  expect(silence).toMatchObject({ rule: 'quiet', subject: { topic } });
  expect(Date.parse(silence.endDate) - Date.parse(silence.startDate)).toBe(7_200_000);
  expect((await heddle('get alerts')).stdout).toContain('(silenced)');
  await heddle.json(`delete silence ${silence.id}`);
  expect((await heddle('get silences')).stderr).toBe('No silences found.\n');
});
