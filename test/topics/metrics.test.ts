import { spawnSync } from 'node:child_process';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { useKafka } from '../kafka/fixtures.ts';
import { refusal, startHeddle, unique, useHeddle } from '../support/heddle.ts';
import { startTcpProxy } from '../support/proxy.ts';
import { stack, tool } from '../support/stack.ts';

const kafka = useKafka();
const heddle = useHeddle();
const group = unique('a "quoted" \\ group');
const groupLabel = `consumergroup=${JSON.stringify(group)}`;
let topic: string;

const linesOf = (text: string, name: string) => text.split('\n').filter((line) => line.includes(`"${name}"`));

async function another(settings: Record<string, string>) {
  const server = await startHeddle({ settings: { ...heddle.settings, ...settings } });
  onTestFinished(() => server.stop({ keepData: true }));
  return server;
}

beforeAll(async () => {
  topic = await kafka.topic({ partitions: 2 });
  await kafka.write(topic, 5);
  await kafka.commit(group, topic, [2]);
});

describe('/metrics', () => {
  it("has kafka_exporter's series, and none for a partition without a commit", async () => {
    const labels = `system="default",topic="${topic}"`;
    await expect
      .poll(async () => (await heddle.metrics()).split('\n'))
      .toEqual(
        expect.arrayContaining([
          'kafka_brokers{system="default"} 1',
          `kafka_broker_info{address="${stack().kafkaBrokers[0]}",id="1",system="default"} 1`,
          `kafka_topic_partitions{${labels}} 2`,
          `kafka_topic_partition_current_offset{partition="0",${labels}} 5`,
          `kafka_topic_partition_oldest_offset{partition="0",${labels}} 0`,
          `kafka_topic_partition_leader{partition="1",${labels}} 1`,
          `kafka_topic_partition_leader_is_preferred{partition="1",${labels}} 1`,
          `kafka_topic_partition_replicas{partition="1",${labels}} 1`,
          `kafka_topic_partition_in_sync_replica{partition="1",${labels}} 1`,
          `kafka_topic_partition_under_replicated_partition{partition="1",${labels}} 0`,
          `kafka_consumergroup_members{${groupLabel},system="default"} 0`,
          `kafka_consumergroup_current_offset{${groupLabel},partition="0",${labels}} 2`,
          `kafka_consumergroup_lag{${groupLabel},partition="0",${labels}} 3`,
          `kafka_consumergroup_current_offset_sum{${groupLabel},${labels}} 2`,
          `kafka_consumergroup_lag_sum{${groupLabel},${labels}} 3`,
        ]),
      );
    const text = await heddle.metrics();
    const { volumeBytes } = await heddle.api.call('topics.get', { params: { topic } });
    expect(text).toContain(`heddle_topic_size_bytes{${labels}} ${volumeBytes}\n`);
    expect(text).not.toContain(`${groupLabel},partition="1"`);
  });

  it('has no series twice when two systems have a topic of the same name, and passes promtool', async () => {
    await heddle.api.call('systems.create', {
      body: { name: 'twin', type: 'kafka', config: { brokers: stack().kafkaBrokers } },
    });
    await expect
      .poll(() => heddle.metrics())
      .toContain(`kafka_topic_partitions{system="twin",topic="${topic}"} 2`);
    const text = await heddle.metrics();
    const keys = text
      .split('\n')
      .filter(Boolean)
      .map((line) => line.replace(/ [^ ]+$/, ''));
    expect(keys.length).toBe(new Set(keys).size);

    const { stderr } = spawnSync(await tool('promtool'), ['check', 'metrics'], {
      input: text,
      encoding: 'utf8',
    });
    const complaints = stderr.split('\n').filter((line) => /heddle_|kafka_|error/.test(line));
    expect(complaints.map((line) => line.split(' ')[0])).toEqual([
      'kafka_consumergroup_current_offset_sum',
      'kafka_consumergroup_lag_sum',
    ]);

    await heddle.api.call('systems.delete', { params: { name: 'twin' } });
    expect(await heddle.metrics()).not.toContain('system="twin"');
  });

  it('is limited by topic, group and detail', async () => {
    const other = await kafka.topic();
    await expect.poll(() => heddle.metrics()).toContain(other);
    const brief = await (
      await another({ HEDDLE_METRICS_TOPICS: `^${topic}$`, HEDDLE_METRICS_DETAIL: 'topic' })
    ).metrics();
    expect(brief).toContain(`kafka_consumergroup_lag_sum{${groupLabel}`);
    expect(brief).not.toContain('partition="');
    expect(linesOf(brief, other)).toEqual([]);

    const excluding = await (
      await another({ HEDDLE_METRICS_EXCLUDE_TOPICS: other, HEDDLE_METRICS_EXCLUDE_GROUPS: 'quoted' })
    ).metrics();
    expect(linesOf(excluding, topic)).not.toEqual([]);
    expect(linesOf(excluding, other)).toEqual([]);
    expect(excluding).not.toContain(groupLabel);
  });
});

describe('a second server', () => {
  it('follows writes, notes and deletions, and can change topics itself', async () => {
    const second = await another({});
    const name = kafka.name();
    const params = { topic: name };
    expect(await second.api.call('topics.create', { body: { topic: name } })).toMatchObject({
      observedDate: expect.any(String),
    });
    await kafka.write(name, 3);
    await heddle.api.call('topics.update', { params, body: { owner: 'first' } });
    await expect
      .poll(() => second.api.call('topics.get', { params }))
      .toMatchObject({ records: 3, owner: 'first' });

    await heddle.api.call('topics.delete', { params, query: { force: true } });
    expect(await second.api.call('topics.get', { params })).toMatchObject({ topicStatus: 'DELETED' });
    expect(linesOf(await second.metrics(), name)).toEqual([]);
  });
});

describe('a cluster that was never reached', () => {
  it('is unavailable, not empty, and does not hold up the others', async () => {
    const proxy = await startTcpProxy(Number(stack().kafkaBrokers[0]!.split(':')[1]));
    const { port, setDown } = proxy;
    onTestFinished(() => proxy.close());
    setDown(true);
    await heddle.api.call('systems.create', {
      body: { name: 'late', type: 'kafka', config: { brokers: [`127.0.0.1:${port}`] } },
    });
    const list = () => heddle.api.call('topics.list', { query: { system: 'late', q: topic } });
    expect(await refusal(list())).toMatchObject({
      status: 503,
      detail: expect.stringContaining(`127.0.0.1:${port}`),
    });
    expect(linesOf(await heddle.metrics(), topic)).not.toEqual([]);
    setDown(false);
    await expect.poll(list).toMatchObject({ total: 1 });
  });
});
