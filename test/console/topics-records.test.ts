import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { useKafka } from '../kafka/fixtures.ts';
import { accessibilityViolations, useBrowser } from '../support/browser.ts';
import { unique, useHeddle } from '../support/heddle.ts';
import { button, cells, confirm } from './page-helpers.ts';

const heddle = useHeddle({ registry: true });
const kafka = useKafka();
const open = useBrowser();

const START = Math.floor(Date.now() / 60_000 - 600) * 60_000;

/** Writes the values to partition 0, a minute apart from START on. */
async function write(topic: string, values: (string | Buffer | null)[]) {
  const records = values.map((value, index) => ({
    partition: 0,
    timestamp: START + index * 60_000,
    key: Buffer.from(`key-${index}`),
    value: typeof value === 'string' ? Buffer.from(value) : value,
  }));
  await kafka.cluster.produce(topic, records);
}

async function openRecords(topic: string, rest = '', options = {}) {
  await expect.poll(() => heddle.api.call('topics.get', { params: { topic } })).toBeDefined();
  return open(`${heddle.url}/topics/${topic}?tab=records${rest}`, options);
}

const offsets = async (page: Page) => (await cells(page, 'Records')).map((row) => Number(row[2]));
const range = (from: number, to: number) => Array.from({ length: to - from + 1 }, (_, index) => from + index);

test('records are read from either end, an offset or a time in the zone of the browser, and filtered', async () => {
  const topic = await kafka.topic();
  await write(
    topic,
    range(0, 59).map((id) => JSON.stringify({ id, city: id % 20 === 0 ? 'Lyon' : 'Oslo' })),
  );
  const page = await openRecords(topic, '', { timezoneId: 'Asia/Kolkata' });
  const shown = () => offsets(page);
  await expect.poll(shown).toEqual(range(10, 59).toReversed());
  await button(page, 'Load more').click();
  await expect.poll(shown).toEqual(range(0, 59).toReversed());

  await page.getByLabel('Where to start').selectOption('Oldest first');
  await expect.poll(shown).toEqual(range(0, 49));
  await page.getByLabel('Where to start').selectOption('From an offset');
  await page.getByLabel('Offset', { exact: true }).fill('57');
  await expect.poll(shown).toEqual([57, 58, 59]);

  const local = new Date(START + (58 + 330) * 60_000).toISOString().slice(0, 16);
  await page.getByLabel('Where to start').selectOption('From a time');
  await page.getByLabel('Time', { exact: true }).fill(local);
  await expect.poll(shown).toEqual([58, 59]);
  expect((await cells(page, 'Records'))[0]?.[0]).toBe(`${local.replace('T', ' ')}:00.000`);

  await page.getByLabel('Where to start').selectOption('Newest first');
  await page.getByLabel('Search records').fill('lyon');
  const conditions = page.getByRole('combobox', { name: 'Conditions' });
  await conditions.fill('value.id>0');
  await conditions.press('Enter');
  await expect.poll(shown).toEqual([40, 20]);
  await page.reload();
  await page.getByText('2 records of 60 searched').waitFor();
  expect(await accessibilityViolations(page)).toEqual([]);

  await conditions.fill('nonsense');
  await conditions.press('Enter');
  await page.getByRole('alert').getByText('nonsense').first().waitFor();
});

