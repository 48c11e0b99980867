import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Feature, Platform } from '../../platform/feature.ts';
import type { Pass } from '../../platform/loop.ts';
import type { Datasets } from '../datasets/index.ts';
import type { Health, Source } from '../health/index.ts';
import type { Samples } from '../samples/index.ts';
import type { Systems } from '../systems/index.ts';
import type { TopicDocument, TopicNotes } from './documents.ts';
import { catalogMetrics } from './metrics.ts';
import { Mirror } from './mirror.ts';
import type { Snapshot } from './snapshot.ts';
import { CatalogStore } from './store.ts';
import { Sweeper, type SweepParts } from './sweep.ts';

const LOOP = 'kafka';
const REFRESH_LIMIT_MS = 15_000;
const REFRESH_CHECK_MS = 50;

export interface CatalogParts extends Pick<SweepParts, 'topicSchemas'> {
  systems: Systems;
  health: Health;
  samples: Samples;
  datasets: Datasets;
}

const sourceOf = (system: string): Source => ({ source: 'kafka', name: system });

/** What is known of the topics and groups of each Kafka system. Reads come from stored state and never call Kafka. */
export class Catalog {
  readonly #platform: Platform;
  readonly #parts: CatalogParts;
  readonly #store: CatalogStore;
  readonly #mirrors = new Map<string, Mirror>();

  constructor(platform: Platform, parts: CatalogParts) {
    this.#platform = platform;
    this.#parts = parts;
    this.#store = new CatalogStore(platform.db);
  }

  /** The last that was seen, however old. Throws `not_found` for a system that does not exist. */
  async snapshot(system: string): Promise<Snapshot> {
    await this.#parts.systems.kafka(system);
    return this.#mirror(system).read();
  }

  /** Null while the cluster cannot be read. */
  async freshSnapshot(system: string): Promise<Snapshot | null> {
    const statusOf = await this.#parts.health.snapshot();
    return statusOf(sourceOf(system)).up ? this.#mirror(system).read() : null;
  }

  /**
   * After a change to Kafka, waits for a sweep that began later, on whichever server holds the lease. If none ends in
   * time, the snapshot is an earlier one.
   */
  async refresh(system: string, topic: string | null): Promise<Snapshot> {
    const id = randomUUID();
    await this.#store.request(system, { id, topic });
    this.#platform.loops.wake(LOOP, system);
    for (const limit = performance.now() + REFRESH_LIMIT_MS; performance.now() < limit;) {
      await sleep(REFRESH_CHECK_MS);
      const { requests } = await this.#store.cluster(system);
      if (!requests.some((request) => request.id === id)) break;
    }
    return this.#mirror(system).read();
  }

  /** Of one name or of all, the latest deletion first. */
  async deletedTopics(system: string, name?: string): Promise<TopicDocument[]> {
    const documents = await this.#store.deletedTopics(system, name === undefined ? undefined : [name]);
    return documents.sort((a, b) => b.deletedAt! - a.deletedAt!);
  }

  /** Leaves alone the notes that are not given. */
  setNotes(system: string, topicId: string, notes: TopicNotes): Promise<void> {
    return this.#store.setNotes(system, topicId, notes);
  }

  /** Without the internal ones. */
  async liveTopics(system: string): Promise<{ topic: string; dataUpdateDate: Date | null }[]> {
    const { topics } = await this.#mirror(system).read();
    return [...topics.values()]
      .filter(({ internal }) => !internal)
      .map(({ topic, newestRecordAt }) => ({
        topic,
        dataUpdateDate: newestRecordAt === null ? null : new Date(newestRecordAt),
      }));
  }

  async groupsOf(system: string, topics: string[]): Promise<Map<string, string[]>> {
    const snapshot = await this.#mirror(system).read();
    return new Map(
      topics.map((topic) => [topic, snapshot.consumersOf(topic).map(({ group }) => group.group)]),
    );
  }

  feature(): Feature {
    const { config } = this.#platform;
    const { systems, health } = this.#parts;
    health.watch(async () => (await this.#systems()).map(sourceOf));
    return {
      prepare: () => this.#store.prepare(),
      loops: [
        {
          name: LOOP,
          everySeconds: config.pollSeconds,
          keys: () => this.#systems(),
          begin: ({ key }) => this.#passFor(key),
        },
      ],
      metrics: async () => {
        const snapshots = await Promise.all(
          (await systems.kafkaNames()).map((system) => this.freshSnapshot(system)),
        );
        return catalogMetrics(
          snapshots.filter((snapshot) => snapshot !== null),
          config.metrics,
        );
      },
    };
  }

  /** Also lets go of the copy of a system that was deleted. */
  async #systems(): Promise<string[]> {
    const names = await this.#parts.systems.kafkaNames();
    for (const name of this.#mirrors.keys()) if (!names.includes(name)) this.#mirrors.delete(name);
    return names;
  }

  #mirror(system: string): Mirror {
    const mirror = this.#mirrors.get(system) ?? new Mirror(this.#store, system);
    this.#mirrors.set(system, mirror);
    return mirror;
  }

  #passFor(system: string): Pass {
    const { clock, config } = this.#platform;
    const { systems, health } = this.#parts;
    const watchingMs = Math.max(60, 3 * config.pollSeconds) * 1000;
    const sweeper = new Sweeper({
      ...this.#parts,
      clock,
      watchingMs,
      store: this.#store,
      mirror: this.#mirror(system),
    });
    return (signal) =>
      health.track(sourceOf(system), signal, async () => sweeper.sweep(await systems.kafka(system), signal));
  }
}
