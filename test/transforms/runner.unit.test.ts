import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { run } from '../../src/stack/index.ts';
import { folderWith } from '../cli/heddle-command.ts';

test("the runner's own tests pass", async () => {
  const cwd = folderWith();
  for (const part of ['pom.xml', 'src'])
    cpSync(join('transforms/runner', part), join(cwd, part), { recursive: true });
  const env = { ...process.env, MAVEN_OPTS: '-XX:TieredStopAtLevel=1' };
  expect(await run('mvn', ['-B', '--strict-checksums', 'test'], { cwd, env })).toMatch(
    /Tests run: [1-9]\d+, Failures: 0, Errors: 0, Skipped: 0/,
  );
});
