import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { CliError } from '../../src/cli/failure.ts';
import { readResources, type ReadOptions } from '../../src/cli/files/index.ts';
import { serialise } from '../../src/cli/output/serialise.ts';
import { folderWith } from './heddle-command.ts';

type Files = Record<string, string | Buffer>;

async function read(files: Files, options: Partial<ReadOptions> = {}) {
  const resources = await readResources([folderWith(files)], { env: {}, ...options });
  return resources.map(({ document }) => document);
}

async function faults(files: Files, options: Partial<ReadOptions> = {}) {
  const folder = folderWith(files);
  const error = (await readResources([folder], { env: {}, ...options }).catch(
    (thrown) => thrown,
  )) as CliError;
  expect(error.kind).toBe('invalid');
  return error.details.map((line) => line.replaceAll(`${folder}/`, ''));
}

const jobWith = (...lines: string[]) =>
  `kind: Job\nname: orders\nconnectorConfig:\n${lines.map((line) => `  ${line}\n`).join('')}`;

const connectorConfig = { 'connector.class': 'FileStreamSink', 'tasks.max': '2', file: '/data/café.out' };
const job = { apiVersion: 'heddle/v1', kind: 'Job', name: 'orders', connectorConfig };
const samples = {
  'own.yaml': `apiVersion: heddle/v1\n${jobWith('connector.class: FileStreamSink', 'tasks.max: 2', 'file: /data/café.out')}`,
  'request.json': JSON.stringify({ name: 'orders', config: { ...connectorConfig, 'tasks.max': 2 } }, null, 2),
  'answer.json': JSON.stringify({
    name: 'orders',
    config: { name: 'orders', ...connectorConfig },
    tasks: [],
    type: 'sink',
  }),
  'bare.json': `{\n// the sink\n"name": "orders", ${JSON.stringify(connectorConfig).slice(1, -1)},\n}`,
  'sink.properties':
    '# sink\nname=orders\nconnector.class = FileStreamSink\ntasks.max: 2\nfile=/data/\\\n  caf\\u00e9.out\n',
  'strimzi.yml': `apiVersion: kafka.strimzi.io/v1beta2
kind: KafkaConnector
metadata: { name: orders, namespace: kafka, uid: "1" }
spec:
  class: FileStreamSink
  tasksMax: 2
  config:
    file: /data/café.out
`,
};

describe.each(Object.entries(samples))('%s', (name, text) => {
  test.each([
    ['as it is', name, text],
    ['with a byte-order mark and CRLF', name, `\ufeff${text.replaceAll('\n', '\r\n')}`],
    ['with empty lines around it', name, `\n\n${text}\n\n`],
    ['with blanks at the ends of lines', name, text.replace(/(?<!\\)\n/g, '  \n')],
    ['with its extension in capitals', name.toUpperCase(), text],
  ])('is read as the same job %s', async (_, file, content) => {
    expect(await read({ [file]: content })).toEqual([job]);
  });
});

describe('values', () => {
  const typed = [
    '00501',
    '1.10',
    '1e3',
    '9007199254740993',
    '0x1F',
    '0o17',
    '+1',
    '.inf',
    'no',
    'True',
    'NULL',
    '2024-03-01',
    '12:30',
  ];
  test.each(typed)('%s reaches the connector config as typed', async (text) => {
    const [document] = await read({ 'job.yaml': jobWith(`key: ${text}`) });
    expect(document!.connectorConfig).toEqual({ key: text });
  });

  test('numbers in JSON keep every digit too', async () => {
    const [document] = await read({
      'job.json': '{"name":"a","connector.class":"B","big":9007199254740993,"v":1.10}',
    });
    expect(document!.connectorConfig).toMatchObject({ big: '9007199254740993', v: '1.10' });
  });

  test('the contract decides what is text in every kind', async () => {
    const [system, other] = await read({
      'all.yaml': `kind: system
name: 2024
labels: { version: 1.10 }
config: { sasl: { mechanism: PLAIN, password: 007 }, tls: { rejectUnauthorized: false } }
---
---
kind: Job
name: b
description:
jobConfig: { maxBadRows: 10, autoRestart: { delaySeconds: 1.50 } }`,
    });
    expect(system).toEqual({
      kind: 'System',
      name: '2024',
      labels: { version: '1.10' },
      config: { sasl: { mechanism: 'PLAIN', password: '007' }, tls: { rejectUnauthorized: false } },
    });
    expect(other).toMatchObject({
      description: null,
      jobConfig: { maxBadRows: 10, autoRestart: { delaySeconds: 1.5 } },
    });
  });

  test('anchors and merges are followed, and own keys win', async () => {
    const documents = await read({
      'jobs.yaml': `- { kind: Job, name: a, connectorConfig: &base { x: 1, y: 2 } }
- { kind: Job, name: b, connectorConfig: { y: 3, <<: *base } }`,
    });
    expect(documents[1]!.connectorConfig).toEqual({ x: '1', y: '3' });
  });

  test.each(['yaml', 'json'] as const)(
    'any config survives being written as %s and read again',
    async (format) => {
      const tricky = fc.constantFrom(
        '00501',
        'null',
        'NULL',
        '~',
        '<<',
        ' a ',
        'a\r\nb',
        'a\n\n',
        '\u202e',
        '\u0085',
        '- a',
        '',
      );
      const value = fc.oneof(tricky, fc.string({ unit: 'grapheme' }), fc.string({ unit: 'binary-ascii' }));
      const config = fc.dictionary(fc.oneof(fc.string(), fc.constantFrom('<<', '__proto__', '1.10')), value);
      const roundTrip = fc.asyncProperty(config, async (connectorConfig) => {
        const stdin = Readable.from([Buffer.from(serialise({ ...job, connectorConfig }, format))]);
        const [resource] = await readResources(['-'], { env: {}, stdin });
        expect(new Map(Object.entries(resource!.document.connectorConfig!))).toEqual(
          new Map(Object.entries(connectorConfig)),
        );
      });
      await fc.assert(roundTrip, { seed: 1, numRuns: 300 });
    },
  );
});

