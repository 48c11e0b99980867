// For the long form, see docs/limits.md.
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { resourceKinds } from '../../src/contract/kinds.ts';
import { runAgain } from '../batch/fixtures.ts';
import { useKafka } from '../kafka/fixtures.ts';
import { useHeddle } from '../support/heddle.ts';
import { scratchDir, stack } from '../support/stack.ts';
import { NOWHERE, OFFLINE_RESOURCES } from './every-kind.ts';
import { RequestMaker, type Described } from './requests.ts';

const { HEDDLE_TEST_SEED: SEED = '1', HEDDLE_TEST_ROUNDS: ROUNDS = '3' } = process.env;
/** The one system that can be reached. Only reads name it. */
const REAL = 'real';

const outer = scratchDir();
const dataDir = join(outer, 'a', 'b', 'data');
const lake = join(dataDir, 'files', 'lake');
const kafka = useKafka();
const heddle = useHeddle({
  kafka: false,
  settings: {
    HEDDLE_DATA_DIR: dataDir,
    HEDDLE_POLL_SECONDS: '5',
    HEDDLE_LOG_LEVEL: 'error',
    HEDDLE_KAFKA_BROKERS: `${NOWHERE.host}:${NOWHERE.port}`,
    HEDDLE_REGISTRY_URL: NOWHERE.url,
    HEDDLE_CONNECT_URL: NOWHERE.url,
    HEDDLE_FLINK_URL: NOWHERE.url,
  },
});

async function send(method: string, path: string, body?: string) {
  const init = { method, signal: AbortSignal.timeout(60_000), ...(body !== undefined && { body }) };
  const response = await fetch(`${heddle.url}/api/v1${path}`, init);
  const isEndless = response.headers.get('content-type')?.includes('ndjson');
  const text = isEndless ? await response.body!.cancel().then(() => '') : await response.text();
  return { status: response.status, text };
}

async function declareAll() {
  for (const resource of OFFLINE_RESOURCES) {
    const { collection } = resourceKinds.find(({ kind }) => kind === resource.kind)!;
    await send('PUT', `/${collection}/${resource.name}`, JSON.stringify(resource));
  }
}

it('refuses a body that is too large or too deep, and an upload that is too large', async () => {
  const validate = (document: string) => send('POST', '/validate', `{"schema":{},"document":${document}}`);
  const nested = (levels: number) => '['.repeat(levels) + ']'.repeat(levels);
  const refused = (status: number, words: string) => ({ status, text: expect.stringContaining(words) });
  expect((await validate(nested(31))).status).toBe(200);
  for (const levels of [32, 1_000_000])
    expect(await validate(nested(levels))).toEqual(refused(400, 'deeper than 32 levels'));
  expect(await validate(`"${'x'.repeat(5 * 2 ** 20)}"`)).toEqual(refused(413, 'larger than 5 MB'));
  expect(await send('POST', '/jars', 'x'.repeat(80 * 2 ** 20 + 1))).toEqual(
    refused(413, 'larger than 80 MB'),
  );
});

it('answers no generated request with a 500', { timeout: 60_000 * (1 + Number(ROUNDS)) }, async () => {
  const { api } = heddle;
  const topic = await kafka.topic();
  await kafka.write(topic, 3);
  await kafka.commit(topic, topic, [1]);
  const config = { brokers: stack().kafkaBrokers, registry: { url: stack().registryUrl } };
  await api.call('systems.create', { body: { name: REAL, type: 'kafka', config } });
  mkdirSync(lake, { recursive: true });
  writeFileSync(join(lake, 'orders.csv'), 'id\n1\n');
  await declareAll();
  const { instance, run } = await runAgain(heddle, 'to-json');
  const ids: Partial<Record<string, string[]>> = { 'task-instances': [instance.id], history: [run.id] };

  const { paths } = (await api.call('server.openapi')) as {
    paths: Record<string, Record<string, Described>>;
  };
  const routes = Object.entries(paths)
    .flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, one]) => ({ path, method: method.toUpperCase(), ...one })),
    )
    .sort((a, b) => Number(a.method === 'DELETE') - Number(b.method === 'DELETE'));
  const faults: string[] = [];
  const statuses: Record<number, number> = {};

  for (let round = 0; round < Number(ROUNDS); round++) {
    for (const { path: template, method, ...described } of routes) {
      const collection = template.split('/')[1]!;
      const { kind } = resourceKinds.find((one) => one.collection === collection) ?? {};
      const names = OFFLINE_RESOURCES.filter((one) => one.kind === kind).map(({ name }) => name);
      const real = method === 'GET' ? { system: [REAL], topic: [topic], group: [topic] } : {};
      const known: Partial<Record<string, string[]>> = {
        ...real,
        name: names,
        id: ids[collection],
        engine: ['default'],
      };
      const maker = new RequestMaker(`${SEED}/${round}/${described.operationId}`);
      const { path, body } = maker.make(template, described, (parameter) => known[parameter] ?? []);
      const { status, text } = await send(method, path, body).catch((error: unknown) => ({
        status: 0,
        text: String(error),
      }));
      statuses[status] = (statuses[status] ?? 0) + 1;
      if (status === 500 || status === 0)
        faults.push(`${method} ${path} ${body} ${text}`.replaceAll(/x{100,}/g, 'x…'));
      const id = method === 'POST' && /^\{"id":"(\w+)"/.exec(text)?.[1];
      if (id) (ids[template.endsWith('/run') ? 'task-instances' : collection] ??= []).push(id);
    }
    await declareAll();
  }

  if (process.env.HEDDLE_TEST_ROUNDS) console.log(routes.length, 'operations', statuses);
  expect.soft(faults).toEqual([]);
  expect(heddle.logs).toHaveLength(0);
  expect(statuses[200]).toBeGreaterThan(routes.length / 2);
  const escaped = readdirSync(outer, { recursive: true, encoding: 'utf8' }).filter((file) =>
    file.includes('escaped'),
  );
  expect(escaped.filter((file) => !join(outer, file).startsWith(lake))).toEqual([]);
});
