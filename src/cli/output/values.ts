import { toned, type Span, type Tone } from './text.ts';

/** Stands for a value that is unknown or absent. It is never shown as 0. */
export const NOTHING = '-';

const TONES: Record<string, Tone> = {
  ...Object.fromEntries(
    ['RUNNING', 'SUCCEEDED', 'ACTIVE', 'CAUGHT_UP', 'BUSY', 'LOADED', 'FOLLOWING'].map((word) => [
      word,
      'green',
    ]),
  ),
  ...Object.fromEntries(
    ['FAILED', 'LOST', 'STALLED', 'FIRING', 'OFFLINE', 'QUARANTINED'].map((word) => [word, 'red']),
  ),
  ...Object.fromEntries(
    ['DEGRADED', 'UNKNOWN', 'PENDING', 'FALLING_BEHIND', 'RETRYING'].map((word) => [word, 'yellow']),
  ),
};

export function status(word: string): Span {
  return toned(Object.hasOwn(TONES, word) ? TONES[word] : undefined, word);
}

/** A count, with ~ before an estimate. */
export function count(value: number | null, exact = true): string {
  return value === null ? NOTHING : `${exact ? '' : '~'}${value}`;
}

export function decimal(value: number | null, exact = true): string {
  return count(value && Number(value < 1 ? value.toPrecision(2) : value.toFixed(1)), exact);
}

export function counted(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`;
}

export function shortened(text: string | null, length = 100): string | null {
  return text !== null && text.length > length ? `${text.slice(0, length - 1)}…` : text;
}

/** Text as one word of a POSIX shell. */
export function shellWord(text: string): string {
  return /^[\w.:/@+-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

/** Any value of the API, on one line. */
export function inline(value: unknown): string {
  if (value === null || value === undefined) return NOTHING;
  if (typeof value === 'string') return value;
  if (Array.isArray(value)) return value.map(inline).join(', ') || NOTHING;
  if (typeof value !== 'object') return JSON.stringify(value);
  const pairs = Object.entries(value).map(([key, field]) => `${key}=${inline(field)}`);
  return pairs.join(' ') || NOTHING;
}