describe('the environment', () => {
  test("fills references after parsing, and leaves Connect's own alone", async () => {
    const env = { PASSWORD: 'a: "b" #c\n$& $env{LIMIT}', LIMIT: '5' };
    const lines = [
      'url: db?password=$env{PASSWORD}',
      'own: ${file:/a:b} ${env:X}',
      'escaped: $$env{PASSWORD}',
    ];
    const [document] = await read(
      { 'job.yaml': `${jobWith(...lines)}jobConfig:\n  maxBadRows: $env{LIMIT}` },
      { env },
    );
    expect(document).toMatchObject({
      connectorConfig: {
        url: `db?password=${env.PASSWORD}`,
        own: '${file:/a:b} ${env:X}',
        escaped: '$env{PASSWORD}',
      },
      jobConfig: { maxBadRows: 5 },
    });
  });

  test('every variable that is missing, empty or misspelled is named at once', async () => {
    const text = jobWith('a.b: $env{UNSET}', 'c: $env{EMPTY}', 'd: $env{NO-DASHES}');
    expect(await faults({ 'job.yaml': text }, { env: { EMPTY: '' } })).toEqual([
      'job.yaml:4: connectorConfig["a.b"]: UNSET is not set in the environment',
      'job.yaml:5: connectorConfig.c: EMPTY is empty in the environment',
      expect.stringContaining('job.yaml:6: connectorConfig.d: must refer to a variable'),
    ]);
  });

  test('is not needed to read names', async () => {
    expect(await read({ 'job.yaml': jobWith('a: $env{UNSET}') }, { namesOnly: true })).toEqual([
      { name: 'orders' },
    ]);
  });
});

describe("other tools' files", () => {
  const strimzi = (spec: string) =>
    `kind: KafkaConnector\nmetadata: { name: a, labels: { team: data } }\nspec: { class: B, ${spec} }`;

  test.each([
    ['state: stopped', { desiredState: 'STOPPED', labels: { team: 'data' } }],
    ['pause: true', { desiredState: 'PAUSED' }],
    ['autoRestart: {}', { jobConfig: { autoRestart: true } }],
    ['autoRestart: { enabled: false, maxRestarts: 3 }', { jobConfig: { autoRestart: false } }],
    ['autoRestart: { maxRestarts: 3 }', { jobConfig: { autoRestart: { maxAttempts: 3 } } }],
    ['version: 3.10', { connectorConfig: { 'connector.plugin.version': '3.10' } }],
  ])("Strimzi's %s is carried over", async (spec, expected) => {
    expect(await read({ 'a.yaml': strimzi(spec) })).toMatchObject([expected]);
  });

  test("kubectl's list is unpacked", async () => {
    const items = ['a', 'b'].map((name) => ({
      kind: 'KafkaConnector',
      metadata: { name },
      spec: { class: 'B' },
    }));
    expect(await read({ 'list.json': JSON.stringify({ kind: 'List', items }) })).toMatchObject([
      { name: 'a' },
      { name: 'b' },
    ]);
  });

  test('a config without a name takes the given one, and on another engine is named as its import', async () => {
    expect(
      await read({ 'a.properties': 'connector.class=B' }, { name: 'orders', engine: 'eu' }),
    ).toMatchObject([{ name: 'eu.orders', connector: 'orders', engine: 'eu' }]);
  });

  test('a key of the job is traced to where the file has it', async () => {
    const folder = folderWith({ 'a.yml': samples['strimzi.yml'] });
    const [{ locate }] = (await readResources([folder], { env: {} })) as [
      Awaited<ReturnType<typeof readResources>>[0],
    ];
    expect(locate('/connectorConfig/tasks.max')).toBe(`${folder}/a.yml:6: spec.tasksMax`);
    expect(locate('/connectorConfig/topics')).toBe(`${folder}/a.yml:7: spec.config.topics`);
  });
});

