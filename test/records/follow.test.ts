import { describe, expect, it, onTestFinished } from 'vitest';
import type { FollowEvent, FollowQuery } from '../../src/contract/schemas/records.ts';
import { refusal, unique, useHeddle } from '../support/heddle.ts';
import { startTcpProxy } from '../support/proxy.ts';
import { stack } from '../support/stack.ts';
import { plain, useTopics } from './topics.ts';

const heddle = useHeddle();
const { cluster, newTopic } = useTopics();

/** Resolves once the stream has started. */
async function follow(topic: string, query: FollowQuery = {}) {
  const stop = new AbortController();
  onTestFinished(() => stop.abort());
  const stream = heddle.api.stream('records.follow', { params: { topic }, query, signal: stop.signal });
  expect((await stream.next()).value).toEqual({ event: 'start' });
  const events: FollowEvent[] = [];
  const ended = (async () => {
    for await (const event of stream) events.push(event);
  })().catch(() => {});
  const lines = () =>
    events.map((event) =>
      event.event === 'notice' ? event.message : event.event === 'record' && event.value,
    );
  return { lines, ended, stop: () => stop.abort() };
}

describe('following a topic', () => {
  it('gives each new record that matches, once and in order', async () => {
    const topic = await newTopic([plain('keep old')]);
    const { lines } = await follow(topic, { q: 'keep' });
    const values = Array.from({ length: 1500 }, (_, n) => `${n % 3 ? 'keep' : 'drop'} ${n}`);
    await cluster.produce(
      topic,
      values.map((value) => plain(value)),
    );
    await expect.poll(lines).toEqual(values.filter((value) => value.startsWith('keep')));
  });

  it('starts with the last few records, the oldest or an offset', async () => {
    const topic = await newTopic(['a', 'b', 'c'].map((value) => plain(value)));
    const streams = await Promise.all([
      follow(topic, { last: 2 }),
      follow(topic, { from: 'oldest' }),
      follow(topic, { offset: 2 }),
    ]);
    await cluster.produce(topic, [plain('d')]);
    await expect.poll(() => streams.map(({ lines }) => lines().join(''))).toEqual(['bcd', 'abcd', 'cd']);
  });

  it('reads a partition that is added later from its start, and ends when the topic is deleted', async () => {
    const topic = await newTopic();
    const { lines, ended } = await follow(topic);
    await cluster.growTopic(topic, 2);
    await cluster.produce(topic, [plain('new partition', { partition: 1 })]);
    await expect.poll(() => lines()).toContain('new partition');
    await cluster.deleteTopic(await cluster.topic(topic));
    await ended;
    expect(lines().at(-1)).toContain('was deleted');
  });

  it('waits out an outage, says so, and misses nothing', async () => {
    const [topic, system] = [await newTopic(), unique('system')];
    const point = (brokers: string[]) =>
      heddle.api.call('systems.put', {
        params: { name: system },
        body: { type: 'kafka', config: { brokers } },
      });
    await point(stack().kafkaBrokers);
    const { lines } = await follow(topic, { system });
    const dead = await startTcpProxy(0);
    onTestFinished(() => dead.close());
    dead.setDown(true);
    await point([`127.0.0.1:${dead.port}`]);
    await expect.poll(() => lines().length).toBe(1);
    await cluster.produce(topic, [plain('meanwhile')]);
    await point(stack().kafkaBrokers);
    await expect
      .poll(() => new Set(lines().slice(1)))
      .toEqual(new Set(['The topic can be read again.', 'meanwhile']));
  });

  it('refuses an unknown topic and a bad filter before the stream starts', async () => {
    expect((await refusal(follow(unique('absent')))).status).toBe(404);
    expect((await refusal(follow(await newTopic(), { where: ['?'] }))).status).toBe(400);
  });

  it('refuses more than 50 followers until one leaves', async () => {
    const topic = await newTopic();
    const streams: Awaited<ReturnType<typeof follow>>[] = [];
    await expect.poll(async () => streams.push(await follow(topic)), { interval: 1 }).toBe(50);
    expect((await refusal(follow(topic))).status).toBe(429);
    streams[0]!.stop();
    await expect.poll(() => follow(topic)).toBeDefined();
  });
});
