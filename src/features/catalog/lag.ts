import type { GroupProgress } from '../../contract/topics/group.ts';
import type { Commit, GroupDocument, PartitionState } from './documents.ts';
import { progressOf, type Trend, trendOf } from './progress.ts';
import { endOf } from './totals.ts';

export type PartitionsByTopic = ReadonlyMap<string, { partitions: PartitionState[] }>;

interface Lag {
  /** Over the partitions with a commit. Null if there are none, or the end of one is unknown. */
  lag: number | null;
  lagSeconds: number | null;
  lagSecondsExact: boolean;
  /** Since when records have waited, with no commit, on the partition where they have waited longest. */
  waitingSince: number | null;
  committedPartitions: number;
  uncommittedPartitions: number;
  progress: GroupProgress;
}

export interface TopicLag extends Lag {
  commits: Commit[];
}

export interface GroupLag extends Lag {
  group: string;
  state: string;
  members: number | null;
  trend: Trend;
  topics: Map<string, TopicLag>;
  document: GroupDocument;
}

export function commitLag(commit: Commit, topics: PartitionsByTopic): number | null {
  const end = endOf(topics.get(commit.topic)?.partitions[commit.partition]);
  // A commit can lie beyond the end, after a log was truncated or a tool committed a number of its own.
  return end === null ? null : Math.max(0, end - commit.position);
}

export function commitLagSeconds(
  commit: Pick<Commit, 'recordAt'>,
  lag: number | null,
  now: number,
): number | null {
  if (!lag) return lag;
  return commit.recordAt === null ? null : Math.max(0, now - commit.recordAt) / 1000;
}

export function groupLag(document: GroupDocument, topics: PartitionsByTopic, now: number): GroupLag {
  const members = document.members?.length ?? null;
  const trend = trendOf(document, now);

  function sum(commits: Commit[], partitions: number): TopicLag {
    let lag: number | null = document.error === null && commits.length > 0 ? 0 : null;
    let lagSeconds = lag;
    let peeked = true;
    let waitingSince: number | null = null;
    for (const commit of commits) {
      const own = commitLag(commit, topics);
      const seconds = commitLagSeconds(commit, own, now);
      lag = lag === null || own === null ? null : lag + own;
      lagSeconds = lagSeconds === null || seconds === null ? null : Math.max(lagSeconds, seconds);
      if (!own) continue;
      peeked &&= commit.peeked;
      if (commit.waitingSince !== null)
        waitingSince = Math.min(waitingSince ?? Infinity, commit.waitingSince);
    }
    return {
      commits,
      lag,
      lagSeconds,
      lagSecondsExact: peeked && lagSeconds !== null,
      waitingSince: lag === null ? null : waitingSince,
      committedPartitions: commits.length,
      uncommittedPartitions: Math.max(0, partitions - commits.length),
      progress: progressOf({ lag, waitingSince }, members, trend, now),
    };
  }

  const readings = new Map<string, TopicLag>();
  const allCommits: Commit[] = [];
  let allPartitions = 0;
  for (const [topic, commits] of commitsByTopic(document)) {
    const partitions = topics.get(topic)?.partitions.length;
    if (partitions === undefined) continue;
    readings.set(topic, sum(commits, partitions));
    for (const commit of commits) allCommits.push(commit);
    allPartitions += partitions;
  }
  const { group, state } = document;
  return Object.assign(sum(allCommits, allPartitions), {
    group,
    state,
    members,
    trend,
    topics: readings,
    document,
  });
}

/** Includes a topic that is assigned and has no commit yet. */
export function commitsByTopic({
  commits,
  members,
}: Pick<GroupDocument, 'commits' | 'members'>): Map<string, Commit[]> {
  const byTopic = new Map<string, Commit[]>();
  for (const commit of commits) {
    const others = byTopic.get(commit.topic);
    if (others) others.push(commit);
    else byTopic.set(commit.topic, [commit]);
  }
  for (const { assignment } of members ?? []) {
    for (const { topic } of assignment) if (!byTopic.has(topic)) byTopic.set(topic, []);
  }
  return byTopic;
}