describe('mistakes', () => {
  const bomb = Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]`).join(
    '\n',
  );

  test.each([
    ['a.yaml', jobWith('a: 1', 'a: 2'), 'a.yaml:5: connectorConfig.a: is also set on line 4'],
    ['a.json', '{"connector.class":"B",\n"a":1,\n"a":2}', 'a.json:3: a: is also set on line 2'],
    ['a.properties', 'a.b=1\n\na.b=2', 'a.properties:3: a.b: is also set on line 1'],
    ['a.properties', 'name=a\ntopics="orders"', 'a.properties:2: topics: has quotes'],
    ['a.properties', 'topics\u00a0= orders', 'invisible character (U+00A0)'],
    ['a.yaml', 'kind:\u00a0Job\nname: a', 'a.yaml:1: holds an invisible character (U+00A0)'],
    [
      'a.yaml',
      jobWith('password: !hunter2'),
      'a.yaml:4: is not valid YAML: quote a value that starts with !',
    ],
    ['a.yaml', jobWith('password: &hunter2'), 'quote a value that starts with &'],
    ['a.yaml', jobWith('password: ********'), 'quote a value that starts with *'],
    ['a.yaml', 'kind: Job\nlabels:\n\ta: b', 'a.yaml:3: is not valid YAML: Tabs'],
    ['a.json', '{\n"a": 1\n"b": 2}', 'a.json:3: is not valid JSON: comma expected at column 1'],
    [
      'a.json',
      '{"name":"a","config":{"connector.class":"B","name":"b"}}',
      'config.name: differs from the name',
    ],
    ['a.json', '{"connector.class":"B"}', 'a.json:1: names no connector'],
    [
      'a.yaml',
      'kind: KafkaConnector\nspec:\n  taskMax: 1',
      'a.yaml:3: spec.taskMax: is not one of class, tasksMax',
    ],
    ['a.yaml', 'name: a\nkind: KafkaTopic', 'a.yaml:2: kind: KafkaTopic is not one of Template'],
    ['a.yaml', 'kind: Job', 'a.yaml:1: name: is required'],
    ['worker.properties', 'bootstrap.servers=a', 'has neither connector.class nor a kind'],
    ['a.yaml', ' \n', 'a.yaml is empty'],
    ['a.yaml', Buffer.from('\ufeffkind: Job', 'utf16le'), 'a.yaml is not UTF-8 text'],
    ['a.yaml', Buffer.alloc(11e6, 'a'), 'larger than 10 MB'],
    ['a.yaml', `a0: &a0 x\n${bomb}`, 'aliases that expand too far'],
    ['a.yaml', 'a: &a [*a]', 'nested more than 64 levels'],
    ['a.json', '['.repeat(100_000), 'nested too deeply'],
  ])('%s, case %#, is refused with its cause', async (name, content, message) => {
    const [fault] = await faults({ [name]: content });
    expect(fault).toContain(message);
    expect(fault).not.toContain('hunter2');
  });

  test('those of all files are shown together, a name used twice among them', async () => {
    expect(await faults({ 'a.yaml': jobWith(), 'b.json': '{', 'c.yaml': `\n${jobWith()}` })).toEqual([
      expect.stringContaining('b.json:1:'),
      'c.yaml:2: Job orders is also at a.yaml:1',
    ]);
  });
});

test('a folder is read at any depth, each file once, without hidden and unrelated files', async () => {
  const named = (name: string) => `kind: Job\nname: ${name}`;
  const folder = folderWith({
    'a.yaml': named('a'),
    'deep/er/b.yml': named('b'),
    'retired.yaml': '# kind: Job',
    '.github/ci.yaml': 'on: push',
    'README.md': '# Jobs',
  });
  symlinkSync(folder, join(folder, 'deep', 'loop'));
  const resources = await readResources([folder, join(folder, 'a.yaml')], { env: {} });
  expect(resources.map(({ name }) => name)).toEqual(['a', 'b']);
});

test("a value takes its type from its system's type, and a span may be a number", async () => {
  const yaml = `kind: System
name: shop
type: postgres
config: { port: '$env{PORT}', password: 00501 }
---
kind: Task
name: orders
incremental: { by: window, lookBack: 900, length: 7d }`;
  expect(await read({ 'a.yaml': yaml }, { env: { PORT: '5433' } })).toMatchObject([
    { config: { port: 5433, password: '00501' } },
    { incremental: { lookBack: 900, length: '7d' } },
  ]);
});
