import { posix } from 'node:path';
import { invalidField, messageOf } from '../../platform/errors.ts';

const DATE_PARTS = ['year', 'month', 'day', 'hour', 'minute'];

/** Throws `invalid`. It runs the pattern on nothing. */
export function checkPattern(pattern: string): void {
  try {
    RegExp(pattern);
  } catch (error) {
    throw invalidField('/pattern', messageOf(error), 'It is a regular expression, such as orders_.*\\.csv.');
  }
  const names = Object.keys(new RegExp(`|${pattern}`).exec('')!.groups ?? {});
  const unknown = names.find((name) => !DATE_PARTS.includes(name));
  if (unknown)
    throw invalidField('/pattern', `has the group "${unknown}"; the names are ${DATE_PARTS.join(', ')}`);
  const missing = DATE_PARTS.slice(0, names.length).find((part) => !names.includes(part));
  if (missing) throw invalidField('/pattern', `gives a date, but has no group "${missing}"`);
}

export type Groups = Partial<Record<string, string>>;

/** Gives the named groups of a path that matches as a whole. Call what it gives under a time limit. */
export function matcherOf(pattern: string): (path: string) => Groups | undefined {
  const whole = new RegExp(`^(?:${pattern})$`);
  return (path) => {
    const match = whole.exec(pattern.includes('/') ? path : posix.basename(path));
    return match ? (match.groups ?? {}) : undefined;
  };
}

/** The time in UTC that the groups spell, or their text if that is no time. Undefined if they spell none. */
export function dateOf({
  year,
  month = '1',
  day = '1',
  hour = '0',
  minute = '0',
}: Groups): Date | string | undefined {
  if (year === undefined) return undefined;
  const [MM, dd, hh, mm] = [month, day, hour, minute].map((part) => part.padStart(2, '0'));
  const text = `${year}-${MM}-${dd}T${hh}:${mm}`;
  const date = new Date(`${text}Z`);
  // February 30 would roll over.
  return !Number.isNaN(+date) && date.toISOString().startsWith(text) ? date : text.replace('T', ' ');
}
