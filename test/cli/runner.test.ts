import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { folderSystem } from '../batch/fixtures.ts';
import { useHeddle } from '../support/heddle.ts';
import { commandFor } from './heddle-command.ts';

const server = useHeddle({ kafka: false });
const heddle = commandFor(server);

test("the built runner takes its runtime's waiting task, and ends cleanly on SIGTERM", async () => {
  const { name: system, root } = await folderSystem(server);
  writeFileSync(join(root, 'in.csv'), 'id\n1\n2\n');
  await server.api.call('runtimes.create', { body: { name: 'edge', systems: [system] } });
  const ends = { source: { system, fileName: 'in.csv' }, target: { system, fileName: 'out.jsonl' } };
  await server.api.call('tasks.create', { body: { name: 'near', type: 'copy', runtime: 'edge', ...ends } });
  const run = 'run near --idempotency-key one';
  expect((await heddle(`${run} --timeout 0s`)).stderr).toContain('the runtime "edge" has none that is on');

  const flags = '--runtime edge --runners 1 --runner-name far'.split(' ');
  const child = spawn(process.execPath, ['dist/cli/main.js', 'runner', ...flags], {
    env: { ...server.settings, HEDDLE_PORT: 'of no concern to a runner' },
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  expect(String(await once(child.stdout, 'data'))).toBe('Started 1 runner as edge.far\n');
  expect(await heddle.json(run)).toMatchObject({ rows: 2, runner: 'edge.far.1' });

  child.kill('SIGTERM');
  expect(await once(child, 'exit')).toEqual([0, null]);
  expect((await heddle.json('get runners --runtime edge')).items).toMatchObject([{ state: 'OFFLINE' }]);
});

test('a runner exits with 2 for a runtime that does not exist', async () => {
  const env = { ...server.settings, HEDDLE_LOG_LEVEL: 'silent' };
  expect(await heddle('runner --runtime nowhere', { env })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('There is no runtime "nowhere"'),
  });
});
