import { describe, expect, it } from 'vitest';
import type { Document } from '../../src/contract/apply.ts';
import { MASK } from '../../src/contract/fields.ts';
import { openDatabase } from '../../src/platform/mongo.ts';
import { RUNNING, untilJob, useJobs } from '../jobs/fixtures.ts';
import { refusal, startHeddle, unique, useHeddle } from '../support/heddle.ts';
import { database, templateCalls } from './fixtures.ts';

const fixtures = useJobs();
const heddle = useHeddle({ connect: true });
const { template, apply, exported } = templateCalls(heddle);
const named = (name: string) => ({ params: { name } });
const system = (name: string) => heddle.api.call('systems.get', named(name));
const summary = (actions: { action: string; kind: string }[]) =>
  actions.map(({ action, kind }) => `${action} ${kind}`);

async function systemFrom(name: string, parameters: Record<string, unknown>, own: object = {}) {
  return heddle.api.call('systems.create', {
    body: { name: unique('db'), template: { name, parameters }, ...own },
  });
}

describe('a resource made from a template', () => {
  it('is one short document, which an export gives back and which applies with no diff', async () => {
    const [name, set] = [unique('hourly'), unique('set')];
    const documents: Document[] = [
      {
        apiVersion: 'heddle/v1',
        kind: 'Template',
        name,
        body: { cron: '##minute## * * * *', labels: { by: 'template' } },
      },
      ...Array.from({ length: 40 }, (_, minute) => ({
        apiVersion: 'heddle/v1',
        kind: 'Schedule',
        name: `${name}-${10 + minute}`,
        template: { name, parameters: { minute } },
        ...(minute === 0 && { disabled: true, labels: { own: 'yes' } }),
      })),
    ];
    await apply(documents.toReversed(), { set });
    expect(await heddle.api.call('schedules.get', named(`${name}-10`))).toMatchObject({
      cron: '0 * * * *',
      disabled: true,
      labels: { by: 'template', own: 'yes' },
    });
    expect(await exported({ set })).toEqual(documents);
    expect(new Set((await apply(documents, { set })).map(({ action }) => action))).toEqual(
      new Set(['unchanged']),
    );
    expect(await heddle.api.call('templates.get', named(name))).toMatchObject({
      users: 40,
      placeholders: [{ name: 'minute', required: true, secret: false }],
    });
  });

  it('runs as a connector, can be sent back as it was read, and follows its template onto the engine', async () => {
    const topic = await fixtures.kafka.topic();
    const { name, connectorConfig } = fixtures.sink(topic);
    const body = {
      connectorConfig: {
        ...connectorConfig,
        topics: '##topic##',
        'tasks.max': '##tasks##',
        'db.password': '##pw##',
      },
    };
    const from = await template({ body, defaultValue: { tasks: 1 } });
    const use = { name: from, parameters: { topic, pw: 'plum-jam-77' } };
    await heddle.api.call('jobs.create', { body: { name, template: use } });
    const job = await untilJob(heddle.api, name, RUNNING);
    expect(job).toMatchObject({
      template: { parameters: { topic, pw: MASK } },
      connectorConfig: { topics: topic },
    });
    expect(await heddle.api.call('jobs.put', { ...named(name), body: job })).toMatchObject({ revision: 1 });

    await heddle.api.call('templates.put', { ...named(from), body: { body, defaultValue: { tasks: 2 } } });
    await expect
      .poll(() => fixtures.configOf(name))
      .toMatchObject({ 'tasks.max': '2', 'db.password': 'plum-jam-77' });
  });

  it('takes new parameters in a read that is sent back, refuses an edit of a rendered field, and detaches when asked', async () => {
    const name = await template({ body: database() });
    const read = await systemFrom(name, { database: 'shop' });
    const put = (changes: object) =>
      heddle.api.call('systems.put', { ...named(read.name), body: { ...read, ...changes } });

    expect((await refusal(put({ config: { ...read.config, user: 'other' } }))).errors).toEqual([
      { path: '/config/user', message: `is set by the template "${name}"` },
    ]);
    expect(
      await put({ template: { name, parameters: { database: 'dw' } }, config: { ...read.config, port: 1 } }),
    ).toMatchObject({
      revision: 2,
      config: { database: 'dw', port: 1 },
    });
    const documents = await exported({ name: read.name });
    expect(documents).toMatchObject([{ config: { port: 1 } }]);
    expect(summary(await apply(documents))).toEqual(['unchanged System']);

    const back = await heddle.api.call('systems.rollback', { ...named(read.name), body: { revision: 1 } });
    expect([back.config, back.template]).toEqual([read.config, read.template]);
    expect((await refusal(heddle.api.call('templates.delete', named(name)))).detail).toContain(read.name);
    expect(await put({ template: null })).not.toHaveProperty('rendered');
    await heddle.api.call('templates.delete', named(name));
  });

  it('is checked whole, and a dry run stores nothing', async () => {
    const name = await template({ body: database({ port: '##port##' }), defaultValue: { port: null } });
    expect((await refusal(systemFrom(name, {}))).errors).toEqual([
      { path: '/template/parameters', message: '##database## has no value, at /config/database' },
    ]);
    expect((await refusal(systemFrom(name, { database: 'a', port: 'x' }))).errors).toMatchObject([
      { path: '/config/port' },
    ]);
    expect((await refusal(systemFrom('none', {}))).errors).toMatchObject([{ path: '/template/name' }]);
    const body = { name: unique('db'), template: { name, parameters: { database: 'a' } } };
    const imagined = await heddle.api.call('systems.create', { body, query: { dryRun: true } });
    expect(imagined.config).toEqual({ host: '127.0.0.1', database: 'a', user: 'etl' });
    expect((await refusal(system(body.name))).status).toBe(404);
  });
});

