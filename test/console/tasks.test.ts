import type { Page } from 'playwright-core';
import { beforeAll, expect, test } from 'vitest';
import type { TaskSpec } from '../../src/contract/batch/task.ts';
import { folderSystem } from '../batch/fixtures.ts';
import { accessibilityViolations, useBrowser } from '../support/browser.ts';
import { useHeddle } from '../support/heddle.ts';
import { scratchDir } from '../support/stack.ts';
import { button, cells, confirm, textbox } from './page-helpers.ts';

const heddle = useHeddle({ kafka: false });
const open = useBrowser();

const createTask = (name: string, spec: Partial<TaskSpec> = {}) =>
  heddle.api.call('tasks.create', { body: { name, type: 'external', attempts: 1, ...spec } });
const readTask = (name: string) => heddle.api.call('tasks.get', { params: { name } });

/** Does an external task's work for one day. */
async function step(name: string, day: number, status: 'SUCCEEDED' | 'FAILED') {
  await heddle.api.call('tasks.run', {
    params: { name },
    body: { logicalTime: `2026-03-0${day}T00:00:00Z` },
  });
  const { auditTrailId } = await heddle.api.call('tasks.startStep', { params: { name } });
  const body = status === 'FAILED' ? { status, error: 'The export was cut short.' } : { status, rows: 7 };
  await heddle.api.call('tasks.endStep', { params: { name, auditTrailId: String(auditTrailId) }, body });
}

async function fromMenu(page: Page, item: string) {
  await button(page, 'More actions').click();
  await page.getByRole('menuitem', { name: item }).click();
}

beforeAll(async () => {
  await heddle.api.call('schedules.create', { body: { name: 'yearly', cron: '0 0 1 1 *' } });
  await heddle.api.call('task-groups.create', { body: { name: 'stage' } });
  await heddle.api.call('task-groups.create', { body: { name: 'marts', dependsOn: [{ group: 'stage' }] } });
  await heddle.api.call('task-groups.create', { body: { name: 'apart' } });
  for (const name of ['artists', 'museums']) await createTask(name, { group: 'stage', schedule: 'yearly' });
  await createTask('report', { group: 'marts', schedule: 'yearly' });
  await step('artists', 1, 'SUCCEEDED');
  await step('artists', 2, 'SUCCEEDED');
  await step('museums', 2, 'FAILED');
});

test('the graph shows which group waits for which, with the status of their tasks', async () => {
  const page = await open(`${heddle.url}/tasks?tab=graph`, { colorScheme: 'dark' });
  const card = (name: string) => page.getByRole('group', { name: new RegExp(`^${name},`) });
  expect(await card('stage').textContent()).toBe('stageFailedmuseumsSucceededartists');
  await page.getByLabel('marts waits for stage').waitFor({ state: 'attached' });
  const [stage, marts] = [await card('stage').boundingBox(), await card('marts').boundingBox()];
  expect(marts!.x).toBeGreaterThan(stage!.x + stage!.width);
  expect(await accessibilityViolations(page)).toEqual([]);
  await page.getByRole('combobox', { name: 'Group' }).selectOption('marts');
  await card('apart').waitFor({ state: 'detached' });
  await card('marts').getByRole('link', { name: 'report' }).click();
  await page.waitForURL(`${heddle.url}/tasks/report`);
});

test('the keyboard goes from a cell of the grid to a failed instance, which is retried, canceled and marked', async () => {
  const page = await open(`${heddle.url}/tasks?tab=grid`, { viewport: { width: 1024, height: 768 } });
  await page.getByRole('link', { name: /^artists for Mar 1, 2026.*Succeeded/ }).focus();
  expect(await accessibilityViolations(page)).toEqual([]);
  for (const key of ['ArrowRight', 'ArrowDown', 'Enter']) await page.keyboard.press(key);
  await page.getByRole('alert').getByText('The export was cut short.').waitFor();

  for (const [verb, status] of [
    ['Retry', 'Queued'],
    ['Cancel', 'Canceled'],
    ['Mark', 'Succeeded'],
  ] as const) {
    await button(page, verb).click();
    await textbox(page, 'Comment').fill(`Why ${verb}`);
    await confirm(page, `${verb} the instance`);
    await page.getByRole('status', { name: 'Instance status' }).getByText(status).waitFor();
  }
  expect(await page.getByRole('region', { name: 'Operators’ actions' }).innerText()).toMatch(
    /Why Retry.*Why Cancel.*Why Mark/s,
  );
  expect(await cells(page, 'Executions')).toHaveLength(1);
  expect(await accessibilityViolations(page)).toEqual([]);
  await page.getByRole('table', { name: 'Executions' }).getByRole('link').click();
  await page.getByRole('region', { name: 'Load window' }).getByText('0001-01-01T00:00:00.0000000Z').waitFor();
});

