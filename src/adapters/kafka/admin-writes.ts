// Changes that kafkajs cannot make safely: it replaces all of a topic's settings to change one, deletes by name alone,
// joins a group to move its offsets, and creates no topic while any partition of the cluster lacks a leader.
import {
  createPartitionsV3,
  createTopicsV7,
  deleteTopicsV6,
  incrementalAlterConfigsV1,
  offsetCommitV8,
} from '@platformatic/kafka';
import type { Brokers } from './brokers.ts';
import { throwIfRefused } from './errors.ts';
import { coordinatorOf } from './group-reads.ts';
import { TOPIC_RESOURCE } from './topic-reads.ts';
import type { NewTopic, Position, TopicLayout } from './types.ts';

const TIMEOUT_MS = 15_000;
const SET = 0;
const DELETE = 1;

export async function createTopic(
  brokers: Brokers,
  topic: NewTopic,
  checkOnly: boolean,
): Promise<TopicLayout> {
  const request = {
    name: topic.topic,
    numPartitions: topic.partitions ?? -1,
    replicationFactor: topic.replicationFactor ?? -1,
    assignments: [],
    configs: Object.entries(topic.settings ?? {}).map(([name, value]) => ({ name, value })),
  };
  const answer = await (
    await brokers.controller()
  ).send(createTopicsV7.api, [request], TIMEOUT_MS, checkOnly);
  const checked = answer.topics[0]!;
  throwIfRefused(`Topic ${topic.topic}`, checked);
  return { partitions: checked.numPartitions, replicationFactor: checked.replicationFactor };
}

export async function growTopic(brokers: Brokers, name: string, count: number): Promise<void> {
  const request = [{ name, count, assignments: null }];
  const answer = await (await brokers.controller()).send(createPartitionsV3.api, request, TIMEOUT_MS, false);
  throwIfRefused(`Topic ${name}`, answer.results[0]);
}

export async function changeSettings(
  brokers: Brokers,
  resourceName: string,
  settings: Record<string, string | null>,
  checkOnly: boolean,
): Promise<void> {
  const configs = Object.entries(settings).map(([name, value]) =>
    value === null
      ? ({ name, configOperation: DELETE } as const)
      : ({ name, configOperation: SET, value } as const),
  );
  const request = [{ resourceType: TOPIC_RESOURCE, resourceName, configs } as const];
  const answer = await (await brokers.controller()).send(incrementalAlterConfigsV1.api, request, checkOnly);
  throwIfRefused(`Topic ${resourceName}`, answer.responses[0]);
}

export async function deleteTopic(brokers: Brokers, name: string, id: string): Promise<void> {
  const request = [{ name: null as never, topicId: Buffer.from(id, 'base64url').toString('hex') }];
  const answer = await (await brokers.controller()).send(deleteTopicsV6.api, request, TIMEOUT_MS);
  throwIfRefused(`Topic ${name}`, answer.responses[0]);
}

export async function commitOffsets(
  brokers: Brokers,
  group: string,
  positions: Position[],
  member = { memberId: '', generation: -1 },
): Promise<void> {
  const coordinator = await brokers.byId(await coordinatorOf(brokers, group));
  const topics = [...new Set(positions.map((p) => p.topic))].map((name) => ({
    name,
    partitions: positions
      .filter((p) => p.topic === name)
      .map((p) => ({
        partitionIndex: p.partition,
        committedOffset: BigInt(p.offset),
        committedLeaderEpoch: -1,
        committedMetadata: '',
      })),
  }));
  const answer = await coordinator.send(
    offsetCommitV8.api,
    group,
    member.generation,
    member.memberId,
    null,
    topics,
  );
  for (const { name, partitions } of answer.topics) {
    for (const p of partitions) throwIfRefused(`Group ${group}, partition ${p.partitionIndex} of ${name}`, p);
  }
}
