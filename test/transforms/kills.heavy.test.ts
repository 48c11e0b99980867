import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { startFlink, type Flink } from '../../src/stack/index.ts';
import { RUNNING, untilJob } from '../jobs/fixtures.ts';
import { useKafka } from '../kafka/fixtures.ts';
import { useHeddle } from '../support/heddle.ts';
import { scratchDir } from '../support/stack.ts';
import {
  deploy,
  flinkAt,
  idsOf,
  jobName,
  liveJobs,
  ORDER,
  orders,
  produce,
  sqlJob,
  rowsOf,
  untilRows,
} from './fixtures.ts';

const dir = scratchDir();
const kafka = useKafka();
const { cluster } = kafka;
let flink: Flink;

// Without the Kafka connector, as Flink's own distribution is.
beforeAll(async () => {
  flink = await startFlink({ dir, kafkaConnector: false, settings: { 'heartbeat.timeout': '10s' } });
});
afterAll(() => flink.stop());

/** Writes 19 good records and a bad one every 150 ms, until the function that it returns says how many good ones there were. */
function load(topic: string) {
  let [good, writing] = [0, true];
  const done = (async () => {
    for (; writing; good += 19)
      await Promise.all([produce(cluster, topic, [...orders(good, 19), 'bad']), sleep(150)]);
  })();
  const stop = async () => {
    writing = false;
    await done;
    return good;
  };
  onTestFinished(() => stop().then(() => {}));
  return stop;
}

describe('under load', () => {
  const heddle = useHeddle(() => ({ settings: { HEDDLE_FLINK_URL: flink.url } }));

  /** Waits until the job has committed more than it had. */
  async function progress(name: string) {
    const { rows } = await heddle.api.call('jobs.get', { params: { name } });
    return untilJob(heddle.api, name, { ...RUNNING, rows: expect.toSatisfy((now) => now > rows! + 100) });
  }

  it('nothing is lost, repeated or miscounted when the TaskManager and then the whole cluster are killed', async () => {
    const [name, from, to] = [jobName(flink.url), await kafka.topic({ partitions: 2 }), kafka.name('out')];
    const sql = `SELECT id, COUNT(*) OVER (ORDER BY seen) AS n FROM (SELECT id, PROCTIME() AS seen FROM ${from})`;
    await deploy(heddle.api, sqlJob({ sql, inputs: { [from]: ORDER }, output: { topic: to } }, { name }));
    const stop = load(from);
    await progress(name);

    await flink.taskManager.kill();
    await untilJob(heddle.api, name, { status: 'DEGRADED' });
    await flink.taskManager.start();
    await progress(name);

    await Promise.all([flink.jobManager.kill(), flink.taskManager.kill()]);
    await untilJob(heddle.api, name, { status: 'UNKNOWN' });
    await Promise.all([flink.jobManager.start(), flink.taskManager.start()]);
    await progress(name);

    const good = await stop();
    const ids = orders(0, good).map(({ id }) => id);
    await expect.poll(() => idsOf(cluster, to)).toEqual(ids);
    expect((await rowsOf(cluster, to)).map(({ n }) => n - 1).sort((a, b) => a - b)).toEqual(ids);
    const { deadLetterTopic } = await untilJob(heddle.api, name, {
      rows: good,
      rowsBad: good / 19,
      exact: true,
    });
    await untilRows(cluster, deadLetterTopic!, good / 19);
    await heddle.api.call('jobs.delete', { params: { name } });
    await expect.poll(() => readdir(join(dir, 'checkpoints/heddle'))).toEqual([]);
  });

  it('an outage past the transaction time-out is possible loss, a long pause is not, and lost checkpoints stop the job', async () => {
    const config = { url: flink.url, transactionTimeoutSeconds: 5 };
    await heddle.api.call('engines.put', {
      params: { name: 'flink' },
      body: { name: 'flink', type: 'flink', config },
    });
    const [name, from] = [jobName(flink.url), await kafka.topic()];
    const params = { name };
    const job = sqlJob(
      { sql: `SELECT id FROM ${from}`, inputs: { [from]: ORDER }, output: { topic: kafka.name() } },
      { name },
    );
    const { id } = await deploy(heddle.api, job);
    const stop = load(from);
    const pause = async () => {
      await heddle.api.call('jobs.pause', { params });
      await untilJob(heddle.api, name, { status: 'PAUSED', settled: true });
    };
    const resumeLate = async () => {
      await sleep(config.transactionTimeoutSeconds * 1000);
      await heddle.api.call('jobs.resume', { params });
      return progress(name);
    };
    await progress(name);
    await pause();
    expect(await resumeLate()).toMatchObject({ exact: true });

    await flinkAt(flink.url).cancel((await liveJobs(name, flink.url))[0]!.jid);
    expect(await resumeLate()).toMatchObject({
      exact: false,
      inexactReason: expect.stringContaining('Possible loss'),
    });

    const good = await stop();
    await pause();
    await rm(join(dir, 'checkpoints/heddle', id), { recursive: true });
    await heddle.api.call('jobs.resume', { params });
    await untilJob(heddle.api, name, { error: expect.stringContaining('Its checkpoints are gone') });
    expect(await liveJobs(name, flink.url)).toEqual([]);
    await heddle.api.call('jobs.changeOffsets', { params, body: { reset: true } });
    await untilJob(heddle.api, name, { ...RUNNING, rows: expect.toSatisfy((rows) => rows > good) });
  });
});
