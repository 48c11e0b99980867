import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderSystem } from '../batch/fixtures.ts';
import { accessibilityViolations, useBrowser } from '../support/browser.ts';
import { useHeddle } from '../support/heddle.ts';
import { button, cells, confirm, textbox } from './page-helpers.ts';

const heddle = useHeddle({ kafka: false });
const open = useBrowser();

test('a file uploaded to a new zone waits in quarantine until its entity is made, and is then loaded', async () => {
  const lake = await folderSystem(heddle);
  const page = await open(`${heddle.url}/landing-zones`);
  const dialog = page.getByRole('dialog');
  const tab = (name: string) => page.getByRole('tab', { name }).click();
  await button(page, 'New landing zone').click();
  await textbox(dialog, 'Name').fill('inbox');
  await dialog.getByRole('combobox', { name: 'System', exact: true }).selectOption(lake.name);
  await confirm(page, 'Create');

  await button(page, 'Upload files').click();
  const file = { name: 'orders.csv', mimeType: 'text/csv', buffer: Buffer.from('id\n1\n2\n') };
  await dialog.locator('input[type=file]').setInputFiles(file);
  await confirm(page, 'Upload');
  await tab('Quarantine');
  await page
    .getByRole('table', { name: 'Quarantine' })
    .getByText("It matches no entity's pattern.")
    .waitFor();
  expect(await accessibilityViolations(page)).toEqual([]);

  await tab('Entities');
  await button(page, 'New entity').click();
  await textbox(dialog, 'Name').fill('orders');
  await textbox(dialog, 'Pattern').fill('orders.*\\.csv');
  await dialog.getByRole('combobox', { name: 'System', exact: true }).selectOption(lake.name);
  await textbox(dialog, 'File name').fill('orders.jsonl');
  await confirm(page, 'Create');

  await tab('Quarantine');
  await button(page, 'Retry orders.csv').click();
  await tab('Assets');
  await expect.poll(async () => (await cells(page, 'Assets'))[0]?.slice(1, 4)).toEqual(['Loaded', '2', '0']);
  expect(readFileSync(join(lake.root, 'orders.jsonl'), 'utf8').trim().split('\n')).toHaveLength(2);

  await button(page, 'orders.csv').click();
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    button(page, 'Download raw copy').click(),
  ]);
  expect(readFileSync(await download.path())).toEqual(file.buffer);
  await dialog.getByRole('link', { name: 'Log and bad rows' }).click();
  await page.getByText('file-created-inbox').waitFor();
});
