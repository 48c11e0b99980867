import { describe, expect, it } from 'vitest';
import { useKafka } from '../kafka/fixtures.ts';
import { unique, useHeddle } from '../support/heddle.ts';
import { addRule, fastClock, setSystem } from './fixtures.ts';

const clock = fastClock();
const heddle = useHeddle({ kafka: false, clock });
const kafka = useKafka();

describe('a rule about Kafka', () => {
  it('fires on lag, holds through an outage, and clears when the group has caught up', async () => {
    const [topic, group] = [await kafka.topic(), unique('group')];
    await kafka.write(topic, 20);
    await kafka.commit(group, topic, [5]);
    await setSystem(heddle, 'main', 'up');
    const { alerts } = await addRule(heddle, {
      condition: { type: 'consumer-lag', aboveRecords: 10, groups: [group] },
    });
    await expect
      .poll(alerts)
      .toMatchObject([{ state: 'FIRING', value: 15, subject: { group, topic, system: 'main' } }]);

    await setSystem(heddle, 'main', 'down');
    await expect.poll(alerts).toMatchObject([{ state: 'FIRING', unknownSince: expect.any(String) }]);
    await kafka.commit(group, topic, [10]);
    await setSystem(heddle, 'main', 'up');
    await expect.poll(alerts).toMatchObject([{ state: 'RESOLVED', resolution: 'cleared' }]);
  });

  it('fires on a member that does not commit, and not on a group without members', async () => {
    const [topic, stuck, empty] = [await kafka.topic(), unique('stuck'), unique('empty')];
    await kafka.write(topic, 5);
    await Promise.all([kafka.commit(stuck, topic, [1]), kafka.commit(empty, topic, [1])]);
    await kafka.consume(stuck, topic, { paused: true });
    const condition = { type: 'consumer-stalled' as const, seconds: 1, topics: [topic] };
    const all = await addRule(heddle, { condition: { ...condition, includeEmpty: true } });
    const { alerts } = await addRule(heddle, { condition });
    await expect.poll(all.alerts).toHaveLength(2);
    await expect.poll(alerts).toMatchObject([{ state: 'FIRING', subject: { group: stuck } }]);
  });

  it('fires on a silent topic, clears on a write, and is withdrawn with the topic', async () => {
    const topic = await kafka.topic();
    const { alerts } = await addRule(heddle, {
      condition: { type: 'topic-silent', seconds: 3600, topics: [topic] },
    });
    await expect.poll(() => heddle.metrics()).toContain(`topic="${topic}"`);
    expect(await alerts()).toEqual([]);
    clock.skip(3600);
    await expect.poll(alerts).toMatchObject([{ state: 'FIRING' }]);
    await kafka.write(topic, 1);
    await expect.poll(alerts).toMatchObject([{ resolution: 'cleared' }]);
    clock.skip(3600);
    await expect.poll(alerts).toMatchObject([{ state: 'FIRING' }, {}]);
    await kafka.remove(topic);
    await expect.poll(alerts).toMatchObject([{ resolution: 'withdrawn' }, { resolution: 'cleared' }]);
  });
});
