import type { KafkaCluster, TopicPartition } from '../../adapters/kafka/index.ts';
import type { OffsetMove, OffsetReset, OffsetResetResult } from '../../contract/topics/group.ts';
import { HeddleError, invalidField, notFound } from '../../platform/errors.ts';

const ARGUMENTS = ['time', 'offset', 'shift'] as const;

interface Bounds {
  start: number;
  end: number;
  from: number | null;
  /** The first record at or after the request's time. */
  atTime: number | null;
}

function checkRequest(request: OffsetReset): void {
  for (const argument of ARGUMENTS) {
    const given = request[argument] !== undefined;
    if (request.to === argument && !given)
      throw invalidField(`/${argument}`, `is required when to is ${argument}`);
    if (request.to !== argument && given)
      throw invalidField(`/${argument}`, `is used only when to is ${argument}`);
  }
  if (request.partitions && request.topic === undefined)
    throw invalidField('/topic', 'is required with partitions');
}

/** Null leaves the partition alone: without a commit there is nothing to shift from. */
function targetOf(
  { to, offset = 0, shift = 0 }: OffsetReset,
  { start, end, from, atTime }: Bounds,
): number | null {
  const wanted = {
    earliest: start,
    latest: end,
    time: atTime ?? end,
    offset,
    shift: from === null ? null : from + shift,
  }[to];
  return wanted === null ? null : Math.min(end, Math.max(start, wanted));
}

async function chosenPartitions(
  kafka: KafkaCluster,
  { topic, partitions }: OffsetReset,
  committed: TopicPartition[],
): Promise<TopicPartition[]> {
  if (topic === undefined) {
    const { topics } = await kafka.metadata([...new Set(committed.map((commit) => commit.topic))].sort());
    return [...topics.keys()].sort().flatMap((name) => topics.get(name)!.partitions);
  }
  const all = (await kafka.topic(topic)).partitions;
  const missing = partitions?.find((partition) => !all[partition]);
  if (missing !== undefined) throw invalidField('/partitions', `the topic has no partition ${missing}`);
  const wanted = partitions && new Set(partitions);
  return all.filter(({ partition }) => wanted?.has(partition) ?? true);
}

/** Works from what Kafka says now, not from the last sweep. Kafka itself refuses the change if a member joins meanwhile. */
export async function resetOffsets(
  kafka: KafkaCluster,
  group: string,
  request: OffsetReset,
): Promise<OffsetResetResult> {
  checkRequest(request);
  const state = await kafka.groupState(group);
  if (state === null) throw notFound('consumer group', group);
  const offsets = await kafka.commitsOf(group);

  const partitions = await chosenPartitions(kafka, request, offsets);
  const [starts, ends, atTimes] = await Promise.all([
    kafka.edges(partitions, 'earliest'),
    kafka.edges(partitions, 'latest'),
    request.time === undefined ? [] : kafka.allOffsets(partitions, { time: Date.parse(request.time) }),
  ]);
  const committed = new Map(offsets.map(({ topic, partition, offset }) => [`${partition}/${topic}`, offset]));
  const moves = partitions.flatMap(({ topic, partition }, index): OffsetMove[] => {
    const [from, end] = [committed.get(`${partition}/${topic}`) ?? null, ends[index]!.offset];
    const [start, atTime] = [starts[index]!.offset, atTimes[index]?.offset ?? null];
    const to = targetOf(request, { start, end, from, atTime });
    return to === null ? [] : [{ topic, partition, from, to, lag: end - to }];
  });
  if (moves.length === 0) throw invalidField('/topic', 'the group has no commit to move there');

  const busy = `The group "${group}" has members. Stop its consumers first.`;
  if (request.dryRun) return { applied: false, refusal: state === 'Empty' ? null : busy, moves };
  if (state !== 'Empty') throw new HeddleError('conflict', busy);
  await kafka.commitOffsets(
    group,
    moves.map(({ topic, partition, to }) => ({ topic, partition, offset: to })),
  );
  return { applied: true, refusal: null, moves };
}
