import { readFileSync } from 'node:fs';
import { get } from 'node:https';
import { join } from 'node:path';
import { afterAll, beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { HeddleClient } from '../../src/client/index.ts';
import { commandFor, folderWith } from '../cli/heddle-command.ts';
import { button, cells, confirm, textbox } from '../console/page-helpers.ts';
import { makeCertificates } from '../kafka/secured.ts';
import { accessibilityViolations, useBrowser } from '../support/browser.ts';
import { refusal, startHeddle, useHeddle } from '../support/heddle.ts';
import { startProvider, startReverseProxy, Visitor } from './provider.ts';

const ADMIN_TOKEN = 'the-admin-token';
const HOUR_MS = 3_600_000;

let ahead = 0;
const clock = { now: () => new Date(Date.now() + ahead) };
const proxy = await startReverseProxy();
const provider = await startProvider(proxy.url);
const heddle = useHeddle({
  kafka: false,
  clock,
  settings: {
    ...provider.settings,
    HEDDLE_ADMIN_TOKEN: ADMIN_TOKEN,
    HEDDLE_METRICS_TOKEN: 'the-metrics-token',
    HEDDLE_TRUSTED_PROXIES: '127.0.0.0/8',
  },
});
beforeEach(() => {
  proxy.route.upstream = heddle.url;
  // Each test has its own minute of attempts.
  ahead += 61_000;
});
afterAll(() => [proxy, provider].forEach((server) => server.close()));

function account(id: string, roles: string[] = [], claims = {}) {
  provider.accounts[id] = {
    email: `${id}@example.invalid`,
    email_verified: true,
    realm: { roles },
    ...claims,
  };
  return id;
}

async function signedIn(id: string) {
  const visitor = new Visitor(proxy.url);
  expect(await visitor.signIn(id)).toBe('/');
  return visitor;
}

const withToken = (token: string) => new HeddleClient({ url: proxy.url, token });
const lastSignIn = async () =>
  (await heddle.api.call('audit.list', { query: { action: 'sign-in' } })).items[0];

describe('single sign-on', () => {
  it('says so while the provider is down, and works once it is back', async () => {
    provider.state.down = true;
    expect(await new Visitor(proxy.url).finish(`${proxy.url}/auth/login`)).toBe('/?signInError=unavailable');
    provider.state.down = false;
    await signedIn(account('first'));
  });

  it('gives a session that writes only from its own pages, and ends by sign-out or by age', async () => {
    const visitor = new Visitor(proxy.url);
    const back = await visitor.fetch(
      await visitor.authorize(account('one', ['data', 'ops']), '/jobs?q=a%20b'),
    );
    expect(back.headers.get('location')).toBe(`${proxy.url}/jobs?q=a%20b`);
    expect(back.headers.getSetCookie()[0]).toMatch(
      /^heddle_session=[\w-]{43}; Max-Age=43200; Path=\/heddle; HttpOnly; SameSite=Lax$/,
    );
    const identity = { name: 'one@example.invalid', groups: ['data', 'ops'], via: 'session', admin: false };
    expect((await visitor.api('/session')).body).toEqual(identity);
    expect(await lastSignIn()).toMatchObject({ by: identity.name, outcome: 'SUCCEEDED' });
    expect((await visitor.api('/audit')).status).toBe(403);

    const write = async (headers: Record<string, string>) =>
      (await visitor.api('/tokens', 'POST', { name: 'x' }, headers)).status;
    const basic = `Basic ${btoa(`any:${ADMIN_TOKEN}`)}`;
    const foreign: Record<string, string>[] = [
      { origin: provider.url },
      { origin: 'null' },
      { 'sec-fetch-site': 'same-site' },
      { 'sec-fetch-site': 'cross-site' },
    ];
    for (const headers of foreign) {
      expect(await write(headers)).toBe(403);
      expect(await write({ ...headers, authorization: basic })).toBe(403);
    }
    expect(await write({})).toBe(403);
    expect(await write({ authorization: basic })).toBe(201);
    expect(await write({ 'sec-fetch-site': 'same-origin' })).toBe(201);

    const cookie = visitor.cookies.get('heddle_session')!;
    expect(
      JSON.stringify([await heddle.db.collection('sessions').find().toArray(), heddle.logs]),
    ).not.toContain(cookie);
    expect((await visitor.api('/session', 'DELETE')).status).toBe(204);
    expect(visitor.cookies.has('heddle_session')).toBe(false);
    visitor.cookies.set('heddle_session', cookie);
    expect((await visitor.api('/session')).body.detail).toBe('The session has ended.');

    const again = await signedIn('one');
    ahead += 12 * HOUR_MS;
    expect((await again.api('/session')).status).toBe(401);
  });

  it('refuses an answer that is not the one this browser asked for', async () => {
    const refused = '/?signInError=unauthenticated';
    const tampered = (key: string) => (url: URL) => {
      url.searchParams.set(key, 'x'.repeat(43));
      return url;
    };
    const visitor = new Visitor(proxy.url);
    account('two');
    for (const [key, reason] of Object.entries({
      state: 'state',
      nonce: 'nonce',
      code_challenge: 'invalid_grant',
    })) {
      expect(await visitor.finish(await visitor.authorize('two', '/', tampered(key)))).toBe(refused);
      expect(await lastSignIn()).toMatchObject({
        outcome: 'REFUSED',
        reason: expect.stringContaining(reason),
      });
    }
    const callback = await visitor.authorize('two');
    expect(await new Visitor(proxy.url).finish(callback)).toBe(refused);
    ahead += 11 * 60_000;
    expect(await visitor.finish(callback)).toBe(refused);
    expect(await new Visitor(proxy.url).signIn('nobody')).toBe(refused);
    expect(visitor.cookies.has('heddle_session')).toBe(false);

    const pending = await visitor.authorize('two');
    for (let guess = 0; guess < 10; guess++)
      await visitor.finish(pending.replace('state=', `state=${guess}`));
    expect(await visitor.finish(pending)).toBe('/?signInError=too_many_requests');
    ahead += 61_000;
    expect(await visitor.finish(pending)).toBe('/');
  });

  it('keeps a name for the first account that had it, until an admin forgets that', async () => {
    const holder = await signedIn(account('three'));
    const { token } = (await holder.api('/tokens', 'POST', { name: 'old' })).body;
    account('successor', [], { email: 'three@example.invalid' });
    expect(await new Visitor(proxy.url).signIn('successor')).toBe('/?signInError=forbidden');
    await commandFor(proxy).json('user forget three@example.invalid', { env: { HEDDLE_TOKEN: ADMIN_TOKEN } });
    await signedIn('successor');
    expect((await holder.api('/session')).status).toBe(401);
    expect((await refusal(withToken(token).call('session.get'))).detail).toContain('revoked');
  });
});

describe('API tokens', () => {
  it("are stored hashed, follow their owner's groups, expire, and take their offspring with them", async () => {
    const owner = await signedIn(account('four', ['data']));
    const { token, id, expireDate } = (await owner.api('/tokens', 'POST', { name: 'laptop', days: 2 })).body;
    const api = withToken(token);
    expect(await api.call('session.get')).toMatchObject({
      name: 'four@example.invalid',
      groups: ['data'],
      admin: false,
    });
    await signedIn(account('four', ['interns']));
    expect((await api.call('session.get')).groups).toEqual(['interns']);
    expect(
      (await refusal(api.call('issued-tokens.create', { body: { name: 'a', service: 'b' } }))).status,
    ).toBe(403);
    expect((await refusal(api.call('tokens.create', { body: { name: 'a', days: 367 } }))).status).toBe(422);

    const child = await api.call('tokens.create', { body: { name: 'child' } });
    const grandchild = await withToken(child.token).call('tokens.create', { body: { name: 'grandchild' } });
    expect(grandchild.expireDate).toBe(expireDate);
    const { items } = await api.call('tokens.list', { query: { sort: 'name' } });
    expect(items.map(({ name, lastUseDate }) => [name, lastUseDate !== null])).toEqual([
      ['child', true],
      ['grandchild', false],
      ['laptop', true],
    ]);
    const stored = await Promise.all(
      ['tokens', 'audit'].map((name) => heddle.db.collection(name).find().toArray()),
    );
    expect(JSON.stringify([stored, items, heddle.logs])).not.toContain(token.slice(7));

    expect((await (await signedIn(account('five'))).api(`/tokens/${id}`, 'DELETE')).status).toBe(404);
    await api.call('tokens.revoke', { params: { id: child.id } });
    expect((await refusal(withToken(grandchild.token).call('session.get'))).detail).toContain('revoked');
    ahead += 48 * HOUR_MS;
    expect((await refusal(api.call('session.get'))).detail).toContain(`expired at ${expireDate}`);
  });

  it('are made for a service with the CLI, whose name then submits its runs', async () => {
    const cli = commandFor(proxy);
    const admin = { env: { HEDDLE_TOKEN: ADMIN_TOKEN } };
    const { stdout } = await cli('token create deploys --service ci --days 7', admin);
    const service = { env: { HEDDLE_TOKEN: stdout.trim() } };
    const { token, ...identity } = await cli.json('whoami', service);
    expect(identity).toEqual({ name: 'service:ci', groups: [], via: 'token', admin: false });
    expect((await cli('get tokens', admin)).stdout).toMatch(/deploys +service:ci +ACTIVE/);

    await heddle.api.call('tasks.create', { body: { name: 'outside', type: 'external' } });
    const api = withToken(service.env.HEDDLE_TOKEN);
    const start = () => api.call('tasks.startStep', { params: { name: 'outside' } });
    expect((await refusal(start())).status).toBe(403);
    await heddle.api.call('grants.create', {
      body: { name: 'ci', role: 'operator', namespaces: ['*'], users: ['service:ci'] },
    });
    await start();
    expect((await heddle.api.call('history.list')).items).toMatchObject([{ submitBy: 'service:ci' }]);

    const metrics = (bearer: string) =>
      fetch(`${proxy.url}/metrics`, { headers: { authorization: `Bearer ${bearer}` } });
    for (const bearer of ['', ADMIN_TOKEN]) expect((await metrics(bearer)).status).toBe(401);
    expect((await refusal(withToken('the-metrics-token').call('session.get'))).status).toBe(401);
    const text = await (await metrics('the-metrics-token')).text();
    expect(text).toContain(
      `heddle_service_token_expiry_timestamp_seconds{service="ci",name="deploys",id="${token.id}"}`,
    );
    expect(text).toMatch(/^heddle_sign_ins_total \d+$/m);

    expect(await cli(['token', 'revoke', 'absent', token.id], admin)).toMatchObject({
      code: 1,
      stdout: `Revoked token ${token.id}\n`,
      stderr: expect.stringContaining('absent'),
    });
    expect(await cli('whoami', service)).toMatchObject({
      stdout: '',
      stderr: expect.stringContaining('revoked'),
    });
  });

  it('still work from an address that has guessed too often, while the admin token does not', async () => {
    const { token } = await heddle.api.call('tokens.create', { body: { name: 'spare' } });
    const status = async (bearer: string, address = '192.0.2.1') => {
      const headers = { authorization: `Bearer ${bearer}`, 'x-forwarded-for': address };
      return (await fetch(`${proxy.url}/api/v1/session`, { headers })).status;
    };
    for (let repeat = 0; repeat < 12; repeat++) expect(await status('stale')).toBe(401);
    for (let guess = 0; guess < 9; guess++) expect(await status(`guess-${guess}`)).toBe(401);
    expect([await status('another'), await status(ADMIN_TOKEN)]).toEqual([429, 429]);
    expect([await status(token), await status(ADMIN_TOKEN, '192.0.2.2')]).toEqual([200, 200]);
    ahead += 61_000;
    expect(await status(ADMIN_TOKEN)).toBe(200);
  });
});

it('a second server, with TLS and another admin token, knows the sessions but not what the old token made', async () => {
  const { ca, server } = makeCertificates(folderWith());
  const cookie = `heddle_session=${(await signedIn(account('six'))).cookies.get('heddle_session')}`;
  const { token } = await heddle.api.call('tokens.create', { body: { name: 'of-the-old-admin' } });
  const files = folderWith(server);
  const settings = {
    ...heddle.settings,
    HEDDLE_ADMIN_TOKEN: 'a-new-admin-token',
    HEDDLE_TRUSTED_PROXIES: '',
    HEDDLE_TLS_CERT_FILE: join(files, 'cert'),
    HEDDLE_TLS_KEY_FILE: join(files, 'key'),
  };
  const second = await startHeddle({ kafka: false, clock, settings });
  onTestFinished(() => second.stop({ keepData: true }));
  const status = (headers: Record<string, string>) =>
    new Promise((resolve, reject) => {
      get(`${second.url}/api/v1/session`, { ca, headers, agent: false }, (answer) =>
        resolve(answer.resume().statusCode),
      ).on('error', reject);
    });
  expect(await status({ cookie })).toBe(200);
  expect(await status({ authorization: `Bearer ${token}`, 'x-forwarded-for': '192.0.2.3' })).toBe(401);
  await expect
    .poll(async () => (await heddle.api.call('audit.list', { query: { limit: 1 } })).items)
    .toMatchObject([{ outcome: 'REFUSED', address: '127.0.0.1' }]);
});

describe('the console under a base path', () => {
  const open = useBrowser();

  it('signs in at the provider, makes a token, exports the audit trail and signs out', async () => {
    proxy.route.strips = true;
    await heddle.api.call('grants.create', {
      body: { name: 'admins', role: 'admin', namespaces: ['*'], groups: ['platform'] },
    });
    const page = await open(`${proxy.url}/tokens?tab=own`);
    await page.getByRole('link', { name: 'Continue with single sign-on' }).click();
    await page.getByLabel('Account').fill(account('seven', ['platform']));
    await page.keyboard.press('Enter');
    await button(page, 'New token').click();
    expect(page.url()).toBe(`${proxy.url}/tokens?tab=own`);
    expect(await page.evaluate('document.cookie')).toBe('');
    await textbox(page, 'Name').fill('from-the-console');
    await button(page, 'Create').click();
    const token = await page.getByRole('group', { name: 'The token' }).innerText();
    expect((await withToken(token).call('session.get')).name).toBe('seven@example.invalid');
    await confirm(page, 'Done');
    await button(page, 'Revoke from-the-console').click();
    await confirm(page, 'Revoke');
    await expect.poll(async () => (await cells(page, 'Tokens'))[0]?.[2]).toBe('Revoked');

    await page.goto(`${proxy.url}/audit?by=seven@example.invalid`);
    await button(page, 'tokens.create').waitFor();
    const actions = (await cells(page, 'Entries')).map((row) => row[2]);
    expect(actions).toEqual(['tokens.revoke', 'tokens.create', 'sign-in']);
    const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'CSV').click()]);
    expect(
      readFileSync(await download.path(), 'utf8')
        .trim()
        .split('\n'),
    ).toHaveLength(4);
    await button(page, 'tokens.create').click();
    await page.getByRole('dialog').getByText('from-the-console').waitFor();
    expect(await accessibilityViolations(page)).toEqual([]);
    await page.keyboard.press('Escape');

    await button(page, 'Signed in as seven@example.invalid').click();
    await page.getByRole('menuitem', { name: 'Sign out' }).click();
    await page.getByRole('link', { name: 'Continue with single sign-on' }).waitFor();
    expect(await heddle.db.collection('sessions').countDocuments({ user: 'seven@example.invalid' })).toBe(0);
    expect(proxy.route.strays).toEqual([]);
    expect((await withToken('').call('server.openapi')).servers).toEqual([{ url: '/heddle/api/v1' }]);
  });
});
