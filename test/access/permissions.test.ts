import { describe, expect, it, onTestFinished } from 'vitest';
import type { HeddleClient } from '../../src/client/index.ts';
import { API_BASE, fillPath, isChange, type Operation } from '../../src/contract/operation.ts';
import { operations, type OperationId } from '../../src/contract/operations.ts';
import { heddleCommand } from '../cli/heddle-command.ts';
import { refusal, startHeddle } from '../support/heddle.ts';
import { stack } from '../support/stack.ts';
import { until } from '../support/until.ts';
import { copy, document, useCompany } from './company.ts';

const { heddle, fixtures, sales, hr, user } = useCompany();
const table = Object.entries(operations) as [OperationId, Operation][];
const dryRun = { dryRun: true };
const editorOf = (...namespaces: string[]) => ({ role: 'editor', records: true, namespaces });

async function send(url: string, token: string | undefined, method: string, path: string, body?: unknown) {
  const headers = { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token}` }) };
  const response = await fetch(url + path, { method, headers, body: JSON.stringify(body) });
  return { status: response.status, text: await response.text() };
}

/** The field and the reason of a refusal. */
async function forbidden(request: Promise<unknown>) {
  const { status, detail, errors } = await refusal(request);
  expect(status, detail).toBe(403);
  return `${errors?.[0]?.path ?? ''} ${detail}`;
}

const callAny = (client: HeddleClient, id: string, input: object) => client.call(id as 'jobs.list', input);

describe('the table of operations', () => {
  it('refuses each route to a caller who has everything but its permission', async () => {
    const everywhere = (role: string, records: boolean) => user({ role, records, namespaces: ['*'] });
    const lacking = {
      view: await user(),
      records: await everywhere('editor', false),
      operate: await everywhere('viewer', true),
      edit: await everywhere('operator', true),
      admin: await everywhere('editor', true),
    };
    const served = [];
    for (const [id, { method, path, permission }] of table) {
      if (permission === 'public') continue;
      const ask = (token?: string) => send(heddle.url, token, method, API_BASE + fillPath(path, () => 'x'));
      if ((await ask()).status !== 401) served.push(`${id} without a token`);
      if (permission !== 'signed-in' && (await ask(lacking[permission].token)).status !== 403)
        served.push(id);
    }
    expect(served).toEqual([]);
  });

  it("refuses each route to another team's things, even to an admin of a namespace", async () => {
    const outsider = await user({ role: 'admin', namespaces: [sales.name] });
    const { name, topic } = hr;
    const kinds = [
      'templates',
      'systems',
      'jobs',
      'schedules',
      'task-groups',
      'tasks',
      'landing-zones',
      'entities',
      'triggers',
      'alert-rules',
    ];
    const targets: Record<string, string | undefined> = {
      ...Object.fromEntries([...kinds, 'groups'].map((collection) => [collection, name])),
      topics: topic,
      subjects: `${topic}-value`,
      history: hr.run,
      'task-instances': hr.instance,
      assets: hr.asset,
      alerts: hr.alert,
    };
    const [from, to] = ['2026-01-01T00:00:00Z', '2026-01-02T00:00:00Z'];
    const schema = { type: 'JSON', schema: '{}' };
    const bodies: Record<string, object> = {
      rollback: { revision: 1 },
      restore: { revision: 1 },
      backfill: { from, to },
      setWatermark: { value: '1' },
      setOverride: { from },
      endStep: { status: 'FAILED' },
      mark: { status: 'FAILED', comment: 'x' },
      saveDraft: { operators: {} },
      resetOffsets: { to: 'earliest' },
      check: schema,
      register: schema,
      setCompatibility: { compatibility: 'NONE' },
    };
    const served = [];
    let asked = 0;
    for (const [id, { method, path }] of table) {
      const [, collection = '', parameter = ''] = path.split('/');
      const target = targets[collection];
      if (!target || !parameter.startsWith('{')) continue;
      const verb = id.split('.')[1]!;
      const own = verb === 'put' && {
        ...(await callAny(heddle.api, `${collection}.get`, { params: { name } })),
        namespace: sales.name,
      };
      const address =
        fillPath(path, (key) => (parameter === `{${key}}` ? target : '1')) +
        (verb === 'diff' ? '?from=1&to=1' : '');
      const body = method === 'GET' ? undefined : own || bodies[verb];
      const { status, text } = await send(heddle.url, outsider.token, method, API_BASE + address, body);
      if (status !== 403) served.push(`${id}: ${text}`);
      asked++;
    }
    expect(served).toEqual([]);
    expect(asked).toBeGreaterThan(120);
  });

  it('shows nothing of another team in any list, search, total or export', async () => {
    const member = await user({ role: 'admin', namespaces: [sales.name] });
    const withOwn = [];
    for (const [id, { method, path }] of table) {
      if (method !== 'GET' || path.includes('{')) continue;
      const { status, text } = await send(heddle.url, member.token, method, API_BASE + path);
      expect(text, id).not.toContain(hr.name);
      if (status !== 200 || !text.includes('"total"') || id === 'server.openapi') continue;
      const { nodes, items = nodes, total } = JSON.parse(text);
      expect(total, id).toBe(items.length);
      if (text.includes(sales.name)) withOwn.push(id);
    }
    expect(withOwn).toEqual(
      expect.arrayContaining([
        ...[
          'jobs',
          'tasks',
          'systems',
          'templates',
          'history',
          'task-instances',
          'assets',
          'topics',
          'groups',
          'alerts',
          'grants',
        ].map((group) => `${group}.list`),
        'lineage.get',
        'lineage.nodes',
        'tasks.grid',
        'topics.namespaces',
        'resources.export',
      ]),
    );
    for (const id of ['jobs.list', 'history.list', 'topics.list', 'alerts.list'] as const)
      expect(await member.call(id, { query: { q: hr.name } }), id).toEqual({ items: [], total: 0 });
    const page = await member.call('systems.list', { query: { limit: 1, offset: 1 } });
    expect(page).toMatchObject({ total: 3, items: [{ name: sales.name }] });
    expect(await member.call('overview.get')).toMatchObject({ streams: { jobs: 1 } });
    expect(await member.call('topics.cluster')).toMatchObject({ topics: 1, groups: 1 });
    const { items } = await member.call('jobs.bulk', {
      body: { action: 'stop', engine: 'default', dryRun: true },
    });
    expect(items).toMatchObject([{ name: sales.name }]);
    await forbidden(member.call('jobs.bulk', { body: { action: 'stop', names: [sales.name, hr.name] } }));
  });

  it('refuses every change on a read-only server, and still reads and checks', async () => {
    const other = await startHeddle({ settings: { ...heddle.settings, HEDDLE_READ_ONLY: 'true' } });
    onTestFinished(() => other.stop({ keepData: true }));
    const token = heddle.settings.HEDDLE_ADMIN_TOKEN;
    const served = [];
    for (const [id, operation] of table.filter(([, one]) => isChange(one) && one.permission !== 'public')) {
      const { status, text } = await send(
        other.url,
        token,
        operation.method,
        API_BASE + fillPath(operation.path, () => 'x'),
      );
      if (status !== 403 || !text.includes('read-only')) served.push(id);
    }
    expect(served).toEqual(['session.end', 'tokens.revoke', 'issued-tokens.revoke', 'users.forget']);
    expect(
      (await send(other.url, token, 'PUT', `/connect/default/connectors/${hr.name}/resume`)).status,
    ).toBe(403);
    const body = { name: 'hourly', cron: '0 * * * *' };
    await forbidden(other.api.call('schedules.create', { body, query: { dryRun: false } }));
    expect(await other.api.call('schedules.create', { body, query: dryRun })).toMatchObject(body);
    expect(await other.api.call('systems.test', { params: { name: hr.name } })).toMatchObject({
      passed: true,
    });
    expect(await other.api.call('access.own')).toMatchObject({ readOnly: true });
  });
});

describe('grants', () => {
  it('keep records apart from the role, show on the topic, and end at once', async () => {
    const editor = await user(
      { role: 'editor', namespaces: [sales.name] },
      { role: 'viewer', records: true, namespaces: [hr.name] },
    );
    const records = (topic: string) => editor.call('records.list', { params: { topic } });
    expect(await forbidden(records(sales.topic))).toContain('right to read records');
    await forbidden(editor.call('deadLetters.list', { params: { name: sales.name } }));
    await forbidden(editor.call('assets.download', { params: { id: sales.asset } }));
    expect((await records(hr.topic)).items).toMatchObject([{ value: { id: 1 } }]);
    const holder = { type: 'group', name: `${editor.name}-group` };
    const { items } = await editor.call('topics.list', { query: { sort: '-topic' } });
    expect(items[0]!.permissions).toContainEqual({ ...holder, role: 'editor', records: false });
    const { permissions } = await heddle.api.call('topics.get', { params: { topic: hr.topic } });
    expect(permissions).toContainEqual({ ...holder, role: 'viewer', records: true });
    await heddle.api.call('grants.delete', { params: { name: `${editor.name}-1` } });
    await forbidden(records(hr.topic));
  });

  it("are written by a namespace's admin only for that namespace, who declares nothing else", async () => {
    const admin = await user({ role: 'admin', namespaces: [sales.name] });
    const grant = (namespaces: string[]) => ({
      name: 'delegated',
      role: 'admin' as const,
      users: ['someone'],
      namespaces,
    });
    await admin.call('grants.create', { body: grant([`${sales.name}.eu`]), query: dryRun });
    for (const wider of ['*', hr.name])
      await forbidden(admin.call('grants.create', { body: grant([sales.name, wider]) }));
    const system = { name: 'root', namespace: sales.name, type: 'files' as const, config: { root: 'x' } };
    await forbidden(admin.call('systems.create', { body: system }));
    await forbidden(admin.call('resources.apply', { body: { resources: [document('System', system)] } }));
    await forbidden(admin.call('jars.upload', { query: { name: 'a.jar' }, body: Buffer.from('x') }));
    for (const wrong of [{ namespace: sales.name }, { users: [] }, { namespaces: ['sales.*'] }])
      expect(
        await refusal(heddle.api.call('grants.create', { body: { ...grant(['*']), ...wrong } })),
      ).toMatchObject({ status: 422 });
  });

  it('are asked about on the command line', async () => {
    const { token, name } = await user({ role: 'operator', namespaces: [sales.name] });
    const run = (args: string, as = token) =>
      heddleCommand(args, { env: { HEDDLE_URL: heddle.url, HEDDLE_TOKEN: as } });
    expect(await run(`can-i operate -n ${sales.name}.eu`)).toMatchObject({ code: 0, stdout: 'yes\n' });
    expect(await run('can-i operate')).toMatchObject({ code: 1, stdout: 'no\n' });
    expect((await run('can-i')).stdout).toMatch(new RegExp(`${sales.name} +operator +no`));
    expect((await run('get grants')).stdout).toMatch(new RegExp(`${name}-0 +operator +no`));
    const asked = await run(
      `can-i view -n ${sales.name} --group ${name}-group`,
      heddle.settings.HEDDLE_ADMIN_TOKEN,
    );
    expect(asked.stdout).toBe('yes\n');
  });
});

describe('a write', () => {
  const apply = (client: HeddleClient, kind: string, spec: object) =>
    client.call('resources.apply', {
      body: { resources: [document(kind, { name: 'new', namespace: sales.name, ...spec })], ...dryRun },
    });

  it('needs rights on both sides of a move, in an apply and its pruning too', async () => {
    const [editor, both] = [await user(editorOf(sales.name)), await user(editorOf(sales.name, hr.name))];
    const move = (client: HeddleClient, name: string, namespace: string | null) =>
      client.call('schedules.put', {
        params: { name },
        body: { cron: '0 0 1 1 *', namespace },
        query: dryRun,
      });
    expect(await forbidden(move(editor, sales.name, hr.name))).toContain('/namespace');
    await forbidden(move(editor, sales.name, null));
    await forbidden(move(editor, hr.name, sales.name));
    expect(await move(both, hr.name, sales.name)).toMatchObject({ namespace: sales.name });

    const own = document('TaskGroup', { name: 'own', namespace: sales.name });
    const resources = [own, document('TaskGroup', { name: 'theirs', namespace: hr.name })];
    expect(await forbidden(editor.call('resources.apply', { body: { resources } }))).toContain(
      '/resources/1/namespace',
    );
    await forbidden(
      editor.call('resources.apply', { body: { resources: [own], set: hr.name, prune: true } }),
    );
    expect(await refusal(editor.call('task-groups.get', { params: { name: 'own' } }))).toMatchObject({
      status: 404,
    });

    const blind = await user(editorOf(sales.name), { role: 'editor', namespaces: [hr.name] });
    const moveTopic = (client: HeddleClient, topic: string, namespace: string | null) =>
      client.call('topics.update', { params: { topic }, body: { namespace } });
    await forbidden(moveTopic(editor, sales.topic, hr.name));
    await forbidden(moveTopic(blind, hr.topic, sales.name));
    await forbidden(
      editor.call('topics.create', { body: { topic: `${hr.name}.next`, namespace: sales.name } }),
    );
    await editor.call('topics.create', { body: { topic: `${sales.name}.next` }, query: dryRun });

    await moveTopic(both, sales.topic, hr.name);
    await forbidden(editor.call('records.list', { params: { topic: sales.topic } }));
    expect(
      await forbidden(apply(editor, 'Job', sink({ topics: null, 'topics.regex': `${sales.name}\\..*` }))),
    ).toContain(sales.topic);
    await moveTopic(both, sales.topic, null);
  });

  const sink = (changes: object = {}) => {
    const { host, port, user: account, password } = stack().postgres;
    return {
      connectorConfig: {
        'connector.class': 'io.debezium.connector.jdbc.JdbcSinkConnector',
        topics: sales.topic,
        'connection.url': `jdbc:postgresql://${host}:${port}/${sales.name}`,
        'connection.username': account,
        'connection.password': password,
        ...changes,
      },
    };
  };

  it('takes a connector only where its author may go', async () => {
    const editor = await user(editorOf(sales.name));
    const { host, port } = stack().postgres;
    const url = (database: string) => ({ 'connection.url': `jdbc:postgresql://${host}:${port}/${database}` });
    const job = (changes: object, more?: object) => apply(editor, 'Job', { ...sink(changes), ...more });
    expect((await job({}, { jobConfig: { deadLetters: true } })).items).toMatchObject([{ action: 'create' }]);
    await job({ topics: undefined, 'topics.regex': `${sales.name}\\..*` });

    const refused: [object, string][] = [
      [{ topics: `${sales.topic}, ${hr.topic}` }, hr.topic],
      [{ topics: undefined, 'topics.regex': '.*' }, '/topics.regex'],
      [{ 'errors.deadletterqueue.topic.name': hr.topic }, hr.topic],
      [{ 'connection.password': '${file:absent:key}' }, 'config provider'],
      [url(hr.name), hr.database],
      [url('undeclared'), 'no system declares'],
      [{ 'connector.class': 'FileStreamSink' }, 'cannot tell'],
    ];
    for (const [changes, reason] of refused) expect(await forbidden(job(changes))).toContain(reason);
    const blind = await user({ role: 'editor', namespaces: ['*'] });
    expect(await forbidden(apply(blind, 'Job', sink()))).toContain('right to read records');
    await apply(await user(editorOf('*')), 'Job', fixtures.sink(hr.topic));

    const left = fixtures.kafka.name('heddle.dlq.gone');
    await fixtures.produce(await fixtures.kafka.topic({ topic: left }), ['a letter']);
    await until(async () =>
      expect(await heddle.api.call('topics.get', { params: { topic: left } })).toMatchObject({ records: 1 }),
    );
    expect(
      await forbidden(job({}, { name: left.split('.')[2], jobConfig: { deadLetters: true } })),
    ).toContain(left);

    const validate = (body: object) =>
      editor.call('plugins.validate', { params: { name: 'default' }, body: { ...sink(), ...body } });
    expect(await validate({})).toMatchObject({ valid: true });
    await forbidden(validate({ job: hr.name }));
    await forbidden(validate(sink(url(hr.name))));
  });

  it('takes a transform, a task, a zone, a pipeline or a rule only where its author may go', async () => {
    const editor = await user(editorOf(sales.name), { role: 'viewer', namespaces: [hr.name] });
    const sql = (from: string, to: string) => ({
      connectorConfig: { sql: `SELECT id FROM ${from}`, output: { topic: to } },
    });
    const fromTopic = (topic: string) => ({
      ...copy(sales.name, sales.name),
      source: { system: 'default', topic },
    });
    const flow = (system: string) => ({
      rows: { type: 'input', source: copy(system, system).source },
      out: { type: 'output', from: 'rows', target: copy(system, sales.name).target },
    });
    const entity = {
      landingZone: sales.name,
      pattern: '.*',
      format: 'csv',
      target: copy(hr.name, hr.name).target,
    };
    const pipeline = (source: string, target: string) => ({
      source: { system: source },
      target: { system: target },
      tables: [{ source: 'public.a' }],
    });
    const refused: [string, object, string][] = [
      ['Job', sql(hr.topic, `${sales.name}.out`), '/connectorConfig/sql'],
      ['Job', sql(sales.topic, hr.topic), '/connectorConfig/output/topic'],
      ['Task', copy(hr.name, sales.name), '/source/system'],
      ['Task', copy(sales.name, hr.name), '/target/system'],
      ['Task', fromTopic(hr.topic), '/source/topic'],
      ['Task', { type: 'sql', target: { system: hr.database }, sql: 'SELECT 1' }, '/target/system'],
      ['Task', { type: 'dataflow', operators: flow(hr.name) }, '/operators/rows/source/system'],
      ['Task', { type: 'external', group: hr.name }, '/group'],
      ['LandingZone', { system: hr.name, basePath: 'out/' }, '/system'],
      ['Entity', entity, '/target/system'],
      ['Trigger', { landingZone: hr.name, task: sales.name }, '/landingZone'],
      ['Trigger', { landingZone: sales.name, task: hr.name }, '/task'],
      ['Pipeline', pipeline(hr.database, sales.database), '/source/system'],
      ['Pipeline', pipeline(sales.database, hr.database), '/target/system'],
      ['AlertRule', { condition: { type: 'job-failed' } }, '/condition'],
      [
        'AlertRule',
        { condition: { type: 'topic-silent', seconds: 1, topics: [`${sales.name}*`] } },
        '/condition/topics',
      ],
    ];
    for (const [kind, spec, path] of refused)
      expect(await forbidden(apply(editor, kind, spec))).toContain(`/resources/0${path} `);
    await forbidden(editor.call('transforms.preview', { body: sql(hr.topic, 'out') }));
    await forbidden(editor.call('transforms.columns', { query: { topic: hr.topic } }));
    await forbidden(editor.call('dataflows.preview', { body: { operators: flow(hr.name), show: 'rows' } }));
    await forbidden(
      editor.call('pipelines.checkSpec', { body: pipeline(hr.database, sales.database) as never }),
    );
    await forbidden(editor.call('silences.create', { body: { rule: '*', seconds: 60 } }));

    await apply(editor, 'Task', fromTopic(sales.topic));
    await apply(editor, 'AlertRule', {
      condition: { type: 'topic-silent', seconds: 1, topics: [`${sales.name}.*`] },
    });
    await editor.call('silences.create', { body: { subject: { job: sales.name }, seconds: 60 } });
    expect(await editor.call('transforms.columns', { query: { topic: sales.topic } })).toMatchObject({
      columns: [{ name: 'id' }],
    });

    const params = { name: 'flow' };
    await editor.call('tasks.put', {
      params,
      body: { namespace: sales.name, type: 'dataflow', operators: flow(sales.name) as never },
    });
    await editor.call('dataflows.saveDraft', { params, body: { operators: flow(hr.name) } });
    await forbidden(editor.call('dataflows.publish', { params }));
  });

  it("renders no value of another team's, and hands on no secret of a template without a namespace", async () => {
    const editor = await user(editorOf(sales.name));
    const made = (name: string, text: string) =>
      apply(editor, 'TaskGroup', { template: { name, parameters: { text } } });
    const render = (body: object) => editor.call('templates.render', { params: { name: sales.name }, body });
    const root = (system: string) => `##system/${system}/root##`;
    expect((await made(sales.name, root(sales.name))).items).toMatchObject([{ action: 'create' }]);
    expect(await forbidden(made(sales.name, root(hr.name)))).toContain(`the system "${hr.name}"`);
    await forbidden(made(hr.name, 'x'));
    await forbidden(render({ parameters: { text: root(hr.name) } }));
    await forbidden(render({ draft: { body: { $template: hr.name } } }));

    const body = { description: '##text##' };
    await heddle.api.call('templates.create', { body: { name: 'shared', body } });
    await heddle.api.call('templates.create', {
      body: { name: 'secret', body: { description: '##password##' }, defaultValue: { password: 'a secret' } },
    });
    await made('shared', 'x');
    await forbidden(made('secret', 'x'));
  });
});

