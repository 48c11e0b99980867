import { randomUUID } from 'node:crypto';
import type { Page } from '../../contract/list.ts';
import type { SeriesQuery } from '../../contract/series.ts';
import { DEFAULT_NAME } from '../../contract/systems.ts';
import { becomesTrue } from '../../platform/becomes-true.ts';
import { hasCode, HeddleError } from '../../platform/errors.ts';
import type { Feature, Platform } from '../../platform/feature.ts';
import { wholeList } from '../../platform/listing.ts';
import type { Pass } from '../../platform/loop.ts';
import type { Datasets } from '../datasets/index.ts';
import type { Health, Source } from '../health/index.ts';
import type { Samples, Series } from '../samples/index.ts';
import type { Systems } from '../systems/index.ts';
import type { TopicDocument, TopicNotes } from './documents.ts';
import { catalogMetrics } from './metrics.ts';
import { Mirror } from './mirror.ts';
import { SeriesLabels } from './series-labels.ts';
import type { Snapshot } from './snapshot.ts';
import { CatalogStore } from './store.ts';
import { Sweeper, type SweepParts } from './sweep.ts';

const LOOP = 'kafka';
const WAIT_LIMIT_MS = 15_000;
const WAIT_STEP_MS = 50;

export interface CatalogParts extends Pick<SweepParts, 'schemas'> {
  systems: Systems;
  health: Health;
  samples: Samples;
  datasets: Datasets;
}

const sourceOf = (system: string): Source => ({ source: 'kafka', name: system });

/** Waits for a sweep's outcome, which may come from another server, and gives up in silence. */
const until = (isDone: () => Promise<boolean>): Promise<boolean> =>
  becomesTrue(isDone, { withinMs: WAIT_LIMIT_MS, everyMs: WAIT_STEP_MS });

/** What is known of the topics and groups of each Kafka system. Reads come from stored state and never call Kafka. */
export class Catalog {
  readonly #platform: Platform;
  readonly #parts: CatalogParts;
  readonly #store: CatalogStore;
  readonly #labels = new SeriesLabels();
  readonly #mirrors = new Map<string, Mirror>();

  constructor(platform: Platform, parts: CatalogParts) {
    this.#platform = platform;
    this.#parts = parts;
    this.#store = new CatalogStore(platform.db);
  }

  /**
   * The last that was seen, however old. Throws `not_found` for a system that does not exist, and `unavailable` for
   * one that has never been read, which must not look like an empty cluster.
   */
  async snapshot(system = DEFAULT_NAME): Promise<Snapshot> {
    const { systems, health } = this.#parts;
    const mirror = this.#mirror(system);
    let [snapshot] = await Promise.all([mirror.read(), systems.clusters.get(system)]);
    if (snapshot.cluster.observedAt !== null) return snapshot;

    let error: string | null = null;
    await until(async () => {
      ({ error } = (await health.snapshot())(sourceOf(system)));
      snapshot = await mirror.read();
      return snapshot.cluster.observedAt !== null || error !== null;
    });
    if (snapshot.cluster.observedAt !== null) return snapshot;
    throw new HeddleError(
      'unavailable',
      error ?? `The first sweep of the system "${system}" has not finished.`,
    );
  }

  /** One page of a list made from the snapshot. It is empty if no system is named and Heddle runs without Kafka. */
  async list<T>(
    system: string | undefined,
    page: (snapshot: Snapshot) => Page<T> | Promise<Page<T>>,
  ): Promise<Page<T>> {
    try {
      return await page(await this.snapshot(system));
    } catch (error) {
      const noDefault = system === undefined && hasCode(error, 'not_found');
      if (noDefault && (await this.#parts.systems.names()).length === 0) return wholeList([]);
      throw error;
    }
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
    await until(async () =>
      (await this.#store.cluster(system)).requests.every((request) => request.id !== id),
    );
    return this.#mirror(system).read();
  }

  /** Of one name or of all, the latest deletion first. */
  async deletedTopics(system: string, name?: string): Promise<TopicDocument[]> {
    const documents = await this.#store.deletedTopics(system, name === undefined ? undefined : [name]);
    return documents.sort((a, b) => b.deletedAt! - a.deletedAt!);
  }

  /** Ends with the step in which the thing was last observed, since a flat line after that would be a guess. */
  async series(name: string, query: SeriesQuery, observedAt: number): Promise<Series> {
    const series = await this.#parts.samples.read(name, query);
    const points = series.points.filter(({ time }) => Date.parse(time) - series.step * 1000 < observedAt);
    return { ...series, points };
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
          passive: true,
          shared: true,
          everySeconds: config.pollSeconds,
          keys: () => this.#systems(),
          begin: ({ key }) => this.#passFor(key),
        },
      ],
      metrics: async () => {
        const snapshots = await Promise.all(
          (await systems.names()).map((system) => this.freshSnapshot(system)),
        );
        return catalogMetrics(
          snapshots.filter((snapshot) => snapshot !== null),
          config.metrics,
          this.#labels,
        );
      },
    };
  }

  /** Also lets go of the copy of a system that does not exist. */
  async #systems(): Promise<string[]> {
    const names = await this.#parts.systems.names();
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
