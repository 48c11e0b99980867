import { expect, test } from 'vitest';
import { commandFor } from '../cli/heddle-command.ts';
import { button, cells, confirm, mode } from '../console/page-helpers.ts';
import { useJobs } from '../jobs/fixtures.ts';
import { accessibilityViolations, useBrowser } from '../support/browser.ts';
import { useHeddle } from '../support/heddle.ts';
import { until } from '../support/until.ts';

const fixtures = useJobs();
const open = useBrowser();

/** Made without Heddle. It dead-letters the second record, and has then been given a file that cannot be opened. */
async function brokenConnector() {
  const topic = await fixtures.kafka.topic();
  await fixtures.produce(topic, ['{"id": 1}', '{"id": 2']);
  const spec = fixtures.sink(topic, {
    config: {
      'errors.tolerance': 'all',
      'errors.deadletterqueue.topic.name': fixtures.kafka.name('dead'),
      'errors.deadletterqueue.topic.replication.factor': '1',
      'errors.deadletterqueue.context.headers.enable': 'true',
    },
  });
  const { name, connectorConfig } = spec;
  await fixtures.connect.configure(name, connectorConfig);
  await until(async () => expect(await fixtures.delivered(spec)).toEqual(['{id=1}']));
  await fixtures.connect.configure(name, { ...connectorConfig, file: '/absent/out.txt' });
  return { ...spec, topic, file: connectorConfig.file! };
}

let connectors: Awaited<ReturnType<typeof brokenConnector>>[];
const server = useHeddle(async () => {
  connectors = await Promise.all([brokenConnector(), brokenConnector()]);
  return { connect: true };
});
const heddle = commandFor(server);

test('in the terminal, a failed connector is found, explained and mended, and its dead letter replayed', async () => {
  const [connector] = connectors;
  const { name, file } = connector!;
  await expect
    .poll(async () => (await heddle('status')).stdout)
    .toMatch(new RegExp(`${name} +FAILED .*/absent/out.txt`));
  expect((await heddle('status --exit-code')).code).toBe(1);
  expect((await heddle(`describe job ${name}`)).stdout).toContain('Caused by');

  const exported = (await heddle(`export job ${name}`)).stdout;
  expect(
    await heddle('apply -f - --wait', { stdin: exported.replace('/absent/out.txt', file) }),
  ).toMatchObject({ code: 0 });
  expect((await heddle('status')).stdout).not.toContain(name);

  const [{ id }] = (await heddle.json(`dead-letters ${name}`)).items;
  expect(await heddle(['dead-letters', 'replay', name, id, '--value', '{"id": 2}'])).toMatchObject({
    code: 0,
  });
  await expect.poll(() => fixtures.delivered(connector!)).toContain('{id=2}');
});

test('in the browser, the same starts on the first page', async () => {
  const [, connector] = connectors;
  const { name, file, topic } = connector!;
  const page = await open(server.url);
  await expect
    .poll(() => cells(page, 'Needs a look'))
    .toContainEqual([
      'Failed',
      expect.stringContaining(name),
      expect.stringContaining('/absent/out.txt'),
      expect.any(String),
    ]);
  expect(await accessibilityViolations(page)).toEqual([]);
  await page.getByRole('table', { name: 'Needs a look' }).getByRole('link', { name }).click();
  await page.getByRole('alert').filter({ hasText: 'Root cause' }).getByText('/absent/out.txt').waitFor();

  await page.getByRole('link', { name: 'Edit' }).click();
  await mode(page, 'JSON');
  const text = page.locator('textarea.code');
  await text.fill((await text.inputValue()).replace('/absent/out.txt', file));
  await button(page, 'Save').click();
  await page.getByText('Running', { exact: true }).first().waitFor();

  await page.getByRole('tab', { name: 'Dead letters' }).click();
  await button(page, `${topic}/0 @ 1`).first().click();
  await button(page, 'Mend and replay').click();
  await page.getByRole('textbox', { name: 'Value' }).fill('{"id": 2}');
  await confirm(page, 'Replay 1 dead letter');
  await expect.poll(() => fixtures.delivered(connector!)).toContain('{id=2}');
});
