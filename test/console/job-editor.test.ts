import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { accessibilityViolations } from '../support/browser.ts';
import { useHeddle } from '../support/heddle.ts';
import { scratchDir } from '../support/stack.ts';
import { useJobPages } from './job-fixtures.ts';
import { button, mode } from './page-helpers.ts';

const FILE_SINK = 'org.apache.kafka.connect.file.FileStreamSinkConnector';

const heddle = useHeddle({ connect: true });
const jobs = useJobPages(heddle);

const key = (page: Page, name: string) => page.getByLabel(name, { exact: true });
test("a job is created in the plugin's form and as JSON, with live errors for each key", async () => {
  const [name, topic, file] = [
    jobs.fixtures.name(),
    await jobs.fixtures.kafka.topic(),
    join(scratchDir(), 'out'),
  ];
  const page = await jobs.open('/new/job');
  await page.getByRole('link', { name: FILE_SINK }).click();
  await key(page, 'topics').fill(topic);
  await page.getByLabel('Find a setting').fill('tasks.max');
  await key(page, 'tasks.max').fill('many');
  await page.getByText('Not a number of type INT').waitFor();
  expect(await key(page, 'tasks.max').getAttribute('aria-invalid')).toBe('true');
  expect(await accessibilityViolations(page)).toEqual([]);

  await mode(page, 'JSON');
  const json = page.getByLabel('Config as JSON');
  const typed = JSON.parse(await json.inputValue());
  expect(typed).toEqual({ 'connector.class': FILE_SINK, topics: topic, 'tasks.max': 'many' });
  await json.fill('{ "topics": ');
  await mode(page, 'Form');
  expect(await json.inputValue()).toBe('{ "topics": ');
  await json.fill(
    JSON.stringify({ ...typed, 'tasks.max': 1, file }).replace('{', '{"id": 9007199254740993,'),
  );
  await mode(page, 'Form');
  expect(await key(page, 'file').inputValue()).toBe(file);
  await expect.poll(() => page.getByLabel('Validation').innerText()).toBe('Valid');

  await page.getByRole('textbox', { name: 'Name', exact: true }).fill('a/b');
  await button(page, 'Create the job').click();
  await expect
    .poll(() => page.getByRole('textbox', { name: 'Name', exact: true }).getAttribute('aria-invalid'))
    .toBe('true');
  await page.getByRole('textbox', { name: 'Name', exact: true }).fill(name);
  await button(page, 'Create the job').click();
  await expect.poll(() => page.getByLabel('Job status').innerText()).toBe('Running');
  expect(await jobs.fixtures.configOf(name)).toMatchObject({ topics: topic, file, id: '9007199254740993' });
});

test('editing tasks.max keeps every other key, the secrets and a pause', async () => {
  const { name } = await jobs.sink({
    connectorConfig: {
      'tasks.max': '1',
      'consumer.override.max.poll.records': '50',
      'a_b.$c': 'two\nlines',
      blank: '',
      'database.password': 'hunter2',
      'connection.url': 'jdbc:x://127.0.0.1/db?user=a&password=swordfish',
    },
  });
  const before = await jobs.fixtures.configOf(name);
  await heddle.api.call('jobs.pause', { params: { name } });
  const page = await jobs.openJob(name, '/edit');
  await key(page, 'tasks.max').fill('2');
  await mode(page, 'JSON');
  await mode(page, 'Form');
  expect(await page.content()).not.toMatch(/hunter2|swordfish/);
  await key(page, 'database.password').fill('second thoughts');
  expect(await page.getByRole('list', { name: 'Changes' }).innerText()).not.toContain('second thoughts');
  await key(page, 'database.password').fill('');
  await button(page, 'Save').click();
  await jobs.reaches(name, { revision: 2, settled: true, desiredState: 'PAUSED' });
  expect(await jobs.fixtures.configOf(name)).toEqual({ ...before, 'tasks.max': '2' });
});

test("a save never overwrites someone else's, and both edits survive", async () => {
  const { name, connectorConfig } = await jobs.sink({ connectorConfig: { mine: 'old', theirs: 'old' } });
  const page = await jobs.openJob(name, '/edit');
  await key(page, 'mine').fill('new');
  await heddle.api.call('jobs.put', {
    params: { name },
    body: { connectorConfig: { ...connectorConfig, theirs: 'new' } },
  });
  await page.getByRole('link', { name: 'Cancel' }).click();
  await button(page, 'Keep editing').click();
  await button(page, 'Save').click();
  await button(page, 'Load it and keep my edits').click();
  await expect.poll(() => key(page, 'theirs').inputValue()).toBe('new');
  await button(page, 'Save').click();
  await jobs.reaches(name, { revision: 3, settled: true });
  expect(await jobs.fixtures.configOf(name)).toMatchObject({ mine: 'new', theirs: 'new' });
});
