import type { Mark } from '../../../contract/batch/incremental.ts';
import { HeddleError } from '../../../platform/errors.ts';
import { FIRST_INSTANT, isoOf, NANOS_PER_MILLI, nanosOf } from '../../loads/index.ts';

/** A cursor in the form that is compared: nanoseconds since 1970, an integer, or text in the order of its bytes. */
export type Position = bigint | string;

export function positionOf({ type, value }: Mark): Position {
  if (type === 'text') return value;
  if (type === 'integer' && /^-?\d{1,38}$/.test(value)) return BigInt(value);
  const nanos = type === 'timestamp' ? nanosOf(value) : null;
  if (nanos !== null) return nanos;
  throw new HeddleError(
    'invalid',
    `The watermark "${value}" is not ${type === 'integer' ? 'an integer' : 'a time'}, as its cursor is.`,
    {
      hint: 'Set the watermark to such a value, or to null to start over.',
    },
  );
}

export function textOf(position: Position, type: Mark['type']): string {
  if (typeof position === 'string' || type === 'integer') return String(position);
  return `${isoOf(position).replace(/00$/, '')}Z`;
}

/** The position `margin` seconds, or an integer's units, earlier. */
export function lookingBack(position: Position, type: Mark['type'], margin: number): Position {
  if (margin === 0) return position;
  if (typeof position === 'string')
    throw new HeddleError(
      'invalid',
      'lookBack needs a cursor that is a time or an integer, and this one is text.',
    );
  if (type === 'integer') return position - BigInt(Math.ceil(margin));
  const earlier = position - BigInt(Math.round(margin * 1000)) * NANOS_PER_MILLI;
  return earlier < FIRST_INSTANT ? FIRST_INSTANT : earlier;
}

/** The later of two marks of one type, and the first if they are the same position. */
export function later(mark: Mark | null, other: Mark | null): Mark | null {
  if (!mark || !other) return mark ?? other;
  const [own, others] = [positionOf(mark), positionOf(other)];
  const isPast =
    typeof own === 'string' ? Buffer.from(other.value).compare(Buffer.from(own)) > 0 : BigInt(others) > own;
  return isPast ? other : mark;
}
