import { beforeAll, expect, test } from 'vitest';
import { folderSystem, runTask } from '../batch/fixtures.ts';
import { commandFor } from '../cli/heddle-command.ts';
import { cells } from '../console/page-helpers.ts';
import { useKafka } from '../kafka/fixtures.ts';
import { useBrowser } from '../support/browser.ts';
import { unique, useHeddle } from '../support/heddle.ts';
import { writeFile } from 'node:fs/promises';
import { until } from '../support/until.ts';

const server = useHeddle({ registry: true });
const heddle = commandFor(server);
const kafka = useKafka();
const open = useBrowser();
const [topic, group, field] = [kafka.name(), unique('billing'), unique('loyalty').replace('-', '_')];
let writer: string;

beforeAll(async () => {
  const schema = JSON.stringify({
    type: 'record',
    name: 'Customer',
    fields: [{ name: field, type: 'string' }],
  });
  await server.api.call('topics.create', { body: { topic, schema: { schema } } });
  const { name: system, root } = await folderSystem(server);
  await writeFile(`${root}/in.csv`, `${field}\ngold\nsilver\nbronze\n`);
  ({ name: writer } = await runTask(server, {
    source: { system, fileName: 'in.csv' },
    target: { system: 'default', topic },
  }));
  await kafka.commit(group, topic, [1]);
  await until(async () =>
    expect(await server.api.call('topics.get', { params: { topic } })).toMatchObject({
      consumeList: [group],
      volume: expect.stringMatching(/^[1-9]/),
      dataUpdateDate: expect.any(String),
    }),
  );
});

test("in the terminal, a field's name leads to its topic, with its writer, reader, size and age", async () => {
  expect((await heddle(`get fields -q ${field.toUpperCase()}`)).stdout).toMatch(
    new RegExp(`\n${field} +string +${topic}-value +${topic}\n$`),
  );
  const { stdout } = await heddle(`describe topic ${topic}`);
  for (const fact of [writer, group, /volume: +[1-9]/, /dataUpdateDate: +\d{4}/])
    expect(stdout).toMatch(fact);
});

test('in the browser, the one search leads there too', async () => {
  const page = await open(`${server.url}/schemas?tab=fields&q=${field}`);
  await expect.poll(() => cells(page, 'Fields')).toEqual([[field, 'string', `${topic}-value`, topic]]);
  await page.keyboard.press('ControlOrMeta+k');
  await page.getByRole('dialog').getByRole('combobox').fill(field);
  await page.getByRole('option', { name: `Field of ${topic}`, selected: true }).waitFor();
  await page.keyboard.press('Enter');
  await page.getByRole('heading', { level: 1, name: topic }).waitFor();
  for (const name of [writer, group]) await page.getByRole('link', { name }).first().waitFor();
  expect(await page.getByRole('main').innerText()).toMatch(
    /Volume\s+[1-9][\d.]* k?B.*last write:\s+(just now|.* ago)/s,
  );
});

test('a subject that was stored without its fields gets them, and keeps its date', async () => {
  const subject = `${topic}-value`;
  const before = (await server.api.call('subjects.list', { query: { q: subject } })).items;
  await server.db
    .collection('subjects')
    .updateOne({ subject }, { $unset: { fields: 1, 'latest.hasFields': 1 } });
  await expect.poll(async () => (await heddle.json(`get fields -q ${field}`)).total).toBe(1);
  expect((await server.api.call('subjects.list', { query: { q: subject } })).items).toEqual(before);
});
