import { describe, expect, it, onTestFinished } from 'vitest';
import { spawnHeddle } from '../support/heddle-process.ts';
import { heddleSettings, startHeddle, useHeddle } from '../support/heddle.ts';
import { startHttpProxy } from '../support/proxy.ts';
import { stack } from '../support/stack.ts';
import { jsonLines, RUNNING, runsOf, sevenInAThousand, untilJob, useJobs } from './fixtures.ts';

const fixtures = useJobs();
const thousand = (number: number) => jsonLines(1000, { first: number * 1000, isBroken: sevenInAThousand });
const counts = (thousands: number) => ({ rows: 993 * thousands, rowsBad: 7 * thousands, exact: true });

async function sinkOfAThousand(partitions = 1) {
  const topic = await fixtures.kafka.topic({ partitions });
  await fixtures.produce(topic, thousand(0));
  const body = fixtures.sink(topic, {
    jobConfig: { deadLetters: true },
    config: { 'tasks.max': String(partitions) },
  });
  return { topic, body, name: body.name, params: { name: body.name } };
}

describe.each([
  ['Jolokia', () => stack().jolokiaUrl, 'counters'],
  ["the JMX exporter's default names", () => stack().jmxExporterUrl, 'counters'],
  ["Strimzi's names", () => stack().strimziExporterUrl, 'counters'],
  ['no agent', () => '', 'offsets'],
])('with %s', (_, url, measuredBy) => {
  const heddle = useHeddle(() => ({ connect: true, settings: { HEDDLE_CONNECT_METRICS_URLS: url() } }));

  it('counts 993 and 7 of 1,000, and goes on after a restart', async () => {
    const { api } = heddle;
    const topic = await fixtures.kafka.topic();
    const source = fixtures.source(topic);
    const sink = fixtures.sink(topic, { name: fixtures.name('订单 #1?'), jobConfig: { deadLetters: true } });
    await fixtures.append(source, thousand(0));
    for (const body of [source, sink]) await api.call('jobs.create', { body });

    await untilJob(api, sink.name, { ...RUNNING, ...counts(1), measuredBy });
    const byCounters = measuredBy === 'counters';
    await untilJob(api, source.name, {
      ...RUNNING,
      rows: 1000,
      rowsBad: byCounters ? 0 : null,
      exact: byCounters,
      measuredBy,
    });

    await api.call('jobs.bulk', { body: { action: 'restart', names: [source.name, sink.name] } });
    for (const { name } of [source, sink]) await untilJob(api, name, RUNNING);
    await fixtures.append(source, thousand(1));
    await untilJob(api, sink.name, { ...counts(2), measuredBy });
    await untilJob(api, source.name, { rows: 2000, exact: byCounters });

    expect(await runsOf(api, sink.name)).toMatchObject([
      { ...counts(1), status: 'SUCCEEDED', endReason: 'restarted', kind: 'connect', schedule: 'continuous' },
      { ...counts(1), status: 'RUNNING', endDate: null, submitBy: 'local' },
    ]);
    const labels = `{name="${sink.name}",engine="default"}`;
    expect((await heddle.metrics()).split('\n')).toEqual(
      expect.arrayContaining([
        `heddle_job_rows_total${labels} 1986`,
        `heddle_job_bad_rows_total${labels} 14`,
      ]),
    );
    const { points } = await api.call('jobs.series', { params: { name: sink.name }, query: { step: 2 } });
    expect(points.at(-1)).toMatchObject({ rows: 1986, rowsBad: 14 });
    expect(points.some(({ throughput }) => throughput! > 0)).toBe(true);
  });
});

