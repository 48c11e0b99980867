import { expect, test } from 'vitest';
import { useKafka } from '../kafka/fixtures.ts';
import { accessibilityViolations, useBrowser } from '../support/browser.ts';
import { unique, useHeddle } from '../support/heddle.ts';
import { fastClock } from '../alerts/fixtures.ts';
import { button, cells, confirm } from './page-helpers.ts';

const clock = fastClock();
const heddle = useHeddle({ clock });
const kafka = useKafka();
const open = useBrowser();

const read = (group: string) => heddle.api.call('groups.get', { params: { group } });

test('an idle group shows its lag on each partition, and is reset after a preview', async () => {
  const topic = await kafka.topic({ partitions: 3 });
  const group = unique('账单/eu #1? 100%');
  await kafka.write(topic, 10, { timestamp: Date.now() - 7_200_000 });
  await kafka.write(topic, 4, { partition: 1 });
  await kafka.commit(group, topic, [3, 4]);
  await expect.poll(() => read(group)).toMatchObject({ lag: 7, lagSecondsExact: true });

  const page = await open(`${heddle.url}/groups?topic=${topic}`);
  await page.getByText('no commit on 1 partition').waitFor();
  expect(await accessibilityViolations(page)).toEqual([]);
  await page.getByRole('link', { name: group }).click();
  await page.waitForURL('**/groups/*');
  await page.reload();
  const unknown = expect.stringMatching(/^unknown/);
  const partitions = async () => (await cells(page, 'Partitions')).map((row) => row.slice(3));
  await expect.poll(partitions).toEqual([
    ['3', '10', '7', expect.stringMatching(/^2 h/)],
    ['4', '4', '0', '0 s'],
    ['no commit', '0', unknown, unknown],
  ]);
  expect(await accessibilityViolations(page)).toEqual([]);

  await page.getByRole('link', { name: '3: show the records that wait' }).click();
  await expect
    .poll(async () => (await cells(page, 'Records')).map((row) => row[2]).join())
    .toBe('3,4,5,6,7,8,9');
  await page.goBack();

  const dialog = page.getByRole('dialog');
  await button(page, 'Reset offsets').click();
  await dialog
    .getByText('Up to 7 records will be read again. 1 partition will get a first commit.')
    .waitFor();
  await dialog.getByRole('combobox', { name: 'Partitions' }).fill('0');
  await page.getByRole('option', { name: '0', exact: true }).click();
  await dialog.getByLabel('Move to').focus();
  await dialog.getByLabel('Move to').selectOption('shift');
  await dialog.getByLabel('Records, negative to go back').fill('-2');
  await expect.poll(() => cells(page, 'Moves')).toEqual([[topic, '0', '3', '1', '9']]);
  expect(await accessibilityViolations(page)).toEqual([]);
  expect((await read(group)).lag).toBe(7);
  await confirm(page, 'Reset offsets');
  await expect
    .poll(async () => (await partitions()).map(([offset]) => offset))
    .toEqual(['1', '4', 'no commit']);
});

test('a group whose member does not commit is shown as stalled, and cannot be reset', async () => {
  const topic = await kafka.topic();
  const group = unique('stuck');
  await kafka.write(topic, 5);
  await kafka.commit(group, topic, [1]);
  await kafka.consume(group, topic, { paused: true });
  await expect.poll(() => read(group)).toMatchObject({ state: 'Stable', lag: 4 });
  clock.skip(180);
  await expect.poll(() => read(group)).toMatchObject({ progress: 'STALLED' });

  const page = await open(`${heddle.url}/groups?q=${group}`, { colorScheme: 'dark' });
  await button(page, 'Stalled 1').click();
  await page.getByRole('link', { name: group }).click();
  await page.getByText('one of them may be stuck').waitFor();
  await page.getByRole('tab', { name: 'Members' }).click();
  await expect
    .poll(() => cells(page, 'Members'))
    .toEqual([[expect.stringMatching(/^kafkajs/), '127.0.0.1', `${topic} 0`]]);
  expect(await accessibilityViolations(page)).toEqual([]);

  await button(page, 'Reset offsets').click();
  const dialog = page.getByRole('dialog');
  await dialog.getByRole('alert').getByText(group).waitFor();
  expect(await dialog.getByRole('button', { name: 'Reset offsets' }).isDisabled()).toBe(true);
});
