import { afterAll, afterEach, describe, expect, it, onTestFinished } from 'vitest';
import { ConnectClient, type ExpandedConnectors } from '../../src/adapters/connect/index.ts';
import { MASK } from '../../src/contract/fields.ts';
import { makeCertificates } from '../kafka/secured.ts';
import { refusal, startHeddle, useHeddle } from '../support/heddle.ts';
import { startHttpProxy, type Fault } from '../support/proxy.ts';
import { scratchDir, stack } from '../support/stack.ts';
import { jsonLines, RUNNING, runsOf, untilJob, useJobs } from './fixtures.ts';

const fixtures = useJobs();
const proxy = await startHttpProxy(stack().connectUrl);
const heddle = useHeddle({ connect: true, settings: { HEDDLE_CONNECT_URL: proxy.url } });
afterEach(() => void (proxy.fault = undefined));
afterAll(proxy.close);

async function running(options: Parameters<typeof fixtures.sink>[1] = {}) {
  const body = fixtures.sink(await fixtures.kafka.topic(), options);
  await heddle.api.call('jobs.create', { body });
  await untilJob(heddle.api, body.name, RUNNING);
  return { body, name: body.name, params: { name: body.name } };
}

const edited = <T extends { connectorConfig: object }>(body: T) => ({
  ...body,
  connectorConfig: { ...body.connectorConfig, 'tasks.max': '1' },
});

function editingList(edit: (connectors: ExpandedConnectors) => void): Fault {
  return async ({ path }, forward) => {
    if (!path.includes('expand=')) return undefined;
    const connectors = JSON.parse((await forward()).body);
    edit(connectors);
    return { status: 200, body: connectors };
  };
}

describe('while Connect is down', () => {
  it('jobs are UNKNOWN with the time last seen, runs stay open, and orders are carried out afterwards', async () => {
    const { body, name, params } = await running();
    proxy.fault = () => 'drop';
    const job = await untilJob(heddle.api, name, {
      status: 'UNKNOWN',
      drift: null,
      rows: 0,
      throughput: null,
    });
    expect(job.lastSeen).not.toBeNull();
    expect(job.error).toContain(`Connect at ${proxy.url} cannot be reached`);
    expect(await runsOf(heddle.api, name)).toMatchObject([{ status: 'RUNNING' }]);
    const metrics = await heddle.metrics();
    expect(metrics).toContain('heddle_source_up{source="connect",name="default"} 0');
    expect(metrics).not.toContain('heddle_job_rows_total');

    expect((await refusal(heddle.api.call('jobs.put', { params, body: edited(body) }))).status).toBe(503);
    await heddle.api.call('jobs.pause', { params });
    proxy.fault = undefined;
    await untilJob(heddle.api, name, { status: 'PAUSED', settled: true, revision: 1 });
  });
});

it('leaves a gap in the series for rows that moved while the engine was out of reach', async () => {
  let skipped = -600_000;
  const own = await startHeddle({
    connect: true,
    settings: { HEDDLE_CONNECT_URL: proxy.url },
    clock: { now: () => new Date(Date.now() + skipped) },
  });
  onTestFinished(() => own.stop());
  const topic = await fixtures.kafka.topic();
  const body = fixtures.sink(topic);
  await own.api.call('jobs.create', { body });
  await untilJob(own.api, body.name, { ...RUNNING, rows: 0 });
  proxy.fault = () => 'drop';
  await untilJob(own.api, body.name, { status: 'UNKNOWN' });
  await fixtures.produce(topic, jsonLines(10));
  await expect.poll(() => fixtures.delivered(body)).toHaveLength(10);
  skipped = 0;
  proxy.fault = undefined;
  await untilJob(own.api, body.name, { ...RUNNING, rows: 10 });

  const { points } = await own.api.call('jobs.series', { params: { name: body.name }, query: { step: 60 } });
  expect(points.slice(-3)).toMatchObject([{ rows: null }, { rows: null }, { rows: 10, throughput: null }]);
});

