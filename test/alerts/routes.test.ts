import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { parseAllDocuments } from 'yaml';
import type { AlertChannelSpec } from '../../src/contract/alerts/channel.ts';
import type { NewSilence } from '../../src/contract/alerts/silence.ts';
import { MASK } from '../../src/contract/fields.ts';
import { packagePath } from '../../src/platform/package-files.ts';
import { refusal, unique, useHeddle } from '../support/heddle.ts';
import { addChannel, addRule, outage, startReceiver } from './fixtures.ts';

const heddle = useHeddle({ kafka: false });
const paths = async (request: Promise<unknown>) => (await refusal(request)).errors?.map(({ path }) => path);
const put = (name: string, config: AlertChannelSpec['config']) =>
  heddle.api.call('alert-channels.put', { params: { name }, body: { type: 'webhook', config } });
const test = (name: string) => heddle.api.call('alert-channels.test', { params: { name } });

describe('a channel', () => {
  it('sends its secrets and shows none, even when the receiver quotes them', async () => {
    const receiver = await startReceiver();
    receiver.answer = ({ path }) => ({ status: 404, body: `Cannot POST ${path}` });
    const name = unique('channel');
    const config = {
      url: `${receiver.url}/hidden-path`,
      token: 'hidden-token',
      headers: { 'X-Key': 'hidden-key' },
    };
    const read = await put(name, config);
    expect(read).toMatchObject({ config: { url: MASK, token: MASK }, host: new URL(receiver.url).host });
    expect((await put(name, read.config)).revision).toBe(1);

    const result = await test(name);
    expect(result).toMatchObject({
      passed: false,
      checks: [{ detail: expect.stringContaining('answered 404') }],
    });
    expect(receiver.posts).toMatchObject([
      { path: '/hidden-path', headers: { authorization: 'Bearer hidden-token', 'x-key': 'hidden-key' } },
    ]);
    const stored = (await heddle.db.collections()).map((collection) => collection.find().toArray());
    const shown = [
      heddle.api.call('alert-channels.list'),
      heddle.api.call('resources.export'),
      heddle.metrics(),
    ];
    expect(JSON.stringify([result, heddle.logs, await Promise.all([...stored, ...shown])])).not.toContain(
      'hidden-',
    );
  });

  it('does not take a stored token to another host', async () => {
    const name = unique('channel');
    await put(name, { url: 'http://127.0.0.1:1/a', token: 'secret' });
    expect((await put(name, { url: 'http://127.0.0.1:1/b', token: MASK })).revision).toBe(2);
    expect(await paths(put(name, { url: 'http://127.0.0.1:2/b', token: MASK }))).toEqual(['/config/token']);
  });

  it.each([
    [{ url: 'hooks.test/abc' }, '/config/url'],
    [{ url: MASK }, '/config/url'],
    [{ url: 'http://127.0.0.1:1', headers: { key: 'two\nlines' } }, '/config/headers/key'],
  ])('refuses %j', async (config, path) => {
    expect(await paths(put(unique('channel'), config))).toEqual([path]);
  });

  it("passes on Slack's word for a refusal", async () => {
    const receiver = await startReceiver();
    receiver.answer = () => ({ status: 410, body: 'channel_is_archived' });
    const { checks } = await test(await addChannel(heddle, receiver.url, 'slack'));
    expect(checks[0]!.detail).toBe(`Slack at ${receiver.url} answered 410: channel_is_archived.`);
  });
});

describe('a rule', () => {
  it('needs a limit for lag, and channels that exist and go on existing', async () => {
    expect(await paths(addRule(heddle, { condition: { type: 'consumer-lag' } }))).toEqual(['/condition']);
    const condition = { type: 'job-failed' } as const;
    expect(await paths(addRule(heddle, { condition, channels: ['nowhere'] }))).toEqual(['/channels/0']);
    const name = await addChannel(heddle, 'http://127.0.0.1:1');
    await addRule(heddle, { condition, channels: [name] });
    expect((await refusal(heddle.api.call('alert-channels.delete', { params: { name } }))).status).toBe(409);
  });

  it('has its alerts counted, found and sorted, until it is switched off', async () => {
    const { name, spec, system, alerts } = await outage(heddle, { severity: 'info' });
    await addRule(heddle, { condition: spec.condition, forSeconds: 3600 });
    const list = async (query: object) =>
      (await heddle.api.call('alerts.list', { query })).items.map(
        ({ severity, state }) => `${severity} ${state}`,
      );
    await expect.poll(() => list({ system, sort: 'severity' })).toEqual(['warning PENDING', 'info FIRING']);
    expect(await list({ q: system.toUpperCase(), state: ['FIRING'] })).toEqual(['info FIRING']);
    expect(await list({ topic: system })).toEqual([]);
    expect(await heddle.api.call('alert-rules.get', { params: { name } })).toMatchObject({
      firing: 1,
      pending: 0,
    });
    expect(await heddle.metrics()).toContain(
      `heddle_alerts{rule="${name}",severity="info",state="FIRING"} 1`,
    );

    await heddle.api.call('alert-rules.put', { params: { name }, body: { ...spec, disabled: true } });
    await expect.poll(() => list({ system })).toEqual(['warning PENDING']);
    const params = { id: (await alerts())[0]!.id };
    expect(await heddle.api.call('alerts.get', { params })).toMatchObject({ resolution: 'withdrawn' });
  });
});

describe('a silence', () => {
  it.each<[NewSilence, string]>([
    [{ seconds: 60 }, '/rule'],
    [{ rule: '*' }, '/endDate'],
    [{ rule: '*', seconds: 60, endDate: '2999-01-01T00:00:00Z' }, '/endDate'],
    [{ rule: '*', endDate: '2001-01-01T00:00:00Z' }, '/endDate'],
    [{ rule: '*', endDate: '2999-01-01T00:00:00Z' }, '/endDate'],
    [{ rule: '*', seconds: 60, startDate: '2016-12-31T23:59:60Z' }, '/startDate'],
  ])('is refused as %j', async (body, path) => {
    expect(await paths(heddle.api.call('silences.create', { body }))).toEqual([path]);
  });

  it('covers nothing before its start, and stays listed after its end', async () => {
    const rule = await outage(heddle, {});
    const startDate = new Date(Date.now() + 3_600_000).toISOString();
    const { id } = await heddle.api.call('silences.create', {
      body: { rule: rule.name, startDate, seconds: 60 },
    });
    expect((await heddle.api.call('silences.list')).items).toMatchObject([{ id, state: 'SCHEDULED' }]);
    expect(await rule.alerts()).toMatchObject([{ silenced: false }]);
    await heddle.api.call('silences.delete', { params: { id } });
    expect((await heddle.api.call('silences.list', { query: { state: ['ENDED'] } })).items).toMatchObject([
      { id },
    ]);
    expect((await refusal(heddle.api.call('silences.delete', { params: { id: 'none' } }))).status).toBe(404);
  });
});

it('accepts the example in docs/alerts.md, as a dry run', async () => {
  const [, example] = /```yaml\n(.*?)```/s.exec(readFileSync(packagePath('docs', 'alerts.md'), 'utf8'))!;
  const resources = parseAllDocuments(example!).map((document) => document.toJS());
  const { items } = await heddle.api.call('resources.apply', { body: { resources, dryRun: true } });
  expect(items.map(({ action }) => action)).toEqual(['create', 'create', 'create']);
});
