import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderSystem } from '../batch/fixtures.ts';
import { accessibilityViolations, useBrowser } from '../support/browser.ts';
import { useHeddle } from '../support/heddle.ts';
import { button, cells, confirm, mode, textbox } from './page-helpers.ts';

const heddle = useHeddle({ kafka: false });
const open = useBrowser();

test('a dataflow is drawn, mended, previewed, published and run, and the task editor keeps it', async () => {
  const folder = await folderSystem(heddle);
  await writeFile(join(folder.root, 'orders.csv'), 'id,item\n1,tea\n2,milk\n');
  const page = await open(`${heddle.url}/new/task`);
  await page.getByRole('radio', { name: /^dataflow/ }).check();
  await button(page, 'Next').click();
  await page.getByText('drawn on the canvas').waitFor();
  await button(page, 'Next').click();
  await textbox(page, 'Name').fill('flow');
  await button(page, 'Create the task').click();

  const add = async (type: string) => {
    await button(page, 'Add an operator').click();
    await page.getByRole('menuitem').getByText(type, { exact: true }).click();
  };
  const choose = (name: string) => page.getByRole('combobox', { name, exact: true });
  const card = (name: string) => page.getByRole('button', { name: new RegExp(`^${name}, `) });
  const end = async (type: string, fileName: string) => {
    await add(type);
    await choose('System').selectOption(folder.name);
    await textbox(page, 'File name').fill(fileName);
  };
  await end('output', 'out.csv');
  await end('input', 'orders.csv');
  await add('filter');
  await textbox(page, 'Where').fill('price > 1');
  await page.getByRole('alert').getByText('price').waitFor();
  await page.getByText('Columns of input: id, item').waitFor();
  await textbox(page, 'Where').fill('id > 1');
  await page.getByRole('switch', { name: 'Preview rows' }).check();
  await expect.poll(() => cells(page, 'Preview')).toEqual([['2', 'milk']]);
  await card('filter').locator('.source').dragTo(card('output').locator('.target'));
  await card('input').press('Enter');
  await textbox(page, 'Name').fill('orders');
  await page.keyboard.press('Enter');
  await page.getByRole('link', { name: 'flow', exact: true }).click();
  await confirm(page, 'Keep editing');
  expect(await accessibilityViolations(page)).toEqual([]);

  await button(page, 'Publish').click();
  await page.getByRole('list', { name: 'Changes' }).getByText('id > 1').waitFor();
  await confirm(page, 'Publish');
  await page.reload();
  await expect.poll(() => cells(page, 'Preview')).toHaveLength(2);
  expect(await textbox(page, 'Name').inputValue()).toBe('orders');
  await mode(page, 'YAML');
  await page.waitForURL(/mode=yaml/);
  await page.reload();
  expect(await page.getByLabel('Operators as YAML').inputValue()).toContain('id > 1');
  await page.getByRole('link', { name: 'flow', exact: true }).click();
  await page.getByRole('link', { name: 'Edit' }).click();
  await textbox(page, 'Max bad rows').fill('3');
  await button(page, 'Save').click();
  await button(page, 'Run').click();
  await confirm(page, 'Run');
  await page.getByRole('status', { name: 'Instance status' }).getByText('Succeeded').waitFor();
  expect(await readFile(join(folder.root, 'out.csv'), 'utf8')).toBe('id,item\n2,milk\n');
  expect((await heddle.api.call('tasks.get', { params: { name: 'flow' } })).operators).toEqual({
    orders: { type: 'input', source: { system: folder.name, format: 'csv', fileName: 'orders.csv' } },
    filter: { type: 'filter', from: 'orders', where: 'id > 1' },
    output: {
      type: 'output',
      from: 'filter',
      target: { system: folder.name, format: 'csv', fileName: 'out.csv' },
    },
  });
});