describe('the list of jobs', () => {
  it('shows connectors in any state, with a lost plugin, or without a status yet', async () => {
    const [restarting, strange, orphan, fresh] = await Promise.all([
      running(),
      running(),
      running(),
      running(),
    ]);
    proxy.fault = editingList((connectors) => {
      for (const [{ name }, state] of [
        [restarting, 'RESTARTING'],
        [strange, 'HIBERNATING'],
      ] as const) {
        const { connector, tasks } = connectors[name]!.status!;
        for (const instance of [connector, ...tasks]) instance.state = state;
      }
      connectors[orphan.name]!.status!.type = connectors[orphan.name]!.info!.type = 'unknown';
      delete connectors[fresh.name];
    });
    await untilJob(heddle.api, restarting.name, {
      status: 'PENDING',
      tasks: [{ state: 'RESTARTING' }],
      drift: null,
    });
    await untilJob(heddle.api, strange.name, {
      status: 'PENDING',
      tasks: [{ state: 'HIBERNATING' }],
      drift: null,
    });
    await untilJob(heddle.api, orphan.name, RUNNING);
    await untilJob(heddle.api, fresh.name, { status: 'PENDING', drift: null });
  });

  it('shows a connector that Connect cannot address, and refuses orders for it', async () => {
    const { name } = await running();
    const params = { name: `a/${name}` };
    const withCopy = editingList((connectors) => (connectors[params.name] = connectors[name]!));
    proxy.fault = async (request, forward) =>
      request.path === '/connectors'
        ? { status: 200, body: [...JSON.parse((await forward()).body), params.name] }
        : withCopy(request, forward);
    await untilJob(heddle.api, params.name, { status: 'RUNNING', managed: false });
    for (const operation of ['jobs.pause', 'jobs.delete'] as const) {
      expect(await refusal(heddle.api.call(operation, { params }))).toMatchObject({
        status: 409,
        detail: expect.stringContaining('cannot address'),
      });
    }
  });

  it('stays small with a trace of 2 MB, whose root cause is one line without secrets', async () => {
    const config = { 'db.password': 'open-sesame', 'db.url': 'jdbc:mysql://db.invalid/a?password=hunter2' };
    const { name, params } = await running({ config });
    const frames = '\tat com.example.Sink.put(Sink.java:1)\n'.repeat(30_000);
    const trace = `java.lang.RuntimeException: outer\n${frames}Caused by: java.sql.SQLException: open-sesame refused\n at ${config['db.url']}, it said\n${frames}`;
    proxy.fault = editingList((connectors) =>
      Object.assign(connectors[name]!.status!.tasks[0]!, { state: 'FAILED', trace }),
    );
    const job = await untilJob(heddle.api, name, { status: 'FAILED' });

    expect(job.error).toBe(
      `SQLException: ${MASK} refused at jdbc:mysql://db.invalid/a?password=${MASK} it said`,
    );
    expect(JSON.stringify(await heddle.api.call('jobs.list', { query: { q: name } })).length).toBeLessThan(
      4000,
    );
    const status = await (await fetch(`${heddle.url}/connect/default/connectors?expand=status`)).text();
    expect(
      JSON.stringify([await heddle.api.call('jobs.get', { params }), await runsOf(heddle.api, name), status]),
    ).not.toMatch(/open-sesame|hunter2/);
  });
});

describe('a write', () => {
  it.each([
    [409, 'Cannot complete request because of a conflicting operation (e.g. worker rebalance)'],
    [500, 'Request cannot be completed because a rebalance is expected'],
  ])('is repeated after a %i that speaks of a rebalance', async (status, message) => {
    let refused = 0;
    proxy.fault = ({ method }) =>
      method === 'POST' && refused++ < 3 ? { status, body: { error_code: status, message } } : undefined;
    const { name } = await running();
    expect(refused).toBe(4);
    expect(heddle.logs.filter((line) => line.includes(name) && line.includes('a step failed'))).toEqual([]);
  });

  it('is not repeated after a 409 for a taken name', async () => {
    const { body, name } = await running();
    const client = new ConnectClient({ url: proxy.url });
    proxy.requests.length = 0;
    await expect(client.create(name, body.connectorConfig)).rejects.toThrow('already exists');
    expect(proxy.requests.filter(({ method }) => method === 'POST')).toHaveLength(1);
  });

  it('is tried with growing delays while the engine refuses every write', async () => {
    const { name, params } = await running();
    proxy.fault = ({ method }) =>
      method === 'GET' ? undefined : { status: 403, body: { message: 'Read only' } };
    proxy.requests.length = 0;
    await heddle.api.call('jobs.restart', { params });
    const count = (part: string) => proxy.requests.filter(({ path }) => path.includes(part)).length;
    await expect.poll(() => count('/restart')).toBe(2);
    // Sweeps went by between the two attempts.
    expect(count('expand=')).toBeGreaterThan(count(`/${name}/`));
    proxy.fault = undefined;
    await untilJob(heddle.api, name, { ...RUNNING, error: null });
  });

  it('that hangs or fails delays no other job, and a failing one leaves its job running', async () => {
    const [hanging, failing, other] = await Promise.all([running(), running(), running()]);
    proxy.fault = ({ method, path }) => {
      if (method === 'PUT' && path === `/connectors/${hanging.name}/config`) return 'hang';
      return method === 'PUT' && path === `/connectors/${failing.name}/config`
        ? { status: 500, body: { message: 'Disk on fire' } }
        : undefined;
    };
    for (const { params, body } of [hanging, failing, other])
      await heddle.api.call('jobs.put', { params, body: edited(body) });
    await untilJob(heddle.api, other.name, { ...RUNNING, revision: 2 });
    await untilJob(heddle.api, failing.name, {
      status: 'RUNNING',
      settled: false,
      error: expect.stringContaining('Disk on fire'),
    });
    await untilJob(heddle.api, hanging.name, { settled: false });

    proxy.fault = undefined;
    await untilJob(heddle.api, failing.name, { ...RUNNING, error: null });
    expect(await fixtures.configOf(failing.name)).toMatchObject({ 'tasks.max': '1' });
  });
});