it("holds Connect's own API to the same rights", async () => {
  const [operator, editor] = [
    await user({ role: 'operator', namespaces: [sales.name] }),
    await user(editorOf(sales.name)),
  ];
  const ask = ({ token }: { token: string }, method: string, path: string, body?: object) =>
    send(heddle.url, token, method, `/connect/default/${path}`, body);
  expect(JSON.parse((await ask(operator, 'GET', 'connectors')).text)).toEqual([sales.name]);
  expect(Object.keys(JSON.parse((await ask(operator, 'GET', 'connectors?expand=status')).text))).toEqual([
    sales.name,
  ]);
  expect((await ask(operator, 'GET', `connectors/${sales.name}/config`)).status).toBe(200);
  expect((await ask(operator, 'PUT', `connectors/${sales.name}/stop`)).status).toBe(204);
  const { connectorConfig: config } = fixtures.sink(hr.topic);
  const refused = [
    ask(operator, 'DELETE', `connectors/${sales.name}`),
    ask(operator, 'PUT', `connectors/${hr.name}/resume`),
    ask(editor, 'GET', `connectors/${hr.name}/status`),
    ask(editor, 'PATCH', `connectors/${sales.name}/config`, { topics: hr.topic }),
    ask(editor, 'POST', 'connectors', { name: fixtures.name(), config }),
    ask(editor, 'PUT', 'connector-plugins/FileStreamSink/config/validate', config),
    ask(editor, 'GET', 'admin/loggers'),
    ask(await user(), 'GET', 'connectors'),
  ];
  for (const [index, { text }] of (await Promise.all(refused)).entries())
    expect(JSON.parse(text), String(index)).toMatchObject({ error_code: 403 });
});
