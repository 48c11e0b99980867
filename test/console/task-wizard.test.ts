import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { folderSystem } from '../batch/fixtures.ts';
import { accessibilityViolations, useBrowser } from '../support/browser.ts';
import { useHeddle } from '../support/heddle.ts';
import { button, cells, confirm, mode, textbox } from './page-helpers.ts';

const token = 'the-admin-token-of-the-wizard-tests';
const heddle = useHeddle({ kafka: false, settings: { HEDDLE_ADMIN_TOKEN: token } });
const open = useBrowser();

async function signedIn(address: string) {
  const page = await open(`${heddle.url}${address}`);
  await page.getByLabel('Token').fill(token);
  await page.keyboard.press('Enter');
  return page;
}

async function pick(page: Page, card: string) {
  await page.getByRole('radio', { name: new RegExp(`^${card}`) }).check();
  await button(page, 'Next').click();
}

test('a copy is made in five steps, runs, and its bad rows are read and downloaded with a token', async () => {
  const [inbox, lake] = [await folderSystem(heddle), await folderSystem(heddle)];
  await heddle.api.call('systems.create', {
    body: { name: 'shop-api', type: 'rest', config: { url: heddle.url } },
  });
  await heddle.api.call('runtimes.create', { body: { name: 'edge', systems: [inbox.name] } });
  await writeFile(join(inbox.root, 'orders.csv'), 'id,item\n1,tea\nnine,milk\n3,jam\n');

  const page = await signedIn('/tasks');
  await page.getByText('No tasks yet').waitFor();
  await page.getByRole('link', { name: 'New task' }).last().click();
  expect(await button(page, 'Next').isDisabled()).toBe(true);
  await pick(page, 'copy');
  await page.getByRole('radio', { name: /^shop-api/ }).waitFor();
  await pick(page, inbox.name);
  await page.getByText('Which system does it write?').waitFor();
  expect(await page.getByRole('radio', { name: /^shop-api/ }).count()).toBe(0);
  await pick(page, lake.name);

  const [source, target] = [
    page.getByRole('region', { name: /^Read from/ }),
    page.getByRole('region', { name: /^Write to/ }),
  ];
  const targetFormat = target.getByRole('combobox', { name: 'Format' });
  expect(await targetFormat.innerText()).not.toContain('binary');
  await textbox(target, 'Delimiter').fill(';');
  await targetFormat.selectOption('jsonl');
  await textbox(target, 'File name').fill('orders.jsonl');
  await button(page, 'Next').click();
  await expect.poll(() => textbox(source, 'File name').getAttribute('aria-invalid')).toBe('true');
  await textbox(source, 'File name').fill('orders.csv');
  for (const [index, name] of ['id', 'item'].entries()) {
    await button(page, 'Add to columns').click();
    await textbox(page.getByRole('group', { name: `Columns ${index + 1}` }), 'Name').fill(name);
  }
  await page
    .getByRole('group', { name: 'Columns 1' })
    .getByRole('combobox', { name: 'Type' })
    .selectOption('integer');
  await button(page, 'Add to checks').click();
  const check = page.getByRole('group', { name: 'Checks 1' });
  await check.getByRole('combobox', { name: 'Type' }).selectOption('sql');
  await textbox(check, 'SQL').fill('SELECT count(*) = 2 FROM rows');
  await textbox(check, 'Name').fill('two orders');
  expect(await accessibilityViolations(page)).toEqual([]);
  await button(page, 'Next').click();

  const edge = page.getByRole('radio', { name: `edge It has no mapping to ${lake.name}.` });
  expect(await edge.isDisabled()).toBe(true);
  await textbox(page, 'Name').fill('orders');
  await button(page, 'New task group').click();
  await textbox(page.getByRole('dialog'), 'Name').fill('staging');
  await confirm(page, 'Create');
  await button(page, 'Create the task').click();
  await page.waitForURL(`${heddle.url}/tasks/orders`);
  const saved = await heddle.api.call('tasks.get', { params: { name: 'orders' } });
  expect(saved.group).toBe('staging');
  expect(saved.target).toEqual({ system: lake.name, format: 'jsonl', fileName: 'orders.jsonl' });

  await button(page, 'Run').click();
  await confirm(page, 'Run');
  await page.getByRole('status', { name: 'Instance status' }).getByText('Succeeded').waitFor();
  expect(await readFile(join(lake.root, 'orders.jsonl'), 'utf8')).toContain('{"id":3,"item":"jam"}');
  await page.getByRole('table', { name: 'Executions' }).getByRole('link').click();
  await expect.poll(async () => (await cells(page, 'Log')).length).toBeGreaterThan(0);
  expect((await cells(page, 'Checks')).map((row) => row.slice(0, 2))).toContainEqual([
    'two orders',
    'Passed',
  ]);
  await page.getByRole('tab', { name: 'Bad rows' }).click();
  await expect.poll(async () => (await cells(page, 'Bad rows'))[0]?.slice(0, 2)).toEqual(['3', 'id']);
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    button(page, 'Download as CSV').click(),
  ]);
  expect(await readFile(await download.path(), 'utf8')).toContain('nine,milk');
  expect(await accessibilityViolations(page)).toEqual([]);
  await page.getByRole('link', { name: 'orders', exact: true }).click();
  await page.waitForURL(`${heddle.url}/tasks/orders`);
});

