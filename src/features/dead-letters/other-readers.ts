import type { KafkaCluster } from '../../adapters/kafka/index.ts';
import type { Conflict } from '../../contract/dead-letters/replay.ts';

const NAMES_SHOWN = 10;

function named(groups: string[]): string {
  const more = groups.length > NAMES_SHOWN ? ` and ${groups.length - NAMES_SHOWN} more` : '';
  return groups.sort().slice(0, NAMES_SHOWN).join(', ') + more;
}

/**
 * The groups, beside the job's own, that would get a replayed record a second time: those with a commit or a member
 * on its topic. Kafka is asked, since the catalog can be a sweep behind.
 */
export async function otherReaders(
  kafka: KafkaCluster,
  topics: string[],
  ownGroup: string | null,
): Promise<Conflict[]> {
  if (topics.length === 0) return [];
  const { brokers } = await kafka.metadata([]);
  const listings = await Promise.all(brokers.map(({ id }) => kafka.groups(id)));
  const groups = listings
    .flatMap(({ value }) => value ?? [])
    .filter(({ name, protocolType }) => name !== ownGroup && protocolType !== 'connect');
  const [commits, members] = await Promise.all([
    kafka.committedOffsets(groups),
    kafka.members(groups.filter(({ type, state }) => state !== 'Empty' && type !== 'streams')),
  ]);

  const reads = (group: string, topic: string): boolean =>
    [...commits.get(group)!.offsets, ...(members.get(group)?.value ?? []).flatMap((m) => m.assignment)].some(
      (read) => read.topic === topic,
    );
  const names = groups.map(({ name }) => name);
  const conflicts = topics.flatMap((topic): Conflict[] => {
    const readers = names.filter((group) => reads(group, topic));
    const message = `${topic} is also read by ${named(readers)}, which would get the records a second time.`;
    return readers.length > 0 ? [{ kind: 'other-readers', id: null, message }] : [];
  });

  const unknown = [
    ...brokers.filter((_, index) => listings[index]!.error).map(({ id }) => `the groups of broker ${id}`),
    ...names.filter((group) => commits.get(group)!.error ?? members.get(group)?.error),
  ];
  if (unknown.length > 0) {
    conflicts.push({
      kind: 'unchecked',
      id: null,
      message: `Kafka did not say what is read by ${named(unknown)}.`,
    });
  }
  return conflicts;
}
