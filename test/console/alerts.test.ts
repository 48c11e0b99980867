import { expect, test } from 'vitest';
import { addChannel, outage, setSystem, startReceiver } from '../alerts/fixtures.ts';
import { useKafka } from '../kafka/fixtures.ts';
import { accessibilityViolations, useBrowser } from '../support/browser.ts';
import { unique, useHeddle } from '../support/heddle.ts';
import { button, cells, confirm } from './page-helpers.ts';

const heddle = useHeddle();
const kafka = useKafka();
const open = useBrowser();

test('a channel and a rule are made in forms, and the alert is followed to its group and silenced', async () => {
  const receiver = await startReceiver();
  const topic = await kafka.topic();
  const group = unique('slow/读者 #1');
  await kafka.write(topic, 9);
  await kafka.commit(group, topic, [1]);

  const page = await open(`${heddle.url}/alerts`);
  const dialog = page.getByRole('dialog');
  const field = (name: string) => dialog.getByRole('textbox', { name, exact: true });
  await page.getByText('Nothing is watched yet').waitFor();
  await page.getByRole('tab', { name: 'Channels' }).click();
  await button(page, 'New channel').click();
  await field('Name').fill('on call');
  await field('URL').fill(`${receiver.url}/secret-path`);
  await confirm(page, 'Create');
  await button(page, 'Test on call').click();
  await dialog.getByText('Passed').waitFor();
  expect(receiver.posts).toHaveLength(1);
  await page.keyboard.press('Escape');
  expect(await page.content()).not.toContain('secret-path');

  await page.getByRole('tab', { name: 'Rules' }).click();
  await button(page, 'New rule').click();
  await page.getByRole('menuitem', { name: 'A consumer lags' }).click();
  await dialog.getByRole('combobox', { name: 'Channels' }).press('ArrowDown');
  await page.getByRole('option', { name: 'on call' }).click();
  await field('Above records').fill('5');
  await field('For seconds').fill('0');
  await dialog.getByRole('combobox', { name: 'Topics' }).fill(topic);
  await page.keyboard.press('Enter');
  await confirm(page, 'Create');
  await page.getByText('A group is over 5 records or 5 min behind').waitFor();
  expect(await accessibilityViolations(page)).toEqual([]);

  await page.getByRole('link', { name: '1 firing' }).click();
  await page.getByRole('link', { name: group }).click();
  await page.getByRole('note', { name: 'Firing alerts' }).getByRole('link', { name: 'consumer-lag' }).click();
  await expect
    .poll(async () => (await cells(page, 'Notifications'))[0]?.slice(0, 3))
    .toEqual(['on call', 'Fired', 'Sent']);
  expect(await accessibilityViolations(page)).toEqual([]);

  await dialog.getByRole('button', { name: 'Silence' }).click();
  await dialog.getByLabel('Comment').fill('Being replaced');
  await dialog.getByRole('button', { name: 'Silence' }).click();
  await dialog.getByText('Silenced').waitFor();
  const silences = async () => (await heddle.api.call('silences.list')).items;
  expect(await silences()).toMatchObject([
    { rule: 'consumer-lag', subject: { group, topic }, comment: 'Being replaced' },
  ]);

  await page.goto(`${heddle.url}/alerts?tab=silences`);
  await page.getByRole('button', { name: /^End now/ }).click();
  await confirm(page, 'End now');
  await page.getByText('Nothing is silenced').waitFor();
  expect(await silences()).toEqual([]);
});

test('a notification that fails is shown with its cause, and a cleared alert moves to the resolved', async () => {
  const receiver = await startReceiver();
  receiver.answer = () => ({ status: 503 });
  const channel = await addChannel(heddle, receiver.url);
  const { name, system } = await outage(heddle, { channels: [channel], severity: 'critical' });

  const page = await open(`${heddle.url}/alerts?rule=${name}`, { colorScheme: 'dark' });
  await page.getByText(`Not delivered to ${channel}`).waitFor();
  expect(await accessibilityViolations(page)).toEqual([]);
  await setSystem(heddle, system, 'up');
  await button(page, 'Resolved 1').click();
  await expect.poll(async () => (await cells(page, 'Alerts')).map(([state]) => state)).toEqual(['Cleared']);

  await page.goto(`${heddle.url}/alerts?tab=channels&q=${channel}`);
  await expect.poll(async () => (await cells(page, 'Channels'))[0]?.[3]).toMatch(/^Failing.*503/s);
  expect(await accessibilityViolations(page)).toEqual([]);
});
