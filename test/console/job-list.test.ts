import { expect, test } from 'vitest';
import { jsonLines } from '../jobs/fixtures.ts';
import { accessibilityViolations } from '../support/browser.ts';
import { unique, useHeddle } from '../support/heddle.ts';
import { useJobPages } from './job-fixtures.ts';
import { button, cells, confirm } from './page-helpers.ts';

const heddle = useHeddle({ connect: true });
const jobs = useJobPages(heddle);

test('failures come first with their root cause, and the filters live in the address', async () => {
  const team = unique('team');
  const [healthy, failed] = await Promise.all([
    jobs.sink({ name: `${team}-a`, labels: { team }, values: jsonLines(3) }),
    jobs.sink({ name: `${team}-z`, labels: { team }, values: ['<b>not json'], status: 'FAILED' }),
  ]);
  const page = await jobs.open('/jobs');
  await page.getByLabel('Labels').fill(`team=${team}`);
  const statuses = async () => (await cells(page, 'Jobs')).map((row) => row[1]);
  await expect.poll(statuses).toEqual(['Failed', 'Running']);
  expect((await cells(page, 'Jobs'))[0]?.[2]).toContain(failed.error);
  expect(await accessibilityViolations(page)).toEqual([]);

  await button(page, 'Name').click();
  await expect.poll(statuses).toEqual(['Running', 'Failed']);
  await page.getByRole('button', { name: 'Need attention 1' }).click();
  await page.reload();
  await expect.poll(statuses).toEqual(['Failed']);

  await page.keyboard.press('/');
  await page.keyboard.type(healthy.name);
  await page.getByText('Nothing matches').waitFor();
  await button(page, 'Clear the filters').click();
  await expect.poll(() => new URL(page.url()).search).toBe('?sort=name');
});

test('many jobs are paused by label after a preview, and resumed by selection', async () => {
  const team = unique('team');
  const [first, second, other] = await Promise.all([
    jobs.sink({ name: `${team}-1`, labels: { team } }),
    jobs.sink({ name: `${team}-2`, labels: { team } }),
    jobs.sink({ name: `${team}-3` }),
  ]);
  const page = await jobs.open(`/jobs?q=${team}`, { colorScheme: 'dark' });
  await button(page, 'Act on many').click();
  const dialog = page.getByRole('dialog');
  await dialog.getByText('Pause', { exact: true }).click();
  await dialog.getByLabel('Labels').fill(`team=${team}`);
  await button(page, 'Pause 2 jobs').waitFor();
  expect(await accessibilityViolations(page)).toEqual([]);
  await confirm(page, 'Pause 2 jobs');
  await jobs.reaches(first.name, { status: 'PAUSED' });
  await jobs.reaches(second.name, { status: 'PAUSED' });
  expect((await jobs.read(other.name)).desiredState).toBe('RUNNING');

  await page.getByLabel(`Select ${second.name}`).check();
  await button(page, 'Resume').click();
  await confirm(page, 'Resume 1 job');
  await jobs.reaches(second.name, { status: 'RUNNING' });
  expect((await jobs.read(first.name)).desiredState).toBe('PAUSED');
});

test('a name with a space, #, ? and Chinese letters works in links, actions and history', async () => {
  const { name } = await jobs.sink({ name: '订单 #1? a.b' });
  const page = await jobs.open(`/jobs?q=${encodeURIComponent(name)}`);
  await page.getByRole('link', { name }).click();
  await page.getByRole('heading', { name }).waitFor();
  await page.reload();
  await button(page, 'Pause').click();
  await expect.poll(() => page.getByLabel('Job status').innerText()).toBe('Paused');

  await button(page, 'More actions').click();
  await page.getByRole('menuitem', { name: 'Delete' }).click();
  expect(await button(page, 'Delete').isDisabled()).toBe(true);
  await page.getByLabel('to confirm').fill(name);
  await confirm(page, 'Delete');
  await page.goBack();
  await page.getByRole('main').getByRole('link', { name: 'history' }).click();
  await expect.poll(async () => (await cells(page, 'Runs')).map(([job]) => job)).toEqual([name]);
  expect(await accessibilityViolations(page)).toEqual([]);
  await page.getByRole('link', { name: /UTC$/ }).click();
  await page.getByText(/: paused$/).waitFor();
  expect(await accessibilityViolations(page)).toEqual([]);
});
