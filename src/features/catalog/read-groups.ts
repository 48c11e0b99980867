import type { GroupListing, GroupMember, KafkaCluster, Position } from '../../adapters/kafka/index.ts';
import type { GroupDocument } from './documents.ts';

/** Connect's workers and some registries form groups too, to elect a leader. They consume nothing. */
const CONSUMER_PROTOCOLS = new Set(['', 'consumer', 'share', 'streams']);

export interface GroupReading extends Pick<GroupDocument, 'group' | 'type' | 'state' | 'coordinator'> {
  members: GroupMember[] | null;
  offsets: Position[];
  error: string | null;
}

/**
 * Every consumer group. A known group that no broker lists is asked for by name: its coordinator may be down or still
 * loading, and then it is not gone.
 */
export async function readGroups(
  kafka: KafkaCluster,
  brokers: number[],
  known: Iterable<GroupDocument>,
): Promise<GroupReading[]> {
  const listings = new Map<string, GroupListing>();
  for (const { value } of await Promise.all(brokers.map((id) => kafka.groups(id)))) {
    for (const listing of value ?? [])
      if (CONSUMER_PROTOCOLS.has(listing.protocolType)) listings.set(listing.name, listing);
  }
  const listed = [...listings.values()];
  const unlisted = [...known].filter(({ group }) => !listings.has(group));
  const [commits, members] = await Promise.all([
    kafka.committedOffsets([...listed, ...unlisted.map(({ group }) => group)]),
    kafka.members(listed.filter(({ state }) => state !== 'Empty')),
  ]);

  const readings = listed.map(({ name, type, state, coordinator }): GroupReading => {
    const { offsets, error } = commits.get(name)!;
    const described = members.get(name);
    return {
      group: name,
      type,
      state,
      coordinator,
      members: described ? described.value : [],
      offsets,
      error,
    };
  });
  for (const { group, type, coordinator } of unlisted) {
    const { offsets, error } = commits.get(group)!;
    const gone =
      error === null ? offsets.length === 0 : /^GROUP_(AUTHORIZATION_FAILED|ID_NOT_FOUND)$/.test(error);
    if (!gone) readings.push({ group, type, state: 'Unknown', coordinator, members: null, offsets, error });
  }
  return readings;
}
