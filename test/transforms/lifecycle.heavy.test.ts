import { describe, expect, it, onTestFinished } from 'vitest';
import { Attempts } from '../../src/features/transforms/attempts.ts';
import type { Site } from '../../src/features/transforms/site.ts';
import { flinkIdOf, type Deployment } from '../../src/features/transforms/store.ts';
import { RUNNING, runsOf, untilJob } from '../jobs/fixtures.ts';
import { useKafka } from '../kafka/fixtures.ts';
import { spawnHeddle } from '../support/heddle-process.ts';
import { heddleSettings, refusal, startHeddle, useHeddle } from '../support/heddle.ts';
import { startHttpProxy } from '../support/proxy.ts';
import { stack } from '../support/stack.ts';
import {
  deploy,
  flinkAt,
  idsOf,
  liveJobs,
  ORDER,
  orders,
  produce,
  rowsOf,
  sqlJob,
  tableOf,
} from './fixtures.ts';

const heddle = useHeddle({ flink: true });
const kafka = useKafka();
const { cluster } = kafka;

const ids = (first: number, count: number) => orders(first, count).map(({ id }) => id);
async function act(action: 'pause' | 'resume' | 'restart', name: string, status: string) {
  await heddle.api.call(`jobs.${action}`, { params: { name } });
  return untilJob(heddle.api, name, { status, settled: true });
}

