import type { KafkaCluster, NextRecord } from '../../adapters/kafka/index.ts';
import type { Arrivals } from './arrivals.ts';
import type { Commit } from './documents.ts';
import { commitLag, type PartitionsByTopic } from './lag.ts';
import type { Refusals } from './refusals.ts';

/** How many offsets a sweep looks at. */
const MAX_PEEKS = 500;
/** A request holds one offset of each partition, so groups that stand at different ones need a round each. */
const MAX_ROUNDS = 3;

interface Sources {
  kafka: KafkaCluster;
  topics: PartitionsByTopic;
  arrivals: Arrivals;
  refusals: Refusals;
}

/**
 * Fills in the time of the record that waits at each commit. It is read once for each offset, which also shows a lag
 * that is only transaction markers. Where it may not be read, or until its turn comes, it is estimated.
 */
export async function dateWaitingRecords(commits: Commit[], sources: Sources, now: number): Promise<void> {
  const { kafka, topics, arrivals, refusals } = sources;
  const undated = commits.filter((commit) => !commit.peeked && commitLag(commit, topics));
  const due = undated
    .filter(({ topic }) => !refusals.has(topic))
    .sort((a, b) => (a.waitingSince ?? now) - (b.waitingSince ?? now));

  for (const round of roundsOf(due)) {
    const positions = round.map(([first]) => {
      const { topic, partition, position } = first!;
      return { topic, partition, offset: position, leader: topics.get(topic)!.partitions[partition]!.leader };
    });
    (await kafka.peek(positions)).forEach((next, index) => {
      if (next.found === 'unknown') refusals.note(positions[index]!.topic, next.error, now);
      for (const commit of round[index]!) learn(commit, next, topics);
    });
  }
  for (const commit of undated) {
    if (commit.peeked || commit.waitingSince === null) continue;
    commit.recordAt ??= arrivals.timeOf(commit.topic, commit.partition, commit.position);
  }
}

function learn(commit: Commit, next: NextRecord, topics: PartitionsByTopic): void {
  if (next.found === 'record') {
    commit.recordAt = next.timestamp;
    commit.peeked = true;
  } else if (next.found === 'nothing' && next.upTo > commit.position) {
    commit.position = next.upTo;
    commit.recordAt = null;
    if (!commitLag(commit, topics)) commit.waitingSince = null;
  }
}

/** Each round has, for some partitions, all the commits that stand at one position. */
function roundsOf(commits: Commit[]): Commit[][][] {
  const rounds = Array.from({ length: MAX_ROUNDS }, () => new Map<string, Commit[]>());
  let left = MAX_PEEKS;
  for (const commit of commits) {
    const key = `${commit.partition}/${commit.topic}`;
    const round = rounds.find((taken) => (taken.get(key)?.[0] ?? commit).position === commit.position);
    const alike = round?.get(key);
    if (alike) alike.push(commit);
    else if (round && left-- > 0) round.set(key, [commit]);
  }
  return rounds.filter(({ size }) => size > 0).map((round) => [...round.values()]);
}
