import { describeGroupsV5, findCoordinatorV4, listGroupsV4, listGroupsV5, Reader } from '@platformatic/kafka';
import type { Broker } from './broker.ts';
import type { Brokers } from './brokers.ts';
import { errorName, KafkaError, refusal } from './errors.ts';
import { describeConsumerGroupsV0 } from './own-requests.ts';
import { commitsRequest } from './sweep-requests.ts';
import type { GroupListing, GroupMember, GroupOffsets, Outcome } from './types.ts';

type Located = Pick<GroupListing, 'name' | 'coordinator'>;

export function listGroups(brokers: Brokers, coordinator: number): Promise<Outcome<GroupListing[]>> {
  return brokers.ask(coordinator, async (broker) => {
    const answer = (await broker.speaks(listGroupsV5.api))
      ? await broker.send(listGroupsV5.api, [], [])
      : await broker.send(listGroupsV4.api, [], []);
    if (answer.errorCode) throw new Error(errorName(answer.errorCode));
    return answer.groups.map((group) => ({
      name: group.groupId,
      type: 'groupType' in group ? String(group.groupType).toLowerCase() : 'classic',
      protocolType: group.protocolType,
      state: group.groupState,
      coordinator,
    }));
  });
}

async function findCoordinators(brokers: Brokers, names: string[]): Promise<Map<string, Outcome<number>>> {
  if (names.length === 0) return new Map();
  const { coordinators } = await brokers.any((broker) => broker.send(findCoordinatorV4.api, 0, names));
  return new Map(
    coordinators.map(({ key, nodeId, errorCode }) => [
      key,
      errorCode ? { value: null, error: errorName(errorCode) } : { value: nodeId, error: null },
    ]),
  );
}

export async function coordinatorOf(brokers: Brokers, group: string): Promise<number> {
  const { value, error } = (await findCoordinators(brokers, [group])).get(group)!;
  if (error !== null) throw refusal(`Group ${group}`, error);
  return value;
}

export async function groupState(brokers: Brokers, group: string): Promise<string | null> {
  const { value, error } = await listGroups(brokers, await coordinatorOf(brokers, group));
  if (error !== null) throw new KafkaError(`Group ${group}: ${error}`);
  return value.find(({ name }) => name === group)?.state ?? null;
}

/** Sends one request to each coordinator, all at once. Every group is in the result. */
async function askCoordinators<T>(
  brokers: Brokers,
  groups: Located[],
  ask: (broker: Broker, names: string[]) => Promise<[string, T][]>,
  failed: (error: string) => T,
): Promise<Map<string, T>> {
  const results = new Map<string, T>();
  await Promise.all(
    [...new Set(groups.map((group) => group.coordinator))].map(async (coordinator) => {
      const names = groups.filter((group) => group.coordinator === coordinator).map((group) => group.name);
      const { value, error } = await brokers.ask(coordinator, (broker) => ask(broker, names));
      const answers = new Map(value);
      for (const name of names)
        results.set(name, answers.get(name) ?? failed(error ?? 'The broker left it out'));
    }),
  );
  return results;
}

export async function committedOffsets(
  brokers: Brokers,
  groups: (string | Located)[],
): Promise<Map<string, GroupOffsets>> {
  const failed = (error: string): GroupOffsets => ({ offsets: [], error });
  const found = await findCoordinators(brokers, [
    ...new Set(groups.filter((group) => typeof group === 'string')),
  ]);
  const located = groups.filter((group) => typeof group !== 'string');
  for (const [name, { value }] of found) if (value !== null) located.push({ name, coordinator: value });

  const results = await askCoordinators(
    brokers,
    located,
    async (broker, names) => {
      const request = names.map((groupId) => ({ groupId, memberEpoch: -1, topics: null }));
      const answer = await broker.send(commitsRequest, request, false);
      return answer.map(({ group, offsets, errorCode }): [string, GroupOffsets] => [
        group,
        { offsets, error: errorCode ? errorName(errorCode) : null },
      ]);
    },
    failed,
  );
  for (const [name, { error }] of found) if (error !== null) results.set(name, failed(error));
  return results;
}

/** The older request calls a group of the new protocol dead, so each type is asked about in its own way. */
export async function groupMembers(
  brokers: Brokers,
  groups: GroupListing[],
): Promise<Map<string, Outcome<GroupMember[]>>> {
  type Described = { groupId: string; errorCode: number; members: GroupMember[] };
  const failed = (error: string): Outcome<GroupMember[]> => ({ value: null, error });
  const describe = (
    type: string,
    ask: (broker: Broker, names: string[]) => Promise<Described[]>,
  ): Promise<Map<string, Outcome<GroupMember[]>>> =>
    askCoordinators(
      brokers,
      groups.filter((group) => group.type === type),
      async (broker, names) =>
        (await ask(broker, names)).map(
          ({ groupId, errorCode, members }): [string, Outcome<GroupMember[]>] => [
            groupId,
            errorCode ? failed(errorName(errorCode)) : { value: members, error: null },
          ],
        ),
      failed,
    );
  const [classic, consumer] = await Promise.all([
    describe('classic', async (broker, names) =>
      (await broker.send(describeGroupsV5.api, names, false)).groups.map((group) => ({
        ...group,
        members: group.members.map(classicMember),
      }))),
    describe('consumer', (broker, names) => broker.send(describeConsumerGroupsV0, names, false)),
  ]);
  return new Map(
    groups.map(({ name, type }) => [
      name,
      classic.get(name) ?? consumer.get(name) ?? failed(`Heddle does not read the members of ${type} groups`),
    ]),
  );
}

function classicMember(member: describeGroupsV5.DescribeGroupsResponseMember): GroupMember {
  return {
    memberId: member.memberId,
    instanceId: member.groupInstanceId ?? null,
    clientId: member.clientId,
    host: member.clientHost,
    assignment: classicAssignment(member.memberAssignment),
  };
}

/** The bytes are the clients' own affair: they are empty during a rebalance, and need not be a consumer's at all. */
function classicAssignment(bytes: Buffer): GroupMember['assignment'] {
  try {
    return Reader.from(bytes)
      .skip(2)
      .readArray(
        (r) => ({ topic: r.readString(false), partitions: r.readArray(() => r.readInt32(), false, false) }),
        false,
        false,
      );
  } catch {
    return [];
  }
}
