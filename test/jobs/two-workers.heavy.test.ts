import { expect, it, onTestFinished } from 'vitest';
import { startWorker } from '../../src/stack/index.ts';
import { startHeddle, unique } from '../support/heddle.ts';
import { scratchDir, stack } from '../support/stack.ts';
import { JobFixtures, jsonLines, RUNNING, sevenInAThousand, untilJob } from './fixtures.ts';

it('keeps counting and takes writes when the leader of two workers is killed in mid-stream', async () => {
  const cluster = { brokers: stack().kafkaBrokers, group: unique('workers') };
  const properties = {
    'session.timeout.ms': '6000',
    'heartbeat.interval.ms': '1000',
    'consumer.session.timeout.ms': '10000',
    'offset.flush.interval.ms': '3000',
  };
  // The first worker of a group is its leader.
  const leader = await startWorker({ ...cluster, properties, dir: scratchDir() });
  const survivor = await startWorker({ ...cluster, properties, dir: scratchDir() });
  const fixtures = new JobFixtures(survivor.url);
  const { api, stop } = await startHeddle({
    settings: {
      HEDDLE_CONNECT_URL: survivor.url,
      HEDDLE_CONNECT_METRICS_URLS: `${leader.jolokiaUrl},${survivor.jolokiaUrl}`,
    },
  });
  onTestFinished(async () => {
    await stop();
    await Promise.all([leader.kill(), survivor.kill()]);
    await fixtures.close();
  });
  const workersOf = async (name: string) =>
    new Set((await api.call('jobs.get', { params: { name } })).tasks.map(({ worker }) => worker));

  const topic = await fixtures.kafka.topic({ partitions: 4 });
  const sink = fixtures.sink(topic, { config: { 'tasks.max': '4' }, jobConfig: { deadLetters: true } });
  await api.call('jobs.create', { body: sink });
  await expect.poll(async () => (await workersOf(sink.name)).size).toBe(2);
  await untilJob(api, sink.name, RUNNING);
  const thousand = (number: number) =>
    fixtures.produce(topic, jsonLines(1000, { first: number * 1000, isBroken: sevenInAThousand }));
  await thousand(0);
  await untilJob(api, sink.name, { rows: 993, rowsBad: 7, exact: true });

  await thousand(1);
  await leader.kill();
  await thousand(2);
  const late = fixtures.sink(topic, { jobConfig: { deadLetters: true } });
  await api.call('jobs.create', { body: late });
  await untilJob(api, sink.name, {
    exact: false,
    inexactReason: expect.stringContaining('could not be read'),
  });

  await expect.poll(() => workersOf(sink.name)).toEqual(new Set([new URL(survivor.url).host]));
  for (const { name } of [sink, late])
    await untilJob(api, name, { ...RUNNING, rows: 2979, rowsBad: 21, exact: true, drift: null });
  expect(new Set(await fixtures.delivered(sink)).size).toBe(2979);
});
