import { HeddleError } from '../../platform/errors.ts';

export type Direction = 'forward' | 'backward';

/** Where each partition's reading stands: the next offset going forward, or the one after it going backward. */
export interface Cursor {
  direction: Direction;
  positions: Map<number, number>;
}

/** A letter, then each partition's offset in base 36, so that a thousand partitions still fit in a URL. */
export function writeCursor({ direction, positions }: Cursor): string {
  const offsets: string[] = [];
  for (const [partition, offset] of positions) offsets[partition] = offset.toString(36);
  return direction[0] + offsets.join('.');
}

export function readCursor(text: string): Cursor {
  const offsets = text.slice(1).split('.');
  if (!/^[fb]/.test(text) || !offsets.every((offset) => /^[\da-z]{0,11}$/.test(offset))) {
    throw new HeddleError('bad_request', 'The cursor is not one that a page gave.');
  }
  return {
    direction: text.startsWith('f') ? 'forward' : 'backward',
    positions: new Map(
      offsets.flatMap((offset, partition) => (offset ? [[partition, parseInt(offset, 36)]] : [])),
    ),
  };
}
