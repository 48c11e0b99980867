import { describe, expect, it, onTestFinished } from 'vitest';
import { startHeddle, useHeddle } from '../support/heddle.ts';
import { addChannel, addRule, fastClock, outage, setSystem, startReceiver } from './fixtures.ts';

const clock = fastClock();
const heddle = useHeddle({ kafka: false, clock, settings: { HEDDLE_PUBLIC_URL: 'https://heddle.test/' } });
const channelOf = (name: string) => heddle.api.call('alert-channels.get', { params: { name } });

describe('a webhook', () => {
  it('is told once of the firing and once of the clearing, while another channel hangs', async () => {
    const [receiver, stuck] = [await startReceiver(), await startReceiver()];
    stuck.answer = () => new Promise(() => {});
    const channels = [
      await addChannel(heddle, stuck.url),
      await addChannel(heddle, `${receiver.url}/hook?k=1`),
    ];
    const rule = await outage(heddle, { channels, severity: 'critical', labels: { team: 'data' } });
    await expect.poll(receiver.events).toEqual(['fired']);
    await setSystem(heddle, rule.system, 'up');
    await expect.poll(receiver.events).toEqual(['fired', 'resolved']);

    const [alert] = await rule.alerts();
    expect(receiver.posts[0]).toMatchObject({ path: '/hook?k=1', body: { apiVersion: 'heddle/v1' } });
    expect(receiver.taken[1]).toMatchObject({
      id: alert!.id,
      rule: rule.name,
      severity: 'critical',
      subject: { source: 'kafka', system: rule.system },
      labels: { team: 'data' },
      resolution: 'cleared',
      url: 'https://heddle.test/alerts',
    });
    expect(await channelOf(channels[0]!)).toMatchObject({ waiting: 2, lastSuccess: null });
  });

  it('gets what it missed while it was failing, in order, and no sooner than it asked', async () => {
    const receiver = await startReceiver();
    receiver.answer = () => ({ status: 429, headers: { 'retry-after': '600' } });
    const channel = await addChannel(heddle, receiver.url);
    const rule = await outage(heddle, { channels: [channel] });
    await expect
      .poll(() => channelOf(channel))
      .toMatchObject({ error: expect.stringContaining('answered 429') });
    expect(await heddle.metrics()).toContain(`heddle_alert_channel_up{channel="${channel}"} 0`);

    receiver.answer = () => ({ status: 200 });
    await expect.poll(rule.alerts).toMatchObject([{ notifications: [{ attempts: 1 }] }]);
    clock.skip(300);
    await setSystem(heddle, rule.system, 'up');
    await expect.poll(() => channelOf(channel)).toMatchObject({ waiting: 2 });
    expect(receiver.posts).toHaveLength(1);
    clock.skip(300);
    await expect.poll(receiver.events).toEqual(['fired', 'resolved']);
    await expect.poll(() => channelOf(channel)).toMatchObject({ waiting: 0, error: null });
  });

  it('loses only the notification whose content it refuses', async () => {
    const receiver = await startReceiver();
    receiver.answer = () => ({ status: 503, headers: { 'retry-after': '600' } });
    const channel = await addChannel(heddle, receiver.url);
    const bad = await outage(heddle, { channels: [channel] });
    const good = await addRule(heddle, { condition: bad.spec.condition, channels: [channel] });
    await expect.poll(() => channelOf(channel)).toMatchObject({ waiting: 2, error: expect.any(String) });
    receiver.answer = ({ body }) => ({
      status: body.alerts.some(({ rule }) => rule === bad.name) ? 400 : 200,
    });
    await expect.poll(() => (clock.skip(30), receiver.taken)).toMatchObject([{ rule: good.name }]);
    expect(await bad.alerts()).toMatchObject([{ notifications: [{ status: 'FAILED' }] }]);
  });

  it('is given up on a day after the alert has ended, and never while it fires', async () => {
    const receiver = await startReceiver();
    receiver.answer = () => ({ status: 404 });
    const channels = [await addChannel(heddle, receiver.url)];
    const ended = await outage(heddle, { channels });
    const firing = await addRule(heddle, { condition: ended.spec.condition, channels });
    await heddle.api.call('alert-rules.delete', { params: { name: ended.name } });
    await expect.poll(ended.alerts).toMatchObject([{ resolution: 'withdrawn' }]);
    await expect.poll(firing.alerts).toMatchObject([{ state: 'FIRING' }]);
    clock.skip(86_401);
    await expect
      .poll(ended.alerts)
      .toMatchObject([{ notifications: [{ status: 'FAILED' }, { status: 'FAILED' }] }]);

    const repaired = await startReceiver();
    const body = { type: 'webhook' as const, config: { url: repaired.url } };
    await heddle.api.call('alert-channels.put', { params: { name: channels[0]! }, body });
    await expect.poll(() => repaired.taken).toMatchObject([{ rule: firing.name, event: 'fired' }]);
  });

  it('hears nothing of a silenced alert until the silence is ended', async () => {
    const receiver = await startReceiver();
    const channels = [await addChannel(heddle, receiver.url)];
    const { id } = await heddle.api.call('silences.create', {
      body: { subject: { system: 'system-*' }, seconds: 600 },
    });
    const rule = await outage(heddle, { channels });
    expect(await rule.alerts()).toMatchObject([{ silenced: true, notifications: [] }]);
    await heddle.api.call('silences.delete', { params: { id } });
    await expect.poll(receiver.events).toEqual(['fired']);
  });
});

describe('several servers on one database', () => {
  it('tell each event once, through a stop in the middle of a request and a restart of all', async () => {
    const receiver = await startReceiver();
    const first = await startHeddle({ kafka: false });
    const stopped = new Promise<void>((resolve) => {
      receiver.answer = async () => {
        receiver.answer = () => ({ status: 200 });
        resolve(first.stop({ keepData: true }));
        await expect.poll(() => fetch(`${first.url}/healthz`).then(Boolean, () => false)).toBe(false);
        return { status: 200 };
      };
    });
    const channels = [await addChannel(first, receiver.url)];
    await setSystem(first, 'far', 'down');
    await addRule(first, { condition: { type: 'unreachable' }, channels });
    await stopped;

    const join = () => startHeddle({ kafka: false, settings: first.settings });
    const [second, third] = await Promise.all([join(), join()]);
    onTestFinished(async () => {
      await second.stop({ keepData: true });
      await third.stop();
    });
    await setSystem(second, 'far', 'up');
    await expect.poll(receiver.events).toEqual(['fired', 'resolved']);
    await setSystem(third, 'far', 'down');
    await expect.poll(receiver.events).toEqual(['fired', 'resolved', 'fired']);
    expect((await third.api.call('alerts.list', { query: { state: ['FIRING', 'RESOLVED'] } })).total).toBe(2);
  });
});
