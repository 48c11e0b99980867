import { expect, test } from 'vitest';
import { untilJob } from '../jobs/fixtures.ts';
import { useKafka } from '../kafka/fixtures.ts';
import { accessibilityViolations, useBrowser } from '../support/browser.ts';
import { useHeddle } from '../support/heddle.ts';
import { jobName, orders, produce } from '../transforms/fixtures.ts';
import { button, cells, textbox } from './page-helpers.ts';

const heddle = useHeddle({ flink: true });
const kafka = useKafka();
const open = useBrowser();

test('SQL is written with completion, checked as it is typed, previewed, run and edited', async () => {
  const [name, from, to] = [
    jobName(),
    await kafka.topic({ topic: kafka.name('shop.orders') }),
    kafka.name('out'),
  ];
  await produce(kafka.cluster, from, orders(1, 3));
  await expect.poll(async () => (await heddle.api.call('topics.list', { query: { q: from } })).total).toBe(1);
  const page = await open(`${heddle.url}/new/job`);
  await page.getByRole('link', { name: 'One SELECT over topics' }).click();
  const editor = page.getByRole('textbox', { name: 'SQL' });
  const complete = async (typed: string, option: string) => {
    await editor.pressSequentially(typed);
    await page.getByRole('option', { name: option }).click();
  };
  await complete(`SELECT id FROM ${from.slice(0, -2)}`, from);
  await button(page, 'Guess them from its records').click();
  await expect.poll(() => page.getByLabel('Validation').innerText()).toBe('Valid');

  await editor.press('Control+End');
  await complete(' WHERE amo', 'amount');
  await editor.pressSequentially(' > nought ');
  await page
    .getByRole('alert')
    .getByText(/^line 1, column \d+: Column 'nought' not found/)
    .waitFor();
  expect(await page.locator('.cm-lintRange-error').innerText()).toBe('nought');
  await editor.fill(`SELECT id FROM ${from} WHERE amount > 1 `);
  await button(page, 'Preview').click();
  await expect.poll(() => cells(page, 'Preview')).toEqual([['2'], ['3']]);
  expect(await accessibilityViolations(page)).toEqual([]);

  await textbox(page.getByRole('region', { name: 'Job' }), 'Name').fill(name);
  await page.getByRole('textbox', { name: 'Topic' }).fill(to);
  await page.getByLabel('Checkpoint seconds').fill('1');
  await button(page, 'Create the job').click();
  await page.getByRole('heading', { name }).waitFor();
  await untilJob(heddle.api, name, { status: 'RUNNING', rows: 2 });
  await page.getByRole('link', { name: to }).waitFor();
  await page.getByRole('link', { name: 'Edit' }).click();
  await expect.poll(() => editor.innerText()).toContain('amount > 1');
});
