import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { parseAllDocuments } from 'yaml';
import type { Document } from '../../src/contract/apply.ts';
import type { UserMapping } from '../../src/contract/batch/task-type.ts';
import { MASK } from '../../src/contract/fields.ts';
import { folderSystem, runAgain, runTask } from '../batch/fixtures.ts';
import { startApi, type Responder } from '../batch/rest-server.ts';
import { refusal, unique, useHeddle } from '../support/heddle.ts';
import { scratchDir } from '../support/stack.ts';
import { templateCalls } from './fixtures.ts';

const LOCKBOX = '../shared/data/lockbox';

const heddle = useHeddle({ kafka: false });
const { apply, exported, template } = templateCalls(heddle);
const named = (name: string) => ({ params: { name } });
const readJson = (path: string) => JSON.parse(readFileSync(path, 'utf8'));
const REST_TO_FILES = {
  sourceType: 'rest',
  sourceFormat: 'json',
  targetType: 'files',
  targetFormat: 'json',
} as const;

async function taskType(...mappings: UserMapping[]) {
  return heddle.api.call('task-types.create', { body: { name: unique('type'), mappings } });
}

async function ends(respond: Responder) {
  const api = await startApi(respond);
  onTestFinished(api.close);
  const system = unique('api');
  await heddle.api.call('systems.create', {
    body: { name: system, type: 'rest', config: { url: api.origin } },
  });
  const { name, root } = await folderSystem(heddle);
  return { api, root, systems: { source: { system }, target: { system: name } } };
}

/** Another tool does the work, so that it needs no systems. */
const step = (schema: UserMapping['schema'], body: object = {}): UserMapping => ({
  schema,
  template: { body: { type: 'external', ...body } },
});

it('lists the built-in types, which cannot change and are not exported', async () => {
  expect((await heddle.api.call('task-types.list')).items).toMatchObject(
    ['copy', 'dataflow', 'external', 'sql'].map((name) => ({ name, builtIn: true })),
  );
  const put = heddle.api.call('task-types.put', { ...named('copy'), body: { mappings: [step({})] } });
  expect((await refusal(put)).detail).toBe('The task type "copy" is built in, and cannot change.');
  expect((await refusal(heddle.api.call('task-types.delete', named('sql')))).status).toBe(409);
  expect(await exported()).toEqual([]);
});

it.skipIf(!existsSync(LOCKBOX))(
  "runs Lockbox's REST-to-JSON schema and documents unchanged; a GET ignores its body",
  async () => {
    const facts = [{ fact: 'Cats purr.', length: 10 }];
    const { api, root, systems } = await ends(() => ({ body: facts }));
    const { name: type } = await taskType({
      ...REST_TO_FILES,
      schema: readJson(`${LOCKBOX}/schemas/task-master/Rest_to_Json.json`),
      template: {
        body: {
          type: 'copy',
          source: {
            url: '##Source/RelativeUrl##',
            method: '##Source/RequestMethod##',
            body: '##Source/RequestBody##',
          },
          target: { path: '##Target/RelativePath##', fileName: '##Target/DataFileName##' },
        },
        defaultValue: { Source: { RequestBody: null } },
      },
    });
    for (const example of ['rest-get', 'rest-from-manual']) {
      const document = readJson(`${LOCKBOX}/examples/${example}.json`);
      const { instance } = await runTask(heddle, { type, ...systems, document });
      expect(instance).toMatchObject({ status: 'SUCCEEDED', rows: 1 });
      expect(readJson(join(root, document.Target.DataFileName))).toEqual(facts);
      expect(api.requests.at(-1)).toMatchObject({ method: 'GET', path: '/facts?limit=50', body: '' });
    }
  },
);

it('runs the example, whose tasks are of a user type and made from a template, and exports it as it is', async () => {
  const root = scratchDir();
  const text = readFileSync('examples/batch/snapshots.yaml', 'utf8')
    .replace('http://127.0.0.1:8080', heddle.url)
    .replace('root: snapshots', `root: ${root}`);
  const documents = parseAllDocuments(text).map((document) => document.toJS() as Document);
  await apply(documents, { set: 'example' });
  const { instance } = await runAgain(heddle, 'snapshot-systems', { logicalTime: '2026-03-02T01:00:00Z' });
  expect(instance).toMatchObject({ status: 'SUCCEEDED' });
  expect(readFileSync(join(root, '2026/03/02/systems.jsonl'), 'utf8')).toContain('"heddle-api"');
  expect(await exported({ set: 'example' })).toEqual(expect.arrayContaining(documents));

  const read = await heddle.api.call('tasks.get', named('snapshot-systems'));
  expect(await heddle.api.call('tasks.put', { ...named(read.name), body: read })).toMatchObject({
    revision: 1,
  });
});

