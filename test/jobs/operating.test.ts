import { describe, expect, it } from 'vitest';
import { MASK } from '../../src/contract/fields.ts';
import { refusal, unique, useHeddle } from '../support/heddle.ts';
import { jsonLines, RUNNING, runsOf, untilJob, useJobs } from './fixtures.ts';

const fixtures = useJobs();
const heddle = useHeddle({ connect: true });

async function running(options: Parameters<typeof fixtures.sink>[1] = {}, labels = {}) {
  const topic = await fixtures.kafka.topic();
  const body = fixtures.sink(topic, options);
  await heddle.api.call('jobs.create', { body: { ...body, labels } });
  await untilJob(heddle.api, body.name, RUNNING);
  return { topic, body, name: body.name, params: { name: body.name } };
}

async function changeBehindHeddle(name: string, keys: Record<string, string>) {
  await fixtures.connect.configure(name, { ...(await fixtures.configOf(name)), ...keys });
}

describe('drift', () => {
  it('is reported with its diff and left alone, until someone reverts it', async () => {
    const { name, params } = await running({ config: { 'db.password': 'the-first-one' } });
    await changeBehindHeddle(name, { 'tasks.max': '2', 'db.password': 'the-second-one' });
    await fixtures.connect.change(name, 'pause');
    const changes = [
      { op: 'replace', path: '/connectorConfig/db.password', from: MASK, to: MASK },
      { op: 'add', path: '/connectorConfig/tasks.max', to: '2' },
      { op: 'replace', path: '/desiredState', from: 'RUNNING', to: 'PAUSED' },
    ];
    await untilJob(heddle.api, name, { status: 'PAUSED', drift: { kind: 'changed', changes } });

    await heddle.api.call('jobs.revertDrift', { params });
    await untilJob(heddle.api, name, { ...RUNNING, drift: null, revision: 1, tasks: [{}] });
    expect(await fixtures.configOf(name)).toMatchObject({ 'db.password': 'the-first-one' });
  });

  it('is adopted on request, without the keys that Heddle adds', async () => {
    const { body, name, params } = await running({ jobConfig: { deadLetters: true } });
    await changeBehindHeddle(name, { 'tasks.max': '2' });
    await untilJob(heddle.api, name, { drift: { kind: 'changed' } });
    await heddle.api.call('jobs.adoptDrift', { params });
    const job = await untilJob(heddle.api, name, {
      ...RUNNING,
      drift: null,
      revision: 2,
      jobConfig: { deadLetters: true },
    });
    expect(job.connectorConfig).toEqual({ ...body.connectorConfig, 'tasks.max': '2' });
  });

  it('by deletion makes the job LOST, until its spec is written again', async () => {
    const { body, name, params } = await running();
    await fixtures.connect.delete(name);
    await untilJob(heddle.api, name, { status: 'LOST', drift: { kind: 'deleted' } });
    expect((await refusal(heddle.api.call('jobs.restart', { params }))).status).toBe(409);
    await heddle.api.call('jobs.put', { params, body });
    await untilJob(heddle.api, name, { ...RUNNING, drift: null, revision: 1 });
    expect(await runsOf(heddle.api, name)).toMatchObject([{ endReason: 'lost' }, { status: 'RUNNING' }]);
  });

  it('is reverted by itself with onDrift: revert', async () => {
    const { body, name } = await running({ jobConfig: { onDrift: 'revert' } });
    for (const meddle of [
      () => changeBehindHeddle(name, { 'tasks.max': '2' }),
      () => fixtures.connect.delete(name),
    ]) {
      await meddle();
      await expect.poll(() => fixtures.configOf(name)).toEqual({ ...body.connectorConfig, name });
      await untilJob(heddle.api, name, { ...RUNNING, drift: null, revision: 1 });
    }
  });

  it('is adopted by itself with onDrift: adopt', async () => {
    const { name, params } = await running({ jobConfig: { onDrift: 'adopt' } });
    await changeBehindHeddle(name, { 'tasks.max': '2' });
    await untilJob(heddle.api, name, {
      revision: 2,
      updatedBy: 'engine',
      managed: true,
      connectorConfig: { 'tasks.max': '2' },
    });
    await fixtures.connect.delete(name);
    await expect
      .poll(() => heddle.api.call('jobs.get', { params }).catch((error) => error.problem.status))
      .toBe(404);
  });
});

