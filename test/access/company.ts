import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect } from 'vitest';
import { useJobs } from '../jobs/fixtures.ts';
import { CheckedClient, unique, useHeddle } from '../support/heddle.ts';
import { tokenOf } from '../support/sign-in.ts';
import { scratchDir, stack } from '../support/stack.ts';
import { until } from '../support/until.ts';

export const document = (kind: string, spec: object) => ({ apiVersion: 'heddle/v1', kind, ...spec });

export const copy = (from: string, to: string) => ({
  type: 'copy',
  attempts: 1,
  source: { system: from, format: 'csv' as const, fileName: 'in.csv' },
  target: { system: to, format: 'csv' as const, path: 'out/', fileName: 'out.csv' },
});

/**
 * A server with sign-in on, and two teams. Each has a namespace with a topic, a consumer group, and one resource of
 * each kind. The resources are named as the namespace is; the database is a system of its own.
 */
export function useCompany() {
  const fixtures = useJobs();
  const heddle = useHeddle({
    connect: true,
    flink: true,
    registry: true,
    settings: { HEDDLE_ADMIN_TOKEN: unique('the-admin-token-of-the-tests') },
  });
  const team = (prefix: string) => {
    const name = fixtures.name(prefix);
    return {
      name,
      topic: fixtures.kafka.name(`${name}.rows`),
      database: `${name}-db`,
      run: '',
      instance: '',
      asset: '',
      alert: '',
    };
  };
  const [sales, hr] = [team('sales'), team('hr')];

  async function establish(own: typeof sales) {
    const { api } = heddle;
    const { name, topic, database } = own;
    const root = scratchDir();
    mkdirSync(join(root, 'landing'));
    writeFileSync(join(root, 'in.csv'), 'id\n1\n');
    await fixtures.kafka.topic({ topic });
    await fixtures.produce(topic, ['{"id":1}']);
    await fixtures.kafka.commit(name, topic, [0]);
    const specs = {
      Template: { body: { description: '##text##' }, defaultValue: { text: name } },
      System: { type: 'files', config: { root } },
      Job: { ...fixtures.sink(topic, { name }), desiredState: 'STOPPED' },
      Schedule: { cron: '0 0 1 1 *' },
      TaskGroup: {},
      Task: { type: 'external', group: name },
      LandingZone: { system: name, basePath: 'landing/' },
      Entity: { landingZone: name, pattern: 'none', format: 'csv', target: copy(name, name).target },
      Trigger: { landingZone: name, task: name, pattern: 'none' },
      AlertRule: { condition: { type: 'consumer-lag', aboveRecords: 0, topics: [topic] } },
    };
    const resources = [
      ...Object.entries(specs).map(([kind, spec]) => document(kind, { name, namespace: name, ...spec })),
      document('System', {
        name: database,
        namespace: name,
        type: 'postgres',
        config: { ...stack().postgres, database: name },
      }),
    ];
    await api.call('resources.apply', { body: { resources, set: name } });
    await api.call('tasks.startStep', { params: { name } });
    own.instance = (await api.call('task-instances.list', { query: { taskName: name } })).items[0]!.id;
    own.run = (await api.call('history.list', { query: { taskName: name, kind: 'batch' } })).items[0]!.id;
    own.asset = (
      await api.call('assets.upload', {
        query: { landingZone: name, path: 'a.csv' },
        body: Buffer.from('id\n'),
      })
    ).id;
    await until(async () => {
      own.alert = (await api.call('alerts.list', { query: { rule: name } })).items[0]!.id;
      expect(await api.call('jobs.get', { params: { name } })).toMatchObject({
        settled: true,
        status: 'STOPPED',
      });
    }, 200_000);
  }
  beforeAll(() => Promise.all([establish(sales), establish(hr)]));

  /** A new user, who has these grants through a group. */
  async function user(...grants: { role: string; namespaces: string[]; records?: boolean }[]) {
    const name = unique('user');
    const groups = [`${name}-group`];
    const resources = grants.map((grant, index) =>
      document('Grant', { name: `${name}-${index}`, groups, ...grant }),
    );
    await heddle.api.call('resources.apply', { body: { resources } });
    const token = await tokenOf(heddle, name, groups);
    return Object.assign(new CheckedClient({ url: heddle.url, token }), { name, token });
  }
  return { heddle, fixtures, sales, hr, user };
}
