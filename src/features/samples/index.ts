import { MAX_POINTS, type SeriesQuery } from '../../contract/series.ts';
import { HeddleError } from '../../platform/errors.ts';
import type { Feature, Platform } from '../../platform/feature.ts';
import { resolutionAt, SampleStore, type Sample, type Values } from './store.ts';

export type { Sample, Values };

const HOUR_MS = 3_600_000;
const DEFAULT_POINTS = 240;

export interface Series {
  from: string;
  to: string;
  step: number;
  /** One for each step from the first sample on. A step without a sample repeats the one before, which `before` holds. */
  points: {
    time: string;
    values: Values;
    before: Values | undefined;
    /** From `before` to `values`. Sweeps do not keep time with steps, so it is seldom just one step. */
    seconds: number;
  }[];
}

/** The growth of a total per second over one step. Null when either end is unknown. */
export function ratePerSecond(
  { values, before, seconds }: Series['points'][number],
  field: string,
): number | null {
  const [start, end] = [before?.[field], values[field]];
  return start == null || end == null ? null : Math.max(0, end - start) / seconds;
}

/** Values over time: every sample for 6 hours, one per 5 minutes for 8 days, and one per hour for HEDDLE_SAMPLE_DAYS. */
export class Samples {
  readonly #platform: Platform;
  readonly #store: SampleStore;

  constructor(platform: Platform) {
    this.#platform = platform;
    this.#store = new SampleStore(platform.db);
  }

  /** Record only the series that changed. */
  record(samples: Sample[]): Promise<void> {
    return this.#store.record(samples);
  }

  /** The values that were last recorded at or before `time`. */
  at(series: string, time: Date): Promise<Values | undefined> {
    return this.#store.lastUntil(series, time);
  }

  /** The default step is longer than the time between samples, whose rhythm would otherwise show as spikes. */
  async read(series: string, query: SeriesQuery): Promise<Series> {
    const now = this.#platform.clock.now().getTime();
    const to = Math.min(now, query.to ? Date.parse(query.to) : now);
    const start = query.from ? Date.parse(query.from) : to - HOUR_MS;
    if (!(start < to))
      throw new HeddleError('bad_request', 'In the query, from must be before to, and in the past.');
    const seconds = (to - start) / 1000;
    const finest = Math.max(2 * this.#platform.config.pollSeconds, resolutionAt((now - start) / 1000));
    const wanted = query.step ?? Math.max(seconds / DEFAULT_POINTS, finest);
    const step = Math.ceil(Math.max(wanted, seconds / MAX_POINTS));
    const count = Math.ceil(seconds / step);
    const from = to - count * step * 1000;

    const found = await this.#store.lastPerStep(series, new Date(from), new Date(to), step * 1000);
    const points: Series['points'] = [];
    let before = found.get(0);
    for (let index = 1; index <= count; index++) {
      const sample = found.get(index) ?? before;
      if (!sample) continue;
      const apart = (sample.time.getTime() - (before ?? sample).time.getTime()) / 1000;
      // After a longer silence the series was idle, and grew only in this step.
      const isSteady = apart >= step / 2 && apart <= 2 * step;
      const time = new Date(from + index * step * 1000).toISOString();
      points.push({ time, values: sample.values, before: before?.values, seconds: isSteady ? apart : step });
      before = sample;
    }
    return { from: new Date(from).toISOString(), to: new Date(to).toISOString(), step, points };
  }

  feature(): Feature {
    const rollUp = (): Promise<void> => this.#store.rollUp(this.#platform.clock.now());
    return {
      prepare: () => this.#store.prepare(this.#platform.config.sampleDays),
      loops: [{ name: 'roll-up', everySeconds: 60, passive: true, begin: () => rollUp }],
    };
  }
}
