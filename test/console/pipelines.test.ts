import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readXlsx } from 'hucre/xlsx';
import type { Page } from 'playwright-core';
import { afterAll, expect, test, vi } from 'vitest';
import { useDatabase } from '../batch/database-fixtures.ts';
import { runTask } from '../batch/fixtures.ts';
import { commandFor, folderWith } from '../cli/heddle-command.ts';
import { accessibilityViolations, useBrowser } from '../support/browser.ts';
import { unique, useHeddle } from '../support/heddle.ts';
import { button, cells, confirm, textbox } from './page-helpers.ts';

// The tests share one pipeline, which takes long to start, and follow its life in order.
const server = useHeddle({ connect: true });
const [shop, dw] = [useDatabase('postgres', server), useDatabase('mysql', server)];
const open = useBrowser();
const heddle = commandFor(server);
const name = unique('shop');
const PATIENT = { timeout: 200_000, interval: 200 };
const LONG = { timeout: 400_000 };

afterAll(async () => {
  await heddle(`delete pipeline ${name}`);
  await vi.waitUntil(
    async () => (await server.db.collection('pipeline_states').countDocuments()) === 0,
    PATIENT,
  );
});

const tab = (page: Page, label: string) => page.getByRole('tab', { name: label }).click();
const column = async (page: Page, table: string, at: number) =>
  (await cells(page, table)).map((row) => row[at]);

test('the wizard lists tables, suggests targets, shows a fix, and creates the pipeline', LONG, async () => {
  await shop.sql(
    ...['customers', 'orders_eu', 'orders_us', '"=total"'].flatMap((table) => [
      `CREATE TABLE ${table} (id int PRIMARY KEY, amount int)`,
      `INSERT INTO ${table} VALUES (1, 1), (2, 2)`,
    ]),
    'CREATE TABLE visits (id int NOT NULL)',
  );
  await dw.sql(
    'CREATE TABLE clients (id int PRIMARY KEY, amount int, CONSTRAINT positive CHECK (amount > 0))',
  );
  const page = await open(`${server.url}/pipelines`);
  await page.getByText('No pipelines yet').waitFor();
  await page.getByRole('link', { name: 'New pipeline' }).click();
  await page.getByRole('combobox', { name: 'Source' }).selectOption(shop.name);
  await page.getByRole('combobox', { name: 'Target' }).selectOption(dw.name);
  await textbox(page, 'Name').fill(name);
  await button(page, 'Next').click();

  await page.getByRole('searchbox').fill('ORDERS');
  await button(page, 'Select all 2').click();
  await page.getByRole('searchbox').fill('');
  await button(page, 'Select all 4 with a key').click();
  await page.getByLabel('Select public.visits').check();
  await page.getByText('5 of 5 selected').waitFor();
  expect(await accessibilityViolations(page)).toEqual([]);
  await button(page, 'Add a pattern').click();
  expect(await button(page, 'Next').isDisabled()).toBe(true);
  await button(page, 'Remove the pattern').click();
  await button(page, 'Next').click();

  expect(await textbox(page, 'Target of public.=total').inputValue()).toBe('_total');
  await button(page, 'Send them into orders').click();
  await textbox(page, 'Target of public.customers').fill('clients');
  expect(await page.getByText('Shared with 1 other table').count()).toBe(2);
  await button(page, 'Next').click();
  await page.getByLabel('Max bad rows').fill('1');
  await button(page, 'Next').click();

  await page.getByText('Mend what failed').waitFor();
  expect(await page.getByRole('list', { name: 'Checks' }).innerText()).toMatch(
    /^Failed\s+Primary keys.*visits/s,
  );
  expect(await button(page, 'Create the pipeline').isDisabled()).toBe(true);
  expect(await accessibilityViolations(page)).toEqual([]);
  await page.getByRole('button', { name: 'Targets' }).click();
  await button(page, 'Remove public.visits').click();
  await page.getByRole('button', { name: 'Checks' }).click();
  await page.getByText('Ready to sync 4 tables into 3 tables.').waitFor();
  await button(page, 'Create the pipeline').click();

  await expect.poll(() => column(page, 'Tables', 1), PATIENT).toEqual(Array(4).fill('Following'));
  await expect.poll(() => column(page, 'Tables', 2), PATIENT).toEqual(Array(4).fill('2'));
  expect(await dw.sql('SELECT count(*) FROM orders')).toEqual([['4']]);
});