describe('changing a template', () => {
  it('shows the diff of all that is made from it, through inclusion too, checks it all, and then applies it', async () => {
    const base = await template({ body: database().config });
    const outer = await template({ body: { type: 'postgres', config: { $template: base, port: 5432 } } });
    const [a, b] = [
      await systemFrom(outer, { database: 'a', who: 'ann' }),
      await systemFrom(outer, { database: 'b' }),
    ];
    const change = (defaultValue: Record<string, string>, dryRun = false) =>
      heddle.api.call('templates.put', {
        ...named(base),
        query: { dryRun },
        body: { body: database({ user: '##who##' }).config, defaultValue },
      });

    expect((await refusal(change({}))).detail).toContain(`would break the system "${b.name}"`);
    const { dependents } = await change({ who: 'etl' }, true);
    expect(dependents).toEqual([
      {
        kind: 'System',
        name: a.name,
        action: 'update',
        revision: 2,
        changes: [{ op: 'replace', path: '/config/user', from: 'etl', to: 'ann' }],
        because: `the template "${base}" changed`,
      },
    ]);
    expect([
      (await system(a.name)).revision,
      (await heddle.api.call('templates.get', named(base))).revision,
    ]).toEqual([1, 1]);
    expect((await change({ who: 'etl' })).dependents).toEqual(dependents);
    expect(await system(a.name)).toMatchObject({ config: { user: 'ann' } });

    await heddle.api.call('templates.rollback', { ...named(base), body: { revision: 1 } });
    expect(await system(a.name)).toMatchObject({ revision: 3, config: { user: 'etl' } });
    const cycle = heddle.api.call('templates.put', { ...named(base), body: { body: { $template: outer } } });
    expect((await refusal(cycle)).detail).toContain(`${base} → ${outer} → ${base}`);
  });

  it('renames a parameter in one apply with its users, and prunes both in one', async () => {
    const [name, set] = [unique('renamed'), unique('set')];
    const pair = (parameter: string) => [
      { kind: 'System', name, template: { name, parameters: { [parameter]: 'shop' } } },
      { kind: 'Template', name, body: database({ database: `##${parameter}##` }) },
    ];
    await apply(pair('db'), { set });
    expect((await refusal(apply([pair('store')[1]!]))).errors).toMatchObject([{ path: '/resources/0' }]);
    expect(summary(await apply(pair('store'), { set }))).toEqual(['update Template', 'update System']);
    const kept = { kind: 'Template', name: unique('kept'), body: {} };
    expect(summary(await apply([kept], { set, prune: true }))).toEqual([
      'create Template',
      'delete System',
      'delete Template',
    ]);
  });

  it('is finished by the next server if a crash left its dependents behind', async () => {
    const first = await startHeddle({ kafka: false });
    const hourly = (minute: number) => ({
      kind: 'Template',
      name: 'hourly',
      body: { cron: `${minute} * * * *` },
    });
    await templateCalls(first).apply([
      hourly(1),
      { kind: 'Schedule', name: 'one', template: { name: 'hourly' } },
    ]);
    const stale = await first.db.collection('resources').findOne({ kind: 'Schedule' });
    await templateCalls(first).apply([hourly(2)]);
    await first.stop({ keepData: true });
    const db = openDatabase(first.settings.HEDDLE_MONGO_URL!);
    await db.collection('resources').replaceOne({ kind: 'Schedule' }, stale!);
    await db.client.close();

    const next = await startHeddle({
      settings: first.settings,
      kafka: false,
      clock: { now: () => new Date(Date.now() + 60_000) },
    });
    try {
      await expect
        .poll(() => next.api.call('schedules.get', named('one')))
        .toMatchObject({ cron: '2 * * * *', revision: 2 });
    } finally {
      await next.stop();
    }
  });
});

describe('a look-up of a system', () => {
  it('sees one that the same apply makes, follows its changes, and keeps it from being deleted', async () => {
    const [primary, replica] = [unique('primary'), unique('replica')];
    const from = await template({ body: database() });
    const use = (value: string) => ({ name: from, parameters: { database: value } });
    await apply([
      { kind: 'System', name: replica, template: use(`##system/${primary}/database##_copy`) },
      { kind: 'System', name: primary, template: use('shop') },
    ]);
    await heddle.api.call('systems.put', { ...named(primary), body: { template: use('store') } });
    expect(await system(replica)).toMatchObject({ config: { database: 'store_copy' } });
    const circular = { template: use(`##system/${replica}/database##`) };
    expect(
      (await refusal(heddle.api.call('systems.put', { ...named(primary), body: circular }))).detail,
    ).toContain('in turn');
    expect((await refusal(heddle.api.call('systems.delete', named(primary)))).status).toBe(409);
  });
});

