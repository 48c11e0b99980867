import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { afterAll, expect, test } from 'vitest';
import { useDatabase } from '../batch/database-fixtures.ts';
import { button, cells, confirm, textbox } from '../console/page-helpers.ts';
import { useKafka } from '../kafka/fixtures.ts';
import { useBrowser } from '../support/browser.ts';
import { unique, useHeddle } from '../support/heddle.ts';
import { scratchDir, stack } from '../support/stack.ts';
import { removeStreams } from './streams.ts';

const server = useHeddle({
  connect: true,
  flink: true,
  registry: true,
  settings: { HEDDLE_POLL_SECONDS: '1' },
});
const [shop, dw] = [useDatabase('postgres'), useDatabase('postgres')];
const kafka = useKafka();
const open = useBrowser();
const lake = scratchDir();
const [pipeline, prefix, large] = [unique('orders'), unique('changes'), kafka.name('large')];
afterAll(() => removeStreams(server, { pipeline, job: large }));

const goTo = (page: Page, name: string) =>
  page.getByRole('navigation', { name: 'Main' }).getByRole('link', { name, exact: true }).click();

async function declareSystem(page: Page, type: string, fields: Record<string, string | number>) {
  await button(page, 'New system').click();
  const dialog = page.getByRole('dialog');
  await dialog.getByRole('combobox', { name: 'Type' }).selectOption(type);
  for (const [label, value] of Object.entries(fields))
    await textbox(dialog, label).first().fill(String(value));
  await confirm(page, 'Create');
}

async function declareSystems(page: Page) {
  const { host, port, user, password } = stack().postgres;
  await goTo(page, 'Systems and engines');
  for (const [Name, { name: Database }] of Object.entries({ shop, dw }))
    await declareSystem(page, 'postgres', {
      Name,
      Host: host,
      Port: port,
      Database,
      User: user,
      Password: password,
    });
  await declareSystem(page, 'files', { Name: 'lake', Root: lake });
}

async function syncTables(page: Page) {
  await goTo(page, 'Pipelines');
  await page.getByRole('link', { name: 'New pipeline' }).first().click();
  await page.getByRole('combobox', { name: 'Source' }).selectOption('shop');
  await page.getByRole('combobox', { name: 'Target' }).selectOption('dw');
  await textbox(page, 'Name').fill(pipeline);
  await button(page, 'Next').click();
  await button(page, 'Select all 2').click();
  await button(page, 'Next').click();
  await button(page, 'Send them into public.orders').click();
  await button(page, 'Next').click();
  await textbox(page, 'Topic prefix').fill(prefix);
  await button(page, 'Next').click();
  await page.getByText('Ready to sync 2 tables into 1 table.').waitFor();
  await button(page, 'Create the pipeline').click();
  await expect
    .poll(async () => (await cells(page, 'Tables')).map((row) => row[1]), { timeout: 120_000 })
    .toEqual(['Following', 'Following']);
}

async function addTransform(page: Page) {
  await goTo(page, 'Jobs');
  await page.getByRole('link', { name: 'New job' }).first().click();
  await page.getByRole('link', { name: 'One SELECT over topics' }).click();
  await textbox(page, 'SQL').fill(
    `SELECT payload.after.id, payload.after.amount FROM ${prefix}.public.orders_us WHERE payload.after.amount > 100 `,
  );
  await button(page, 'Guess them from its records').click();
  await expect.poll(() => page.getByLabel('Validation').innerText()).toBe('Valid');
  await textbox(page.getByRole('region', { name: 'Job' }), 'Name').fill(large);
  await textbox(page, 'Topic').fill(large);
  await page.getByLabel('Checkpoint seconds').fill('1');
  await button(page, 'Create the job').click();
  await page.getByRole('heading', { name: large }).waitFor();
}

async function landEveryHour(page: Page) {
  await goTo(page, 'Tasks');
  await page.getByRole('link', { name: 'New task' }).first().click();
  for (const card of [/^copy/, /^default/, /^lake/]) {
    await page.getByRole('radio', { name: card }).check();
    await button(page, 'Next').click();
  }
  await textbox(page, 'Topic').fill(large);
  const target = page.getByRole('region', { name: 'Write to lake' });
  await target.getByRole('combobox', { name: 'Format' }).selectOption('csv');
  await textbox(target, 'File name').fill('{yyyy}-{MM}-{dd}-{hh}.csv');
  await button(page, 'Next').click();
  await textbox(page, 'Name').fill('to-lake');
  await button(page, 'New schedule').click();
  await textbox(page.getByRole('dialog'), 'Name').fill('hourly');
  await textbox(page.getByRole('dialog'), 'Cron').fill('0 * * * *');
  await confirm(page, 'Create');
  await button(page, 'Create the task').click();
}

test(
  'the sync, its transform and the hourly files are set up in forms alone',
  { timeout: 300_000 },
  async () => {
    for (const table of ['orders_eu', 'orders_us'])
      await shop.sql(
        `CREATE TABLE ${table} (id bigint PRIMARY KEY, amount int)`,
        `INSERT INTO ${table} VALUES (1, 50), (2, 500)`,
      );
    const page = await open(server.url);
    await declareSystems(page);
    await syncTables(page);
    await shop.sql('INSERT INTO orders_us VALUES (3, 700)');
    await expect.poll(() => dw.sql('SELECT count(*) FROM orders')).toEqual([['5']]);
    await addTransform(page);
    await expect
      .poll(async () => (await server.api.call('records.list', { params: { topic: large } })).items)
      .toHaveLength(2);

    await landEveryHour(page);
    await button(page, 'Run').click();
    await confirm(page, 'Run');
    await page.getByRole('status', { name: 'Instance status' }).getByText('Succeeded').waitFor();
    const file = readdirSync(lake).find((name) => name.endsWith('.csv'))!;
    expect(readFileSync(join(lake, file), 'utf8').split('\n').sort()).toEqual([
      '',
      '2,500',
      '3,700',
      'id,amount',
    ]);
    expect((await server.api.call('tasks.get', { params: { name: 'to-lake' } })).nextTick).toMatch(
      /:00:00.000Z$/,
    );

    await page.getByRole('link', { name: 'to-lake', exact: true }).first().click();
    await page.getByRole('main').getByRole('link', { name: 'Lineage' }).click();
    for (const node of [`${shop.name}.public.orders_us`, `${pipeline}-source`, large, '{hh}.csv'])
      await expect.poll(async () => (await cells(page, 'Nodes')).join()).toContain(node);
  },
);
