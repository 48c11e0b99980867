import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderSystem } from '../batch/fixtures.ts';
import { useHeddle } from '../support/heddle.ts';
import { commandFor } from './heddle-command.ts';

const server = useHeddle({ kafka: false });
const heddle = commandFor(server);

test('a dataflow is previewed, drafted, published, and restored from an earlier version', async () => {
  const { name: system, root } = await folderSystem(server);
  writeFileSync(join(root, 'people.csv'), 'name,2026\nAda,1\nBo,2\n');
  const file = (where: string) => ({
    stdin: `kind: Task
name: flow
type: dataflow
operators:
  people: { type: input, source: { system: ${system}, fileName: people.csv } }
  some: { type: filter, from: people, where: ${where} }
  out: { type: output, from: some, target: { system: ${system}, fileName: out.csv } }
`,
  });
  expect(await heddle('dataflow preview -f -', file('age > 1'))).toMatchObject({
    code: 2,
    stdout: expect.stringMatching(/people +name VARCHAR, 2026 \w+\nsome +-\n/),
    stderr: expect.stringMatching(/has 1 error\.\n +some: .*age/),
  });

  await server.api.call('tasks.create', { body: { name: 'flow', type: 'dataflow' } });
  await heddle.json('dataflow draft save flow -f -', file(`"name NOT IN ('Ada', '$$env{A}')"`));
  expect(await heddle('dataflow preview flow --show some')).toMatchObject({
    code: 0,
    stdout: 'name  2026\nBo    2\n',
  });
  const first = await heddle.json('dataflow draft flow');
  const printed = { stdin: (await heddle('dataflow draft flow')).stdout };
  expect((await heddle.json('dataflow draft save flow -f -', printed)).operators).toEqual(first.operators);
  expect((await heddle('dataflow publish flow')).stdout).toBe(
    'Published task flow as revision 2\n  added people, some, out\n',
  );

  await heddle.json('dataflow draft save flow -f -', file('true'));
  expect((await heddle('dataflow publish flow --dry-run')).stdout).toMatch(/^Would have.*\n +changed some/);
  await heddle.json('dataflow publish flow');
  expect((await heddle('dataflow versions flow')).stdout).toMatch(/\n3 .*changed some\n2 .*added people/);
  expect((await heddle.json('dataflow restore flow 2')).operators).toEqual(first.operators);
  expect(await heddle('dataflow draft discard flow')).toMatchObject({ code: 2 });
  expect(await heddle.json('dataflow draft discard flow --yes')).toMatchObject({ discarded: true });
  expect(await heddle.json('dataflow draft flow')).toMatchObject({
    saved: false,
    operators: { some: { where: 'true' } },
  });
});
