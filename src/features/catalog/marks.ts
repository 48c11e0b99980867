import type { WriteMark } from './documents.ts';

const RATE_WINDOW_MS = 60_000;
/** About how many marks a window holds. */
const MARKS_IN_WINDOW = 6;

/** Adds the newest mark to a short trail, thinning it and keeping one mark from before the window. */
export function withMark<T extends { time: number }>(marks: T[], mark: T, windowMs: number): T[] {
  const crowded = marks.length >= 2 && marks.at(-1)!.time - marks.at(-2)!.time < windowMs / MARKS_IN_WINDOW;
  const trail = [...(crowded ? marks.slice(0, -1) : marks), mark];
  return trail.slice(
    Math.max(
      0,
      trail.findLastIndex(({ time }) => time <= mark.time - windowMs),
    ),
  );
}

/** The trail after the end offsets were seen to add up to `mark.written`. They had not moved until `unchangedAt`. */
export function withWrite(writes: WriteMark[], mark: WriteMark, unchangedAt: number): WriteMark[] {
  const last = writes.at(-1);
  if (!last || mark.written < last.written) return [mark];
  if (mark.written === last.written) return writes;
  const rested =
    unchangedAt > last.time ? withMark(writes, { ...last, time: unchangedAt }, RATE_WINDOW_MS) : writes;
  return withMark(rested, mark, RATE_WINDOW_MS);
}

/** Offsets a second over the minute up to `now`; null until there are two sweeps to compare. */
export function writeRate(writes: WriteMark[], now: number): number | null {
  const from = Math.max(writes[0]?.time ?? now, now - RATE_WINDOW_MS);
  if (from >= now) return null;
  const index = writes.findLastIndex(({ time }) => time <= from);
  const [before, after] = [writes[index]!, writes[index + 1]];
  if (!after) return 0;
  const share = (from - before.time) / (after.time - before.time);
  const writtenThen = before.written + share * (after.written - before.written);
  return ((writes.at(-1)!.written - writtenThen) * 1000) / (now - from);
}
