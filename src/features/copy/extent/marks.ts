import type { Mark } from '../../../contract/batch/incremental.ts';
import { HeddleError } from '../../../platform/errors.ts';

const TIME =
  /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(?::(\d\d)(?:\.(\d{1,9})\d*)?)? ?(?:Z|([-+]\d\d):?(\d\d)?)?)?$/i;
const NANOS = 1_000_000_000n;
const LOW_END = BigInt(Date.parse('0001-01-01T00:00:00Z')) * 1_000_000n;

/** A cursor in the form that is compared: nanoseconds since 1970, an integer, or text in the order of its bytes. */
export type Position = bigint | string;

export function positionOf({ type, value }: Mark): Position {
  if (type === 'text') return value;
  if (type === 'integer' && /^-?\d{1,38}$/.test(value)) return BigInt(value);
  const [, day, clock = '00:00', seconds = '00', fraction = '', hours = '+00', minutes = '00'] =
    TIME.exec(value) ?? [];
  const millis = type === 'timestamp' ? Date.parse(`${day}T${clock}:${seconds}${hours}:${minutes}`) : NaN;
  if (!Number.isNaN(millis)) return BigInt(millis) * 1_000_000n + BigInt(fraction.padEnd(9, '0'));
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
  const nanos = ((position % NANOS) + NANOS) % NANOS;
  const second = new Date(Number((position - nanos) / 1_000_000n)).toISOString().slice(0, 19);
  return `${second}.${String(nanos).padStart(9, '0').replace(/00$/, '')}Z`;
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
  const earlier = position - BigInt(Math.round(margin * 1000)) * 1_000_000n;
  return earlier < LOW_END ? LOW_END : earlier;
}

/** The later of two marks of one type, and the first if they are the same position. */
export function later(mark: Mark | null, other: Mark | null): Mark | null {
  if (!mark || !other) return mark ?? other;
  const [own, others] = [positionOf(mark), positionOf(other)];
  const isPast =
    typeof own === 'string' ? Buffer.from(other.value).compare(Buffer.from(own)) > 0 : BigInt(others) > own;
  return isPast ? other : mark;
}
