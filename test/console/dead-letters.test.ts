import { readFile } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { usePayments } from '../dead-letters/payments.ts';
import { jsonLines } from '../jobs/fixtures.ts';
import { accessibilityViolations } from '../support/browser.ts';
import { unique, useHeddle } from '../support/heddle.ts';
import { useJobPages } from './job-fixtures.ts';
import { button, cells, confirm } from './page-helpers.ts';

const heddle = useHeddle({ connect: true });
const jobs = useJobPages(heddle);
const payments = usePayments();

test('dead letters are grouped by cause; one is mended, forced past a conflict and arrives; the rest are dismissed', async () => {
  const { name, topic, connectorConfig } = await jobs.sink({
    values: ['{"id": 1', '{"id": 2', '<img src=x onerror=alert(1)>'],
    jobConfig: { deadLetters: true },
  });
  await jobs.fixtures.kafka.commit(unique('reader'), topic, [0]);
  const page = await jobs.openJob(name, '?tab=dead-letters');
  await expect.poll(async () => (await cells(page, 'Causes')).map(([count]) => count)).toEqual(['2', '1']);
  await page.getByText('<img src=x onerror=alert(1)>', { exact: true }).waitFor();
  await button(page, 'Only these').first().click();
  await expect.poll(() => cells(page, 'Dead letters')).toHaveLength(2);
  expect(await accessibilityViolations(page)).toEqual([]);

  await button(page, `${topic}/0 @ 1`).click();
  await page.getByLabel('Stack trace').waitFor();
  expect(await accessibilityViolations(page)).toEqual([]);
  await button(page, 'Mend and replay').click();
  const value = page.getByRole('textbox', { name: 'Value' });
  expect(await value.inputValue()).toBe('{"id": 2');
  await value.fill('{"id": 2}');
  await page.getByText('This replay could do harm').waitFor();
  expect(await button(page, 'Replay 1 dead letter').isDisabled()).toBe(true);
  await page.getByLabel('Replay all the same').check();
  await confirm(page, 'Replay 1 dead letter');
  await expect.poll(() => readFile(String(connectorConfig.file), 'utf8')).toBe('{id=2}\n');
  await expect.poll(async () => (await cells(page, 'Replays'))[0]?.slice(-2)).toEqual(['1', '1']);

  await button(page, 'Dismiss all').click();
  await confirm(page, 'Dismiss 2 dead letters');
  await button(page, 'Show every cause').click();
  await page.getByText('No open dead letters').waitFor();
});

test('a long list is paged, and the page survives a reload', async () => {
  const values = jsonLines(53, { isBroken: () => true });
  const { name, topic } = await jobs.sink({ values, jobConfig: { deadLetters: true } });
  const page = await jobs.openJob(name, '?tab=dead-letters&sort=offset');
  await page.getByText('1–50 of 53').waitFor();
  await button(page, 'Go to the next page').click();
  await page.reload();
  await expect
    .poll(async () => (await cells(page, 'Dead letters')).map((row) => row[1]))
    .toEqual([50, 51, 52].map((offset) => `${topic}/0 @ ${offset}`));
  expect(await accessibilityViolations(page)).toEqual([]);
});

test('a row that kills a JDBC sink is set aside from the job page, and the others arrive', async () => {
  const { name, topic, ids } = await payments.create(heddle.api, [[1, -2, 3]]);
  const page = await jobs.openJob(name);
  await button(page, 'Set a rejected row aside').click();
  await button(page, 'Find the row').click();
  await page.getByLabel('Rows set aside').getByText(`${topic}/0 @ 1`).waitFor();
  await confirm(page, 'Show the dead letters');
  await expect.poll(async () => (await cells(page, 'Dead letters'))[0]?.[2]).toContain('"positive"');
  await expect.poll(ids).toEqual([1, 3]);
});