describe('the totals of a job', () => {
  const heddle = useHeddle({ connect: true });

  it('stay exact when a source is edited in mid-stream', async () => {
    const source = fixtures.source(await fixtures.kafka.topic());
    const params = { name: source.name };
    await fixtures.append(source, thousand(0));
    await heddle.api.call('jobs.create', { body: source });
    await untilJob(heddle.api, source.name, RUNNING);
    const feed = (async () => {
      for (let number = 1; number < 100; number++) await fixtures.append(source, thousand(number));
    })();
    await heddle.api.call('jobs.put', {
      params,
      body: { ...source, connectorConfig: { ...source.connectorConfig, 'batch.size': 500 } },
    });
    await feed;
    await untilJob(heddle.api, source.name, { ...RUNNING, revision: 2, rows: 100_000, exact: true });
    expect(
      (await runsOf(heddle.api, source.name)).map(({ endReason, revision }) => [revision, endReason]),
    ).toEqual([
      [1, 'changed'],
      [2, null],
    ]);
  });

  it('stay exact through restarts in mid-stream, ordered or not', async () => {
    const { topic, body, name, params } = await sinkOfAThousand(2);
    await heddle.api.call('jobs.create', { body });
    await untilJob(heddle.api, name, RUNNING);
    const restarts = [
      () => heddle.api.call('jobs.restart', { params }),
      () => fixtures.connect.restart(name, false),
    ];
    for (const [index, restart] of restarts.entries()) {
      const lines = thousand(index + 1);
      await fixtures.produce(topic, lines.slice(0, 500));
      await restart();
      await fixtures.produce(topic, lines.slice(500));
      await untilJob(heddle.api, name, { ...RUNNING, ...counts(index + 2) });
    }
    const runs = await runsOf(heddle.api, name);
    expect(runs.reduce((sum, run) => sum + run.rows!, 0)).toBe(2979);
  });

  it('count the rows of a failed task once, and a record that was dead-lettered twice once', async () => {
    const topic = await fixtures.kafka.topic();
    await fixtures.produce(topic, jsonLines(100, { isBroken: (id) => id === 60 }));
    const config = {
      'errors.deadletterqueue.topic.name': fixtures.kafka.name('letters'),
      'errors.deadletterqueue.topic.replication.factor': '1',
      'errors.deadletterqueue.context.headers.enable': 'true',
    };
    const body = fixtures.sink(topic, { config });
    const params = { name: body.name };
    await heddle.api.call('jobs.create', { body });
    await untilJob(heddle.api, body.name, { status: 'FAILED', settled: true, rows: 0, rowsBad: 1 });
    await heddle.api.call('jobs.restart', { params });
    await untilJob(heddle.api, body.name, { status: 'FAILED', settled: true, rowsBad: 1 });

    await heddle.api.call('jobs.put', { params, body: { ...body, jobConfig: { deadLetters: true } } });
    await expect.poll(() => fixtures.delivered(body)).toHaveLength(99);
    await untilJob(heddle.api, body.name, { ...RUNNING, rows: 99, rowsBad: 1, exact: true });
    expect((await runsOf(heddle.api, body.name)).map(({ status }) => status)).toEqual([
      'FAILED',
      'FAILED',
      'RUNNING',
    ]);
  });

  it('leave out what a filter drops', async () => {
    const topic = await fixtures.kafka.topic();
    await fixtures.produce(topic, jsonLines(30));
    await fixtures.kafka.cluster.produce(
      topic,
      [1, 2, 3].map(() => ({ key: null, value: null })),
    );
    const config = {
      transforms: 'drop',
      'transforms.drop.type': 'org.apache.kafka.connect.transforms.Filter',
      'transforms.drop.predicate': 'empty',
      predicates: 'empty',
      'predicates.empty.type': 'org.apache.kafka.connect.transforms.predicates.RecordIsTombstone',
    };
    const { name } = await heddle.api.call('jobs.create', { body: fixtures.sink(topic, { config }) });
    await expect
      .poll(async () => (await fixtures.connect.offsets(name))[0]?.offset)
      .toEqual({ kafka_offset: 33 });
    await untilJob(heddle.api, name, { rows: 30, rowsBad: 0, exact: true, measuredBy: 'counters' });
  });

  it('start from zero for a new job that takes over the offsets of a deleted one', async () => {
    const { topic, body, name, params } = await sinkOfAThousand();
    await heddle.api.call('jobs.create', { body });
    await untilJob(heddle.api, name, counts(1));
    await heddle.api.call('jobs.delete', { params });
    await heddle.api.call('jobs.create', { body });
    await untilJob(heddle.api, name, { ...RUNNING, ...counts(0) });
    await fixtures.produce(topic, thousand(1));
    await untilJob(heddle.api, name, counts(1));
    expect(await runsOf(heddle.api, name)).toMatchObject([
      { ...counts(1), endReason: 'deleted' },
      { ...counts(1), status: 'RUNNING' },
    ]);
  });
});

it('says that a count is an estimate while a worker cannot be read, and from the offsets of transactions', async () => {
  const agent = await startHttpProxy(stack().jolokiaUrl);
  const heddle = await startHeddle({ connect: true, settings: { HEDDLE_CONNECT_METRICS_URLS: agent.url } });
  onTestFinished(() => heddle.stop().then(agent.close));
  const topic = await fixtures.kafka.topic();
  await fixtures.kafka.transactions(topic, [jsonLines(2), jsonLines(2)]);
  const { name } = await heddle.api.call('jobs.create', { body: fixtures.sink(topic) });
  await untilJob(heddle.api, name, { rows: 4, exact: true });

  agent.fault = () => 'drop';
  await fixtures.kafka.transactions(topic, [jsonLines(2), jsonLines(2)]);
  await untilJob(heddle.api, name, {
    status: 'RUNNING',
    exact: false,
    measuredBy: 'offsets',
    inexactReason: expect.stringContaining('could not be read'),
  });
  expect((await heddle.api.call('server.status')).sources).toContainEqual(
    expect.objectContaining({ source: 'counters', up: false }),
  );

  agent.fault = undefined;
  await untilJob(heddle.api, name, { rows: 8, exact: true, measuredBy: 'counters' });
});

it('keeps the totals when Heddle is killed, even if the task restarts while it is away', async () => {
  const settings = heddleSettings({ connect: true });
  const first = await spawnHeddle(settings);
  const sinks = [await sinkOfAThousand(), await sinkOfAThousand()];
  for (const { body } of sinks) await first.api.call('jobs.create', { body });
  for (const { name } of sinks) await untilJob(first.api, name, { ...RUNNING, ...counts(1) });
  for (const { topic } of sinks) await fixtures.produce(topic, thousand(1));
  await first.kill();

  const restarted = sinks[1]!;
  await expect.poll(() => fixtures.delivered(restarted.body)).toHaveLength(1986);
  await fixtures.connect.restart(restarted.name, false);
  for (const { topic } of sinks) await fixtures.produce(topic, [...thousand(2), ...thousand(3)]);

  const second = await startHeddle({ settings });
  onTestFinished(() => second.stop());
  for (const { name } of sinks) {
    await untilJob(second.api, name, { ...RUNNING, ...counts(4) });
    expect(await runsOf(second.api, name)).toMatchObject([{ ...counts(4), status: 'RUNNING' }]);
  }
});