test('the mappings come by request, command and click, and a dataflow reads them', LONG, async () => {
  const { id } = await heddle.json(`get pipeline ${name}`);
  const { items } = await heddle.json('table-mappings');
  const columns =
    'Source_Table_ID,Source_Table_Name,Target_Table_ID,Target_Table_Name,Pipeline_Task_ID,Pipeline_Task_Name,' +
    'Source_System,Source_Database,Source_Schema,Target_System,Target_Database,Target_Schema';
  const rows: unknown[][] = items.map(Object.values);
  const [anId, rest] = [
    expect.any(String),
    [id, name, shop.name, shop.name, 'public', dw.name, dw.name, null],
  ];
  const row = (source: string, target: string) => [anId, source, anId, target, ...rest];
  expect(Object.keys(items[0]).join()).toBe(columns);
  expect(rows).toEqual([
    row('=total', '_total'),
    row('customers', 'clients'),
    row('orders_eu', 'orders'),
    row('orders_us', 'orders'),
  ]);
  expect([0, 2].map((at) => new Set(rows.map((one) => one[at])).size)).toEqual([4, 3]);
  for (const [filter, total] of [
    ['--table orders', 2],
    ['--table public.Customers --table =total', 2],
    ['--table other.customers', 0],
    [`--pipeline ${id} --search _eu`, 1],
    ['--pipeline other', 0],
  ] as const)
    expect((await heddle.json(`table-mappings ${filter}`)).total, filter).toBe(total);

  const csv = await fetch(`${server.url}/api/v1/table-mappings?format=csv&limit=1`);
  expect(csv.headers.get('content-disposition')).toContain('table-mappings.csv');
  const lines = (await csv.text()).trimEnd().replaceAll('"', '').split('\n');
  expect(lines).toEqual([columns, ...rows.map((one) => one.join().replace('=total', "'=total"))]);

  const file = join(folderWith(), 'mappings.xlsx');
  expect(await heddle(['table-mappings', '-f', file])).toMatchObject({ code: 0, stdout: `Wrote ${file}\n` });
  const [sheet] = (await readXlsx(readFileSync(file))).sheets;
  expect(sheet!.rows).toEqual([columns.split(','), ...rows]);
  expect([...(sheet!.cells?.values() ?? [])].filter((cell) => cell.formula)).toEqual([]);
  expect((await heddle('table-mappings --format xlsx', { tty: true })).code).toBe(2);
  expect((await heddle('table-mappings -f mappings.txt')).code).toBe(2);

  const page = await open(`${server.url}/pipelines?tab=mappings&q=clients`);
  await expect.poll(() => column(page, 'Table mappings', 2)).toEqual([name]);
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Download CSV').click()]);
  expect(readFileSync(await download.path(), 'utf8').replaceAll('"', '')).toBe(`${columns}\n${lines[2]}\n`);
  await page.getByRole('searchbox').fill('');
  await page.getByText('orders_eu').waitFor();

  await server.api.call('systems.create', { body: { name: 'heddle', type: 'heddle', config: {} } });
  const operators = {
    all: { type: 'input', source: { system: 'heddle', table: 'table-mappings' } },
    merged: { type: 'filter', from: 'all', where: "Target_Table_Name = 'orders'" },
    out: { type: 'output', from: 'merged', target: { system: dw.name, table: 'merged' } },
  } as const;
  const preview = await server.api.call('dataflows.preview', { body: { operators, show: 'all' } });
  expect(preview.rows).toEqual(rows);
  await runTask(server, { type: 'dataflow', operators });
  expect(await dw.sql('SELECT * FROM merged ORDER BY 2')).toEqual(rows.slice(2));
});