describe('policies', () => {
  it('restart a failed task with growing delays, record each cause, and give up at the limit', async () => {
    const { topic, name, params } = await running({
      jobConfig: { autoRestart: { maxAttempts: 2, delaySeconds: 0.2 } },
    });
    await fixtures.produce(topic, jsonLines(1, { isBroken: () => true }));
    const restarts = () => heddle.api.call('jobs.restarts', { params });
    const cause = expect.stringContaining('Unexpected end-of-input');
    await expect.poll(restarts).toMatchObject({
      gaveUp: true,
      nextAttemptDate: null,
      items: [
        { attempt: 2, cause, tasks: [0] },
        { attempt: 1, cause, tasks: [0] },
      ],
    });
    expect((await runsOf(heddle.api, name)).map(({ submitBy }) => submitBy)).toEqual([
      'local',
      'autoRestart',
      'autoRestart',
    ]);

    // A restart by hand starts the count again, and this time the cause goes away.
    await heddle.api.call('jobs.restart', { params });
    await expect.poll(restarts).toMatchObject({ total: 3, items: [{ attempt: 1 }, {}, {}] });
    await fixtures.kafka.trim(topic, 1);
    await untilJob(heddle.api, name, RUNNING);
  });

  it('pause a job at maxBadRows, fail the check of its run, and count anew when it is resumed', async () => {
    const { topic, name, params } = await running({ jobConfig: { deadLetters: true, maxBadRows: 3 } });
    await fixtures.produce(topic, jsonLines(10, { isBroken: (id) => id < 2 }));
    await untilJob(heddle.api, name, { ...RUNNING, rowsBad: 2 });
    await fixtures.produce(topic, jsonLines(1, { isBroken: () => true }));
    await untilJob(heddle.api, name, {
      status: 'PAUSED',
      settled: true,
      notice: expect.stringContaining('maxBadRows'),
    });

    await heddle.api.call('jobs.resume', { params });
    await untilJob(heddle.api, name, { ...RUNNING, notice: null });
    expect(await runsOf(heddle.api, name)).toMatchObject([
      { status: 'FAILED', endReason: 'paused', validation: { maxBadRows: { passed: false } } },
      { status: 'RUNNING', validation: { maxBadRows: { passed: true } } },
    ]);
  });

  it('act on many jobs, chosen by label and status', async () => {
    const team = unique('team');
    const [first, second, other] = await Promise.all([
      running({}, { team }),
      running({}, { team }),
      running(),
    ]);
    const bulk = async (body: object) =>
      (await heddle.api.call('jobs.bulk', { body: { action: 'pause', ...body } })).items;
    expect((await refusal(bulk({}))).status).toBe(422);
    expect(await bulk({ names: [first.name, 'nobody'] })).toEqual([
      { name: first.name, error: null },
      { name: 'nobody', error: expect.any(String) },
    ]);
    await untilJob(heddle.api, first.name, { status: 'PAUSED' });

    expect(await bulk({ action: 'stop', label: `team=${team}`, status: ['RUNNING'] })).toEqual([
      { name: second.name, error: null },
    ]);
    await untilJob(heddle.api, second.name, { status: 'STOPPED' });
    await untilJob(heddle.api, other.name, RUNNING);
  });
});

