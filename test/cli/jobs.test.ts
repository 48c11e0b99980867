import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { usePayments } from '../dead-letters/payments.ts';
import { unique, useHeddle } from '../support/heddle.ts';
import { scratchDir, stack } from '../support/stack.ts';
import { fetchConnect } from '../support/worker.ts';
import { commandFor, folderWith } from './heddle-command.ts';

const server = useHeddle({ connect: true });
const heddle = commandFor(server);
const payments = usePayments();
const { kafka } = payments;

/** Connect's own API, behind Heddle's back. */
function connector(name: string, path = '', init: RequestInit = {}) {
  const url = `${stack().connectUrl}/connectors/${encodeURIComponent(name)}${path}`;
  return fetchConnect(url, { ...init, headers: { 'content-type': 'application/json' } });
}

/** A file sink on a topic of its own, not yet applied. */
async function sink(more: Record<string, string> = {}, name = unique('cli')) {
  const [topic, file] = [await kafka.topic(), join(scratchDir(), 'out')];
  writeFileSync(file, '');
  onTestFinished(async () => {
    await heddle(['delete', 'job', name]);
    await connector(name, '', { method: 'DELETE' });
  });
  const config = { 'connector.class': 'FileStreamSink', topics: topic, file, ...more };
  const apply = (fields: object = {}) => {
    const stdin = JSON.stringify({ kind: 'Job', name, connectorConfig: config, ...fields });
    return heddle('apply -f - --wait', { stdin });
  };
  return { name, topic, config, apply, lines: () => readFileSync(file, 'utf8').split('\n').filter(Boolean) };
}

test("a folder of other tools' files becomes running connectors, with every value as typed", async () => {
  const [a, b, c] = [await sink(), await sink(), await sink()];
  const pairs = (config: object, separator: string, indent = '') =>
    Object.entries(config)
      .map(([key, value]) => `${indent}${key}${separator}${value}\n`)
      .join('');
  const folder = folderWith({
    'a.json': JSON.stringify({ name: a.name, config: a.config }),
    'b.properties': pairs({ name: b.name, ...b.config }, '='),
    'c.yaml': `kind: KafkaConnector\nmetadata: { name: ${c.name} }\nspec:\n  class: FileStreamSink\n  config:\n${pairs({ ...c.config, zip: '00501', version: '1.10' }, ': ', '    ')}`,
  });
  expect(await heddle(`apply -f ${folder} --wait`)).toEqual({
    code: 0,
    stdout: [a, b, c].map(({ name }) => `Created job ${name}\n`).join(''),
    stderr: [a, b, c].map(({ name }) => `Job ${name} is RUNNING\n`).join(''),
  });
  expect(await (await connector(c.name, '/config')).json()).toMatchObject({
    zip: '00501',
    version: '1.10',
  });
  expect((await heddle(`diff -f ${folder} --exit-code`)).code).toBe(0);
});

test("the plugin's own complaint is placed at its line, and an unknown class is answered with the installed ones", async () => {
  const validate = (stdin: string) => heddle('validate -f - --format properties', { stdin });
  const invalid = await validate('name=a\nconnector.class=FileStreamSink\ntopics=a\ntasks.max=two');
  expect(invalid).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/<stdin>:4: tasks.max: .*Not a number/),
  });
  const unknown = await validate('name=a\nconnector.class=FileSink');
  expect(unknown.stderr).toMatch(/<stdin>:2: connector.class: [^]*FileStreamSink/);
  const stdin =
    'kind: Job\nname: a\nconnectorConfig: { connector.class: FileStreamSink, topics: a,\n  unset: }';
  expect((await heddle('validate -f -', { stdin })).stderr).toContain(
    '<stdin>:4: connectorConfig.unset: Null value',
  );
  expect((await heddle('get plugins')).stdout).toMatch(/FileStreamSinkConnector +sink/);
  expect((await heddle('describe plugin FileStreamSink')).stdout).toMatch(/\nfile +STRING/);
});

test('a job with an awkward name is counted, and paused, resumed, stopped and restarted by label, status or name', async () => {
  const { name, topic, apply } = await sink({}, unique('订单 #1?'));
  const batch = unique('batch');
  await apply({ labels: { batch } });
  await kafka.write(topic, 3);
  await expect
    .poll(async () => (await heddle(`get jobs -l batch=${batch}`)).stdout)
    .toMatch(/RUNNING +CONNECT_SINK_FILE +1\/1 +3 +0 /);

  expect((await heddle(`pause -l batch=${batch} --dry-run`)).stdout).toBe(`Would have paused job ${name}\n`);
  for (const [args, past, status] of [
    [['pause', '-l', `batch=${batch}`], 'Paused', 'PAUSED'],
    [['resume', 'jobs', '--status', 'paused', '-l', `batch=${batch}`], 'Resumed', 'RUNNING'],
    [['restart', 'job', name], 'Restarted', 'RUNNING'],
    [['stop', name], 'Stopped', 'STOPPED'],
  ] as const) {
    expect(await heddle([...args, '--wait'])).toEqual({
      code: 0,
      stdout: `${past} job ${name}\n`,
      stderr: `Job ${name} is ${status}\n`,
    });
  }
  expect((await heddle(['get', 'runs', '--task-name', name])).stdout).toMatch(/ 3 +0 .*paused/);
  expect(await heddle('pause no-such-job')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('no-such-job'),
  });
});

