import { expect, test } from 'vitest';
import { freePort } from '../../src/stack/index.ts';
import { useKafka } from '../kafka/fixtures.ts';
import { accessibilityViolations, useBrowser } from '../support/browser.ts';
import { unique, useHeddle } from '../support/heddle.ts';
import { stack } from '../support/stack.ts';
import { button, cells, confirm } from './page-helpers.ts';

const heddle = useHeddle({ registry: true });
const kafka = useKafka();
const open = useBrowser();

const order = (...fields: object[]) =>
  JSON.stringify({ type: 'record', name: 'Order', fields: [{ name: 'id', type: 'long' }, ...fields] });
const read = (subject: string) => heddle.api.call('subjects.get', { params: { subject } });

test('a new version is checked, with who is affected, before it is registered and compared', async () => {
  const topic = kafka.name();
  const [subject, group] = [`${topic}-value`, unique('readers')];
  await heddle.api.call('topics.create', { body: { topic, partitions: 1, schema: { schema: order() } } });
  await kafka.commit(group, topic, [0]);
  await expect
    .poll(() => heddle.api.call('subjects.usage', { params: { subject } }))
    .toMatchObject({ items: [{ groups: [group] }] });

  const page = await open(`${heddle.url}/schemas?q=${topic}`);
  await expect
    .poll(async () => (await cells(page, 'Subjects'))[0]?.slice(1, 4))
    .toEqual(['Avro', topic, '1']);
  expect(await accessibilityViolations(page)).toEqual([]);
  await page.getByRole('link', { name: subject }).click();
  const dialog = page.getByRole('dialog');
  await button(page, 'Compatibility').click();
  await dialog.getByLabel('Full', { exact: true }).check();
  await confirm(page, 'Save');
  await page.getByText('Compatibility: full').waitFor();

  await button(page, 'New version').click();
  expect(JSON.parse(await dialog.getByLabel('Schema text').inputValue())).toEqual(JSON.parse(order()));
  await dialog.getByLabel('Schema text').fill(order());
  await button(page, 'Check').click();
  await dialog.getByText('Version 1 already holds this schema.').waitFor();
  await dialog.getByLabel('Schema text').fill(order({ name: 'coupon', type: 'string' }));
  await button(page, 'Check').click();
  await dialog.getByText('Not compatible.').waitFor();
  await dialog.getByRole('link', { name: group }).waitFor();
  expect(await button(page, 'Register').isDisabled()).toBe(true);
  expect(await accessibilityViolations(page)).toEqual([]);

  await dialog.getByLabel('Schema text').fill(order({ name: 'coupon', type: 'string', default: '' }));
  await button(page, 'Check').click();
  await dialog.getByText('Compatible with version 1.').waitFor();
  expect((await read(subject)).versions).toEqual([1]);
  await confirm(page, 'Register');
  const fields = async () => (await cells(page, 'Fields')).map(([name]) => name);
  await expect.poll(fields).toEqual(['id', 'coupon']);
  await page.getByLabel('Version', { exact: true }).selectOption('1');
  await expect.poll(fields).toEqual(['id']);

  await page.getByRole('tab', { name: 'Compare versions' }).click();
  await expect
    .poll(async () => (await cells(page, 'Changed fields'))[0]?.slice(0, 2))
    .toEqual(['Added', 'coupon']);
  await page.locator('[data-change=add]').getByText('"name": "coupon"').waitFor();
  expect(await page.locator('[data-change]').getByText('"name": "id"').count()).toBe(0);
  expect(await accessibilityViolations(page)).toEqual([]);

  await button(page, 'Delete').click();
  await dialog.getByRole('link', { name: topic }).waitFor();
  await dialog.getByLabel(`Type ${subject} to confirm`).fill(subject);
  await confirm(page, 'Delete anyway');
  await expect(read(subject)).rejects.toMatchObject({ problem: { status: 404 } });
});

test('a subject is made from a file with a reference, and names with any character link both ways', async () => {
  const [money, price] = [`${unique('types')}/money/v1.proto`, unique('价格 #1?')];
  const body = {
    type: 'PROTOBUF',
    schema: `syntax = "proto3";\n// ${money}\nmessage Money { int64 cents = 1; }`,
  } as const;
  await heddle.api.call('subjects.register', { params: { subject: money }, body });

  const page = await open(`${heddle.url}/schemas`, { colorScheme: 'dark' });
  const dialog = page.getByRole('dialog');
  await button(page, 'New subject').click();
  await dialog.getByLabel('Subject', { exact: true }).fill(price);
  const text = `\uFEFFsyntax = "proto3";\r\nimport "${money}";\r\nmessage Price { Money net = 1; }\r\n`;
  await dialog
    .getByLabel('Schema file')
    .setInputFiles({ name: 'PRICE.PROTO', mimeType: 'text/plain', buffer: Buffer.from(text) });
  await button(page, 'Add a reference').click();
  await dialog.getByLabel('Reference 1 name').fill(money);
  await dialog.getByLabel('Reference 1 subject').fill(money);
  await button(page, 'Check').click();
  await confirm(page, 'Register');

  await page.getByRole('link', { name: `${money} v1` }).click();
  await page.getByRole('heading', { name: money }).waitFor();
  await page.reload();
  await page.getByRole('link', { name: `${price} v1` }).click();
  await page.getByRole('heading', { name: price }).waitFor();
  await expect.poll(async () => (await cells(page, 'Fields'))[0]?.[0]).toMatch(/net$/);
  expect(await accessibilityViolations(page)).toEqual([]);
});

test('a registry that has never answered is not called empty', async () => {
  const config = { brokers: stack().kafkaBrokers, registry: { url: `http://127.0.0.1:${await freePort()}` } };
  await heddle.api.call('systems.create', { body: { name: 'cut-off', type: 'kafka', config } });
  const page = await open(`${heddle.url}/schemas?system=cut-off`);
  await page
    .getByRole('main')
    .getByText(/registry.*cannot be reached/)
    .last()
    .waitFor();
  expect(await page.getByText('No subjects yet').count()).toBe(0);
});
