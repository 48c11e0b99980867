const NANOS_PER_SECOND = 1_000_000_000n;
const ISO =
  /^(?<date>\d{4}-\d\d-\d\d)(?:[T ](?<clock>\d\d:\d\d)(?::(?<seconds>\d\d)(?:\.(?<fraction>\d{1,9}))?)?(?:Z|(?<hours>[+-]\d\d)(?::?(?<minutes>\d\d))?)?)?$/i;

export const NANOS_PER_MILLI = 1_000_000n;
export const FIRST_INSTANT = nanosOf('0001-01-01')!;

export function floorDivide(dividend: bigint, divisor: bigint): bigint {
  return dividend / divisor - (dividend % divisor < 0n ? 1n : 0n);
}

/** Nanoseconds since 1970 of an ISO date or time, which is UTC unless it has an offset. Null for any other text. */
export function nanosOf(text: string): bigint | null {
  const {
    date,
    clock = '00:00',
    seconds = '00',
    fraction = '',
    hours = '+00',
    minutes = '00',
  } = ISO.exec(text)?.groups ?? {};
  const millis = Date.parse(`${date}T${clock}:${seconds}${hours}:${minutes}`);
  // Date takes 30 February for a day in March.
  if (Number.isNaN(millis) || !new Date(date!).toISOString().startsWith(date!)) return null;
  return BigInt(millis) * NANOS_PER_MILLI + BigInt(fraction.padEnd(9, '0'));
}

/** ISO text in UTC, with nine fractional digits and no zone. Throws outside the years 0 to 9999. */
export function isoOf(nanos: bigint): string {
  const seconds = floorDivide(nanos, NANOS_PER_SECOND);
  const whole = new Date(Number(seconds) * 1000).toJSON() as string | null;
  if (!whole || !/^\d{4}-/.test(whole)) throw new RangeError('is no time between the years 0 and 9999');
  const fraction = String(nanos - seconds * NANOS_PER_SECOND).padStart(9, '0');
  return `${whole.slice(0, 19)}.${fraction}`;
}
