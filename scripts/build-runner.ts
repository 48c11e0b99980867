// Builds the Flink runner into dist/. The jar is cached per user by the content of its sources.
import { createHash } from 'node:crypto';
import { copyFileSync, cpSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { cached, cachePath } from '../src/stack/cache.ts';
import { checkJavaTools, run } from '../src/stack/index.ts';

const SOURCE = 'transforms/runner';
const JAR = 'heddle-runner.jar';

const classes = readdirSync(join(SOURCE, 'src/main/java/heddle')).map(
  (name) => `src/main/java/heddle/${name}`,
);
const hash = createHash('sha256');
for (const file of ['pom.xml', ...classes.sort()]) hash.update(readFileSync(join(SOURCE, file)));

async function build(staging: string): Promise<void> {
  await checkJavaTools();
  console.error('Building the Flink runner');
  const project = join(staging, 'project');
  for (const part of ['pom.xml', 'src/main'])
    cpSync(join(SOURCE, part), join(project, part), { recursive: true });
  await run('mvn', ['-B', '-q', '--strict-checksums', '-Dmaven.test.skip', 'package'], { cwd: project });
  copyFileSync(join(project, 'target', JAR), join(staging, JAR));
  rmSync(project, { recursive: true });
}

try {
  const folder = await cached(cachePath(`runner-${hash.digest('hex').slice(0, 12)}`), build);
  mkdirSync('dist', { recursive: true });
  copyFileSync(join(folder, JAR), join('dist', JAR));
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 3;
}
