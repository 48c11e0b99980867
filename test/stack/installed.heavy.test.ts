import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { HeddleClient } from '../../src/client/index.ts';
import { run } from '../../src/stack/index.ts';
import { ServerProcess } from '../../src/stack/server-process.ts';
import { cells } from '../console/page-helpers.ts';
import { useJobs } from '../jobs/fixtures.ts';
import { useBrowser } from '../support/browser.ts';
import { heddleSettings } from '../support/heddle.ts';
import { scratchDir } from '../support/stack.ts';

const fixtures = useJobs();
const open = useBrowser();

/** Each gives what to pass to `npm install`. The git URL has what is committed. */
const sources = {
  async 'a package'(dir: string) {
    return join(dir, (await run('npm', ['pack', '--silent', '--pack-destination', dir])).trim());
  },
  'a git URL': async () => `git+${pathToFileURL('.').href}`,
};

const PROGRAM = `import { HeddleClient } from 'heddle/client';
const [url, name] = process.argv.slice(2) as [string, string];
const job = await new HeddleClient({ url }).call('jobs.get', { params: { name } });
// @ts-expect-error The contract has no such field.
void job.colour;
console.log(job.rows satisfies number | null);
`;

describe.for(Object.entries(sources))('installed from %s', ([, source]) => {
  const project = scratchDir();
  const inProject = (program: string, ...args: string[]) => run(program, args, { cwd: project });
  beforeAll(async () => {
    writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
    await inProject('npm', 'install', '--prefer-offline', await source(project), '@types/node@20');
  }, 900_000);

  /** Gives the address that it prints. */
  async function start(command: string, env: object, announcement: RegExp) {
    let url: string | undefined;
    const server = new ServerProcess({
      name: `heddle ${command}`,
      program: join(project, 'node_modules/.bin/heddle'),
      args: [command],
      dir: scratchDir(),
      env: env as Record<string, string>,
      ready: (log) => (url = announcement.exec(log())?.[1]) !== undefined,
    });
    onTestFinished(() => server.stop(), 60_000);
    await server.start();
    return url!;
  }

  async function expectInConsole(url: string, job: string) {
    const page = await open(`${url}/jobs?q=${job}`);
    await expect.poll(async () => (await cells(page, 'Jobs')).join()).toMatch(/Running/);
  }

  test('heddle serve runs a job, and the typed client reads its count', async () => {
    const url = await start('serve', heddleSettings({ connect: true }), /(http:\/\/127[^"\s]+)/);
    const topic = await fixtures.kafka.topic();
    await fixtures.produce(topic, ['{"id": 1}', '{"id": 2}']);
    const { name } = await new HeddleClient({ url }).call('jobs.create', { body: fixtures.sink(topic) });
    await expectInConsole(url, name);

    writeFileSync(join(project, 'rows.ts'), PROGRAM);
    const flags = ['--strict', '--module', 'nodenext', '--types', 'node'];
    await inProject(resolve('node_modules/.bin/tsc'), ...flags, 'rows.ts');
    await expect.poll(() => inProject('node', 'rows.js', url, name)).toBe('2\n');
  });

  test('heddle dev runs the demo', async () => {
    const env = { HEDDLE_DATA_DIR: scratchDir(), HEDDLE_POLL_SECONDS: '1' };
    const url = await start('dev', env, /Heddle is ready at (\S+)/);
    const api = new HeddleClient({ url });
    for (const name of ['earthquakes-archive', 'delays-by-airport']) {
      await expect
        .poll(async () => (await api.call('jobs.get', { params: { name } })).rows)
        .toBeGreaterThan(0);
      await expectInConsole(url, name);
    }
  });
});