test('a stopped table shows its rejected row, which is retried, and verify finds it', LONG, async () => {
  await shop.sql('INSERT INTO customers VALUES (3, -3), (4, -4)');
  const page = await open(`${server.url}/pipelines/${name}`);
  await expect
    .poll(async () => (await cells(page, 'Tables'))[0]?.join(), PATIENT)
    .toMatch(/customers.*Stopped.*,1$/s);
  expect(await accessibilityViolations(page)).toEqual([]);
  expect((await heddle(`pipeline tables ${name} --phase stopped`)).stdout).toMatch(
    /\npublic.customers +\S+clients +STOPPED .*\n$/,
  );
  expect((await heddle(`pipeline rejected ${name} public.customers`)).stdout).toMatch(
    /OPEN +insert +id=3 .*positive/,
  );
  expect((await heddle(`pipeline retry ${name} public.customers --all --dry-run`)).stdout).toBe(
    'Would have retried 1 row of table public.customers\n',
  );
  expect((await heddle(`pipeline dismiss ${name} public.customers --all --dry-run`)).stdout).toBe(
    'Would have dismissed 1 row of table public.customers\n',
  );
  expect(await heddle(`pipeline verify ${name} public.customers`)).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/public.customers +NOT EQUAL/),
  });

  await dw.sql('ALTER TABLE clients DROP CHECK positive');
  await page.getByRole('table').getByRole('link', { name: '1' }).click();
  await expect.poll(() => column(page, 'Rejected rows', 3)).toEqual([expect.stringContaining('positive')]);
  await page.locator('summary').click();
  await button(page, 'Retry all').click();
  await button(page, 'Retry 1 row').waitFor();
  page.setDefaultTimeout(PATIENT.timeout);
  await confirm(page, 'Retry 1 row');
  await button(page, 'Resume public.customers').click();
  await confirm(page, 'Resume');
  await expect.poll(() => dw.sql('SELECT count(*) FROM clients'), PATIENT).toEqual([['4']]);

  await tab(page, 'Verify');
  await page.getByText('0 of 1 table equal').waitFor();
  await button(page, 'Verify all tables').click();
  await page.getByText('4 of 4 tables equal', { exact: true }).waitFor();
});

test('the commands describe and check it, and warn of its slot', LONG, async () => {
  expect((await heddle('get pipelines')).stdout).toMatch(`${shop.name}  ${dw.name}  4`);
  expect((await heddle(`describe pipeline ${name}`)).stdout).toMatch(
    /slot: .*holding back \d+ bytes.*Jobs:.*Tables:/s,
  );
  expect((await heddle(`pipeline source-tables ${shop.name}`)).stdout).toMatch(/public.visits +- +1/);
  expect(await heddle(`pipeline check ${name}`)).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/ok +log/),
  });
  const keyless = { ...(await heddle.json(`get pipeline ${name}`)), tables: [{ source: 'visits' }] };
  expect(await heddle('pipeline check -f -', { stdin: JSON.stringify(keyless) })).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/FAILED +primary-keys .*visits/),
  });
  expect((await heddle(`pause pipeline ${name} --dry-run`)).stdout).toBe(
    `Would have paused pipeline ${name}\n`,
  );
  expect(await heddle(`pause pipeline ${name} --wait`)).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/^warning: .*slot/),
    stdout: `Paused pipeline ${name}\n`,
  });
});

test('its job names it and shows the slot; it is edited, found and deleted', LONG, async () => {
  const page = await open(`${server.url}/pipelines/${name}?tab=details`);
  await page.getByText('by the slot').waitFor();
  await page.getByRole('link', { name: `${name}-source` }).click();
  await page.getByText('This job belongs to the pipeline').waitFor();
  expect(await page.locator('dt:text-is("Log held back") + dd').innerText()).toMatch(/B by the slot/);
  expect(await page.getByRole('link', { name: 'Edit' }).count()).toBe(0);
  expect(await button(page, 'Stop').count()).toBe(0);

  await page.keyboard.press('Control+K');
  await page.getByRole('dialog').getByRole('combobox').fill(name);
  await page.getByRole('option', { name: `${name} Pipeline` }).click();
  await page.getByRole('link', { name: 'Edit' }).click();
  await page.getByLabel('Select public.=total').uncheck();
  await page.getByRole('button', { name: 'Checks' }).click();
  await page.getByText('Ready to sync 3 tables').waitFor();
  expect(await page.getByRole('list', { name: 'Changes' }).getByRole('listitem').count()).toBe(1);
  await button(page, 'Save').click();
  await page.getByText(`Saved revision 2 of ${name}.`).waitFor();

  await button(page, 'More actions').click();
  await page.getByRole('menuitem', { name: 'Delete' }).click();
  await page.getByText(`its replication slot in ${shop.name}`).waitFor();
  await page.getByLabel(`Type ${name} to confirm`).fill(name);
  await confirm(page, 'Delete');
  await page.getByText('No pipelines yet').waitFor();
});
