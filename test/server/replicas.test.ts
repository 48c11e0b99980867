import { expect, it, onTestFinished } from 'vitest';
import { openDatabase } from '../../src/platform/mongo.ts';
import { startReceiver } from '../alerts/fixtures.ts';
import { jsonLines, RUNNING, sevenInAThousand, untilJob, useJobs } from '../jobs/fixtures.ts';
import { spawnHeddle, type HeddleProcess } from '../support/heddle-process.ts';
import { heddleSettings, startHeddle } from '../support/heddle.ts';
import { stack } from '../support/stack.ts';

const fixtures = useJobs();

it('counts no row and fires no alert twice when one server is frozen and the other is then killed', async () => {
  const settings = heddleSettings({ connect: true });
  const db = openDatabase(settings.HEDDLE_MONGO_URL!);
  onTestFinished(() => db.dropDatabase().then(() => db.client.close()));
  const [topic, receiver] = [await fixtures.kafka.topic(), await startReceiver()];
  const job = fixtures.sink(topic, { jobConfig: { deadLetters: true } });
  let thousands = 0;
  async function countsAThousandMore({ api }: HeddleProcess) {
    await fixtures.produce(topic, jsonLines(1000, { first: 1000 * thousands++, isBroken: sevenInAThousand }));
    await untilJob(api, job.name, { ...RUNNING, rows: 993 * thousands, rowsBad: 7 * thousands, exact: true });
  }

  const first = await spawnHeddle({ ...settings, HEDDLE_RUNNER_NAME: 'first' });
  const resources = [
    { kind: 'Job', ...job },
    { kind: 'AlertChannel', name: 'hook', type: 'webhook', config: { url: receiver.url } },
    {
      kind: 'AlertRule',
      name: 'bad',
      condition: { type: 'bad-rows', abovePercent: 0.1, jobs: [job.name] },
      channels: ['hook'],
    },
  ];
  await first.api.call('resources.apply', { body: { resources } });
  await countsAThousandMore(first);
  await expect.poll(receiver.events).toEqual(['fired']);
  await expect.poll(first.metrics).toContain('heddle_alert_notifications_waiting{channel="hook"} 0');

  process.kill(first.pid!, 'SIGSTOP');
  const second = await spawnHeddle({ ...settings, HEDDLE_RUNNER_NAME: 'second' });
  await countsAThousandMore(second);
  process.kill(first.pid!, 'SIGCONT');
  await countsAThousandMore(first);

  const answersOf = async ({ api, metrics }: HeddleProcess) => ({
    runs: (await api.call('history.list', { query: { taskName: job.name } })).items.map(({ rows }) => rows),
    alerts: (await api.call('alerts.list', {})).items.map(({ id, state }) => [id, state]),
    series: (await metrics()).split('\n').filter((line) => line.includes(`_total{name="${job.name}"`)),
  });
  const answers = await answersOf(first);
  expect(answers).toMatchObject({ runs: [2979], alerts: [[expect.any(String), 'FIRING']] });
  expect(answers.series).toContainEqual(expect.stringMatching(/^heddle_job_rows_total.* 2979$/));
  expect(await answersOf(second)).toEqual(answers);

  await second.kill();
  await countsAThousandMore(first);
  expect(receiver.events()).toEqual(['fired']);
});

it('gives a server that joins its share of the sweeps', async () => {
  const first = await startHeddle({ kafka: false, settings: { HEDDLE_POLL_SECONDS: '2' } });
  onTestFinished(() => first.stop());
  // So many that all falling to one server is a chance in half a million.
  const names = Array.from({ length: 20 }, (_, index) => `engine-${index}`);
  const config = { url: `${stack().connectUrl}/nothing` };
  const resources = names.map((name) => ({ kind: 'Engine', name, type: 'connect', config }));
  await first.api.call('resources.apply', { body: { resources } });
  const fences = async () => {
    const leases = first.db.collection<{ _id: string; fence: number }>('leases');
    return (await leases.find({ _id: /\/engine-\d+$/ }, { sort: { _id: 1 } }).toArray()).map(
      ({ fence }) => fence,
    );
  };
  await expect.poll(fences).toHaveLength(names.length);
  const before = await fences();

  const second = await startHeddle({ kafka: false, settings: first.settings });
  onTestFinished(() => second.stop({ keepData: true }));
  await expect
    .poll(async () => new Set((await fences()).map((fence, index) => fence > before[index]!)))
    .toEqual(new Set([true, false]));
});
