import { beforeAll, describe, expect, it } from 'vitest';
import type { OffsetReset } from '../../src/contract/topics/group.ts';
import { useKafka } from '../kafka/fixtures.ts';
import { refusal, unique, useHeddle } from '../support/heddle.ts';

const kafka = useKafka();
const heddle = useHeddle();
const start = Date.now() - 3_600_000;
let topic: string;

const reset = (group: string, body: OffsetReset) =>
  heddle.api.call('groups.resetOffsets', { params: { group }, body });
const committed = async (groupId: string) => {
  const [{ partitions } = { partitions: [] }] = await kafka.admin((admin) =>
    admin.fetchOffsets({ groupId, topics: [topic] }),
  );
  return partitions.sort((a, b) => a.partition - b.partition).map(({ offset }) => Number(offset));
};
async function groupAt(offsets: number[]) {
  const group = unique('group');
  await kafka.commit(group, topic, offsets);
  return group;
}

beforeAll(async () => {
  topic = await kafka.topic({ partitions: 2 });
  await kafka.write(topic, 10, { partition: 0, timestamp: start });
  await kafka.write(topic, 4, { partition: 1, timestamp: start });
  await kafka.trim(topic, 2);
});

describe('resetting offsets', () => {
  it.each<[OffsetReset, number[]]>([
    [{ to: 'earliest' }, [2, 0]],
    [{ to: 'latest' }, [10, 4]],
    [{ to: 'time', time: new Date(start + 7).toISOString() }, [7, 4]],
    [{ to: 'offset', offset: 6 }, [6, 4]],
    [{ to: 'shift', shift: -4 }, [2, 0]],
  ])('moves as %j says, within each partition', async (body, expected) => {
    const group = await groupAt([5, 3]);
    expect(await reset(group, body)).toMatchObject({ applied: true });
    expect(await committed(group)).toEqual(expected);
    const { partitions } = await heddle.api.call('groups.get', { params: { group } });
    expect(partitions.map(({ committedOffset }) => committedOffset)).toEqual(expected);
  });

  it('shows the moves in a dry run and changes nothing', async () => {
    const group = await groupAt([5]);
    expect(await reset(group, { to: 'earliest', dryRun: true })).toEqual({
      applied: false,
      refusal: null,
      moves: [
        { topic, partition: 0, from: 5, to: 2, lag: 8 },
        { topic, partition: 1, from: null, to: 0, lag: 4 },
      ],
    });
    expect(await committed(group)).toEqual([5, -1]);
  });

  it('leaves the other partitions alone', async () => {
    const group = await groupAt([5, 3]);
    await reset(group, { to: 'latest', topic, partitions: [1] });
    expect(await committed(group)).toEqual([5, 4]);
  });

  it('refuses a group that has members', async () => {
    const group = await groupAt([5, 3]);
    await kafka.consume(group, topic, { paused: true });
    expect(await reset(group, { to: 'latest', dryRun: true })).toMatchObject({
      refusal: expect.stringContaining('has members'),
    });
    expect(await refusal(reset(group, { to: 'latest' }))).toMatchObject({ status: 409 });
    expect(await committed(group)).toEqual([5, 3]);
  });

  it('does not create a group whose name is mistyped', async () => {
    const group = unique('none');
    expect(await refusal(reset(group, { to: 'earliest', topic }))).toMatchObject({ status: 404 });
    expect(await kafka.cluster.groupState(group)).toBeNull();
  });

  it('names the field of a request that makes no sense', async () => {
    const group = await groupAt([5]);
    const paths = async (body: OffsetReset) =>
      (await refusal(reset(group, body))).errors?.map(({ path }) => path);
    expect(await paths({ to: 'time' })).toEqual(['/time']);
    expect(await paths({ to: 'latest', shift: 3 })).toEqual(['/shift']);
    expect(await paths({ to: 'latest', partitions: [0] })).toEqual(['/topic']);
    expect(await paths({ to: 'latest', topic, partitions: [2] })).toEqual(['/partitions']);
    expect(await paths({ to: 'shift', shift: 1, topic, partitions: [1] })).toEqual(['/topic']);
  });
});
