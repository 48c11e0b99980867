import type { Mark, WindowOverride } from '../../contract/batch/incremental.ts';

/** How far a task has loaded. */
export interface TaskProgress {
  mark: (Mark & { column: string | null }) | null;
  /** The id of the file of keys that goes with the mark or the window. */
  memory: string | null;
  markDate: Date | null;
  markBy: string | null;
  /** Counts the changes of `mark` and `memory`. A load moves them only from what it started with. */
  basis: number;
  /** The greatest Before of its successes, and of those outside a batch. */
  before: string | null;
  soloBefore: string | null;
  override: (WindowOverride & { id: string }) | null;
  rows: number | null;
  rowsBad: number | null;
  successDate: Date | null;
  /** The latest instances whose success is in these figures. */
  counted: string[];
}

export const NO_PROGRESS: TaskProgress = {
  mark: null,
  memory: null,
  markDate: null,
  markBy: null,
  basis: 0,
  before: null,
  soloBefore: null,
  override: null,
  rows: null,
  rowsBad: null,
  successDate: null,
  counted: [],
};

/** What one success adds. */
export interface Gain {
  instanceId: string;
  by: string;
  rows: number | null;
  rowsBad: number | null;
  moved?: Pick<TaskProgress, 'mark' | 'memory' | 'basis'>;
  /** Left out for a backfill, a bounded reload and an empty window, which are no progress. */
  window?: { before: string; solo: boolean };
  usedOverride?: string;
}

/** More than a task can have under way at once. */
const COUNTED = 200;

const sum = (a: number | null, b: number | null): number | null => (b === null ? a : (a ?? 0) + b);
const later = (a: string | null, b: string): string => (a !== null && a > b ? a : b);

/** Repeating a gain changes nothing, so whoever takes over from a dead runner may apply it again. */
export function withGain(progress: TaskProgress, gain: Gain, now: Date): TaskProgress {
  if (progress.counted.includes(gain.instanceId)) return progress;
  const { moved, window } = gain;
  const next = {
    ...progress,
    rows: sum(progress.rows, gain.rows),
    rowsBad: sum(progress.rowsBad, gain.rowsBad),
    successDate: now,
    counted: [...progress.counted, gain.instanceId].slice(-COUNTED),
  };
  if (moved?.basis === progress.basis) {
    Object.assign(next, moved, { basis: progress.basis + 1 });
    if (moved.mark?.value !== progress.mark?.value) Object.assign(next, { markDate: now, markBy: gain.by });
  }
  if (window) next.before = later(progress.before, window.before);
  if (window?.solo) next.soloBefore = later(progress.soloBefore, window.before);
  if (gain.usedOverride === progress.override?.id) next.override = null;
  return next;
}