describe('a transform', () => {
  it('loses and repeats nothing through a pause, an edit and a restart, and leaves only its history when deleted', async () => {
    const [from, to] = [await kafka.topic({ partitions: 2 }), kafka.name('out')];
    const job = sqlJob({ sql: `SELECT id FROM ${from}`, inputs: { [from]: ORDER }, output: { topic: to } });
    const { name } = job;
    await deploy(heddle.api, job);
    let [written, writing] = [0, true];
    const stream = (async () => {
      for (; writing; written += 2)
        await produce(cluster, from, orders(written, 2)).then(
          () => new Promise((done) => setTimeout(done, 50)),
        );
    })();
    onTestFinished(() => void (writing = false));

    await untilJob(heddle.api, name, { rows: expect.toSatisfy((rows) => rows > 0) });
    const paused = await act('pause', name, 'PAUSED');
    // A job that is cancelled instead has taken no savepoint.
    expect((await flinkAt().jobs()).filter((each) => each.name === name)).toMatchObject([
      { state: 'FINISHED' },
    ]);
    expect(paused.rows).toBe((await idsOf(cluster, to)).length);
    await act('resume', name, 'RUNNING');
    const [before] = await liveJobs(name);
    await deploy(heddle.api, { ...job, description: 'Only words' });
    expect(await liveJobs(name)).toMatchObject([{ jid: before!.jid }]);
    await deploy(heddle.api, {
      ...job,
      connectorConfig: {
        ...job.connectorConfig,
        sql: `SELECT id, amount FROM ${from} WHERE id >= 0`,
        parallelism: 2,
      },
    });
    await act('restart', name, 'RUNNING');
    writing = false;
    await stream;
    await expect.poll(() => idsOf(cluster, to)).toEqual(ids(0, written));
    const { id } = await untilJob(heddle.api, name, { rows: written, rowsBad: 0, exact: true });

    await heddle.api.call('jobs.delete', { params: { name } });
    await expect
      .poll(async () => (await runsOf(heddle.api, name)).map(({ endReason }) => endReason))
      .toEqual(['paused', 'changed', 'restarted', 'deleted']);
    expect((await runsOf(heddle.api, name)).reduce((sum, { rows }) => sum + rows!, 0)).toBe(written);
    expect(await liveJobs(name)).toEqual([]);
    await expect
      .poll(() => heddle.db.collection('flink_deployments').countDocuments({ _id: id as never }))
      .toBe(0);
  });

  it('keeps its state through an edit that fits, and runs on until the user chooses about one that does not', async () => {
    const [from, to] = [await kafka.topic(), kafka.name('out')];
    const select = (aggregate: string, where = '') =>
      `SELECT 'all' AS k, ${aggregate} AS n FROM ${from} ${where} GROUP BY id > 0`;
    const job = sqlJob({
      sql: select('SUM(id)'),
      inputs: { [from]: ORDER },
      output: { topic: to, key: ['k'] },
    });
    const edited = (config: object) => ({ ...job, connectorConfig: { ...job.connectorConfig, ...config } });
    const until = (n: number) =>
      expect.poll(() => tableOf(cluster, to)).toEqual({ '{"k":"all"}': { k: 'all', n } });
    await produce(cluster, from, orders(1, 4));
    await deploy(heddle.api, job);
    await until(10);

    await deploy(heddle.api, edited({ sql: select('SUM(id)', 'WHERE id <> 5') }));
    await produce(cluster, from, orders(5, 2));
    await until(16);

    const unfit = edited({ sql: select('MAX(id)') });
    expect(await refusal(heddle.api.call('jobs.put', { params: job, body: unfit }))).toMatchObject({
      errors: [
        { path: '/connectorConfig/onStateMismatch', message: expect.stringContaining('state does not fit') },
      ],
    });
    await untilJob(heddle.api, job.name, { ...RUNNING, revision: 2 });
    await deploy(heddle.api, edited({ sql: select('COUNT(*)'), onStateMismatch: 'earliest' }));
    await until(6);
    await deploy(heddle.api, edited({ sql: select('MIN(id)'), onStateMismatch: 'continue' }));
    await produce(cluster, from, orders(7, 1));
    await until(7);

    // As when the commits of a job that is paused for a week expire.
    await act('pause', job.name, 'PAUSED');
    await kafka.admin((admin) => admin.deleteGroups([`heddle-${job.name}`]));
    const offsets = [{ partition: { kafka_topic: from, kafka_partition: 0 }, offset: { kafka_offset: 2 } }];
    const moved = await heddle.api.call('jobs.changeOffsets', {
      params: job,
      body: { offsets, dryRun: true },
    });
    expect(moved.summary).toContain('Its saved state is dropped.');
  });

  it('can be made paused, start at the end and write at once, under the name of one that was just deleted', async () => {
    const [from, to] = [await kafka.topic(), kafka.name('out')];
    const input = {
      columns: { id: 'BIGINT', token: 'STRING' },
      skipTombstones: true,
      eventTime: { column: 'sent', from: 'record' },
    } as const;
    const config = {
      sql: `SELECT id, sent FROM ${from} WHERE token = token`,
      inputs: { [from]: input },
      output: { topic: to },
    };
    const first = sqlJob({ ...config, output: { topic: kafka.name() } });
    const params = { name: first.name };
    await produce(cluster, from, [{ id: 1, token: 'a' }]);
    expect((await deploy(heddle.api, first)).connectorConfig.sql).toBe(config.sql);
    await heddle.api.call('jobs.delete', { params });

    const settings = { startFrom: 'latest', exactlyOnce: false, stateTtlSeconds: 60 } as const;
    await heddle.api.call('jobs.create', {
      body: sqlJob({ ...config, ...settings }, { ...params, desiredState: 'PAUSED' }),
    });
    await untilJob(heddle.api, first.name, { status: 'PAUSED', settled: true, rows: 0 });
    await act('resume', first.name, 'RUNNING');
    await expect
      .poll(() => heddle.api.call('jobs.offsets', { params }))
      .toMatchObject({ offsets: [{ lag: 0 }] });
    await produce(cluster, from, [null]);
    await cluster.produce(from, [
      { key: null, value: Buffer.from('{"id":2,"token":"b"}'), timestamp: 1_700_000_000_123 },
    ]);
    await expect.poll(() => rowsOf(cluster, to)).toEqual([{ id: 2, sent: '2023-11-14T22:13:20.123Z' }]);
    await untilJob(heddle.api, first.name, { rows: 1, rowsBad: 0 });
    expect((await heddle.api.call('jobs.list', { query: { q: first.name } })).total).toBe(1);
  });

  it('is not shown as healthy in a restart loop, and can be moved past the record that causes it, or back', async () => {
    const [from, to] = [await kafka.topic(), kafka.name('out')];
    const job = sqlJob(
      { sql: `SELECT id FROM ${from}`, inputs: { [from]: ORDER }, output: { topic: to } },
      { jobConfig: {} },
    );
    const params = { name: job.name };
    await produce(cluster, from, orders(0, 2));
    await deploy(heddle.api, job);
    await expect
      .poll(() => heddle.api.call('jobs.offsets', { params }))
      .toMatchObject({ offsets: [{ offset: { kafka_offset: 2 }, lag: 0 }] });
    await produce(cluster, from, ['oops', ...orders(2, 1)]);
    await untilJob(heddle.api, job.name, {
      status: 'FAILED',
      rows: 2,
      error: expect.stringContaining(`offset 2 of ${from}, partition 0, is bad`),
    });

    const move = (kafka_offset: number) =>
      heddle.api.call('jobs.changeOffsets', {
        params,
        body: {
          offsets: [{ partition: { kafka_topic: from, kafka_partition: 0 }, offset: { kafka_offset } }],
        },
      });
    expect((await move(3)).summary).toBe('1 partition to move: 1 offset to skip.');
    await untilJob(heddle.api, job.name, { ...RUNNING, rows: 3, exact: true, error: null });
    await expect
      .poll(() => heddle.api.call('jobs.offsets', { params }))
      .toMatchObject({ offsets: [{ lag: 0 }] });
    expect((await move(3)).summary).toContain('Its saved state is dropped.');
    await expect.poll(() => idsOf(cluster, to)).toEqual([0, 1, 2, 2]);
  });

  it('is imported untouched by another Heddle, and reports being cancelled behind its back as drift', async () => {
    const [from, to] = [await kafka.topic(), kafka.name('out')];
    const job = sqlJob({ sql: `SELECT id FROM ${from}`, inputs: { [from]: ORDER }, output: { topic: to } });
    await produce(cluster, from, orders(0, 5));
    await deploy(heddle.api, job);
    const proxy = await startHttpProxy(stack().flinkUrl);
    const other = await startHeddle({ settings: { HEDDLE_FLINK_URL: proxy.url } });
    onTestFinished(() => other.stop().then(() => proxy.close()));
    const name = `flink.${job.name}`;
    await expect
      .poll(() => other.api.call('jobs.get', { params: { name } }).catch(() => null))
      .toMatchObject({
        status: 'RUNNING',
        managed: false,
        connectorType: 'TRANSFORM_FLINK_OTHER',
        rows: 5,
        rowsBad: null,
      });
    for (const operation of ['jobs.pause', 'jobs.delete'] as const)
      expect(await refusal(other.api.call(operation, { params: { name } }))).toMatchObject({ status: 409 });
    expect(proxy.requests.filter(({ method }) => method !== 'GET')).toEqual([]);

    proxy.fault = ({ path }) => (path === '/jobmanager/config' ? { status: 200, body: [] } : undefined);
    const refused = await refusal(other.api.call('jobs.create', { body: { ...job, name: 'another' } }));
    expect(refused).toMatchObject({ status: 409, detail: expect.stringContaining('no checkpoint folder') });
    expect(
      (await other.api.call('engines.test', { params: { name: 'flink' } })).checks.map(
        ({ passed }) => passed,
      ),
    ).toEqual([true, false, true]);

    await flinkAt().cancel((await liveJobs(job.name))[0]!.jid);
    await untilJob(heddle.api, job.name, {
      status: 'STOPPED',
      drift: { changes: [{ path: '/desiredState', to: 'STOPPED' }] },
    });
    await heddle.api.call('jobs.revertDrift', { params: job });
    await produce(cluster, from, orders(5, 1));
    await untilJob(heddle.api, job.name, { ...RUNNING, rows: 6, drift: null });
    await expect.poll(() => idsOf(cluster, to)).toEqual(ids(0, 6));
  });
});

