const LOCALE = 'en-US';
const whole = new Intl.NumberFormat(LOCALE, { maximumFractionDigits: 0 });
const small = new Intl.NumberFormat(LOCALE, { maximumSignificantDigits: 3 });
const compact = new Intl.NumberFormat(LOCALE, { notation: 'compact', maximumSignificantDigits: 3 });
const moment = new Intl.DateTimeFormat(LOCALE, { dateStyle: 'medium', timeStyle: 'long', hourCycle: 'h23' });

/** Every digit: 1,234,567. */
export function formatCount(value: number): string {
  return whole.format(value);
}

/** For an axis: 1.23M. */
export function formatCompact(value: number): string {
  return compact.format(value);
}

/** A trickle stays visible as 0.02/s. */
export function formatRate(perSecond: number): string {
  if (perSecond > 0 && perSecond < 0.001) return '< 0.001/s';
  return `${(Math.abs(perSecond) < 100 ? small : whole).format(perSecond)}/s`;
}

export function formatPercent(share: number): string {
  return `${small.format(share * 100)}%`;
}

export function formatBytes(bytes: number): string {
  const units = ['B', 'kB', 'MB', 'GB', 'TB', 'PB'];
  let value = bytes;
  while (value >= 999.5 && units.length > 1) {
    value /= 1000;
    units.shift();
  }
  return `${small.format(value)} ${units[0]}`;
}

const spans = [
  ['d', 86_400],
  ['h', 3600],
  ['min', 60],
  ['s', 1],
] as const;

/** The largest units of a duration: 2 h 5 min. */
export function formatDuration(seconds: number, units = 2): string {
  const total = Math.round(Math.abs(seconds));
  const parts = spans
    .map(([unit, size], index) => ({
      unit,
      count: Math.floor((total % (spans[index - 1]?.[1] ?? Infinity)) / size),
      size,
    }))
    .filter(({ size }) => size <= total)
    .slice(0, units)
    .filter(({ count }) => count > 0);
  return parts.map(({ count, unit }) => `${count} ${unit}`).join(' ') || '0 s';
}

/** In the browser's time zone, which it names. */
export function formatTime(time: string | number): string {
  return moment.format(new Date(time));
}

export function formatAgo(time: string | number, now: number): string {
  const seconds = (now - new Date(time).getTime()) / 1000;
  if (Math.abs(seconds) < 5) return 'just now';
  return seconds > 0 ? `${formatDuration(seconds, 1)} ago` : `in ${formatDuration(seconds, 1)}`;
}

export function plural(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** RUNNING becomes Running. */
export function sentenceCase(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1).toLowerCase().replaceAll('_', ' ');
}

/** The API's words as the options of a select. */
export function wordOptions<T extends string>(words: readonly T[]): { value: T; label: string }[] {
  return words.map((value) => ({ value, label: sentenceCase(value) }));
}

/** Text as it is, and anything else as JSON. */
export function formatValue(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value, null, 2);
}