test('long numbers keep every digit, and what cannot be decoded is shown as bytes with the reason', async () => {
  const topic = await kafka.topic();
  const exact = '{"id":1152921504606846977,"amount":1884518522.1684267241}';
  await write(topic, [
    exact,
    null,
    Buffer.from([0, 0x7f, 0xff, 0xff, 0xff, 0x41, 0xc8]),
    '<img src=x onerror=fail()>',
  ]);
  const page = await openRecords(topic, '&from=oldest', { colorScheme: 'dark' });
  await expect
    .poll(async () => (await cells(page, 'Records')).map((row) => row[4]))
    .toEqual([
      exact,
      'Tombstone',
      expect.stringMatching(/^Not decoded.*2147483647.*00 7f ff ff ff 41 c8$/s),
      '<img src=x onerror=fail()>',
    ]);

  const dialog = page.getByRole('dialog');
  const value = () => dialog.getByRole('group', { name: 'Value', exact: true }).innerText();
  await button(page, 'Open offset 2 of partition 0').click();
  await dialog.getByRole('note').getByText('2147483647').waitFor();
  expect(await value()).toMatch(/^000000 {2}00 7f ff ff ff 41 c8 +\.{5}A\.$/);
  expect(await accessibilityViolations(page)).toEqual([]);
  await page.keyboard.press('Escape');
  await page.locator('[aria-label="Open offset 2 of partition 0"]:focus').waitFor();

  await page.goto(`${heddle.url}/topics/${topic}?tab=records&record=0-0`);
  expect(await value()).toBe('{\n  "id": 1152921504606846977,\n  "amount": 1884518522.1684267241\n}');
  await kafka.trim(topic, 1);
  await page.reload();
  await dialog.getByText('No record is at this offset').waitFor();
});

test('a record is checked against the schema, produced, followed live and copied exactly', async () => {
  const topic = kafka.name();
  const schema = JSON.stringify({ type: 'record', name: 'Tick', fields: [{ name: 'serial', type: 'long' }] });
  // Another subject holds the same schema first, and so the same id.
  await heddle.api.call('subjects.register', { params: { subject: unique('another') }, body: { schema } });
  await heddle.api.call('topics.create', { body: { topic, partitions: 1, schema: { schema } } });
  const page = await openRecords(topic);
  await page.getByText('This topic holds no records').waitFor();
  await button(page, 'Follow live').click();
  await page.getByText('Live', { exact: true }).waitFor();

  const dialog = page.getByRole('dialog');
  await button(page, 'Produce').click();
  await dialog.getByLabel('Value', { exact: true }).fill('{"serial": "many"}');
  await dialog.getByRole('alert').getByText('serial').first().waitFor();
  await dialog.getByLabel('Value', { exact: true }).fill('{"serial": 1152921504606846977}');
  await dialog.getByText(/^It fits schema/).waitFor();
  await dialog.getByLabel('Key', { exact: true }).fill('{"id":1}');
  await button(page, 'Add a header').click();
  await dialog.getByRole('combobox', { name: 'Header 1 name' }).fill('source');
  await dialog.getByLabel('Header 1 value').fill('控制台');
  expect(await accessibilityViolations(page)).toEqual([]);
  await confirm(page, 'Produce');
  await expect.poll(() => offsets(page)).toEqual([0]);

  await button(page, 'Pause').click();
  await button(page, 'Open offset 0 of partition 0').click();
  await dialog.getByRole('link', { name: `${topic}-value v1` }).waitFor();
  await button(page, 'Produce a copy').click();
  await confirm(page, 'Produce');
  await page.getByText('2 records received').waitFor();
  expect(await offsets(page)).toEqual([0]);
  await button(page, 'Resume').click();
  await expect.poll(() => offsets(page)).toEqual([1, 0]);

  const record = {
    key: { id: 1 },
    keyInfo: { size: 8 },
    value: { serial: '1152921504606846977' },
    valueInfo: { format: 'avro' },
    headers: { source: '控制台' },
  };
  expect((await heddle.api.call('records.list', { params: { topic } })).items).toMatchObject([
    record,
    record,
  ]);

  const burst = range(1, 3000).map((serial) => ({
    partition: 0,
    key: null,
    value: Buffer.from(`${serial}`),
  }));
  await kafka.cluster.produce(topic, burst);
  await page.getByText('3,002 records received, the last 200 shown').waitFor();
  expect(await offsets(page)).toEqual(range(2802, 3001).toReversed());
});
