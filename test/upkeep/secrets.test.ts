import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import pLimit from 'p-limit';
import { expect, it, onTestFinished } from 'vitest';
import { resourceKinds } from '../../src/contract/kinds.ts';
import { fillPath, type Operation } from '../../src/contract/operation.ts';
import { operations } from '../../src/contract/operations.ts';
import { textsIn } from '../../src/platform/rekey.ts';
import { SecretKey } from '../../src/platform/secret-box.ts';
import { settings } from '../../src/platform/settings.ts';
import { writeBackup } from '../../src/server/backups.ts';
import { runTask } from '../batch/fixtures.ts';
import { folderWith } from '../cli/heddle-command.ts';
import { untilJob, useJobs } from '../jobs/fixtures.ts';
import { CheckedClient, startHeddle, unique } from '../support/heddle.ts';
import { stack } from '../support/stack.ts';
import { NOWHERE } from './every-kind.ts';
import { variantsOf, type SchemaNode } from './json-schema.ts';

const fixtures = useJobs();
const PLANTED = /planted\d+secret/g;
/** Optional fields that some secret needs beside it, or without which a default address would be called. */
const COMPANIONS: Partial<Record<string, string[]>> = {
  password: ['username'],
  clientSecret: ['tokenUrl', 'clientId'],
  tokenUrl: ['clientId'],
  key: ['cert'],
  secretAccessKey: ['accessKeyId', 'endpoint'],
  sessionToken: ['accessKeyId', 'secretAccessKey', 'endpoint'],
  accountKey: ['endpoint'],
  sasToken: ['endpoint'],
};

interface Planting {
  path: string[];
  value: unknown;
}

/** Makes the smallest valid values, with addresses of this host only. */
function gardener(url: string) {
  let count = 0;
  const secret = () => `planted${++count}secret`;
  const fieldsOf = (node: SchemaNode, keys: string[]) =>
    Object.entries(node.properties ?? {}).flatMap(([key, child]) =>
      keys.includes(key) ? [[key, smallest(child, key)]] : [],
    );

  function smallest(given: SchemaNode, key: string): unknown {
    const node = variantsOf(given)[0]!;
    if (node.enum) return node.enum[0];
    if (node.format === 'password') return key === 'url' ? `${url}/${secret()}` : secret();
    if (node.type === 'object') return Object.fromEntries(fieldsOf(node, [...(node.required ?? []), 'port']));
    if (node.type === 'array') return [smallest(node.items!, key)];
    if (node.format === 'http-url') return url;
    const addresses: Record<string, unknown> = { ...NOWHERE, brokers: `${NOWHERE.host}:${NOWHERE.port}` };
    return addresses[key] ?? 'plain';
  }

  /** A value for each place below `given` that takes a secret: a marked field, or the user part of a URL. */
  function plantings(given: SchemaNode, key = ''): Planting[] {
    return variantsOf(given).flatMap((node) => {
      if (node.format === 'password') return [{ path: [], value: smallest(node, key) }];
      if (node.format === 'http-url') return [{ path: [], value: url.replace('//', `//user:${secret()}@`) }];
      if (node.items)
        return plantings(node.items, key).map(({ path, value }) => ({
          path: ['0', ...path],
          value: [value],
        }));
      const free = typeof node.additionalProperties === 'object' && { Any: node.additionalProperties };
      return Object.entries({ ...node.properties, ...free }).flatMap(([name, child]) =>
        plantings(child, name).map(({ path, value }) => ({
          path: [name, ...path],
          value: {
            ...(smallest(node, key) as object),
            ...Object.fromEntries(fieldsOf(node, COMPANIONS[name] ?? [])),
            [name]: value,
          },
        })),
      );
    });
  }
  return { secret, plantings };
}