it('an edit waits for a job about which Flink still refuses questions', async () => {
  const proxy = await startHttpProxy(stack().flinkUrl);
  onTestFinished(() => proxy.close());
  const states = ['INITIALIZING', 'FINISHED'];
  const jid = flinkIdOf({ id: 'a'.repeat(24), attempt: 1 });
  proxy.fault = ({ path }) =>
    path === '/jobs/overview'
      ? { status: 200, body: { jobs: [{ jid, state: states.shift() }] } }
      : { status: 503, body: {} };
  const attempts = new Attempts({ flink: flinkAt(proxy.url) } as Site, undefined as never);
  await attempts.requireRestored(
    { id: 'a'.repeat(24), attempt: 1 } as Deployment,
    AbortSignal.timeout(10_000),
  );
  expect(states).toEqual([]);
});

it('a submission is not doubled when Heddle is killed during it', async () => {
  const settings = heddleSettings({ flink: true });
  const [from, to] = [await kafka.topic(), kafka.name('out')];
  const job = sqlJob({ sql: `SELECT id FROM ${from}`, inputs: { [from]: ORDER }, output: { topic: to } });
  await produce(cluster, from, orders(0, 10));
  const first = await spawnHeddle(settings);
  await first.api.call('jobs.create', { body: job });
  // Flink lists the job while it is still starting it, before it answers the request.
  await expect.poll(() => liveJobs(job.name), { interval: 1 }).toHaveLength(1);
  await first.kill();

  const second = await spawnHeddle(settings);
  await untilJob(second.api, job.name, { ...RUNNING, rows: 10, exact: true });
  expect((await flinkAt().jobs()).filter(({ name }) => name === job.name)).toHaveLength(1);
  await expect.poll(() => idsOf(cluster, to)).toHaveLength(10);
});
