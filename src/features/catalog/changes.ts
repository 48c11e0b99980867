import { mapInSlices } from '../../platform/slices.ts';
import type { TopicUsers, Usage } from '../datasets/index.ts';
import type { GroupDocument, NamedUser, TopicDocument, TopicSchema } from './documents.ts';
import { commitsByTopic } from './lag.ts';
import { deletedTopic, nextTopic, type SweepTime, unreadTopic } from './next-topic.ts';
import type { ClusterReading } from './read-cluster.ts';
import { same } from '../../platform/same.ts';
import type { Snapshot } from './snapshot.ts';
import type { TopicDetails } from './topic-details.ts';

interface TopicFacts {
  known: Map<string, TopicDocument>;
  details: Map<string, TopicDetails>;
  schemas: Map<string, TopicSchema>;
  users: Map<string, TopicUsers>;
  /** Every group after this sweep. */
  groups: GroupDocument[];
}

export async function changedTopics(
  before: Snapshot,
  { topics, metadata }: ClusterReading,
  facts: TopicFacts,
  time: SweepTime,
): Promise<TopicDocument[]> {
  const liveGroups = facts.groups.filter(({ members, state }) =>
    members ? members.length > 0 : state !== 'Empty',
  );
  const consumed = new Set(liveGroups.flatMap((group) => [...commitsByTopic(group).keys()]));
  const changed: TopicDocument[] = [];
  const keepIfChanged = (next: TopicDocument): void => {
    if (!same(next, before.topics.get(next.topic))) changed.push(next);
  };

  for (const [name, document] of before.topics) {
    if (facts.known.get(name) === document) continue;
    const failure = metadata.failures.get(name);
    keepIfChanged(failure ? unreadTopic(document, failure) : deletedTopic(document, time.now));
  }
  await mapInSlices(topics, ([name, reading]) => {
    const users = facts.users.get(name);
    const context = {
      schema: facts.schemas.get(name) ?? null,
      writers: users?.writers.map(userOf) ?? [],
      readers: users?.readers.map(userOf) ?? [],
      hasLiveConsumer: consumed.has(name),
    };
    keepIfChanged(nextTopic(facts.known.get(name), reading, facts.details.get(name) ?? {}, context, time));
  });
  return changed;
}

export async function changedGroups(
  { groupDocuments }: Snapshot,
  groups: GroupDocument[],
  now: number,
): Promise<GroupDocument[]> {
  const names = new Set(groups.map(({ group }) => group));
  const gone = [...groupDocuments.values()].filter(({ group }) => !names.has(group));
  const unchanged = await mapInSlices(groups, (group) => same(group, groupDocuments.get(group.group)));
  return [
    ...gone.map((group) => ({ ...group, commits: [], members: [], deletedAt: now })),
    ...groups.filter((_, index) => !unchanged[index]),
  ];
}

function userOf({ name, id, kind, type, running }: Usage): NamedUser {
  return { name, id, kind, type, running };
}
