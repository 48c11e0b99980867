import { describe, expect, it, onTestFinished } from 'vitest';
import { MASK } from '../../src/contract/fields.ts';
import { refusal, startHeddle, useHeddle } from '../support/heddle.ts';
import { stack } from '../support/stack.ts';
import { jsonLines, RUNNING, runsOf, untilJob, useJobs } from './fixtures.ts';

const fixtures = useJobs();
const heddle = useHeddle({ connect: true });
const PASSWORD = 'tiger-moth-1931';

async function running(options: Parameters<typeof fixtures.sink>[1] = {}) {
  const topic = await fixtures.kafka.topic();
  const body = fixtures.sink(topic, options);
  await heddle.api.call('jobs.create', { body });
  return {
    topic,
    body,
    name: body.name,
    params: { name: body.name },
    read: await untilJob(heddle.api, body.name, RUNNING),
  };
}

describe('a job', () => {
  it('is created with its type, its datasets and a dead-letter topic that fits the cluster', async () => {
    const { topic, body, read, name } = await running({ jobConfig: { deadLetters: true } });
    expect(read).toMatchObject({
      taskId: read.id,
      connector: name,
      connectorCategory: 'connect',
      connectorType: 'CONNECT_SINK_FILE',
      connectorConfig: body.connectorConfig,
      engine: 'default',
      managed: true,
      drift: null,
      revision: 1,
      tasks: [{ id: 0, state: 'RUNNING' }],
    });
    expect(Object.keys(read.sourceList)).toEqual([`kafka://${stack().kafkaBrokers[0]}/${topic}`]);
    expect(Object.keys(read.targetList)).toEqual([`file://${body.connectorConfig.file}`]);
    expect(await fixtures.configOf(name)).toMatchObject({
      'errors.tolerance': 'all',
      'errors.deadletterqueue.topic.name': read.deadLetterTopic,
      'errors.deadletterqueue.topic.replication.factor': '1',
      'errors.deadletterqueue.context.headers.enable': 'true',
    });
    await expect
      .poll(async () => Object.keys((await heddle.api.call('topics.get', { params: { topic } })).targetList))
      .toEqual([name]);
  });

  it('is paused, resumed, stopped and deleted, and its history outlives it', async () => {
    const { name, params } = await running();
    for (const [action, state] of [
      ['pause', 'PAUSED'],
      ['resume', 'RUNNING'],
      ['stop', 'STOPPED'],
      ['resume', 'RUNNING'],
    ] as const) {
      expect(await heddle.api.call(`jobs.${action}`, { params })).toMatchObject({
        desiredState: state,
        settled: false,
      });
      await untilJob(heddle.api, name, { status: state, settled: true, drift: null, revision: 1 });
      expect((await fixtures.connect.status(name)).connector.state).toBe(state);
    }
    await heddle.api.call('jobs.delete', { params });
    await expect.poll(() => fixtures.connect.names()).not.toContain(name);
    await expect
      .poll(async () => (await runsOf(heddle.api, name)).map(({ endReason }) => endReason))
      .toEqual(['paused', 'stopped', 'deleted']);
  });

  it('stays paused through a write and a rollback that do not name a state', async () => {
    const { body, name, params } = await running();
    await heddle.api.call('jobs.pause', { params });
    await heddle.api.call('jobs.put', {
      params,
      body: { ...body, connectorConfig: { ...body.connectorConfig, 'tasks.max': 2 } },
    });
    await untilJob(heddle.api, name, { status: 'PAUSED', settled: true });
    expect(await fixtures.configOf(name)).toMatchObject({ 'tasks.max': '2' });
    await heddle.api.call('jobs.rollback', { params, body: { revision: 1 } });
    await untilJob(heddle.api, name, { status: 'PAUSED', settled: true, revision: 3 });
    expect(await fixtures.configOf(name)).toEqual({ ...body.connectorConfig, name });
    expect(
      (await heddle.api.call('jobs.series', { params })).revisions.map(({ revision }) => revision),
    ).toEqual([1, 2, 3]);
  });

  it('is not restarted by a write that leaves its config alone', async () => {
    const { read, name, params } = await running();
    await heddle.api.call('jobs.put', { params, body: { ...read, description: 'Now described' } });
    await untilJob(heddle.api, name, { ...RUNNING, revision: 2 });
    expect(await runsOf(heddle.api, name)).toHaveLength(1);
  });

  it('runs once, with the new config, when it is deleted and created again at once', async () => {
    const { topic, name, params } = await running();
    const body = fixtures.sink(topic, { name });
    await heddle.api.call('jobs.delete', { params });
    await heddle.api.call('jobs.create', { body });
    await untilJob(heddle.api, name, { ...RUNNING, revision: 1, managed: true });
    expect(await fixtures.configOf(name)).toEqual({ ...body.connectorConfig, name });
  });

  it('has its failed task restarted, not only its connector', async () => {
    const { topic, name, params } = await running();
    await fixtures.produce(topic, jsonLines(1, { isBroken: () => true }));
    const failed = await untilJob(heddle.api, name, {
      status: 'FAILED',
      tasks: [{ trace: expect.stringContaining('\tat ') }],
    });
    expect(failed.error).toMatch(/^Json\w+Exception: Unexpected end-of-input[^\n]*$/);
    expect((await heddle.api.call('jobs.list')).items[0]).toMatchObject({ status: 'FAILED' });

    await fixtures.kafka.trim(topic, 1);
    await heddle.api.call('jobs.restart', { params });
    await untilJob(heddle.api, name, { ...RUNNING, error: null, tasks: [{ state: 'RUNNING' }] });
  });
});