describe('a task of a user type', () => {
  const schema = {
    $schema: 'http://json-schema.org/draft-07/schema#',
    required: ['list'],
    properties: { list: { type: 'string' }, code: { $ref: '#/definitions/hidden' } },
    definitions: { hidden: { type: 'string', format: 'password' } },
  };

  it('keeps a watermark, has datasets and history, and keeps the secrets of its document', async () => {
    const { api, root, systems } = await ends(({ index }) => ({ body: [{ id: index + 1 }] }));
    const body = {
      type: 'copy',
      source: { url: '/##list##?after={watermark}', headers: { 'X-Code': '##code##' } },
      target: { fileName: '##list##.json' },
      incremental: { by: 'watermark', column: 'id' },
    };
    const { name: type } = await taskType({ ...REST_TO_FILES, schema, template: { body } });
    const document = { list: 'orders', code: 'plum-jam', note: '##not a## ##placeholder##' };
    const { name, run } = await runTask(heddle, { type, ...systems, document });
    await runAgain(heddle, name);
    expect(api.requests.map(({ path, headers }) => [path, headers['x-code']])).toEqual([
      ['/orders', 'plum-jam'],
      ['/orders?after=1', 'plum-jam'],
    ]);
    const [task] = (await heddle.api.call('tasks.list', { query: { type } })).items;
    expect(task).toMatchObject({
      name,
      type,
      runsAs: 'copy',
      watermark: '2',
      document: { ...document, code: MASK },
    });
    expect(Object.keys(task!.targetList)).toEqual([expect.stringContaining(root)]);
    expect(JSON.stringify([task, run, await exported({ name })])).not.toContain('plum');

    const edited = { ...task!, document: { ...task!.document, list: 'items' } };
    expect(await heddle.api.call('tasks.put', { ...named(name), body: edited })).toMatchObject({
      source: { url: '/items?after={watermark}', headers: { 'X-Code': MASK } },
    });
  });

  it('is checked by the schema when it is saved, when its type changes, and again before it runs', async () => {
    const { systems } = await ends(() => ({ body: [] }));
    const body = { type: 'copy', source: { url: '/##list##' }, target: { fileName: 'a.json' } };
    const mapping = { ...REST_TO_FILES, schema, template: { body } };
    const [{ name: type }, strict] = [
      await taskType(mapping),
      { ...mapping, schema: { required: ['owner'] } },
    ];
    expect((await refusal(runTask(heddle, { type, ...systems, document: { list: 1 } }))).errors).toEqual([
      { path: '/document/list', message: 'must be string' },
    ]);
    expect((await refusal(runTask(heddle, { type, ...systems, source: systems.target }))).detail).toContain(
      'takes a source of type rest',
    );
    expect((await refusal(runTask(heddle, { type: 'external', document: { a: 1 } }))).errors).toMatchObject([
      { path: '/document' },
    ]);
    const name = unique('task');
    await heddle.api.call('tasks.create', { body: { name, type, ...systems, document: { list: 'a' } } });
    const put = heddle.api.call('task-types.put', { ...named(type), body: { mappings: [strict] } });
    expect((await refusal(put)).detail).toContain(
      `would break the task "${name}": document.owner: is required`,
    );
    expect((await refusal(heddle.api.call('task-types.delete', named(type)))).status).toBe(409);

    // As if the task had been saved at the moment when its type changed.
    const resources = heddle.db.collection('resources');
    const { sealed } = (await resources.findOne({ name: (await taskType(strict)).name }))!;
    await resources.updateOne({ name: type }, { $set: { sealed } });
    const { instance } = await runAgain(heddle, name);
    expect(instance).toMatchObject({
      status: 'FAILED',
      error: expect.stringContaining('document.owner: is required'),
    });
    expect(instance.executions).toHaveLength(1);
  });

  it('follows a template that its type includes, and can be an external step', async () => {
    const included = await template({ body: { timeoutSeconds: 60 } });
    const type = await taskType(step({}, { $template: included }));
    expect(
      await heddle.api.call('task-types.put', { ...named(type.name), body: type as never }),
    ).toMatchObject({
      revision: 1,
    });
    const { name } = await heddle.api.call('tasks.create', {
      body: { name: unique('step'), type: type.name },
    });
    const { dependents } = await heddle.api.call('templates.put', {
      ...named(included),
      body: { body: { timeoutSeconds: 90 } },
    });
    expect(dependents).toMatchObject([{ name, changes: [{ path: '/timeoutSeconds', to: 90 }] }]);
    expect(await heddle.api.call('tasks.startStep', named(name))).toMatchObject({ processStepLabel: name });
  });

  it('names a format only where its systems leave a choice', async () => {
    const { systems } = await ends(() => ({ body: [] }));
    const to = (targetFormat: 'csv' | 'json') => ({
      ...REST_TO_FILES,
      targetFormat,
      schema: {},
      template: { body: { type: 'copy', source: { url: '/' }, target: { fileName: `as-${targetFormat}` } } },
    });
    const { name: type } = await taskType(to('csv'), to('json'));
    const create = (format?: 'csv') =>
      heddle.api.call('tasks.create', {
        body: { name: unique('task'), type, ...systems, target: { ...systems.target, format } },
      });
    expect((await refusal(create())).errors).toMatchObject([{ path: '/target/format' }]);
    expect(await create('csv')).toMatchObject({ source: { format: 'json' }, target: { fileName: 'as-csv' } });
  });
});

it('refuses a schema that cannot be compiled, a repeated mapping, and a template that makes no built-in task', async () => {
  expect((await refusal(taskType(step({ type: 'text' })))).errors).toMatchObject([
    { path: '/mappings/0/schema' },
  ]);
  expect((await refusal(taskType(step({}), step({})))).errors).toMatchObject([{ path: '/mappings/1' }]);
  const { name: type } = await taskType(step({}, { type: 'other' }));
  expect((await refusal(runTask(heddle, { type }))).detail).toContain('one of copy, sql, dataflow, external');
});
