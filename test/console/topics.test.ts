import { expect, test } from 'vitest';
import { setSystem } from '../alerts/fixtures.ts';
import { RUNNING, untilJob, useJobs } from '../jobs/fixtures.ts';
import { accessibilityViolations, useBrowser } from '../support/browser.ts';
import { unique, useHeddle } from '../support/heddle.ts';
import { button, cells, confirm } from './page-helpers.ts';

const heddle = useHeddle({ registry: true, connect: true });
const jobs = useJobs();
const { kafka } = jobs;
const open = useBrowser();

const meta = (topic: string) => heddle.api.call('topics.get', { params: { topic } });
const seen = (topic: string, expected: object) => expect.poll(() => meta(topic)).toMatchObject(expected);

test('topics are browsed by namespace, sorted and narrowed to the unused, all in the address', async () => {
  const namespace = unique('shop');
  const busy = await kafka.topic({ topic: kafka.name(`${namespace}.busy`) });
  const idle = await kafka.topic({ topic: kafka.name(`${namespace}.idle`) });
  const keyed = await kafka.topic({
    topic: kafka.name(`${namespace}.keyed`),
    settings: { 'cleanup.policy': 'compact' },
  });
  await kafka.write(busy, 5);
  await kafka.write(keyed, 7);
  await seen(keyed, { records: 7, cleanupPolicy: 'compact' });
  await seen(idle, { topicStatus: 'DEACTIVE' });

  const page = await open(`${heddle.url}/topics?namespace=${namespace}`);
  const rows = async () =>
    (await cells(page, 'Topics')).map(([name, , records]) => [name?.split('\n')[0], records]);
  const bound = expect.stringMatching(/^≤ 7\s+\(.*compact/i);
  await expect.poll(rows).toEqual([
    [busy, '5'],
    [idle, '0'],
    [keyed, bound],
  ]);
  expect(await accessibilityViolations(page)).toEqual([]);

  await button(page, 'Records').click();
  await expect.poll(rows).toEqual([
    [keyed, bound],
    [busy, '5'],
    [idle, '0'],
  ]);
  await button(page, 'Unused 1').click();
  await page.reload();
  await expect.poll(rows).toEqual([[idle, '0']]);

  await button(page, 'All namespaces').click();
  await page.getByLabel('Search topics').fill(idle.toUpperCase());
  await expect
    .poll(() => new URL(page.url()).search)
    .toBe(`?sort=-records&status=DEACTIVE&q=${idle.toUpperCase()}`);
  await page.getByRole('link', { name: idle }).click();
  await page.getByRole('link', { name: namespace, exact: true }).click();
  await expect.poll(rows).toHaveLength(3);
});

test('a topic is created with its schema, described, widened and given other settings', async () => {
  const topic = kafka.name('made.here');
  const page = await open(`${heddle.url}/topics`, { colorScheme: 'dark' });
  const dialog = page.getByRole('dialog');
  await button(page, 'New topic').click();
  await dialog.getByLabel('Name', { exact: true }).fill('no spaces');
  await dialog.getByText('Kafka allows only letters').waitFor();
  await dialog.getByLabel('Name', { exact: true }).fill(topic);
  await dialog.getByLabel('Partitions').fill('2');
  await button(page, 'Add a setting').click();
  await dialog.getByRole('combobox', { name: 'Setting 1 name' }).fill('retention.ms');
  await dialog.getByLabel('Setting 1 value').fill('soon');
  await dialog.getByRole('switch').check();
  const schema = { type: 'record', name: 'Made', fields: [{ name: 'serial', type: 'long' }] };
  await dialog.getByLabel('Schema text').fill(JSON.stringify(schema));
  await button(page, 'Create').click();
  await dialog.getByRole('alert').getByText(/soon/).first().waitFor();
  expect(await accessibilityViolations(page)).toEqual([]);
  await dialog.getByLabel('Setting 1 value').fill('86400000');
  await confirm(page, 'Create');
  await page.getByRole('link', { name: `${topic}-value` }).waitFor();

  await button(page, 'Edit details').click();
  await dialog.getByLabel('Description').fill('<b>Made</b> by hand');
  await dialog.getByLabel('Owner').fill('数据 team');
  const saved = page.waitForRequest((request) => request.method() === 'PATCH');
  await confirm(page, 'Save');
  expect((await saved).postDataJSON()).toEqual({ description: '<b>Made</b> by hand', owner: '数据 team' });
  await page.getByText('<b>Made</b> by hand').waitFor();

  await page.getByRole('tab', { name: 'Schema' }).click();
  await expect.poll(() => cells(page, 'Fields')).toEqual([['serial', 'long', '']]);

  await page.getByRole('tab', { name: 'Settings' }).click();
  await expect.poll(async () => (await cells(page, 'Settings'))[0]?.[1]).toMatch(/86400000\s+1 d/);
  await button(page, 'Change settings').click();
  await heddle.api.call('topics.update', {
    params: { topic },
    body: { settings: { 'segment.ms': '3600000' } },
  });
  await button(page, 'Remove setting 1').click();
  await button(page, 'Add a setting').click();
  await dialog.getByRole('combobox', { name: 'Setting 1 name' }).fill('max.message.bytes');
  await dialog.getByLabel('Setting 1 value').fill('5000');
  await confirm(page, 'Apply');
  await seen(topic, {
    settings: [
      { name: 'max.message.bytes', value: '5000' },
      { name: 'segment.ms', value: '3600000' },
    ],
  });

  await page.getByRole('tab', { name: 'Partitions' }).click();
  await button(page, 'Add partitions').click();
  await dialog.getByLabel('Partitions in all').fill('1');
  await dialog.getByText('Kafka cannot remove partitions.').waitFor();
  await dialog.getByLabel('Partitions in all').fill('52');
  await confirm(page, 'Add 50 partitions');
  await button(page, 'Page 2').click();
  await expect
    .poll(async () => (await cells(page, 'Partitions')).map(([number]) => number))
    .toEqual(['50', '51']);
  expect(await accessibilityViolations(page)).toEqual([]);
});

test('a topic shows who reads it and its charts, and is deleted only after its dependents were shown', async () => {
  const topic = await kafka.topic();
  const group = unique('audit/eu #1?');
  await kafka.write(topic, 9);
  await kafka.commit(group, topic, [2]);
  const sink = jobs.sink(topic, {
    config: { 'value.converter': 'org.apache.kafka.connect.storage.StringConverter' },
  });
  await heddle.api.call('jobs.create', { body: sink });
  await untilJob(heddle.api, sink.name, RUNNING);
  await seen(topic, {
    targetList: { [sink.name]: { running: true } },
    consumeList: expect.arrayContaining([group]),
  });

  const page = await open(`${heddle.url}/topics/${topic}?range=5m`);
  await page.getByRole('img', { name: /^Lag.*latest [79],/ }).waitFor();
  await page.getByRole('img', { name: /^Volume.*latest \d+ B/ }).waitFor();
  expect((await cells(page, 'Consumer groups')).find(([name]) => name === group)?.[4]).toBe('7');
  expect(await page.getByRole('link', { name: sink.name, exact: true }).getAttribute('href')).toBe(
    `/jobs/${sink.name}`,
  );
  expect(await accessibilityViolations(page)).toEqual([]);
  const month = page.waitForResponse((response) => response.url().includes('step=14400'));
  await page.getByText('30d').click();
  expect((await month).status()).toBe(200);

  await button(page, 'Delete').click();
  const dialog = page.getByRole('dialog');
  await dialog.getByRole('note').getByText(sink.name).first().waitFor();
  await dialog.getByRole('link', { name: group }).waitFor();
  expect(await button(page, 'Delete anyway').isDisabled()).toBe(true);
  await heddle.api.call('jobs.delete', { params: { name: sink.name } });
  await expect.poll(() => jobs.connect.names()).not.toContain(sink.name);
  await dialog.getByLabel(`Type ${topic} to confirm`).fill(topic);
  await confirm(page, 'Delete anyway');
  await seen(topic, { topicStatus: 'DELETED' });

  await page.goto(`${heddle.url}/topics?status=DELETED&q=${topic}`);
  await page.getByRole('link', { name: topic }).click();
  await page.getByText('This is what Heddle last knew of it.').waitFor();
  expect(await button(page, 'Delete').count()).toBe(0);
});

test('another Kafka system is chosen and kept in links, and one that is down is not called empty', async () => {
  const [second, down] = ['集群 #2?', 'down'];
  const topic = await kafka.topic();
  await setSystem(heddle, second, 'up');
  await setSystem(heddle, down, 'down');
  const page = await open(`${heddle.url}/topics`);
  await page.getByLabel('Kafka system').selectOption(down);
  await page
    .getByRole('alert')
    .getByText(/127\.0\.0\.1/)
    .nth(1)
    .waitFor();
  expect(await page.getByText('No topics yet').count()).toBe(0);

  await page.getByLabel('Kafka system').selectOption(second);
  await page.getByLabel('Search topics').fill(topic);
  await page.getByRole('link', { name: topic }).click();
  await page.getByRole('tab', { name: 'Schema' }).click();
  await page.getByText('This system has no schema registry').waitFor();

  await setSystem(heddle, second, 'down');
  await page.clock.setFixedTime(Date.now() + 600_000);
  await page
    .getByRole('note')
    .getByText(/These figures were read from Kafka 10 min ago/)
    .waitFor();
  await page.getByRole('link', { name: `Topics of ${second}` }).click();
  expect(await page.getByLabel('Kafka system').inputValue()).toBe(second);
});
