import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startKafka, type KafkaCluster } from '../../src/stack/index.ts';
import { useHeddle } from '../support/heddle.ts';
import { scratchDir } from '../support/stack.ts';
import { KafkaFixtures } from './fixtures.ts';

let servers: KafkaCluster;
let kafka: KafkaFixtures;
const groups = ['a', 'b', 'c', 'd', 'e', 'f'];

beforeAll(async () => {
  const properties = { 'broker.heartbeat.interval.ms': 500, 'broker.session.timeout.ms': 4000 };
  servers = await startKafka({ dir: scratchDir(), brokers: 3, heapMb: 256, properties });
  kafka = new KafkaFixtures(servers.brokers);
  await kafka.topic({ topic: 'replicated', partitions: 3, replicationFactor: 3 });
  await kafka.topic({ topic: 'spread', partitions: 3, replicationFactor: 1 });
  for (const partition of [0, 1, 2]) {
    await kafka.write('replicated', 10, { partition });
    await kafka.write('spread', 10, { partition });
  }
  for (const group of groups) await kafka.commit(group, 'replicated', [4, 4, 4]);
  await kafka.commit('on-spread', 'spread', [4, 4, 4]);
});
const heddle = useHeddle(() => ({ settings: { HEDDLE_KAFKA_BROKERS: servers.brokers.join() } }));
afterAll(async () => {
  await kafka.cluster.close();
  await Promise.all(servers.nodes.map((node) => node.kill()));
});

const meta = (topic: string) => heddle.api.call('topics.get', { params: { topic } });
const lags = async () =>
  (await heddle.api.call('groups.list', { query: { topic: 'replicated' } })).items.map(({ lag }) => lag);

describe('three brokers', () => {
  it("counts the leaders' bytes apart from the replicas'", async () => {
    await expect
      .poll(() => meta('replicated'))
      .toMatchObject({ records: 30, recordsExact: true, replicationFactor: 3, lag: 18 });
    const { volumeBytes, replicatedBytes } = await meta('replicated');
    expect(replicatedBytes).toBe(3 * volumeBytes!);
  });

  it('keeps everything else current when the first of them is killed', async () => {
    const { topicId } = await meta('spread');
    await servers.nodes[0]!.kill();
    await expect
      .poll(() => meta('spread'))
      .toMatchObject({
        topicId,
        offlinePartitions: 1,
        records: null,
        volume: null,
        lag: null,
        volumeReason: expect.stringContaining('no leader'),
      });
    const { items } = await heddle.api.call('topics.partitions', { params: { topic: 'spread' } });
    expect(items.map(({ records }) => String(records)).sort()).toEqual(['10', '10', 'null']);

    await expect.poll(() => meta('replicated')).toMatchObject({ records: 30, underReplicatedPartitions: 3 });
    for (const partition of [0, 1, 2]) await kafka.write('replicated', 1, { partition });
    await expect.poll(() => meta('replicated')).toMatchObject({ records: 33, volumeReason: null });
    await expect.poll(lags).toEqual(groups.map(() => 21));
    expect(await heddle.db.collection('groups').countDocuments({ deletedAt: { $ne: null } })).toBe(0);
    expect(await heddle.api.call('topics.cluster')).toMatchObject({
      brokers: [{ id: 2 }, { id: 3 }],
      offlinePartitions: 1,
    });

    const created = await heddle.api.call('topics.create', {
      body: { topic: 'meanwhile', replicationFactor: 2 },
    });
    expect(created).toMatchObject({ records: 0, replicationFactor: 2 });

    const metrics = await heddle.metrics();
    expect(metrics).toContain('heddle_source_up{source="kafka",name="default"} 1');
    expect(metrics.match(/^kafka_topic_partition_current_offset.*"spread"/gm)).toHaveLength(2);
  });

  it('keeps what it knew, with its age, and drops the series while all are down', async () => {
    await Promise.all(servers.nodes.map((node) => node.kill()));
    await expect.poll(() => heddle.metrics()).toContain('heddle_source_up{source="kafka",name="default"} 0');
    expect(await heddle.metrics()).not.toMatch(/^kafka_/m);
    const { sources } = await heddle.api.call('server.status');
    const { lastSuccess, error } = sources.find(({ source }) => source === 'kafka')!;
    expect(error).toContain('Kafka cannot be reached');
    const known = await meta('replicated');
    expect(known).toMatchObject({ topicStatus: 'ACTIVE', records: 33 });
    expect(Date.parse(known.observedDate!)).toBeLessThanOrEqual(Date.parse(lastSuccess!));
  });

  it('recovers by itself, and takes no topic for a new one', async () => {
    const { topicId, topicCreateDate } = await meta('spread');
    await Promise.all(servers.nodes.map((node) => node.start()));
    await expect
      .poll(() => meta('spread'))
      .toMatchObject({ topicId, topicCreateDate, records: 30, lag: 18, offlinePartitions: 0 });
    await expect.poll(lags).toEqual(groups.map(() => 21));
  });
});