it.each([
  ['observe', []],
  ['operate', ['POST restart']],
] as const)('on an engine with access %s, Heddle writes only what that allows', async (access, writes) => {
  const second = await startHttpProxy(stack().connectUrl);
  const own = await startHeddle();
  onTestFinished(() => own.stop().then(second.close));
  const { name: connector, connectorConfig } = fixtures.sink(await fixtures.kafka.topic());
  await fixtures.connect.create(connector, connectorConfig);
  const config = {
    url: second.url,
    username: 'heddle',
    password: 'pa:ss',
    metricsUrls: [stack().jolokiaUrl.replace('127.0.0.1', '{workerHost}')],
  };
  await own.api.call('engines.create', { body: { name: 'prod', type: 'connect', access, config } });

  const params = { name: `prod.${connector}` };
  const read = await untilJob(own.api, params.name, {
    ...RUNNING,
    connector,
    engine: 'prod',
    managed: false,
    measuredBy: 'counters',
    exact: true,
  });
  const refused = [
    () => own.api.call('jobs.put', { params, body: read }),
    () => own.api.call('jobs.pause', { params }),
    () => own.api.call('jobs.delete', { params }),
    () => own.api.call('jobs.changeOffsets', { params, body: { reset: true } }),
    ...(access === 'observe' ? [() => own.api.call('jobs.restart', { params })] : []),
  ];
  for (const request of refused) expect((await refusal(request())).status).toBe(403);
  if (access === 'operate') await own.api.call('jobs.restart', { params });
  await untilJob(own.api, params.name, RUNNING);
  expect(await own.api.call('engines.test', { params: { name: 'prod' } })).toMatchObject({ passed: true });

  // Deleting the engine only forgets what was found on it.
  await own.api.call('engines.delete', { params: { name: 'prod' } });
  await expect.poll(async () => (await own.api.call('jobs.list')).total).toBe(0);
  const sent = second.requests.filter(({ method }) => method !== 'GET');
  expect(sent.map(({ method, path }) => `${method} ${/(\w+)\?/.exec(path)?.[1]}`)).toEqual(writes);
  expect(new Set(second.requests.map(({ headers }) => headers.authorization))).toEqual(
    new Set([`Basic ${btoa('heddle:pa:ss')}`]),
  );
});

it('reaches an engine over mutual TLS, and says what is wrong without a certificate or an authority', async () => {
  const { ca, server, client } = makeCertificates(scratchDir());
  const secured = await startHttpProxy(stack().connectUrl, { ...server, ca, requestCert: true });
  const own = await startHeddle();
  onTestFinished(() => own.stop().then(secured.close));
  const params = { name: 'default' };
  const tryWith = async (tls: object) => {
    await own.api.call('engines.put', {
      params,
      body: { type: 'connect', config: { url: secured.url, tls } },
    });
    return (await own.api.call('engines.test', { params })).checks[0];
  };
  expect(await tryWith(client)).toMatchObject({
    passed: false,
    detail: expect.stringContaining('self-signed certificate'),
  });
  expect(await tryWith({ ca })).toMatchObject({
    passed: false,
    detail: expect.stringContaining('certificate required'),
  });
  expect(await tryWith({ ca, ...client })).toMatchObject({ passed: true });
  expect((await own.api.call('engines.get', { params })).config.tls).toEqual({
    ca,
    cert: client.cert,
    key: MASK,
  });

  const { name } = await own.api.call('jobs.create', { body: fixtures.sink(await fixtures.kafka.topic()) });
  await untilJob(own.api, name, RUNNING);
});
