import pRetry from 'p-retry';
import type { KafkaCluster, Position } from '../../adapters/kafka/index.ts';
import type { Jobs } from '../jobs/index.ts';
import type { Layout, Pipelines, SyncedTable } from '../pipelines/index.ts';
import { nextMove } from './decisions.ts';
import { sinkOf, type Reading } from './reading.ts';
import type { Change, Sink, TableStore } from './store.ts';

const HOLD = { by: 'pipeline', notice: 'Tables are returning to this sink.', movesOffsets: true };
/** A group's last member leaves a moment after its connector has stopped. */
const COMMIT_RETRIES = { retries: 20, minTimeout: 100, maxTimeout: 500 };

export interface HandoverParts {
  store: TableStore;
  pipelines: Pipelines;
  jobs: Jobs;
  kafka: KafkaCluster;
  layout: Layout;
}

export interface Move {
  tables: Reading[];
  make(): Promise<void>;
}

/** Whether a member of the group reads the topic, or may be about to. */
async function isRead(kafka: KafkaCluster, group: string, topic: string): Promise<boolean> {
  const { brokers } = await kafka.metadata([]);
  const listings = await Promise.all(brokers.map(({ id }) => kafka.groups(id)));
  const listing = listings.flatMap(({ value }) => value ?? []).find(({ name }) => name === group);
  if (!listing) return listings.some(({ error }) => error !== null);
  if (listing.state !== 'Stable') return !['Empty', 'Dead'].includes(listing.state);
  const members = (await kafka.members([listing])).get(group)?.value;
  return members?.some(({ assignment }) => assignment.some((read) => read.topic === topic)) ?? true;
}

/** Kafka is asked too, since Connect reports a change as done while the old task may still be writing. */
async function hasLetGo({ jobs, kafka }: HandoverParts, table: SyncedTable, sink: Sink): Promise<boolean> {
  const { job: name, group } = sinkOf(table, sink);
  const job = (await jobs.set.all({ tombstones: true })).find((each) => each.name === name);
  if (job) {
    const topics = String(job.masked.connectorConfig.topics).split(',');
    if (job.deleted || topics.includes(table.topic) || !(await jobs.set.view(job)).settled) return false;
  }
  return !(await isRead(kafka, group, table.topic));
}

async function takeOffset(parts: HandoverParts, { table, state }: Reading): Promise<void> {
  const { store, kafka, layout } = parts;
  if (!(await hasLetGo(parts, table, state.holder))) return;
  const { group } = sinkOf(table, state.holder);
  const offsets = await kafka.commitsOf(group);
  const offset = offsets.find(({ topic }) => topic === table.topic)?.offset ?? 0;
  const { id: topicId } = await kafka.topic(table.topic);
  await store.change(layout.pipeline.id, [[table.id, { carried: { topicId, offset } }]]);
}

/** For tables that go to the same sink. Kafka takes offsets only for a group without members. */
async function enter(parts: HandoverParts, tables: Reading[]): Promise<void> {
  const { store, pipelines, jobs, kafka, layout } = parts;
  const goal = tables[0]!.state.goal as Sink;
  const { job, group } = sinkOf(tables[0]!.table, goal);
  const positions: Position[] = [];
  for (const { table, state } of tables) {
    const isSameTopic = (await kafka.topic(table.topic)).id === state.carried!.topicId;
    positions.push({ topic: table.topic, partition: 0, offset: isSameTopic ? state.carried!.offset : 0 });
    // Connect would make this topic too, but with the cluster's retention.
    if (goal === 'own')
      await kafka.createTopic({
        topic: table.deadLetterTopic,
        partitions: 1,
        settings: { 'retention.ms': '-1' },
      });
  }
  const commit = (): Promise<void> => pRetry(() => kafka.commitOffsets(group, positions), COMMIT_RETRIES);
  await ((await jobs.set.find(job)) ? jobs.whileStopped(job, HOLD, commit) : commit());
  const changes = tables.map(({ table }, index): Change => [
    table.id,
    { holder: goal, carried: null, began: positions[index]!.offset },
  ]);
  await store.change(layout.pipeline.id, changes);
  for (const { table } of tables) await pipelines.place(layout.pipeline.name, table.id, goal);
}

/**
 * The next step of each table that is on its way. Any step can be done twice: after a crash, a table that is in no
 * sink has its offset in its holder's group or in `carried`.
 */
export function movesOf(parts: HandoverParts, all: Reading[]): Move[] {
  const { pipelines, layout } = parts;
  const due = (move: ReturnType<typeof nextMove>): Reading[] =>
    all.filter(({ table, state }) => nextMove(table.placement, state) === move);
  const sinkFor = ({ table, state }: Reading): string => sinkOf(table, state.goal as Sink).job;
  const entering = due('enter');
  const together = [...new Set(entering.map(sinkFor))].map((job) =>
    entering.filter((each) => sinkFor(each) === job),
  );
  return [
    ...due('leave').map((one) => ({
      tables: [one],
      make: () => pipelines.place(layout.pipeline.name, one.table.id, 'none'),
    })),
    ...due('take-offset').map((one) => ({ tables: [one], make: () => takeOffset(parts, one) })),
    ...together.map((tables) => ({ tables, make: () => enter(parts, tables) })),
  ];
}
