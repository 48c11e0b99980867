import { type Commit, documentId, type GroupDocument } from './documents.ts';
import { commitLag, type PartitionsByTopic } from './lag.ts';
import { withMark } from './marks.ts';
import type { SweepTime } from './next-topic.ts';
import { TREND_WINDOW_MS } from './progress.ts';
import type { GroupReading } from './read-groups.ts';
import { endOf } from './totals.ts';

type Place = Pick<Commit, 'topic' | 'partition'>;

function byPlace(a: Place, b: Place): number {
  return a.topic === b.topic ? a.partition - b.partition : a.topic < b.topic ? -1 : 1;
}

/** Pairs each of `commits` with the one of `earlier` for the same partition. Both are sorted by place. */
function paired<T extends Place, R>(
  commits: T[],
  earlier: Commit[],
  combine: (commit: T, before?: Commit) => R,
): R[] {
  let at = 0;
  return commits.map((commit) => {
    while (at < earlier.length && byPlace(earlier[at]!, commit) < 0) at++;
    const before = earlier[at];
    return combine(commit, before && byPlace(before, commit) === 0 ? before : undefined);
  });
}

/** New objects, which keep what was learnt about each offset that has not moved. */
export function nextCommits(
  before: GroupDocument | undefined,
  { offsets, error }: GroupReading,
  topics: PartitionsByTopic,
  now: number,
): Commit[] {
  if (error !== null) return before?.commits.map((commit) => ({ ...commit })) ?? [];
  const known = offsets.filter(({ topic, partition }) => topics.get(topic)?.partitions[partition]);
  return paired(known.sort(byPlace), before?.commits ?? [], ({ topic, partition, offset }, earlier) => {
    const state = topics.get(topic)!.partitions[partition]!;
    const same = earlier?.offset === offset ? earlier : undefined;
    const end = endOf(state);
    if (same && end === null) return { ...same };
    const position = Math.max(same?.position ?? offset, state.start ?? 0);
    const waiting = end !== null && end > position;
    const learnt = waiting && same?.position === position ? same : undefined;
    return {
      topic,
      partition,
      offset,
      position,
      waitingSince: waiting ? (same?.waitingSince ?? now) : null,
      recordAt: learnt?.recordAt ?? null,
      peeked: learnt?.peeked ?? false,
    };
  });
}

/** A group's document after a sweep. It equals `before` if nothing happened to the group. */
export function nextGroup(
  before: GroupDocument | undefined,
  { group, type, state, coordinator, members, error }: GroupReading,
  commits: Commit[],
  topics: PartitionsByTopic,
  { system, now }: SweepTime,
): GroupDocument {
  const moves = paired(
    commits,
    before?.commits ?? [],
    ({ offset }, earlier) => offset - (earlier?.offset ?? offset),
  );
  const advance = moves.reduce((sum, move) => sum + Math.max(0, move), 0);
  const consumed = (before?.consumed ?? 0) + advance;
  let marks = before?.marks ?? [];
  // After a rewind, the lag before it says nothing of how the group is doing.
  if (moves.some((move) => move < 0)) marks = [];
  else if (advance > 0) {
    const lag = commits.reduce((sum, commit) => sum + (commitLag(commit, topics) ?? NaN), 0);
    if (!Number.isNaN(lag)) marks = withMark(marks, { time: now, consumed, lag }, TREND_WINDOW_MS);
  }
  return {
    id: before?.id ?? documentId(system, group),
    group,
    type,
    state,
    coordinator,
    seenAt: before?.seenAt ?? now,
    deletedAt: null,
    members: members?.toSorted((a, b) => (a.memberId < b.memberId ? -1 : 1)) ?? null,
    commits,
    error,
    consumed,
    marks,
  };
}
