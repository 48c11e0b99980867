import { describe, expect, it, onTestFinished } from 'vitest';
import { useKafka } from '../kafka/fixtures.ts';
import { unique, useHeddle } from '../support/heddle.ts';
import { runKafkaTool, stack } from '../support/stack.ts';
import { MovableClock, sweeps } from '../topics/sweeps.ts';

const kafka = useKafka();
const clock = new MovableClock();
const heddle = useHeddle({ clock, settings: { HEDDLE_POLL_SECONDS: '0.2' } });
const read = (group: string) => heddle.api.call('groups.get', { params: { group } });
const meta = (topic: string) => heddle.api.call('topics.get', { params: { topic } });

describe('lag', () => {
  it('is 0 for three transactions of two records that are fully read, though the end offset is 9', async () => {
    const [topic, group] = [await kafka.topic(), unique('group')];
    await kafka.transactions(topic, [
      ['a', 'b'],
      ['c', 'd'],
      ['e', 'f'],
    ]);
    await kafka.commit(group, topic, [8]);
    await expect
      .poll(() => read(group))
      .toMatchObject({
        lag: 0,
        lagSeconds: 0,
        progress: 'CAUGHT_UP',
        partitions: [{ committedOffset: 8, endOffset: 9, lag: 0 }],
      });
    expect(await meta(topic)).toMatchObject({
      records: 9,
      recordsExact: false,
      consumers: [{ group, lag: 0 }],
    });
  });

  it('is 0 when only an aborted transaction is left, and counts what follows it', async () => {
    const [topic, group] = [await kafka.topic(), unique('group')];
    await kafka.transactions(topic, [['a'], ['b', 'abort']]);
    await kafka.commit(group, topic, [1]);
    await expect.poll(() => read(group)).toMatchObject({ lag: 0, partitions: [{ endOffset: 5 }] });
    await kafka.write(topic, 2);
    await expect.poll(() => read(group)).toMatchObject({ lag: 2 });
  });

  it('reports partitions without a commit as such', async () => {
    const [topic, group] = [await kafka.topic({ partitions: 10 }), unique('a/b "c" #? 组')];
    await kafka.write(topic, 3, { partition: 0 });
    await kafka.write(topic, 5, { partition: 9 });
    await kafka.commit(group, topic, [1, 0, 0, 0, 0, 0, 0, 0]);
    await expect
      .poll(() => read(group))
      .toMatchObject({ lag: 2, uncommittedPartitions: 2, members: 0, state: 'Empty' });
    const { partitions } = await read(group);
    expect(partitions.map(({ lag }) => lag)).toEqual([2, 0, 0, 0, 0, 0, 0, 0, null, null]);
    expect(partitions[9]).toMatchObject({ committedOffset: null, endOffset: 5, lagSeconds: null });
    expect(await meta(topic)).toMatchObject({
      consumeList: [group],
      consumers: [{ lag: 2, uncommittedPartitions: 2 }],
    });
  });

  it('is unknown for a topic whose only group has no commit', async () => {
    const topic = await kafka.topic();
    await kafka.write(topic, 3);
    await kafka.consume(unique('group'), topic, { paused: true });
    await expect
      .poll(() => meta(topic))
      .toMatchObject({ lag: null, consumers: [{ lag: null, uncommittedPartitions: 1 }] });
  });

  it('never shows a commit beyond the end for a consumer that is faster than the sweep', async () => {
    const [topic, group] = [await kafka.topic(), unique('group')];
    await kafka.consume(group, topic);
    let writing = true;
    const writer = (async () => {
      while (writing) await kafka.write(topic, 5);
    })();
    onTestFinished(async () => {
      writing = false;
      await writer;
    });
    await expect.poll(async () => (await read(group)).partitions[0]?.committedOffset ?? 0).toBeGreaterThan(0);
    for (let round = 0; round < 12; round++) {
      await sweeps(heddle, 1);
      const { committedOffset, endOffset, lag } = (await read(group)).partitions[0]!;
      expect(lag).toBe(endOffset! - committedOffset!);
    }
  });

  it('leaves out records that retention has removed', async () => {
    const [topic, group] = [await kafka.topic(), unique('group')];
    await kafka.write(topic, 10);
    await kafka.commit(group, topic, [2]);
    await kafka.trim(topic, 7);
    await expect
      .poll(() => read(group))
      .toMatchObject({ lag: 3, lagSecondsExact: true, partitions: [{ committedOffset: 2 }] });
  });

  it('is given in seconds by the oldest record that waits, for each group, even in large batches', async () => {
    const topic = await kafka.topic({ partitions: 2 });
    const hourAgo = clock.now().getTime() - 3_600_000;
    for (const partition of [0, 1]) {
      await kafka.write(topic, 5000, { partition, timestamp: hourAgo - partition * 600_000 });
      await kafka.write(topic, 1, { partition, timestamp: hourAgo + 1_800_000 });
    }
    const [slow, quick] = [unique('slow'), unique('quick')];
    await kafka.commit(slow, topic, [0, 0]);
    await kafka.commit(quick, topic, [5000, 5001]);
    for (const [group, oldest] of [
      [slow, hourAgo - 600_000],
      [quick, hourAgo + 1_800_000],
    ] as const) {
      await expect.poll(() => read(group)).toMatchObject({ lagSecondsExact: true });
      const { lagSeconds, observedDate } = await read(group);
      expect(lagSeconds).toBe((Date.parse(observedDate!) - oldest) / 1000);
    }
  });
});

