import { HeddleError } from '../../platform/errors.ts';

const TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(:\d\d)?(?:\.(\d+))?)? ?(?:Z|([+-]\d\d)(?::?(\d\d))?)?$/i;
export const FIRST = '0001-01-01 00:00:00.000000';
export const LAST = '9999-12-31 23:59:59.999999';

/**
 * The microseconds in UTC at or before a time and at or after it, since the databases hold nothing finer and would round a
 * window's seventh digit either way. A time with no zone is UTC.
 */
export function microsecondsAround(time: string): { floor: string; ceiling: string } {
  const [, day, minute = '00:00', second = ':00', fraction = '', hours = '+00', minutes = '00'] =
    TIME.exec(time) ?? [];
  const whole = Date.parse(`${day}T${minute}${second}${hours}:${minutes}`);
  if (!day || Number.isNaN(whole)) throw new HeddleError('invalid', `"${time}" is not a time.`);
  const print = (micros: number): string => {
    const iso = new Date(whole + (micros === 1e6 ? 1000 : 0)).toISOString();
    if (iso < '0001') return iso.startsWith('+') ? LAST : FIRST;
    return `${iso.slice(0, 10)} ${iso.slice(11, 19)}.${String(micros % 1e6).padStart(6, '0')}`;
  };
  const micros = Number(fraction.slice(0, 6).padEnd(6, '0'));
  return { floor: print(micros), ceiling: print(micros + Number(/[1-9]/.test(fraction.slice(6)))) };
}
