import { HeddleError } from '../../platform/errors.ts';
import { FIRST_INSTANT, isoOf, nanosOf } from '../loads/index.ts';

export const FIRST = '0001-01-01 00:00:00.000000';
export const LAST = '9999-12-31 23:59:59.999999';
const LAST_INSTANT = nanosOf(LAST)!;

/** The microsecond at or before an instant, within the years that the databases hold. */
function microsecondOf(nanos: bigint): string {
  if (nanos < FIRST_INSTANT) return FIRST;
  return nanos > LAST_INSTANT ? LAST : isoOf(nanos).slice(0, -3).replace('T', ' ');
}

/**
 * The microseconds in UTC at or before a time and at or after it, since the databases hold nothing finer and would round a
 * window's seventh digit either way. A time with no zone is UTC.
 */
export function microsecondsAround(time: string): { floor: string; ceiling: string } {
  const nanos = nanosOf(time);
  if (nanos === null) throw new HeddleError('invalid', `"${time}" is not a time.`);
  return { floor: microsecondOf(nanos), ceiling: microsecondOf(nanos + 999n) };
}