describe('a config', () => {
  it("is refused by Connect's validation with an error for each key, and nothing is stored", async () => {
    const body = fixtures.sink('a', { config: { 'tasks.max': 'many', 'errors.tolerance': 'some' } });
    const { status, errors } = await refusal(heddle.api.call('jobs.create', { body }));
    expect(status).toBe(422);
    expect(new Set(errors?.map(({ path }) => path))).toEqual(
      new Set(['/connectorConfig/tasks.max', '/connectorConfig/errors.tolerance']),
    );
    expect((await refusal(heddle.api.call('jobs.get', { params: { name: body.name } }))).status).toBe(404);
  });

  it('with an unknown class is answered with the installed ones', async () => {
    const body = fixtures.sink('a', { config: { 'connector.class': 'com.example.Missing' } });
    expect(await refusal(heddle.api.call('jobs.create', { body }))).toMatchObject({
      status: 422,
      errors: [{ path: '/connectorConfig/connector.class' }],
      hint: expect.stringContaining('FileStreamSinkConnector'),
    });
  });

  it('is refused with a policy that cannot work for its connector', async () => {
    const body = fixtures.sink('a', {
      jobConfig: { deadLetters: true, maxBadRows: 5, setAsideRejectedRows: true },
    });
    expect((await refusal(heddle.api.call('jobs.create', { body }))).errors).toMatchObject([
      { path: '/jobConfig/setAsideRejectedRows' },
    ]);
  });

  it.each(['a/b', '100%', 'a\\b', '...'])('is refused for the connector name %s', async (connector) => {
    const problem = await refusal(
      heddle.api.call('jobs.create', { body: { ...fixtures.sink('a'), connector } }),
    );
    expect(problem).toMatchObject({ status: 422, detail: expect.stringContaining('Connect cannot address') });
  });

  it('keeps every key and every secret through a read and a write, and shows no secret', async () => {
    const config = {
      'database.password': PASSWORD,
      'database.hostname': 'db.invalid',
      'connection.url': `jdbc:postgresql://db.invalid/shop?user=a&password=${PASSWORD}-2`,
      'api.token': '${file:/run/secrets:token}',
      'producer.override.linger.ms': '5',
      '$odd_key.with.$signs': '00501',
    };
    const { body, read, name, params } = await running({ config });
    expect(read.connectorConfig).toEqual({
      ...body.connectorConfig,
      'database.password': MASK,
      'connection.url': `jdbc:postgresql://db.invalid/shop?user=a&password=${MASK}`,
    });

    const url = `${read.connectorConfig['connection.url'] as string}&ssl=true`;
    await heddle.api.call('jobs.put', {
      params,
      body: { ...read, connectorConfig: { ...read.connectorConfig, 'tasks.max': 1, 'connection.url': url } },
    });
    await untilJob(heddle.api, name, { ...RUNNING, revision: 2 });
    expect(await fixtures.configOf(name)).toEqual({
      ...body.connectorConfig,
      name,
      'tasks.max': '1',
      'connection.url': `${config['connection.url']}&ssl=true`,
    });

    for (const [key, value] of Object.entries({
      'database.hostname': 'other.invalid',
      'connection.url': url.replace('db.', 'other.'),
    })) {
      const write = heddle.api.call('jobs.put', {
        params,
        body: { ...read, connectorConfig: { ...read.connectorConfig, [key]: value } },
      });
      expect((await refusal(write)).detail).toContain('host');
    }
    const stored = await Promise.all(
      (await heddle.db.collections()).map((collection) => collection.find().toArray()),
    );
    const shown = [
      await heddle.api.call('jobs.revisions', { params }),
      await heddle.api.call('resources.export'),
      await heddle.metrics(),
    ];
    expect(JSON.stringify([stored, shown, heddle.logs])).not.toContain(PASSWORD);
  });

  it('keeps every digit of a number too long for a double', async () => {
    const { name, connectorConfig } = fixtures.sink('a');
    const body = JSON.stringify({
      name,
      connectorConfig: { ...connectorConfig, 'errors.retry.timeout': 0 },
    }).replace(':0}', ':9223372036854775807}');
    const response = await fetch(`${heddle.url}/api/v1/jobs?dryRun=true`, { method: 'POST', body });
    expect(await response.json()).toMatchObject({
      connectorConfig: { 'errors.retry.timeout': '9223372036854775807' },
    });
  });

  it("is described key by key from the plugin's own definitions, with masks standing for stored secrets", async () => {
    const { read, name } = await running({ config: { 'x.password': PASSWORD } });
    const body = { job: name, connectorConfig: { ...read.connectorConfig, 'tasks.max': '0' } };
    const { valid, fields } = await heddle.api.call('plugins.validate', {
      params: { name: 'default' },
      body,
    });
    expect(valid).toBe(false);
    expect(fields.filter(({ errors }) => errors.length > 0).map((field) => field.name)).toEqual([
      'tasks.max',
    ]);
    expect(fields.find((field) => field.name === 'file')).toMatchObject({ type: 'STRING', secret: false });
  });
});

