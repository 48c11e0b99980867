import { secondsOf, type Incremental, type Mark } from '../../../contract/batch/incremental.ts';
import type { Bounds, Extent } from '../../loads/index.ts';
import { lookingBack, positionOf, textOf } from './marks.ts';

export type CursorExtent = Extract<Extent, { by: 'watermark' | 'window' }>;

/** The rows to look at, some of which may have been loaded before. `type` is the cursor's. */
export function boundsOf(
  extent: CursorExtent,
  { column, key, lookBack }: Incremental,
  type: Mark['type'],
): Bounds {
  if (extent.by === 'window') {
    const from = extent.from === null ? undefined : { value: extent.from, inclusive: true };
    return { column, type, from, before: extent.before, nulls: !from };
  }
  if (!extent.mark) return { column, type, nulls: true };
  // A topic's own mark is exact.
  if (column === undefined)
    return { type, from: { value: extent.mark.value, inclusive: true }, nulls: false };
  const margin = secondsOf(lookBack);
  const value = textOf(lookingBack(positionOf({ type, value: extent.mark.value }), type, margin), type);
  return { column, type, from: { value, inclusive: key !== undefined || margin > 0 }, nulls: false };
}