describe('a group', () => {
  it('of the new protocol is stable and has its members', async () => {
    const [topic, group] = [await kafka.topic({ partitions: 2 }), unique('group')];
    const stop = new AbortController();
    const args = [
      '--bootstrap-server',
      stack().kafkaBrokers.join(),
      '--topic',
      topic,
      '--group',
      group,
      '--command-property',
      'group.protocol=consumer',
      '--command-property',
      'client.id=modern',
    ];
    const consumer = runKafkaTool('org.apache.kafka.tools.consumer.ConsoleConsumer', args, {
      signal: stop.signal,
    }).catch(() => {});
    onTestFinished(async () => {
      stop.abort();
      await consumer;
    });
    await expect
      .poll(() => read(group), { timeout: 60_000 })
      .toMatchObject({
        type: 'consumer',
        state: 'Stable',
        members: 1,
        topics: [topic],
        memberList: [{ clientId: 'modern', assignment: [{ topic, partitions: [0, 1] }] }],
      });
  });

  it('is gone once it is deleted', async () => {
    const [topic, group] = [await kafka.topic(), unique('group')];
    await kafka.commit(group, topic, [0]);
    const listed = async () => (await heddle.api.call('groups.list', { query: { topic } })).total;
    await expect.poll(listed).toBe(1);
    await kafka.admin((admin) => admin.deleteGroups([group]));
    await expect.poll(listed).toBe(0);
  });

  it("is not one of Connect's workers", async () => {
    const { items } = await heddle.api.call('groups.list', { query: { q: 'connect', limit: 1000 } });
    expect((await kafka.cluster.groups(1)).value).toContainEqual(
      expect.objectContaining({ name: 'connect' }),
    );
    expect(items.map(({ group }) => group)).not.toContain('connect');
  });

  it('is catching up while its commits gain on the end', async () => {
    const [topic, group] = [await kafka.topic(), unique('group')];
    await kafka.write(topic, 1000);
    for (const offset of [0, 100, 400]) {
      clock.advance(30_000);
      await kafka.commit(group, topic, [offset]);
      await expect.poll(() => read(group)).toMatchObject({ lag: 1000 - offset });
    }
    const { progress, consumeRate, catchUpSeconds } = await read(group);
    expect(progress).toBe('CATCHING_UP');
    expect(catchUpSeconds).toBe(Math.round(600 / consumeRate!));
    const { points } = await heddle.api.call('groups.series', { params: { group }, query: { step: 10 } });
    expect([...new Set(points.map(({ lag }) => lag))]).toEqual([1000, 900, 600]);
  });

  it('that does not commit is stalled with members and stopped without', async () => {
    const [topic, stuck, gone] = [await kafka.topic(), unique('stuck'), unique('gone')];
    await kafka.write(topic, 5);
    for (const group of [stuck, gone]) await kafka.commit(group, topic, [1]);
    await kafka.consume(stuck, topic, { paused: true });
    await expect
      .poll(() => read(stuck))
      .toMatchObject({
        type: 'classic',
        state: 'Stable',
        lag: 4,
        stalledSince: null,
        partitions: [{ memberId: expect.any(String) }],
      });
    clock.advance(120_000);
    await expect
      .poll(() => read(stuck))
      .toMatchObject({ progress: 'STALLED', stalledSince: expect.any(String), consumeRate: 0 });
    const { items } = await heddle.api.call('groups.list', { query: { topic, sort: 'progress' } });
    expect(items.map(({ progress }) => progress)).toEqual(['STALLED', 'STOPPED']);
  });
});
