import type { Group, GroupPartition, GroupSummary } from '../../contract/topics/group.ts';
import {
  commitLag,
  commitLagSeconds,
  endOf,
  type GroupLag,
  isoTime,
  type Snapshot,
} from '../catalog/index.ts';

export function groupSummary(group: GroupLag, snapshot: Snapshot): GroupSummary {
  const { document, lag, progress, trend } = group;
  return {
    group: group.group,
    system: snapshot.system,
    type: document.type,
    state: group.state,
    coordinator: document.coordinator,
    members: group.members,
    topics: [...group.topics.keys()].sort(),
    lag,
    lagSeconds: group.lagSeconds,
    lagSecondsExact: group.lagSecondsExact,
    uncommittedPartitions: group.uncommittedPartitions,
    progress,
    stalledSince: progress === 'STALLED' || progress === 'STOPPED' ? isoTime(group.waitingSince) : null,
    consumeRate: document.error === null ? trend.consumeRate : null,
    catchUpSeconds: progress === 'CATCHING_UP' && lag !== null ? Math.round(lag / trend.gainRate) : null,
    error: errorOf(group),
    observedDate: isoTime(snapshot.cluster.observedAt),
  };
}

function errorOf({ document, members, lag, committedPartitions }: GroupLag): string | null {
  if (document.error !== null) return `Its commits cannot be read: ${document.error}`;
  if (lag === null && committedPartitions > 0)
    return 'The end offset of one of its partitions cannot be read';
  return members === null ? 'Its members cannot be read' : null;
}

export function groupView(group: GroupLag, snapshot: Snapshot): Group {
  const memberList = group.document.members ?? [];
  const owners = new Map(
    memberList.flatMap(({ memberId, assignment }) =>
      assignment.flatMap(({ topic, partitions }) =>
        partitions.map((partition) => [`${partition}/${topic}`, memberId] as const),
      ),
    ),
  );
  const summary = groupSummary(group, snapshot);
  const partitions = summary.topics.flatMap((topic) => {
    const known = group.document.error === null ? group.topics.get(topic)!.commits : [];
    const commits = new Map(known.map((commit) => [commit.partition, commit]));
    return snapshot.topics.get(topic)!.partitions.map((state, partition): GroupPartition => {
      const commit = commits.get(partition);
      const lag = commit ? commitLag(commit, snapshot.topics) : null;
      return {
        topic,
        partition,
        committedOffset: commit?.offset ?? null,
        endOffset: endOf(state),
        lag,
        lagSeconds: commit ? commitLagSeconds(commit, lag, snapshot.time) : null,
        memberId: owners.get(`${partition}/${topic}`) ?? null,
      };
    });
  });
  return { ...summary, memberList, partitions };
}
