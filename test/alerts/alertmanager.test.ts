import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { answers, freePort, launch } from '../../src/stack/index.ts';
import { useHeddle } from '../support/heddle.ts';
import { scratchDir, tool } from '../support/stack.ts';
import { addChannel, fastClock, outage, setSystem, startReceiver } from './fixtures.ts';

const clock = fastClock();
const heddle = useHeddle({ kafka: false, clock });

async function startAlertmanager() {
  const program = await tool('alertmanager');
  const dir = scratchDir();
  writeFileSync(join(dir, 'config.yml'), '{ route: { receiver: nobody }, receivers: [{ name: nobody }] }');
  const address = `127.0.0.1:${await freePort()}`;
  const url = `http://${address}`;
  const args = [
    '--config.file=config.yml',
    '--storage.path=data',
    `--web.listen-address=${address}`,
    '--cluster.listen-address=',
  ];
  const ready = () => answers(`${url}/-/ready`);
  const active = async () => (await fetch(`${url}/api/v2/alerts`)).json();
  const server = await launch({ name: 'Alertmanager', program, args, dir, ready }, { url, active }, {});
  onTestFinished(() => server.stop());
  return server;
}

it('keeps an alert alive in a real Alertmanager, even one that restarts, until it clears', async () => {
  // Heddle's clock is put forward below, and Alertmanager would hold an alert whose end lies ahead of its own.
  clock.skip(-120);
  const alertmanager = await startAlertmanager();
  const channel = await addChannel(heddle, `${alertmanager.url}/`, 'alertmanager');
  const labels = { 'app.kubernetes.io/part-of': 'billing', '1st': 'yes', severity: 'overruled' };
  const { name, system } = await outage(heddle, {
    channels: [channel],
    labels,
    description: 'Call the owner.',
  });
  const alert = {
    labels: {
      alertname: name,
      severity: 'warning',
      source: 'kafka',
      system,
      app_kubernetes_io_part_of: 'billing',
      _1st: 'yes',
    },
    annotations: { summary: expect.stringContaining('cannot be read'), description: 'Call the owner.' },
  };
  await expect.poll(alertmanager.active).toMatchObject([alert]);

  await alertmanager.stop();
  await alertmanager.start();
  clock.skip(60);
  await expect.poll(alertmanager.active).toMatchObject([alert]);

  await setSystem(heddle, system, 'up');
  await expect.poll(alertmanager.active).toEqual([]);

  expect(await heddle.api.call('alert-channels.test', { params: { name: channel } })).toMatchObject({
    passed: true,
  });
});

it('pushes the end of a firing alert further out with each repeat, and then sends the real one', async () => {
  const receiver = await startReceiver();
  const channels = [await addChannel(heddle, `${receiver.url}/base`, 'alertmanager')];
  const { system, alerts } = await outage(heddle, { channels });
  const lastEnd = () => (receiver.posts.at(-1)?.body as { endsAt: string }[] | undefined)?.[0]!.endsAt ?? '';
  const isAhead = () => Date.parse(lastEnd()) > clock.now().getTime();
  await expect.poll(isAhead).toBe(true);
  clock.skip(3600);
  await expect.poll(isAhead).toBe(true);
  await setSystem(heddle, system, 'up');
  await expect.poll(async () => lastEnd() === (await alerts())[0]!.endDate).toBe(true);
  expect(receiver.posts[0]!.path).toBe('/base/api/v2/alerts');
});
