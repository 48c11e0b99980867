import { describe, expect, it } from 'vitest';
import { refusal, unique, useHeddle } from '../support/heddle.ts';
import { stack } from '../support/stack.ts';
import { RUNNING, untilJob, useJobs } from '../jobs/fixtures.ts';

const fixtures = useJobs();
const heddle = useHeddle();

const apply = async (body: Parameters<typeof heddle.api.call<'resources.apply'>>[1]['body']) =>
  (await heddle.api.call('resources.apply', { body })).items.map(({ action, kind }) => `${action} ${kind}`);

async function documents() {
  const engine = {
    kind: 'Engine',
    name: unique('engine'),
    type: 'connect',
    config: { url: stack().connectUrl },
  };
  const sink = fixtures.sink(await fixtures.kafka.topic(), {
    config: { 'db.password': 'plum-jam-77', note: '$env{HOME}' },
  });
  return {
    engine,
    job: { apiVersion: 'heddle/v1', kind: 'Job', engine: engine.name, ...sink },
    set: unique('set'),
  };
}

describe('apply', () => {
  it('creates a job and its engine from one request in any order, and prunes them, connector included', async () => {
    const { engine, job, set } = await documents();
    const resources = [job, engine];
    expect(await apply({ resources, set, dryRun: true })).toEqual(['create Engine', 'create Job']);
    expect(await apply({ resources, set })).toEqual(['create Engine', 'create Job']);
    expect(await apply({ resources, set })).toEqual(['unchanged Engine', 'unchanged Job']);
    await untilJob(heddle.api, job.name, RUNNING);

    expect((await heddle.api.call('resources.export', { query: { set, kind: 'job' } })).items).toEqual([
      {
        ...job,
        connectorConfig: {
          ...job.connectorConfig,
          'db.password': expect.stringMatching(/^\$env\{JOB_SINK_\w+_DB_PASSWORD\}$/),
          note: '$$env{HOME}',
        },
      },
    ]);
    expect((await refusal(heddle.api.call('engines.delete', { params: { name: engine.name } }))).status).toBe(
      409,
    );
    expect((await refusal(apply({ resources: [job], set, prune: true }))).errors).toMatchObject([
      { path: '/resources/0/engine' },
    ]);

    const other = {
      kind: 'System',
      name: unique('system'),
      type: 'kafka',
      config: { brokers: stack().kafkaBrokers },
    };
    expect(await apply({ resources: [other], set, prune: true })).toEqual([
      'create System',
      'delete Job',
      'delete Engine',
    ]);
    await expect.poll(() => fixtures.connect.names()).not.toContain(job.name);
    expect((await heddle.api.call('systems.get', { params: { name: 'default' } })).applySet).toBeNull();
  });

  it('changes nothing when one resource is invalid', async () => {
    const { engine, job } = await documents();
    const invalid = { ...job, connectorConfig: { ...job.connectorConfig, 'tasks.max': 0 } };
    expect((await refusal(apply({ resources: [engine, invalid] }))).errors).toMatchObject([
      { path: '/resources/1/connectorConfig/tasks.max' },
    ]);
    expect(
      (await refusal(apply({ resources: [engine, engine, { kind: 'Nonsense' }] }))).errors,
    ).toMatchObject([{ path: '/resources/1/name' }, { path: '/resources/2/kind' }]);
    expect((await refusal(heddle.api.call('engines.get', { params: { name: engine.name } }))).status).toBe(
      404,
    );
  });

  it('refuses to prune without a set, or on empty input', async () => {
    const { engine, set } = await documents();
    expect((await refusal(apply({ resources: [engine], prune: true }))).status).toBe(422);
    expect((await refusal(apply({ resources: [], set, prune: true }))).status).toBe(422);
  });
});
