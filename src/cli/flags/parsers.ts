import { InvalidArgumentError } from 'commander';

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const DURATION = /^(\d{1,6})([smhd])$/;
const INSTANT = /^(\d{4}-\d\d-\d\d)[T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:?\d\d)$/i;

export function wholeNumber(text: string): number {
  if (/^[+-]?\d+$/.test(text) && Number.isSafeInteger(Number(text))) return Number(text);
  throw new InvalidArgumentError('It must be a whole number below 2^53.');
}

export function decimalNumber(text: string): number {
  if (/^[+-]?\d+(\.\d+)?$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a number.');
}

export function milliseconds(text: string): number {
  const [, amount, unit = ''] = DURATION.exec(text) ?? [];
  if (amount === undefined)
    throw new InvalidArgumentError('It must be a duration such as 30s, 5m, 2h or 7d.');
  return Number(amount) * (UNIT_MS[unit] ?? 0);
}

/** A duration means that long ago. A time without a zone is refused: a guess would move offsets by hours. */
export function instant(text: string): string {
  if (DURATION.test(text)) return new Date(Date.now() - milliseconds(text)).toISOString();
  const day = INSTANT.exec(text)?.[1];
  // Date takes 30 February for a day in March.
  const time = day && new Date(day).toJSON()?.startsWith(day) ? new Date(text.toUpperCase()).toJSON() : null;
  // Load windows are finer than a Date.
  if (time) return time.replace('Z', `${/\.\d{3}(\d+)/.exec(text)?.[1] ?? ''}Z`);
  throw new InvalidArgumentError(
    'It must be a time with its zone, such as 2025-06-01T09:30Z, or an age such as 2h.',
  );
}

/** For a value that an unset shell variable must not stand in for. */
export function notEmpty(text: string): string {
  if (text.trim() === '') throw new InvalidArgumentError('It cannot be empty.');
  return text;
}

/** Accepts any letter case. */
export function oneOf<const V extends string>(values: readonly V[]): (text: string) => V {
  return (text) => {
    const value = values.find((candidate) => candidate.toLowerCase() === text.toLowerCase());
    if (value === undefined) throw new InvalidArgumentError(`It must be one of ${values.join(', ')}.`);
    return value;
  };
}

/** For a flag that may be repeated. */
export function collect(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

/** Neither an unset shell variable nor a repeated flag may widen a selection. */
export function collectLabels(text: string, earlier?: string): string {
  if (!/[^\s,]/.test(text)) throw new InvalidArgumentError('It must name a label.');
  return earlier === undefined ? text : `${earlier},${text}`;
}

/** For a repeated `key=value` flag. */
export function collectPairs(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const at = text.indexOf('=');
  if (at < 1) throw new InvalidArgumentError('It must be key=value.');
  return { ...earlier, [text.slice(0, at)]: text.slice(at + 1) };
}
