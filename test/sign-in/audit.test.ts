import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { HeddleClient } from '../../src/client/index.ts';
import type { AuditFilter } from '../../src/contract/audit.ts';
import { MASK } from '../../src/contract/fields.ts';
import { commandFor, folderWith } from '../cli/heddle-command.ts';
import { refusal, startHeddle, unique, useHeddle } from '../support/heddle.ts';
import { startHttpProxy } from '../support/proxy.ts';
import { clientOf } from '../support/sign-in.ts';
import { stack } from '../support/stack.ts';

const ADMIN_TOKEN = 'the-admin-token';
const now = new Date();
const heddle = useHeddle({ clock: { now: () => now }, settings: { HEDDLE_ADMIN_TOKEN: ADMIN_TOKEN } });
const entries = async (query: AuditFilter) =>
  (await heddle.api.call('audit.list', { query: { ...query, sort: 'date', limit: 1000 } })).items;
const trail = async () => JSON.stringify(await entries({}));

const database = (password: string, port = 1) => ({
  name: 'shop',
  type: 'postgres' as const,
  config: { host: '127.0.0.1', port, database: 'shop', user: 'etl', password },
});

it('records each change with its masked diff, and neither dry runs nor reads', async () => {
  const params = { name: 'shop' };
  await heddle.api.call('systems.create', { body: database('first-password'), query: { dryRun: true } });
  await heddle.api.call('systems.create', { body: database('first-password') });
  await refusal(heddle.api.call('systems.create', { body: database('first-password') }));
  await heddle.api.call('systems.put', { params, body: database('second-password', 2) });
  await heddle.api.call('systems.get', { params });
  await heddle.api.call('schedules.preview', { body: { cron: '0 * * * *' } });
  await heddle.api.call('systems.delete', { params });

  const found = await entries({ by: 'admin' });
  expect(found).toMatchObject([
    { action: 'systems.create', kind: 'System', name: 'shop', effect: 'create', outcome: 'SUCCEEDED' },
    { action: 'systems.create', name: 'shop', outcome: 'FAILED', code: 'already_exists', changes: [] },
    {
      request: 'PUT /api/v1/systems/shop',
      via: 'admin-token',
      address: '127.0.0.1',
      date: now.toISOString(),
    },
    { action: 'systems.delete', effect: 'delete' },
  ]);
  expect((await heddle.api.call('audit.get', { params: { id: found[2]!.id } })).changes).toEqual([
    { op: 'replace', path: '/config/password', from: MASK, to: MASK },
    { op: 'replace', path: '/config/port', from: 1, to: 2 },
  ]);
  expect(await trail()).not.toContain('-password');
  expect(await entries({ by: 'settings' })).toMatchObject([
    { action: 'internal', name: 'default', request: null },
  ]);
});

it('gives each resource of an apply its own entry', async () => {
  const schedule = (name: string) => ({ apiVersion: 'heddle/v1', kind: 'Schedule', name, cron: '0 * * * *' });
  const apply = (names: string[], dryRun = false) =>
    heddle.api.call('resources.apply', {
      body: { resources: names.map(schedule), set: 's', prune: true, dryRun },
    });
  await apply(['x'], true);
  await apply(['a', 'b']);
  await apply(['b']);
  const found = await entries({ action: 'resources' });
  expect(found.map(({ name, effect }) => `${effect} ${name}`)).toEqual(['create a', 'create b', 'delete a']);
});

it('says that a record was written, and never what it held', async () => {
  const topic = unique('audited');
  const params = { topic };
  await heddle.api.call('topics.create', { body: { topic, settings: { 'retention.ms': '60000' } } });
  onTestFinished(() => heddle.api.call('topics.delete', { params, query: { force: true } }));
  await heddle.api.call('records.produce', {
    params,
    body: { key: 'private key', value: { card: 'private' } },
  });
  expect(await entries({ name: topic })).toMatchObject([
    { action: 'topics.create', parameters: { settings: { 'retention.ms': '60000' } } },
    { action: 'records.produce', outcome: 'SUCCEEDED' },
  ]);
  expect(await trail()).not.toContain('private');
});