describe('a connector found on the engine', () => {
  it('is imported with its secrets masked, followed, and managed only once it is written', async () => {
    const topic = await fixtures.kafka.topic();
    const { name, connectorConfig } = fixtures.sink(topic, { config: { 'db.password': PASSWORD } });
    const params = { name };
    await fixtures.connect.create(name, connectorConfig, 'PAUSED');
    await untilJob(heddle.api, name, {
      status: 'PAUSED',
      desiredState: 'PAUSED',
      managed: false,
      connectorConfig: { 'db.password': MASK },
    });
    expect((await refusal(heddle.api.call('jobs.create', { body: { name, connectorConfig } }))).status).toBe(
      409,
    );

    await fixtures.connect.configure(name, { ...connectorConfig, 'tasks.max': '1' });
    await untilJob(heddle.api, name, { revision: 2, drift: null, connectorConfig: { 'tasks.max': '1' } });
    await heddle.api.call('jobs.resume', { params });
    const read = await untilJob(heddle.api, name, { ...RUNNING, managed: false });

    await heddle.api.call('jobs.put', { params, body: read });
    await untilJob(heddle.api, name, { ...RUNNING, managed: true, revision: 2 });
    expect(await fixtures.configOf(name)).toEqual({ ...connectorConfig, name, 'tasks.max': '1' });
  });
});

it('carries out a write that comes before any sweep has seen what is on the engine', async () => {
  const slow = await startHeddle({ connect: true, settings: { HEDDLE_POLL_SECONDS: '3600' } });
  onTestFinished(() => slow.stop());
  await expect
    .poll(
      async () =>
        (await slow.api.call('server.status')).sources.find(({ source }) => source === 'connect')?.up,
    )
    .toBe(true);
  const { name, connectorConfig } = fixtures.sink(await fixtures.kafka.topic());
  await fixtures.connect.create(name, connectorConfig);
  await expect.poll(() => fixtures.connect.status(name)).toMatchObject({ tasks: [{ state: 'RUNNING' }] });
  await slow.api.call('jobs.put', { params: { name }, body: { connectorConfig, desiredState: 'PAUSED' } });
  await untilJob(slow.api, name, { status: 'PAUSED', settled: true });

  await fixtures.connect.delete(name);
  const answer = await fetch(`${slow.url}/connect/default/connectors/${name}/config`, {
    method: 'PUT',
    body: JSON.stringify(connectorConfig),
  });
  expect(answer.status).toBe(201);
});