test('a task is edited as YAML and in the form, on top of what someone else saved meanwhile', async () => {
  const body = { name: 'export', type: 'external' };
  await heddle.api.call('tasks.create', { body });
  const page = await signedIn('/tasks/export/edit');
  await mode(page, 'YAML');
  const text = page.getByLabel('Spec as YAML');
  const stored = await text.inputValue();
  await text.fill(`${stored}incremental: [`);
  await mode(page, 'Form');
  await text.fill(`${stored}incremental:\n  by: window\n  stepType: WIL\nattempts: 500\n`);
  await mode(page, 'Form');
  await textbox(page, 'Length').fill('3600');
  await textbox(page, 'Look back').fill('15m');
  await heddle.api.call('tasks.put', { params: body, body: { ...body, description: 'Theirs' } });
  await button(page, 'Save').click();
  await expect.poll(() => textbox(page, 'Attempts').getAttribute('aria-invalid')).toBe('true');
  await textbox(page, 'Attempts').fill('5');
  await button(page, 'Save').click();
  await button(page, 'Load it and keep my edits').click();
  await expect.poll(() => textbox(page, 'Description').inputValue()).toBe('Theirs');
  await button(page, 'Save').click();
  await page.waitForURL(`${heddle.url}/tasks/export`);
  expect(await heddle.api.call('tasks.get', { params: body })).toMatchObject({
    description: 'Theirs',
    attempts: 5,
    incremental: { by: 'window', stepType: 'WIL', length: 3600, lookBack: '15m' },
  });
});

test('the form follows the hints of a draft-04 schema', async () => {
  const hint = { infoText: 'Where the rows are.', inputAttributes: { placeholder: 'eg. Customer' } };
  const properties = {
    Engine: { type: 'string', enum: ['v2'], options: { hidden: true } },
    Mode: { type: 'string', enum: ['Table', 'SQL'], default: 'Table' },
    TableName: { type: 'string', options: { ...hint, dependencies: { Mode: 'Table' } } },
    ChunkSize: { $ref: '#/definitions/size' },
    Headers: { type: 'object', additionalProperties: { type: 'string' } },
  };
  const schema = {
    $schema: 'http://json-schema.org/draft-04/schema#',
    definitions: { size: { type: 'integer', default: 0 } },
    properties: { Extract: { type: 'object', properties, required: ['Engine', 'Mode'] } },
    required: ['Extract'],
  };
  const {
    items: [mapping],
  } = await heddle.api.call('task-types.mappings', { params: { name: 'external' } });
  const page = await signedIn('/new/task');
  await page.route('**/task-types/external/mappings*', (route) =>
    route.fulfill({ json: { items: [{ ...mapping, schema }], total: 1 } }),
  );
  await pick(page, 'external');
  await page.getByText(hint.infoText).waitFor();
  expect(await textbox(page, 'Table name').getAttribute('placeholder')).toBe('eg. Customer');
  expect(await page.getByLabel('Engine').count()).toBe(0);
  await page.getByRole('combobox', { name: 'Mode' }).selectOption('SQL');
  await textbox(page, 'Table name').waitFor({ state: 'detached' });
  await button(page, 'Add to headers').click();
  await textbox(page, 'Name').fill('Accept');
  await textbox(page, 'Value').fill('text/csv');
  await mode(page, 'JSON');
  expect(JSON.parse(await page.getByLabel('Spec as JSON').inputValue())).toEqual({
    type: 'external',
    Extract: { Engine: 'v2', Mode: 'SQL', ChunkSize: 0, Headers: { Accept: 'text/csv' } },
  });
});
