import { afterAll, expect, test } from 'vitest';
import { jsonLines } from '../jobs/fixtures.ts';
import { accessibilityViolations } from '../support/browser.ts';
import { useHeddle } from '../support/heddle.ts';
import { startHttpProxy } from '../support/proxy.ts';
import { stack } from '../support/stack.ts';
import { useJobPages } from './job-fixtures.ts';
import { cells } from './page-helpers.ts';

const proxy = await startHttpProxy(stack().connectUrl);
afterAll(() => proxy.close());
const heddle = useHeddle({ settings: { HEDDLE_CONNECT_URL: proxy.url } });
const jobs = useJobPages(heddle);

test("without counters, a source's rows are a marked estimate and its bad rows unknown; with Connect down it stays listed", async () => {
  const spec = jobs.fixtures.source(await jobs.fixtures.kafka.topic());
  await heddle.api.call('jobs.create', { body: spec });
  await jobs.reaches(spec.name, { status: 'RUNNING', rows: 0 });
  await jobs.fixtures.append(spec, jsonLines(5));
  const { inexactReason } = await jobs.reaches(spec.name, { rows: 5, exact: false });

  const page = await jobs.open(`/jobs?q=${spec.name}`);
  const row = async () => (await cells(page, 'Jobs'))[0] ?? [];
  await expect
    .poll(async () => (await row()).slice(5, 7))
    .toEqual([expect.stringMatching(/^≈ 5/), expect.stringMatching(/^unknown/)]);
  await page.getByText('≈ 5').first().focus();
  expect(await page.getByRole('tooltip').innerText()).toBe(inexactReason);

  proxy.fault = () => 'drop';
  await expect
    .poll(async () => (await row()).slice(1, 3))
    .toEqual(['Unknown', expect.stringContaining('Last seen')]);
  await page.getByRole('alert').getByText('Kafka Connect “default” cannot be reached.').waitFor();
  await page.getByRole('link', { name: spec.name }).click();
  await expect.poll(async () => (await cells(page, 'Tasks'))[0]?.[1]).toBe('was running');
  expect(await accessibilityViolations(page)).toEqual([]);
});