test('a job that fails gives its cause, its trace and its automatic restarts', async () => {
  const { name, apply } = await sink({ file: join(scratchDir(), 'no', 'such', 'folder') });
  const jobConfig = { autoRestart: { maxAttempts: 1, delaySeconds: 0 } };
  await apply({ jobConfig });
  await expect.poll(async () => (await heddle(`restarts ${name}`)).stderr).toContain('The limit was reached');
  expect((await heddle(`restarts ${name}`)).stdout).toContain('NoSuchFileException');
  expect(await apply({ jobConfig })).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/FAILED: .*NoSuchFileException/),
  });
  expect((await heddle(`describe job ${name}`)).stdout).toMatch(/Trace of task 0:\n[^]*\n +at /);
});

test('drift is shown, reverted and adopted', async () => {
  const { name, config, apply } = await sink();
  await apply();
  const drift = async () => {
    await connector(name, '/config', { method: 'PUT', body: JSON.stringify({ ...config, note: 'by hand' }) });
    await expect
      .poll(() => heddle(`drift ${name} --exit-code`))
      .toMatchObject({ code: 1, stdout: expect.stringMatching(/\+ .*note: "by hand"/) });
  };
  await drift();
  expect((await heddle(`drift revert ${name} --wait`)).code).toBe(0);
  expect(await (await connector(name, '/config')).json()).not.toHaveProperty('note');
  await drift();
  await heddle.json(`drift adopt ${name}`);
  expect((await heddle(`revisions job ${name} 1`)).stdout).toContain('+ connectorConfig.note: "by hand"');
});

test('offsets move only after a preview, by position, from a file or to a time', async () => {
  const { name, topic, apply, lines } = await sink({ 'consumer.override.auto.offset.reset': 'earliest' });
  await kafka.write(topic, 4, { timestamp: Date.now() - 60_000 });
  await apply();
  await expect
    .poll(async () => (await heddle(`offsets ${name}`)).stdout)
    .toMatch(new RegExp(`${topic}:0 +4 +4 +0`));

  const refused = await heddle(`offsets set ${name} ${topic}:0=3`);
  expect(refused).toMatchObject({ code: 2, stdout: '', stderr: expect.stringMatching(/:0 +4 +3 +-1/) });
  expect(await heddle.json(`offsets rewind ${name} 1h --dry-run`)).toMatchObject({
    applied: false,
    changes: [{ records: -4 }],
  });
  expect(await heddle.json(`offsets reset ${name} --dry-run`)).toMatchObject({ changes: [{ to: null }] });

  const stdin = (await heddle(`offsets ${name} -o yaml`)).stdout.replace(
    'kafka_offset: 4',
    'kafka_offset: 2',
  );
  expect(await heddle.json(`offsets set ${name} -f - --yes`, { stdin })).toMatchObject({ applied: true });
  await expect.poll(lines).toEqual([0, 1, 2, 3, 2, 3].map((index) => `record ${index}`));
});

test('dead letters are listed, mended, replayed once and dismissed', async () => {
  const json = {
    'value.converter': 'org.apache.kafka.connect.json.JsonConverter',
    'value.converter.schemas.enable': 'false',
  };
  const { name, topic, apply, lines } = await sink(json);
  for (const value of ['{broken', '{worse']) await heddle.json(`produce ${topic} ${value}`);
  await apply({ jobConfig: { deadLetters: true } });
  await expect
    .poll(async () => (await heddle(`dead-letters causes ${name}`)).stdout)
    .toMatch(/ 2 +VALUE_CONVERTER/);
  expect((await heddle(`dead-letters ${name}`)).stdout).toMatch(new RegExp(`${topic}:0:0 +OPEN .*\\{broken`));

  const [{ id }] = (await heddle.json(`dead-letters ${name} --sort offset`)).items;
  expect((await heddle(`dead-letters show ${name} ${id}`)).stdout).toMatch(/Value:\n +\{broken\n\nTrace:/);
  const replay = `dead-letters replay ${name} ${id} --value {"id":1}`;
  expect((await heddle(replay)).stdout).toBe(`Replayed 1 dead letter of job ${name}\n`);
  expect((await heddle(replay)).stdout).toContain('Skipped 1');
  await expect.poll(lines).toEqual(['{id=1}']);
  expect((await heddle.json(`dead-letters replays ${name}`)).items).toMatchObject([
    { replayed: 1, mended: 1 },
  ]);

  expect((await heddle(`dead-letters replay ${name} --all --dry-run`)).stdout).toContain(
    'Would have replayed 1 ',
  );
  expect((await heddle(`dead-letters dismiss ${name} --all`)).stdout).toBe(
    `Dismissed 1 dead letter of job ${name}\n`,
  );
});

test('set-aside follows the search, and names the row that killed the sink', async () => {
  const { name, topic, ids } = await payments.create(server.api, [[1, -2, 3]]);
  await expect.poll(() => heddle.json(`get job ${name}`)).toMatchObject({ status: 'FAILED' });
  expect(await heddle(`set-aside ${name}`)).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(new RegExp(`^Set aside ${topic}:0:1: .*"positive".*\n$`)),
  });
  await expect.poll(ids).toEqual([1, 3]);
  expect((await heddle(`set-asides ${name}`)).stdout).toMatch(/SUCCEEDED +1 /);
});