/** Refuses every request and quotes it, as careless servers do. */
async function startTelltale() {
  const server = createServer((request, response) => {
    void text(request).then((body) => {
      const message = `Refused ${request.url} ${JSON.stringify(request.headers)} ${body}`;
      response.writeHead(401, { 'content-type': 'application/json' }).end(JSON.stringify({ message }));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** Also those in the base64 of a basic authentication. */
function leaksIn(content: string): string[] {
  const decoded = content.replaceAll(/Basic ([\w+/]+=*)/g, (_, encoded: string) =>
    Buffer.from(encoded, 'base64').toString(),
  );
  return [...decoded.matchAll(PLANTED)].map(({ index }) =>
    decoded.slice(Math.max(0, index - 150), index + 25),
  );
}

it('lets no planted secret out in an answer, a log, a metric, an export, a backup or the database', async () => {
  const telltale = await startTelltale();
  const { secret, plantings } = gardener(telltale);
  const inUrl = (url: string) => url.replace('//', `//user:${secret()}@`);
  const secretSettings = {
    HEDDLE_MONGO_URL: `${stack().mongoUrl}/${unique('heddle')}?appName=${secret()}`,
    HEDDLE_CONNECT_URL: inUrl(stack().connectUrl),
    HEDDLE_POLL_SECONDS: '10',
    ...Object.fromEntries(
      ['REGISTRY_URL', 'CONNECT_METRICS_URLS', 'FLINK_URL', 'OPENLINEAGE_URL'].map((name) => [
        `HEDDLE_${name}`,
        inUrl(telltale),
      ]),
    ),
  };
  const others = settings
    .flatMap(({ variable }) => /^(.*)_FILE$/.exec(variable)?.[1] ?? [])
    // These two are refused without a provider or a certificate.
    .filter((variable) => !/OIDC_|TLS_/.test(variable))
    .map((variable) => [variable, secret()] as const);
  const heddle = await startHeddle({ settings: { ...Object.fromEntries(others), ...secretSettings } });
  onTestFinished(() => heddle.stop());

  const seen = new Map<string, string>();
  async function send(method: string, path: string, body?: unknown) {
    const headers = { authorization: `Bearer ${heddle.settings.HEDDLE_ADMIN_TOKEN}` };
    const init = { method, headers, ...(body !== undefined && { body: JSON.stringify(body) }) };
    const response = await fetch(heddle.url + (path.startsWith('/connect') ? '' : '/api/v1') + path, init);
    const answer = await response.text();
    seen.set(`${seen.size}: ${method} ${path}`, JSON.stringify([...response.headers]) + answer);
    return { ok: response.ok, answer };
  }
  const names: Record<string, string[]> = {};
  const stored: string[] = [];
  async function store(collection: string, name: string, spec: object) {
    const { ok, answer } = await send('PUT', `/${collection}/${name}`, spec);
    expect.soft(ok, `${JSON.stringify(spec)} ${answer}`).toBe(true);
    (names[collection] ??= []).push(name);
    stored.push(...(JSON.stringify(spec).match(PLANTED) ?? []));
  }

  const marked = (schema: unknown) => JSON.stringify(schema ?? {}).includes('"format":"password"');
  const takers = Object.entries<Operation>(operations).filter(([, { body }]) => marked(body));
  expect(takers.map(([id]) => id).filter((id) => !/\.(create|put)$/.test(id))).toEqual([]);
  // What cannot be reached is tried again for some seconds, so these are waited for together.
  const slow: Promise<unknown>[] = [];
  for (const { collection, spec: schema } of resourceKinds) {
    for (const [index, { value, path }] of plantings(schema as SchemaNode).entries()) {
      const name = `${index}.${path.join('.')}`;
      const spec = { ...(value as object), name };
      await send('POST', `/${collection}`, { ...spec, unknown: true });
      await store(collection, name, spec);
      await store('templates', `${collection}.${name}`, { body: { ...spec, name: undefined } });
      await send('POST', `/templates/${collection}.${name}/render`, {});
      slow.push(send('POST', `/${collection}/${name}/test`, {}));
    }
  }
  expect(stored.length).toBeGreaterThan(100);

  const config = { url: telltale, tls: { cert: 'plain', key: '##innocent##' } };
  await store('templates', 'api', { body: { type: 'rest', config }, defaultValue: { innocent: secret() } });
  await store('systems', 'made', { template: { name: 'api', parameters: { innocent: secret() } } });
  await store('systems', 'made', {
    type: 'rest',
    config: { url: telltale, username: 'user', password: secret() },
  });
  await send('POST', '/systems/made/rollback', { revision: 2 });
  await store('systems', 'lake', { type: 'files', config: { root: 'lake' } });
  const {
    run,
    instance,
    name: task,
  } = await runTask(heddle, {
    source: { system: 'made', format: 'json', url: 'rows' },
    target: { system: 'lake', fileName: 'rows.csv' },
  });
  expect(run.error).toContain('401');
  const job = fixtures.sink(await fixtures.kafka.topic(), {
    config: { 'api.password': secret(), file: `/absent/jdbc:db://host?password=${secret()}` },
  });
  await store('jobs', job.name, job);
  await untilJob(heddle.api, job.name, { error: expect.stringContaining('absent') });
  for (const part of ['', '/config', '/status', '/tasks'])
    await send('GET', `/connect/default/connectors/${job.name}${part}`);
  const { token } = await heddle.api.call('issued-tokens.create', {
    body: { name: 'ci', service: 'ci' },
  });
  await new CheckedClient({ url: heddle.url, token }).call('session.get');

  const subjects: Partial<Record<string, string[]>> = {
    ...names,
    tasks: [task],
    history: [run.id],
    'task-instances': [instance.id],
  };
  const reads = Object.values<Operation>(operations).flatMap(({ method, path, stream, query }) => {
    if (method !== 'GET' || stream) return [];
    const all = query && 'limit' in query.properties ? '?limit=1000' : '';
    const named = path.includes('{') ? (subjects[path.split('/')[1]!] ?? []) : [''];
    return named.map((name) => fillPath(path, () => name) + all);
  });
  await Promise.all([...slow, pLimit(8).map(reads, (path) => send('GET', path))]);
  const file = join(folderWith(), 'backup');
  await writeBackup(heddle.settings, file);
  seen.set('the backup, and so the database', gunzipSync(readFileSync(file)).toString());
  seen.set('the log', heddle.logs.join());
  const authorization = `Bearer ${heddle.settings.HEDDLE_METRICS_TOKEN}`;
  seen.set(
    'the metrics',
    await (await fetch(`${heddle.url}/metrics`, { headers: { authorization } })).text(),
  );
  expect(seen.get('the metrics')).toContain(job.name);

  const leaks = [...seen].flatMap(([place, content]) => leaksIn(content).map((leak) => `${place}: ${leak}`));
  expect(leaks.slice(0, 60)).toEqual([]);
  const key = new SecretKey(heddle.settings.HEDDLE_SECRET_KEY!);
  const documents = await Promise.all(
    ['resources', 'revisions'].map((name) => heddle.db.collection(name).find().toArray()),
  );
  const opened = [...textsIn(documents)].map(([, sealed]) => key.open(sealed)).join();
  expect(stored.filter((one) => !opened.includes(one))).toEqual([]);
  expect([...seen.keys()].filter((place) => seen.get(place)!.includes(token))).toEqual([]);
});
