import { readFile } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { accessibilityViolations } from '../support/browser.ts';
import { unique, useHeddle } from '../support/heddle.ts';
import { useJobPages } from './job-fixtures.ts';
import { button, cells, confirm } from './page-helpers.ts';

const heddle = useHeddle({ connect: true });
const jobs = useJobPages(heddle);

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
