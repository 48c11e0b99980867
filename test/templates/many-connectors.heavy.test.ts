import { expect, it } from 'vitest';
import { useJobs } from '../jobs/fixtures.ts';
import { useHeddle } from '../support/heddle.ts';
import { templateCalls } from './fixtures.ts';

const fixtures = useJobs();
const heddle = useHeddle({ connect: true });
const { template, apply } = templateCalls(heddle);

it('runs forty connectors from one template, and one change of it reaches them all', async () => {
  const [prefix, { connectorConfig }] = [fixtures.kafka.name('table'), fixtures.sink('')];
  const body = {
    connectorConfig: {
      ...connectorConfig,
      topics: `${prefix}-##table##`,
      file: `${connectorConfig.file}-##table##`,
      'errors.tolerance': '##tolerance##',
    },
  };
  const name = await template({ body, defaultValue: { tolerance: 'none' } });
  const jobs = Array.from({ length: 40 }, (_, table) => ({
    kind: 'Job',
    name: fixtures.name(prefix),
    template: { name, parameters: { table } },
  }));
  for (const table of jobs.keys()) await fixtures.kafka.topic({ topic: `${prefix}-${table}` });
  await apply(jobs);

  const change = (dryRun: boolean) =>
    heddle.api.call('templates.put', {
      params: { name },
      query: { dryRun },
      body: { body, defaultValue: { tolerance: 'all' } },
    });
  const changes = [{ op: 'replace', path: '/connectorConfig/errors.tolerance', from: 'none', to: 'all' }];
  expect((await change(true)).dependents).toMatchObject(jobs.map(() => ({ changes })));
  await change(false);
  const settled = async () =>
    (await heddle.api.call('jobs.list', { query: { q: prefix } })).items.filter(
      (job) => job.status === 'RUNNING' && job.settled && job.revision === 2,
    );
  await expect.poll(settled, { timeout: 200_000 }).toHaveLength(40);

  // The broken line would fail a connector that still had the old config.
  for (const table of jobs.keys()) await fixtures.produce(`${prefix}-${table}`, ['{', `{"id":${table}}`]);
  for (const table of jobs.keys())
    await expect
      .poll(() => fixtures.delivered({ connectorConfig: { file: `${connectorConfig.file}-${table}` } }))
      .toEqual([`{id=${table}}`]);
});
