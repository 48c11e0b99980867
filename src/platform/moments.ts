import type { Clock } from './clock.ts';

// A moment is UTC text with seven fractional digits, from year 1 to 9999. Moments compare as text.

const FIRST_MS = Date.parse('0001-01-01T00:00:00Z');
const LAST_MS = Date.parse('9999-12-31T23:59:59.999Z');

function moment(ms: number, finer: string): string {
  const kept = Math.min(Math.max(ms, FIRST_MS), LAST_MS);
  return `${new Date(kept).toISOString().slice(0, -1)}${(kept === ms ? finer : '').padEnd(4, '0')}Z`;
}

/** From a Date, or an ISO time with any offset, whose digits past the millisecond are kept. */
export function toMoment(time: Date | string): string {
  const finer = typeof time === 'string' ? /\.\d{3}(\d{1,4})/.exec(time)?.[1] : undefined;
  return moment(new Date(time).getTime(), finer ?? '');
}

export function momentOf(clock: Clock): string {
  return toMoment(clock.fine?.() ?? clock.now());
}

export function secondsBefore(start: string, seconds: number): string {
  return moment(Date.parse(start) - Math.round(seconds * 1000), start.slice(-5, -1));
}
