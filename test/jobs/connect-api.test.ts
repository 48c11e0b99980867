import { describe, expect, it } from 'vitest';
import { MASK } from '../../src/contract/fields.ts';
import { useHeddle } from '../support/heddle.ts';
import { stack } from '../support/stack.ts';
import { fetchConnect } from '../support/worker.ts';
import { jsonLines, RUNNING, untilJob, useJobs } from './fixtures.ts';

const TOKEN = 'a-token-for-the-tests';
const fixtures = useJobs();
const heddle = useHeddle({ connect: true, settings: { HEDDLE_ADMIN_TOKEN: TOKEN } });

async function send(
  base: string,
  method: string,
  path: string,
  body?: unknown,
  authorization = `Basic ${btoa(`kcctl:${TOKEN}`)}`,
) {
  const headers = { 'content-type': 'application/json', authorization };
  const response = await fetchConnect(base + path, { method, headers, body: JSON.stringify(body) });
  const text = await response.text();
  return { status: response.status, body: text ? JSON.parse(text) : undefined };
}

const viaHeddle = (method: string, path: string, body?: unknown) =>
  send(`${heddle.url}/connect/default`, method, path, body);

describe("Connect's own API", () => {
  it('answers a whole script as the worker does', async () => {
    const topic = await fixtures.kafka.topic();
    await fixtures.produce(topic, jsonLines(3));
    const config = fixtures.sink(topic).connectorConfig;
    const offsets = {
      offsets: [{ partition: { kafka_topic: topic, kafka_partition: 0 }, offset: { kafka_offset: 1 } }],
    };

    async function script(base: string, name: string) {
      const answers: unknown[] = [];
      const one = `/connectors/${name}`;
      const step = async (
        method: string,
        path: string,
        body?: unknown,
        pick = (whole: Record<string, unknown>): unknown => whole,
      ) => {
        const answer = await send(base, method, path, body);
        answers.push({
          request: `${method} ${path}`,
          status: answer.status,
          body: answer.body && pick(answer.body),
        });
      };
      const until = (state: string, tasks: string[]) =>
        expect
          .poll(() => fixtures.connect.status(name))
          .toMatchObject({ connector: { state }, tasks: tasks.map((each) => ({ state: each })) });
      // The tasks in the answer to a write depend on how far the worker has got.
      const withoutTasks = ({ tasks, ...rest }: Record<string, unknown>) => ({
        ...rest,
        tasks: Array.isArray(tasks),
      });
      const missing = async () => {
        for (const path of ['', '/config', '/status', '/tasks', '/offsets', '/topics'])
          await step('GET', one + path);
        for (const verb of ['pause', 'resume', 'stop']) await step('PUT', `${one}/${verb}`);
        await step('POST', `${one}/restart`);
        await step('POST', `${one}/restart?includeTasks=true`);
        await step('PATCH', `${one}/config`, { 'tasks.max': '1' });
        await step('DELETE', one);
      };

      for (const path of [
        '/',
        '/health',
        '/connector-plugins',
        '/connector-plugins/FileStreamSink/config',
        '/nothing',
      ])
        await step('GET', path);
      await missing();
      const invalid = { ...config, 'tasks.max': '0' };
      await step('PUT', '/connector-plugins/FileStreamSink/config/validate', { ...invalid, name });
      await step('POST', '/connectors', { name, config: invalid });
      await step('POST', '/connectors', { name, config: { ...config, 'connector.class': 'Missing' } });
      await step('PUT', `${one}/config`, { ...config, name: 'another' });
      await step('DELETE', '/connectors');

      await step('POST', '/connectors', { name, config }, withoutTasks);
      await step('POST', '/connectors', { name, config });
      await expect.poll(() => fixtures.connect.offsets(name)).toHaveLength(1);
      for (const path of [
        '',
        '/config',
        '/status',
        '/tasks',
        '/tasks/0/status',
        '/tasks/9/status',
        '/offsets',
        '/topics',
      ])
        await step('GET', one + path);
      await step('GET', '/connectors?expand=status&expand=info', undefined, (all) => all[name]);
      await step('GET', '/connectors?expand=status', undefined, (all) => all[name]);
      await step('PATCH', `${one}/offsets`, offsets);
      await step('POST', `${one}/restart?includeTasks=true&onlyFailed=true`);
      await step('POST', `${one}/tasks/0/restart`);
      await step('POST', `${one}/restart`);

      await step('PUT', `${one}/config`, { ...config, 'tasks.max': 1, extra: 'x' }, withoutTasks);
      await step('PATCH', `${one}/config`, { extra: null, more: 'y' }, withoutTasks);
      await until('RUNNING', ['RUNNING']);
      await step('PUT', `${one}/pause`);
      await until('PAUSED', ['PAUSED']);
      await step('PUT', `${one}/stop`);
      await until('STOPPED', []);
      await step('PATCH', `${one}/offsets`, offsets);
      await step('GET', `${one}/offsets`);
      await step('DELETE', `${one}/offsets`);
      await step('PUT', `${one}/topics/reset`);
      await step('PUT', `${one}/resume`);
      await until('RUNNING', ['RUNNING']);
      await step('POST', `${one}/restart?includeTasks=true`);
      await step('DELETE', one);
      await step('GET', one);
      await step('PUT', `${one}/config`, config, withoutTasks);
      return JSON.parse(JSON.stringify(answers).replaceAll(name, 'NAME'));
    }

    const name = fixtures.name();
    const expected = await script(stack().connectUrl, fixtures.name());
    expect(await script(`${heddle.url}/connect/default`, name)).toEqual(expected);
    await untilJob(heddle.api, name, { ...RUNNING, managed: true, updatedBy: 'admin' });
  });

  it("masks secrets, takes masks back, keeps Heddle's own settings, and makes revisions", async () => {
    const body = fixtures.sink(await fixtures.kafka.topic(), {
      config: { 'db.password': 'swordfish-42' },
      jobConfig: { deadLetters: true },
    });
    const { name } = body;
    await heddle.api.call('jobs.create', { body: { ...body, description: 'Kept' } });
    await untilJob(heddle.api, name, RUNNING);
    for (const path of ['?expand=info', `/${name}`, `/${name}/tasks`]) {
      expect(JSON.stringify(await viaHeddle('GET', `/connectors${path}`))).not.toContain('swordfish');
    }

    const { body: config } = await viaHeddle('GET', `/connectors/${name}/config`);
    expect(config).toMatchObject({ 'db.password': MASK, 'errors.tolerance': 'all' });
    expect(
      (await viaHeddle('PUT', `/connectors/${name}/config`, { ...config, 'tasks.max': '1' })).status,
    ).toBe(200);
    expect(await fixtures.configOf(name)).toMatchObject({ 'db.password': 'swordfish-42', 'tasks.max': '1' });
    expect((await heddle.api.call('jobs.revisions', { params: { name } })).items[0]).toMatchObject({
      revision: 2,
      changes: [{ op: 'add', path: '/connectorConfig/tasks.max', to: '1' }],
    });
  });

  it("needs the token, and refuses in Connect's shape", async () => {
    const answer = await send(
      `${heddle.url}/connect/default`,
      'GET',
      '/connectors',
      undefined,
      'Bearer wrong',
    );
    expect(answer).toEqual({ status: 401, body: { error_code: 401, message: expect.any(String) } });
  });
});
