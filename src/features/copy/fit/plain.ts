import type { Column } from '../../loads/index.ts';
import { digitsOf, familyOf } from './types.ts';

// These patterns mean the same to JavaScript and to DuckDB.

const YEAR = '[12]\\d{3}';
const DAY = '(?:0[1-9]|1[0-2])-(?:0[1-9]|1\\d|2[0-8])|(?:0[13-9]|1[0-2])-(?:29|30)|(?:0[13578]|1[02])-31';
const LEAP_YEAR = '[12]\\d(?:0[48]|[2468][048]|[13579][26])|2000';
const DATE = `(?:${YEAR}-(?:${DAY})|(?:${LEAP_YEAR})-02-29)`;
const TIME = '(?:[01]\\d|2[0-3]):[0-5]\\d:[0-5]\\d(?:\\.\\d{1,9})?';

const PATTERNS: Record<string, string> = {
  numeric: '-?(?:0|[1-9]\\d{0,99})(?:\\.\\d{1,100})?',
  float: '-?(?:0|[1-9]\\d{0,29})(?:\\.\\d{1,30})?',
  boolean: 'true|false|t|f',
  date: DATE,
  time: TIME,
  timestamp: `${DATE} ${TIME}`,
  timestamptz: `${DATE} ${TIME}\\+00`,
  uuid: '[\\da-f]{8}-[\\da-f]{4}-[\\da-f]{4}-[\\da-f]{4}-[\\da-f]{12}',
  blob: '\\\\x(?:[\\da-f]{2})*',
};

/**
 * Matches only text that is a value of the column's type, spelled as a `RowStream` does. Nearly all values of a clean file
 * match, and need no more work. Text and JSON have no pattern.
 */
export function plainPattern(column: Column): string | undefined {
  if (familyOf(column) !== 'exact') return PATTERNS[familyOf(column)];
  const { safe, scale } = digitsOf(column);
  const whole = safe > 0 ? `(?:0|[1-9]\\d{0,${safe - 1}})` : '0';
  return `${column.type === 'UBIGINT' ? '' : '-?'}${whole}${scale > 0 ? `(?:\\.\\d{1,${scale}})?` : ''}`;
}
