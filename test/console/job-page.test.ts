import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { jsonLines } from '../jobs/fixtures.ts';
import { accessibilityViolations } from '../support/browser.ts';
import { useHeddle } from '../support/heddle.ts';
import { useJobPages } from './job-fixtures.ts';
import { button, cells, confirm } from './page-helpers.ts';

const heddle = useHeddle({ connect: true });
const jobs = useJobPages(heddle);

const figure = (page: Page, label: string) => page.locator(`dt:text-is("${label}") + dd`).first().innerText();

test('the page follows rows and bad rows as they flow, and marks revisions on the chart', async () => {
  const { name, topic } = await jobs.sink({ jobConfig: { deadLetters: true } });
  const page = await jobs.openJob(name, '?chart=totals');
  await expect.poll(() => figure(page, 'Rows')).toBe('0');
  await jobs.fixtures.produce(topic, [...jsonLines(993), ...Array.from({ length: 7 }, () => '{broken')]);
  await expect
    .poll(() => Promise.all([figure(page, 'Rows'), figure(page, 'Bad rows')]))
    .toEqual(['993', '7']);
  await expect
    .poll(() => page.getByRole('img', { name: 'Rows over time' }).getAttribute('aria-label'))
    .toMatch(/Rows: latest 993.*Bad rows: latest 7.*Revision 1 at/);
  expect((await cells(page, 'Tasks'))[0]?.slice(0, 2)).toEqual(['0', 'Running']);
  expect(await page.getByRole('link', { name: topic, exact: true }).getAttribute('href')).toBe(
    `/topics/${topic}`,
  );
  expect(await accessibilityViolations(page)).toEqual([]);
  await button(page, 'Use dark colours').click();
  expect(await accessibilityViolations(page)).toEqual([]);
});

test('a failed job shows its cause, its trace and the automatic restarts', async () => {
  const autoRestart = { maxAttempts: 1, delaySeconds: 0 };
  const { name } = await jobs.sink({ values: ['{broken'], jobConfig: { autoRestart }, status: 'FAILED' });
  const page = await jobs.openJob(name, '?tab=restarts');
  await page.getByText('Heddle has given up').waitFor();
  expect(await cells(page, 'Automatic restarts')).toEqual([
    [expect.any(String), '1', '0', expect.stringContaining('Unexpected character')],
  ]);
  await page.getByRole('alert').filter({ hasText: 'Root cause' }).getByText('Unexpected character').waitFor();
  expect(await accessibilityViolations(page)).toEqual([]);
  await page.getByRole('tab', { name: 'Overview' }).click();
  await button(page, 'Trace of task 0').click();
  await page.waitForURL(/trace=0/);
  await page.reload();
  expect(await page.getByLabel('Stack trace').innerText()).toContain('Caused by');
});

test('any two revisions are compared, and a rollback reaches the engine', async () => {
  const { name, connectorConfig } = await jobs.sink({ connectorConfig: { note: 'first' } });
  for (const note of ['second', 'third']) {
    await heddle.api.call('jobs.put', {
      params: { name },
      body: { connectorConfig: { ...connectorConfig, note } },
    });
  }
  const page = await jobs.openJob(name, '?tab=revisions');
  const diff = () => page.getByRole('list', { name: 'Changes' }).last().innerText();
  await expect.poll(diff).toMatch(/note.*second.*third/s);
  await page.getByLabel('From', { exact: true }).selectOption('1');
  await expect.poll(diff).toMatch(/note.*first.*third/s);
  expect(await accessibilityViolations(page)).toEqual([]);

  await button(page, 'Roll back to revision 2').click();
  await expect.poll(diff).toMatch(/note.*third.*second/s);
  await confirm(page, 'Roll back');
  await jobs.reaches(name, { revision: 4, settled: true });
  expect((await jobs.fixtures.configOf(name))?.note).toBe('second');
});

test("a change behind Heddle's back is shown, reverted, and the next one adopted", async () => {
  const { name } = await jobs.sink({ connectorConfig: { note: 'spec' } });
  const page = await jobs.openJob(name);
  const drift = async (note: string) => {
    await jobs.fixtures.connect.configure(name, { ...(await jobs.fixtures.configOf(name)), note });
    await page.getByRole('list', { name: 'Changes' }).getByText(note).waitFor();
  };
  await drift('by curl');
  expect(await accessibilityViolations(page)).toEqual([]);
  await button(page, 'Revert to the spec').click();
  await confirm(page, 'Revert to the spec');
  await jobs.reaches(name, { drift: null, settled: true });
  expect((await jobs.fixtures.configOf(name))?.note).toBe('spec');

  await drift('on purpose');
  await button(page, 'Adopt the change').click();
  await confirm(page, 'Adopt the change');
  await expect.poll(async () => (await jobs.read(name)).connectorConfig.note).toBe('on purpose');
});

test('an offset moves only after its preview, and the sink reads those rows again', async () => {
  const { name } = await jobs.sink({ values: jsonLines(10) });
  const page = await jobs.openJob(name, '?tab=offsets');
  await expect.poll(async () => (await cells(page, 'Offsets'))[0]?.slice(1, 4)).toEqual(['10', '10', '0']);
  await page.getByRole('button', { name: /^Alter/ }).click();
  expect(await button(page, 'Change the offsets').isDisabled()).toBe(true);
  await page.getByRole('textbox', { name: 'Offset' }).fill('6');
  await expect
    .poll(async () => (await cells(page, 'Offsets that move'))[0]?.slice(1))
    .toEqual(['10', '6', '4 read again']);
  expect(await accessibilityViolations(page)).toEqual([]);
  expect(await jobs.read(name)).toMatchObject({ rows: 10, status: 'RUNNING' });
  await confirm(page, 'Change the offsets');
  await jobs.reaches(name, { rows: 14, status: 'RUNNING' });
});