test('a task is found, its window overridden and cleared, and it is backfilled, switched off and deleted', async () => {
  await createTask('ledger', { schedule: 'yearly' });
  const page = await open(`${heddle.url}/tasks?tab=windows`, { timezoneId: 'Europe/Berlin' });
  await button(page, 'Override ledger').click();
  await textbox(page, 'From').fill('2026-02-01T09:30');
  await confirm(page, 'Set the override');
  await page.getByRole('row', { name: /ledger Overridden.*2026-02-01T08:30:00.0000000Z/ }).waitFor();

  await page.keyboard.press('ControlOrMeta+k');
  await page.keyboard.type('ledg');
  await page.getByRole('option', { name: 'ledger Task' }).click();
  await page.getByRole('tab', { name: 'Load window', exact: true }).click();
  await button(page, 'Clear the override').click();
  await confirm(page, 'Clear the override');
  await page.getByText('0001-01-01T00:00:00.0000000Z').waitFor();

  await button(page, 'Backfill').click();
  await textbox(page, 'From').fill('2021-06-01T00:00');
  await textbox(page, 'To').fill('2023-06-01T00:00');
  await expect.poll(() => cells(page, 'Instances to queue')).toHaveLength(3);
  expect((await readTask('ledger')).status).toBeNull();
  await confirm(page, 'Queue 3 instances');
  await expect.poll(() => cells(page, 'Instances')).toHaveLength(3);

  await fromMenu(page, 'Switch off');
  await confirm(page, 'Switch off');
  expect(await readTask('ledger')).toMatchObject({ disabled: true, schedule: 'yearly', nextTick: null });
  await fromMenu(page, 'Delete');
  await page.getByLabel('to confirm').fill('ledger');
  await confirm(page, 'Delete');
  await expect
    .poll(async () => (await cells(page, 'Tasks')).map(([name]) => name))
    .toEqual(['artists', 'museums', 'report']);
});

test('a watermark keeps every digit, and a wrong one is refused at its field', async () => {
  const { name: system } = await folderSystem(heddle);
  await createTask('events', {
    type: 'copy',
    source: { system, fileName: 'events.csv' },
    target: { system, fileName: 'events.parquet' },
    incremental: { by: 'watermark', column: 'id' },
  });
  const page = await open(`${heddle.url}/tasks/events?tab=watermark`);
  await button(page, 'Set the watermark').click();
  await page.getByRole('combobox', { name: 'Compared as' }).selectOption('integer');
  await textbox(page, 'Watermark').fill('soon');
  await page.getByRole('dialog').getByRole('button', { name: 'Set the watermark' }).click();
  await expect.poll(() => textbox(page, 'Watermark').getAttribute('aria-invalid')).toBe('true');
  await textbox(page, 'Watermark').fill('9007199254740993');
  await confirm(page, 'Set the watermark');
  expect((await readTask('events')).watermark).toBe('9007199254740993');
});

test('a schedule says its ticks while it is typed, and a group refuses a cycle and starts a batch run', async () => {
  const page = await open(`${heddle.url}/schedules`);
  await button(page, 'New schedule').click();
  const preview = page.getByRole('status', { name: 'When it ticks' });
  await textbox(page, 'Name').fill('mornings');
  await textbox(page, 'Cron').fill('30 6 * * *');
  await page.getByRole('combobox', { name: 'Time zone' }).selectOption('Asia/Tokyo');
  await expect.poll(() => preview.getByText('21:30:00 UTC').count()).toBe(5);
  await confirm(page, 'Create');
  await page.getByText('No tasks yet').waitFor();

  await page.getByRole('link', { name: 'Task groups' }).click();
  await page.getByRole('link', { name: 'stage' }).first().click();
  await button(page, 'Edit').click();
  await button(page, 'Add to depends on').click();
  await page.getByRole('combobox', { name: 'Group' }).selectOption('marts');
  await button(page, 'Save').click();
  await page
    .getByRole('group', { name: 'Depends on', exact: true })
    .getByText('would make a cycle')
    .waitFor();
  await page.getByRole('combobox', { name: 'Group' }).selectOption('apart');
  await confirm(page, 'Save');
  await button(page, 'Run').click();
  await confirm(page, 'Run');
  await expect.poll(() => cells(page, 'Instances')).toHaveLength(2);
  await page.getByRole('tab', { name: 'Batch runs' }).click();
  await expect.poll(async () => (await cells(page, 'Batch runs'))[0]?.[1]).toBe('Running');
});

test('a system’s form follows its type, a runtime maps it, and a runner is switched off', async () => {
  const root = scratchDir();
  const page = await open(`${heddle.url}/connections`);
  await button(page, 'New system').click();
  const type = page.getByRole('combobox', { name: 'Type' });
  await textbox(page, 'Name').fill('drop');
  await type.selectOption('postgres');
  await textbox(page, 'Host').fill('127.0.0.1');
  await type.selectOption('files');
  await textbox(page, 'Root').fill(root);
  await confirm(page, 'Create');
  await page
    .getByRole('row', { name: `drop files ${root}` })
    .getByRole('button', { name: 'Test' })
    .click();
  await page.getByRole('dialog').getByText('Passed').first().waitFor();
  await page.keyboard.press('Escape');

  await page.getByRole('link', { name: 'Runtimes' }).click();
  await button(page, 'New runtime').click();
  await textbox(page, 'Name').fill('edge');
  await page.getByRole('combobox', { name: 'Systems' }).click();
  await page.getByRole('option', { name: 'drop' }).click();
  await textbox(page, 'Name').click();
  await confirm(page, 'Create');
  await page.getByRole('row', { name: /^edge embedded drop None/ }).waitFor();
  await page
    .getByRole('row', { name: /^default Built in/ })
    .getByRole('link', { name: '4 idle' })
    .click();
  await page.getByRole('switch').first().press('Space');
  await expect
    .poll(async () => (await cells(page, 'Runners')).map((row) => row[2]))
    .toEqual(['Off', 'Idle', 'Idle', 'Idle']);
  expect(await accessibilityViolations(page)).toEqual([]);

  await page.getByRole('link', { name: 'Task types' }).click();
  await page.getByRole('link', { name: 'sql', exact: true }).click();
  await button(page, 'Schema of mysql, on embedded').click();
  await textbox(page, 'SQL').waitFor();
});
