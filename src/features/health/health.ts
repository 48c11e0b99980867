import { Histogram } from 'prom-client';
import type { SourceStatus } from '../../contract/status.ts';
import { messageOf } from '../../platform/errors.ts';
import type { Feature, Platform } from '../../platform/feature.ts';
import { renderMetrics } from '../../platform/metrics.ts';
import { isMongoDown } from '../../platform/mongo.ts';
import { HealthStore, type Attempt, type Source } from './store.ts';

const MONGODB: Source = { source: 'mongodb', name: 'heddle' };

/** Which of the servers that Heddle watches can be reached, and how old its knowledge of each is. */
export class Health {
  readonly #platform: Platform;
  readonly #store: HealthStore;
  readonly #durations: Histogram;
  readonly #watched: (() => Promise<Source[]>)[] = [];
  #databaseLastSeen: string | null = null;

  constructor(platform: Platform) {
    this.#platform = platform;
    this.#store = new HealthStore(platform.db);
    this.#durations = new Histogram({
      name: 'heddle_sweep_duration_seconds',
      help: 'Time from the first request of a successful sweep to its last write.',
      labelNames: ['source', 'name'],
      buckets: [0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30],
      registers: [platform.processMetrics],
    });
  }

  /** Says which sources there should be, so that one that was never reached is listed and a deleted one is not. */
  watch(sources: () => Promise<Source[]>): void {
    this.#watched.push(sources);
  }

  /**
   * Runs one sweep, times it and records whether it worked. Its failure is recorded, not thrown, and gives undefined.
   * MongoDB's outage and the pass's own abort are no fault of the source, and are thrown.
   */
  async track<T>(source: Source, signal: AbortSignal, sweep: () => Promise<T>): Promise<T | undefined> {
    const stop = this.#durations.startTimer();
    let result: T;
    try {
      result = await sweep();
    } catch (error) {
      if (signal.aborted || isMongoDown(error)) throw error;
      await this.report(source, error);
      return undefined;
    }
    stop({ source: source.source, name: source.name });
    await this.report(source, null);
    return result;
  }

  /** Records a success, given null, or a failure. Only a change is logged. */
  async report(source: Source, failure: unknown): Promise<void> {
    const { clock, log } = this.#platform;
    const error = failure === null ? null : messageOf(failure);
    const before = await this.#store.record(source, clock.now(), error);
    if (error !== null && !before?.error) log.warn({ ...source, err: failure }, 'a source is down');
    if (error === null && before?.error) log.info(source, 'a source is back');
  }

  /** The status of any source, from one read. Data is current only while its source has `up: true`. */
  async snapshot(): Promise<(source: Source) => SourceStatus> {
    const attempts = await this.#store.all();
    return (wanted) =>
      this.#statusOf(
        wanted,
        attempts.find(({ source, name }) => source === wanted.source && name === wanted.name),
      );
  }

  /** MongoDB first. While that is down, nothing is known of the others. */
  async sources(): Promise<SourceStatus[]> {
    try {
      const { obstacle } = this.#platform.membership;
      if (obstacle) throw obstacle;
      const [statusOf, ...watched] = await Promise.all([
        this.snapshot(),
        ...this.#watched.map((list) => list()),
      ]);
      this.#databaseLastSeen = this.#platform.clock.now().toISOString();
      return [
        { ...MONGODB, up: true, lastSuccess: this.#databaseLastSeen, error: null },
        ...watched.flat().map(statusOf),
      ];
    } catch (error) {
      const detail = `MongoDB cannot be ${isMongoDown(error) ? 'reached' : 'used'}: ${messageOf(error)}`;
      return [{ ...MONGODB, up: false, lastSuccess: this.#databaseLastSeen, error: detail }];
    }
  }

  async metrics(): Promise<{ text: string; databaseUp: boolean }> {
    const sources = await this.sources();
    const text = await renderMetrics([
      {
        name: 'heddle_source_up',
        help: 'Whether the last sweep of the source worked.',
        series: sources.map(({ source, name, up }) => [{ source, name }, up === null ? null : Number(up)]),
      },
      {
        name: 'heddle_source_last_success_timestamp_seconds',
        help: 'When a sweep of the source last worked.',
        series: sources.map(({ source, name, lastSuccess }) => [
          { source, name },
          lastSuccess ? Date.parse(lastSuccess) / 1000 : null,
        ]),
      },
    ]);
    return { text, databaseUp: sources[0]!.up === true };
  }

  feature(): Feature {
    return {
      handlers: {
        'server.status': async () => {
          const sources = await this.sources();
          const { hold } = this.#platform.membership;
          return {
            healthy: sources.every(({ up }) => up !== false),
            sources,
            hold: hold
              ? { backupDate: hold.backupDate.toISOString(), restoreDate: hold.restoreDate.toISOString() }
              : null,
          };
        },
      },
    };
  }

  #statusOf({ source, name }: Source, attempt: Attempt | undefined): SourceStatus {
    const { clock, config } = this.#platform;
    const staleAfterMs = Math.max(90, config.pollSeconds * 4) * 1000;
    const recent = attempt && clock.now().getTime() - attempt.lastAttempt.getTime() < staleAfterMs;
    const lastSuccess = attempt?.lastSuccess?.toISOString() ?? null;
    return {
      source,
      name,
      up: recent ? attempt.error === null : null,
      lastSuccess,
      error: attempt?.error ?? null,
    };
  }
}