describe('secrets', () => {
  const SECRET = 'plum-##jam##-77';

  it('masks a parameter in every answer, wherever it lands', async () => {
    const body = database({ user: 'etl-##pin##' });
    const name = await template({ body, secretParameters: ['pin'] });
    const created = await systemFrom(name, { database: 'shop', pin: SECRET });
    expect(created).toMatchObject({
      config: { user: MASK, database: 'shop' },
      template: { parameters: { pin: MASK } },
    });
    const change = (fields: object) =>
      heddle.api.call('templates.put', { ...named(name), body: { body: { ...body, ...fields } } });
    const answers = [
      await heddle.api.call('systems.put', { ...named(created.name), body: created }),
      await heddle.api.call('templates.render', {
        ...named(name),
        body: { parameters: { database: 'a', pin: SECRET } },
      }),
      await change({ config: { ...body.config, database: '##pin##' } }),
      await refusal(change({ description: '##pin##' })),
      await heddle.api.call('systems.revisions', named(created.name)),
      await exported({ name: created.name }),
      await heddle.db.collection('resources').find().toArray(),
      heddle.logs,
    ];
    expect(answers[0]).toMatchObject({ revision: 1 });
    expect(answers[2]).toMatchObject({
      dependents: [{ changes: [{ path: '/config/database', from: 'shop', to: MASK }] }],
    });
    expect(answers[5]).toMatchObject([
      { template: { parameters: { pin: expect.stringMatching(/^\$env\{SYSTEM_DB_\w+_PIN\}$/) } } },
    ]);
    expect(JSON.stringify(answers)).not.toContain('plum');
  });

  it('keeps a secret out of the error of a check that quotes it', async () => {
    const name = await template({ body: { systems: ['##token##'] } });
    const body = { name: unique('runtime'), template: { name, parameters: { token: SECRET } } };
    expect((await refusal(heddle.api.call('runtimes.create', { body }))).detail).toBe(
      `systems.0: there is no system "${MASK}"`,
    );
  });

  it('masks a parameter that only the kind knows to be secret, and refuses a number for it', async () => {
    const body = {
      type: 'kafka',
      config: { brokers: ['127.0.0.1:1'], tls: { key: '##pem##', cert: 'for ##pem##' } },
    };
    expect(await systemFrom(await template({ body }), { pem: 'plum' })).toMatchObject({
      config: { tls: { key: MASK, cert: MASK } },
      template: { parameters: { pem: MASK } },
    });
    const numeric = await template({ body: database({ password: 'x##pin##' }) });
    expect((await refusal(systemFrom(numeric, { database: 'a', pin: 1234 }))).errors).toEqual([
      { path: '/template/parameters/pin', message: 'is a secret, so it must be text' },
    ]);
  });

  it("masks a template's own secrets, but not the places for them", async () => {
    const body = { password: 'plum', url: 'postgres://etl:##pw##@db/shop', token: '##other##' };
    const name = await template({ body, defaultValue: { pw: 'plum', other: '##third##', third: 'plum' } });
    const read = await heddle.api.call('templates.get', named(name));
    expect([read.body, read.defaultValue]).toEqual([
      { ...body, password: MASK },
      { pw: MASK, other: '##third##', third: MASK },
    ]);
    expect(await heddle.api.call('templates.put', { ...named(name), body: read })).toMatchObject({
      revision: 1,
    });
    expect((await heddle.api.call('templates.render', { ...named(name), body: {} })).result).toEqual({
      password: MASK,
      url: `postgres://etl:${MASK}@db/shop`,
      token: MASK,
    });
  });

  it('sends a stored secret to no other host, whether a parameter or the template moves it', async () => {
    const body = database({ host: '##host##', password: '##pw##' });
    const name = await template({ body, defaultValue: { host: '127.0.0.1' } });
    const read = await systemFrom(name, { database: 'shop', pw: SECRET });
    const use = (parameters: object) => ({
      name,
      parameters: { ...read.template!.parameters, ...parameters },
    });
    const put = heddle.api.call('systems.put', {
      ...named(read.name),
      body: { template: use({ host: 'localhost' }) },
    });
    expect((await refusal(put)).errors).toMatchObject([{ path: '/template/parameters/pw' }]);

    const moved = { kind: 'Template', name, body, defaultValue: { host: 'localhost' } };
    expect((await refusal(apply([moved]))).detail).toContain('must be given again');
    await apply([moved, { kind: 'System', name: read.name, template: use({ pw: SECRET }) }]);
    expect(await system(read.name)).toMatchObject({ config: { host: 'localhost', password: MASK } });
  });
});
