import type { Locator, Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { folderSystem } from '../batch/fixtures.ts';
import { accessibilityViolations, useBrowser } from '../support/browser.ts';
import { useHeddle } from '../support/heddle.ts';
import { button, cells, confirm, textbox } from './page-helpers.ts';

const heddle = useHeddle({ kafka: false });
const open = useBrowser();

const type = (within: Page | Locator, name: string, value: unknown) =>
  textbox(within, name).fill(JSON.stringify(value));

test('a template is written, rendered, used and changed with its diff shown, and its resource detaches only when told to', async () => {
  const params = { name: 'early' };
  const page = await open(`${heddle.url}/new/template`);
  await textbox(page, 'Name').fill('daily');
  await type(page, 'Body', { cron: '##minute## ##hour## * * *' });
  await type(page, 'Defaults', { minute: 0 });
  await page.getByText('##hour## has no value, at /cron').waitFor();
  await button(page, 'Create the template').click();

  await page.getByRole('heading', { name: 'daily' }).waitFor();
  await type(page, 'Parameters', { hour: 5 });
  await page.getByText('"cron": "0 5 * * *"').waitFor();
  expect(await cells(page, 'Where each value came from')).toEqual([
    ['cron', 'minute', expect.stringMatching(/3 Default\s+daily/i)],
    ['cron', 'hour', expect.stringMatching(/2 Parameter/i)],
  ]);
  expect(await accessibilityViolations(page)).toEqual([]);
  await button(page, 'Make a resource').click();
  await textbox(page, 'Name').fill(params.name);
  await confirm(page, 'Create');

  await page.getByRole('link', { name: 'Edit' }).click();
  await type(page, 'Defaults', { minute: 30 });
  await button(page, 'Review the changes').click();
  expect(await page.getByRole('group', { name: 'Dependents' }).innerText()).toMatch(
    /Schedule early[^]*30 5 /,
  );
  await confirm(page, 'Save');

  await page.getByRole('tab', { name: 'Made from it' }).click();
  await page.getByRole('link', { name: 'early' }).click();
  await page.getByText('from the template daily').waitFor();
  await button(page, 'Edit').click();
  await type(page, 'Parameters', { hour: 6 });
  await page.getByText('30 6 * * *').waitFor();
  await confirm(page, 'Save');
  expect(await heddle.api.call('schedules.get', { params })).toMatchObject({
    cron: '30 6 * * *',
    template: { name: 'daily' },
  });
  await button(page, 'Edit').click();
  await page.getByRole('switch', { name: /^Detach/ }).check();
  await confirm(page, 'Detach');
  const detached = await heddle.api.call('schedules.get', { params });
  expect([detached.cron, detached.template]).toEqual(['30 6 * * *', undefined]);
});

test('a task type is defined, and a task of it is made and edited in the wizard', async () => {
  const folder = await folderSystem(heddle);
  const page = await open(`${heddle.url}/new/task-type`);
  await textbox(page, 'Name').fill('archive');
  for (const [name, value] of Object.entries({
    Source: 'files',
    'Source format': 'csv',
    Target: 'files',
    'Target format': 'parquet',
  }))
    await page.getByRole('combobox', { name, exact: true }).selectOption(value);
  await type(page, 'Schema', { required: ['table'], properties: { table: { type: 'string' } } });
  await type(page, 'Body', {
    type: 'copy',
    source: { fileName: '##table##.csv' },
    target: { fileName: '##table##.parquet' },
  });
  await button(page, 'Create the task type').click();
  await page.getByRole('heading', { name: 'archive' }).waitFor();

  await page.goto(`${heddle.url}/new/task`);
  for (const [index, card] of ['archive', folder.name, folder.name].entries()) {
    const step = page.getByRole('group', { name: `Step ${index + 1}` });
    await step.getByRole('radio', { name: new RegExp(`^${card}`) }).check();
    await button(page, 'Next').click();
  }
  await textbox(page, 'Table').fill('orders');
  await button(page, 'Next').click();
  await textbox(page, 'Name').fill('orders');
  await button(page, 'Create the task').click();
  await page.getByRole('link', { name: 'Edit' }).click();
  await textbox(page, 'Table').fill('items');
  await button(page, 'Save').click();
  await expect
    .poll(() => heddle.api.call('tasks.get', { params: { name: 'orders' } }))
    .toMatchObject({ revision: 2, runsAs: 'copy', target: { format: 'parquet', fileName: 'items.parquet' } });
});
