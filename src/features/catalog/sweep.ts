import type { KafkaCluster } from '../../adapters/kafka/index.ts';
import type { Clock } from '../../platform/clock.ts';
import { mapInSlices } from '../../platform/slices.ts';
import type { Datasets } from '../datasets/index.ts';
import type { Samples } from '../samples/index.ts';
import type { Schemas } from '../schemas/index.ts';
import { Arrivals } from './arrivals.ts';
import { changedGroups, changedTopics } from './changes.ts';
import type { GroupDocument, TopicDocument } from './documents.ts';
import type { Mirror } from './mirror.ts';
import { nextCommits, nextGroup } from './next-group.ts';
import type { SweepTime } from './next-topic.ts';
import { type ClusterReading, readCluster } from './read-cluster.ts';
import { Refusals } from './refusals.ts';
import { changedSamples, gapSamples } from './samples.ts';
import type { Snapshot } from './snapshot.ts';
import type { CatalogStore } from './store.ts';
import { DetailReader } from './topic-details.ts';
import { dateWaitingRecords } from './waiting-records.ts';

export interface SweepParts {
  clock: Clock;
  /** The longest gap between two sweeps that still counts as watching the cluster. */
  watchingMs: number;
  store: CatalogStore;
  mirror: Mirror;
  samples: Samples;
  datasets: Datasets;
  schemas: Schemas;
}

/** Sweeps one cluster, for as long as this server holds its lease. It is the only writer of topics and groups. */
export class Sweeper {
  readonly #parts: SweepParts;
  readonly #refusals = new Refusals();
  readonly #details = new DetailReader(this.#refusals);
  readonly #arrivals = new Arrivals();

  constructor(parts: SweepParts) {
    this.#parts = parts;
  }

  async sweep(kafka: KafkaCluster, signal: AbortSignal): Promise<void> {
    const { mirror, samples, datasets } = this.#parts;
    const before = await mirror.readForSweep();
    const { system, cluster } = before;
    const [reading, schemas, users] = await Promise.all([
      readCluster(kafka, before.groupDocuments.values()),
      this.#parts.schemas.topicSchemas(system),
      datasets.topicUsers(system),
    ]);
    const time = this.#timeOf(before, reading);
    this.#refusals.expire(time.now);

    const known = await this.#knownTopics(before, reading);
    const requested = cluster.requests.flatMap(({ topic }) => topic ?? []);
    const [details, groups] = await Promise.all([
      this.#details.read(kafka, reading.topics, known, requested, time.now),
      this.#nextGroups(kafka, before, reading, time),
    ]);
    const changes = {
      topics: await changedTopics(before, reading, { known, details, schemas, users, groups }, time),
      groups: await changedGroups(before, groups, time.now),
    };

    signal.throwIfAborted();
    const { clusterId, brokers } = reading.metadata;
    const summary = {
      sweep: cluster.sweep + 1,
      observedAt: time.now,
      clusterId,
      brokers: brokers.toSorted((a, b) => a.id - b.id),
    };
    const after = await before.next({ ...cluster, ...summary }, changes).prepared();
    // Samples go first: one that is written twice is harmless, and a missed one would never be made up for.
    const changed = await changedSamples(before, after);
    await samples.record(time.watching ? changed : [...gapSamples(changed, before), ...changed]);
    await mirror.publish(after, changes);
  }

  #timeOf({ system, cluster }: Snapshot, { metadata }: ClusterReading): SweepTime {
    const { clock, watchingMs } = this.#parts;
    const before = cluster.observedAt;
    // Another server's clock may have been ahead, and rates need time to move forward.
    const now = Math.max(clock.now().getTime(), (before ?? 0) + 1);
    const watching =
      before !== null && now - before <= watchingMs && cluster.clusterId === metadata.clusterId;
    return { system, now, before, watching };
  }

  /** The document of each topic that has one. A topic that seemed deleted, to a lagging broker say, gets its own back. */
  async #knownTopics(before: Snapshot, { topics }: ClusterReading): Promise<Map<string, TopicDocument>> {
    const known = new Map<string, TopicDocument>();
    const unknown: string[] = [];
    for (const [name, { metadata }] of topics) {
      const document = before.topics.get(name);
      if (document?.kafkaTopicId === metadata.id) known.set(name, document);
      else unknown.push(name);
    }
    if (unknown.length === 0 || before.cluster.sweep === 0) return known;
    for (const document of await this.#parts.store.deletedTopics(before.system, unknown)) {
      if (document.kafkaTopicId === topics.get(document.topic)?.metadata.id)
        known.set(document.topic, document);
    }
    return known;
  }

  async #nextGroups(
    kafka: KafkaCluster,
    before: Snapshot,
    { groups, topics }: ClusterReading,
    time: SweepTime,
  ): Promise<GroupDocument[]> {
    const earlier = groups.map(({ group }) => before.groupDocuments.get(group));
    const commits = await mapInSlices(groups, (group, index) =>
      nextCommits(earlier[index], group, topics, time.now),
    );
    this.#arrivals.observe(topics, time.now);
    await dateWaitingRecords(
      commits.flat(),
      { kafka, topics, arrivals: this.#arrivals, refusals: this.#refusals },
      time.now,
    );
    return mapInSlices(groups, (group, index) =>
      nextGroup(earlier[index], group, commits[index]!, topics, time),
    );
  }
}
