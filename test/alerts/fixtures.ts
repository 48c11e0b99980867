import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished } from 'vitest';
import type { Alert, Notice } from '../../src/contract/alerts/alert.ts';
import type { AlertChannelSpec } from '../../src/contract/alerts/channel.ts';
import type { AlertRuleSpec } from '../../src/contract/alerts/rule.ts';
import { freePort } from '../../src/stack/index.ts';
import { unique, type TestHeddle } from '../support/heddle.ts';
import { stack } from '../support/stack.ts';

/** Runs with the real time, and can be put forward. */
export function fastClock() {
  let offset = 0;
  return { now: () => new Date(Date.now() + offset), skip: (seconds: number) => (offset += seconds * 1000) };
}

interface Post {
  path: string;
  headers: IncomingHttpHeaders;
  body: { alerts: Notice[] };
}

interface Answer {
  status: number;
  headers?: Record<string, string>;
  body?: string;
}

/** A webhook of the test's own. */
export async function startReceiver() {
  const server = createServer((request, response) => {
    void json(request).then(async (body) => {
      const post = { path: request.url!, headers: request.headers, body } as Post;
      receiver.posts.push(post);
      const { status, headers, body: text } = await receiver.answer(post);
      if (status === 200) receiver.taken.push(...(post.body.alerts ?? []));
      response.writeHead(status, headers).end(text);
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const receiver = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    posts: [] as Post[],
    taken: [] as Notice[],
    events: () => receiver.taken.map(({ event }) => event),
    answer: (_post: Post): Answer | Promise<Answer> => ({ status: 200 }),
  };
  return receiver;
}

export async function addChannel(
  { api }: TestHeddle,
  url: string,
  type: AlertChannelSpec['type'] = 'webhook',
) {
  const body = { name: unique('channel'), type, config: { url } };
  return (await api.call('alert-channels.create', { body })).name;
}

/** The rule, and a way to read its alerts, newest first. */
export async function addRule({ api }: TestHeddle, fields: Omit<AlertRuleSpec, 'name'>) {
  const spec = { name: unique('rule'), ...fields };
  await api.call('alert-rules.create', { body: spec });
  const alerts = async (): Promise<Alert[]> => {
    const query = { rule: spec.name, state: ['FIRING', 'PENDING', 'RESOLVED'] satisfies Alert['state'][] };
    return (await api.call('alerts.list', { query })).items;
  };
  return { name: spec.name, spec, alerts };
}

/** Points a Kafka system at the shared cluster, or at a port where nothing listens. */
export async function setSystem({ api }: TestHeddle, name: string, state: 'up' | 'down') {
  const brokers = state === 'up' ? stack().kafkaBrokers : [`127.0.0.1:${await freePort()}`];
  await api.call('systems.put', { params: { name }, body: { type: 'kafka', config: { brokers } } });
}

/** A system that is down, and a rule that is firing for it. */
export async function outage(heddle: TestHeddle, fields: Partial<AlertRuleSpec>) {
  const system = unique('system');
  await setSystem(heddle, system, 'down');
  const rule = await addRule(heddle, { condition: { type: 'unreachable', names: [system] }, ...fields });
  await expect.poll(rule.alerts).toMatchObject([{ state: 'FIRING' }]);
  return { ...rule, system };
}