it("records a write through Connect's API before it is carried out", async () => {
  const worker = await startHttpProxy(stack().connectUrl);
  onTestFinished(() => worker.close());
  const name = unique('audited');
  onTestFinished(async () => {
    await fetch(`${stack().connectUrl}/connectors/${name}`, { method: 'DELETE' });
  });
  const seen = new Set<string>();
  worker.fault = async ({ path }, forward) => {
    if (path.endsWith('/validate'))
      for (const { outcome } of await entries({ action: 'connect' })) seen.add(outcome);
    // The connectors of other tests would be found, and recorded too.
    if (!path.startsWith('/connectors?')) return undefined;
    return { status: 200, body: { [name]: JSON.parse((await forward()).body)[name] } };
  };
  await heddle.api.call('engines.create', {
    body: { name: 'east', type: 'connect', config: { url: worker.url } },
  });
  const send = async (method: string, path: string, body: object) => {
    const headers = { authorization: `Basic ${btoa(`kcctl:${ADMIN_TOKEN}`)}` };
    return (
      await fetch(`${heddle.url}/connect/east/${path}`, { method, headers, body: JSON.stringify(body) })
    ).status;
  };
  const config = {
    'connector.class': 'FileStreamSink',
    topics: name,
    name,
    'db.password': 'connector-password',
  };
  expect(await send('PUT', 'connector-plugins/FileStreamSink/config/validate', config)).toBe(200);
  // Connect's API has no dry run, so asking for one must not hide the change.
  expect(await send('POST', 'connectors?dryRun=true', { name, config, initial_state: 'STOPPED' })).toBe(201);
  expect(seen).toContain('UNKNOWN');
  const found = await entries({ action: 'connect' });
  expect(found).toMatchObject([
    { by: 'admin', request: 'POST /connect/east/connectors', kind: 'Job', effect: 'create' },
  ]);
  expect(found[0]!.changes).toContainEqual({ op: 'add', path: '/connectorConfig/db.password', to: MASK });
  expect(await trail()).not.toContain('-password');
});

it('counts every refusal, in a bounded number of entries for strangers', async () => {
  const user = await clientOf(heddle, '=1+1');
  for (let tries = 0; tries < 2; tries++)
    await refusal(user.call('systems.create', { body: database('refused-password') }));
  const stranger = new HeddleClient({ url: heddle.url, token: 'a-mistyped-token' });
  for (let n = 0; n < 50; n++) await refusal(stranger.call('jobs.get', { params: { name: `job-${n}` } }));

  expect(await entries({ by: '=1+1', outcome: 'REFUSED' })).toMatchObject([
    { action: 'systems.create', code: 'forbidden', count: 2, via: 'token', tokenId: expect.any(String) },
  ]);
  const flood = await entries({ by: 'anonymous' });
  expect(flood.map(({ count }) => count)).toEqual([...Array(30).fill(1), 20]);
  expect(flood[0]).toMatchObject({ action: 'jobs.get', name: 'job-0', reason: 'The token is not valid.' });
  expect(await heddle.metrics()).toContain('heddle_refusals_total{code="unauthenticated"} 50');
  expect(await trail()).not.toMatch(/mistyped|refused-password/);
});

it('is searched and exported with the CLI, and text stays text', async () => {
  const cli = commandFor(heddle);
  const admin = { env: { HEDDLE_TOKEN: ADMIN_TOKEN } };
  expect((await cli('get audit -q CONFIG/PORT --action systems.put', admin)).stdout).toMatch(
    /admin +systems\.put +shop +SUCCEEDED/,
  );
  for (const query of [{ q: '.*.*' }, { action: 'system' }, { by: '$ne' }, { to: '2000-01-01T00:00:00Z' }])
    expect(await entries(query)).toEqual([]);

  const folder = folderWith();
  const exported = async (name: string) => {
    await cli.json(['audit', 'export', '--by', '=1+1', '-f', join(folder, name)], admin);
    return readFileSync(join(folder, name), 'utf8').trim().split('\n');
  };
  expect((await exported('a.jsonl')).map((line) => JSON.parse(line))).toEqual(await entries({ by: '=1+1' }));
  const [header, row] = await exported('a.csv');
  expect([header!.split(',')[2], row!.split(',')[2]]).toEqual(['by', `"'=1+1"`]);
});

it('removes what is older than it is kept for', async () => {
  const later = new Date(now.getTime() + 2 * 86_400_000);
  await heddle.stop({ keepData: true });
  const settings = { ...heddle.settings, HEDDLE_AUDIT_DAYS: '1' };
  Object.assign(heddle, await startHeddle({ clock: { now: () => later }, settings }));
  await heddle.api.call('schedules.delete', { params: { name: 'b' } });
  await expect.poll(() => entries({ to: now.toISOString() })).toEqual([]);
  expect(await entries({ by: 'admin' })).toMatchObject([{ action: 'schedules.delete' }]);
});