describe('offsets', () => {
  it('of a sink are shown, previewed, rewound to a time, moved on and reset, and a jump is not counted as rows', async () => {
    const topic = await fixtures.kafka.topic();
    const start = Date.now() - 60_000;
    const records = jsonLines(10).map((line, index) => ({
      key: null,
      value: Buffer.from(line),
      timestamp: start + index * 1000,
    }));
    await fixtures.kafka.cluster.produce(topic, records);
    const sink = fixtures.sink(topic);
    const params = { name: sink.name };
    const partition = { kafka_topic: topic, kafka_partition: 0 };
    const change = (body: object) => heddle.api.call('jobs.changeOffsets', { params, body });
    await heddle.api.call('jobs.create', { body: sink });
    await untilJob(heddle.api, sink.name, RUNNING);
    await expect
      .poll(() => heddle.api.call('jobs.offsets', { params }))
      .toEqual({ offsets: [{ partition, offset: { kafka_offset: 10 }, endOffset: 10, lag: 0 }] });

    const time = new Date(start + 6000).toISOString();
    const changes = [{ partition, from: { kafka_offset: 10 }, to: { kafka_offset: 6 }, records: -4 }];
    expect(await change({ time, dryRun: true })).toMatchObject({ applied: false, changes });
    expect(await runsOf(heddle.api, sink.name)).toHaveLength(1);
    expect(await change({ time })).toMatchObject({ applied: true, changes });
    await untilJob(heddle.api, sink.name, { ...RUNNING, rows: 14, exact: true, drift: null });
    expect((await fixtures.delivered(sink)).slice(10)).toEqual(['{id=6}', '{id=7}', '{id=8}', '{id=9}']);

    await heddle.api.call('jobs.pause', { params });
    await untilJob(heddle.api, sink.name, { status: 'PAUSED', settled: true });
    await fixtures.produce(topic, jsonLines(5, { first: 10 }));
    expect(
      (await refusal(change({ offsets: [{ partition, offset: { kafka_offset: 16 } }] }))).detail,
    ).toContain('from 0 to 15');
    for (const kafka_offset of [11, 13]) await change({ offsets: [{ partition, offset: { kafka_offset } }] });
    await untilJob(heddle.api, sink.name, { status: 'PAUSED', settled: true });
    await heddle.api.call('jobs.resume', { params });
    await untilJob(heddle.api, sink.name, { ...RUNNING, rows: 16, exact: true });

    await change({ reset: true });
    await untilJob(heddle.api, sink.name, { ...RUNNING, rows: 31, exact: true });
    expect(await fixtures.delivered(sink)).toHaveLength(31);
  });

  it("of a source are the connector's own, and one that it refuses leaves the job running", async () => {
    const source = fixtures.source(await fixtures.kafka.topic());
    const params = { name: source.name };
    const partition = { filename: `${source.connectorConfig.file};password=${MASK}` };
    source.connectorConfig.file += ';password=in-the-partition';
    const move = (offset: Record<string, unknown>) =>
      heddle.api.call('jobs.changeOffsets', { params, body: { offsets: [{ partition, offset }] } });
    await fixtures.append(source, ['one', 'two']);
    await heddle.api.call('jobs.create', { body: source });
    await untilJob(heddle.api, source.name, RUNNING);
    await expect
      .poll(() => heddle.api.call('jobs.offsets', { params }))
      .toMatchObject({ offsets: [{ partition, offset: { position: 8 } }] });

    const direct = await fetch(`${heddle.url}/connect/default/connectors/${source.name}/offsets`);
    expect(await direct.json()).toEqual({ offsets: [{ partition, offset: { position: 8 } }] });
    expect(JSON.stringify(await heddle.api.call('jobs.get', { params }))).not.toContain('in-the-partition');

    expect(await refusal(move({ place: 4 }))).toMatchObject({
      status: 422,
      detail: expect.stringContaining('position'),
    });
    await untilJob(heddle.api, source.name, { ...RUNNING, rows: 2 });
    await move({ position: 4 });
    await untilJob(heddle.api, source.name, { ...RUNNING, rows: 3, exact: true });
  });
});
