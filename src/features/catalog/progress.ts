import type { GroupProgress } from '../../contract/topics/group.ts';
import type { GroupDocument } from './documents.ts';

/** Twice the interval at which Kafka Connect commits by default. */
const STALL_MS = 120_000;
export const TREND_WINDOW_MS = 300_000;
/** A lag is steady while it changes by less than this share of what was consumed meanwhile. */
const STEADY_SHARE = 0.1;

export interface Trend {
  direction: Extract<GroupProgress, 'CATCHING_UP' | 'STEADY' | 'FALLING_BEHIND' | 'UNKNOWN'>;
  consumeRate: number | null;
  /** By how many records a second the lag shrinks. */
  gainRate: number;
}

/** Compares a group's oldest and newest recent commits. */
export function trendOf({ marks, seenAt }: Pick<GroupDocument, 'marks' | 'seenAt'>, now: number): Trend {
  const last = marks.at(-1);
  if (now - (last?.time ?? seenAt) >= STALL_MS) return { direction: 'UNKNOWN', consumeRate: 0, gainRate: 0 };
  const first = marks.find(({ time }) => time >= now - TREND_WINDOW_MS);
  if (!first || !last || last.time <= first.time)
    return { direction: 'UNKNOWN', consumeRate: null, gainRate: 0 };
  const seconds = (last.time - first.time) / 1000;
  const consumed = last.consumed - first.consumed;
  const gained = first.lag - last.lag;
  const steady = Math.abs(gained) <= consumed * STEADY_SHARE;
  return {
    direction: steady ? 'STEADY' : gained > 0 ? 'CATCHING_UP' : 'FALLING_BEHIND',
    consumeRate: consumed / seconds,
    gainRate: gained / seconds,
  };
}

/** One partition that waits is enough to stall a group, however well the others move. */
export function progressOf(
  { lag, waitingSince }: { lag: number | null; waitingSince: number | null },
  members: number | null,
  trend: Trend,
  now: number,
): GroupProgress {
  if (lag === null) return 'UNKNOWN';
  if (lag === 0) return 'CAUGHT_UP';
  if (waitingSince !== null && now - waitingSince >= STALL_MS) return members === 0 ? 'STOPPED' : 'STALLED';
  return trend.direction;
}
