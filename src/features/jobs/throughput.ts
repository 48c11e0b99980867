import type { Totals } from './job-engine.ts';

const COUNTERS_WINDOW_MS = 15_000;
/** Connect commits offsets once a minute unless told otherwise, and a shorter window would show only those steps. */
const OFFSETS_WINDOW_MS = 120_000;

/** Good rows a second over the last moments. */
export class ThroughputWindow {
  readonly #readings: { time: number; rows: number }[] = [];

  /** Null until there are two readings. */
  add(time: number, rows: number | null, measuredBy: Totals['measuredBy']): number | null {
    if (rows === null) return null;
    const readings = this.#readings;
    const start = time - (measuredBy === 'offsets' ? OFFSETS_WINDOW_MS : COUNTERS_WINDOW_MS);
    while (readings[1] && readings[1].time <= start) readings.shift();
    const oldest = readings[0];
    readings.push({ time, rows });
    if (!oldest || time <= oldest.time) return null;
    return Number((((rows - oldest.rows) * 1000) / (time - oldest.time)).toPrecision(3));
  }
}
