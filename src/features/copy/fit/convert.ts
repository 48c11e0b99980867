import { firstOf, literal, matches, withValue } from '../../../adapters/duckdb/index.ts';
import type { Column } from '../../loads/index.ts';
import { convertDated, convertTime } from './convert-time.ts';
import { plainPattern } from './plain.ts';
import { SPACES, trimmed } from './shapes.ts';
import type { Spelling } from './spelling.ts';
import { digitsOf, familyOf, isDated, isInteger, isNumber } from './types.ts';

/** A number in the given spelling as JSON would have it, or NULL. */
function bareNumber(text: string, { decimalSeparator }: Spelling): string {
  const groups = `[${decimalSeparator === '.' ? ',' : '.'}${SPACES}]`;
  const mark = `[${decimalSeparator}]`;
  const pattern = `[-+\u2212]?(?:(?:\\d+|[1-9]\\d{0,2}(?:${groups}\\d{3})+)(?:${mark}\\d*)?|${mark}\\d+)(?:[eE][-+]?\\d{1,3})?`;
  const ascii = `translate(regexp_replace(${text}, ${literal(`${groups}|^[+]`)}, '', 'g'), ',\u2212', '.-')`;
  const padded = `regexp_replace(regexp_replace(${ascii}, '^(-?)[.]', '\\10.'), '^(-?)0+(\\d)', '\\1\\2')`;
  return `CASE WHEN ${matches(text, pattern)} THEN regexp_replace(${padded}, '[.]($|[eE])', '\\1') END`;
}

/** DuckDB's casts would round. */
function exactNumber(column: Column): string {
  const cast = `TRY_CAST(n AS ${column.type})`;
  const fraction = `length(rtrim(split_part(split_part(lower(n), 'e', 1), '.', 2), '0'))`;
  const whole = matches('n', `-?\\d+(?:\\.\\d{0,${digitsOf(column).scale}}0*)?`);
  const shifted = `${fraction} <= 15 AND TRY_CAST(n AS DOUBLE) = ${cast}::VARCHAR::DOUBLE`;
  return `CASE WHEN ${whole} OR (contains(lower(n), 'e') AND ${shifted}) THEN ${cast}::VARCHAR END`;
}

function convertNumber(text: string, column: Column, spelling: Spelling): string {
  const family = familyOf(column);
  const number = bareNumber(text, spelling);
  if (family === 'exact') return withValue('n', number, exactNumber(column));
  const finite = family === 'float' ? `CASE WHEN isfinite(TRY_CAST(n AS ${column.type})) THEN n END` : 'n';
  return firstOf(
    [
      [matches(text, '(?i)nan'), "'NaN'"],
      [matches(text, '(?i)[-+]?inf(?:inity)?'), `if(starts_with(${text}, '-'), '-Infinity', 'Infinity')`],
    ],
    withValue('n', number, finite),
  );
}

/** DuckDB's own test lets trailing commas, NaN and Infinity pass. */
function isJson(text: string): string {
  const lenient = literal(',\\s*[\\]}]|(?i:nan|inf)');
  const withoutStrings = `regexp_replace(${text}, ${literal('"(?:[^"\\\\]|\\\\.)*"')}, '0', 'g')`;
  return `json_valid(${text}) AND NOT if(regexp_matches(${text}, ${lenient}), regexp_matches(${withoutStrings}, ${lenient}), false)`;
}

function convertOdd(text: string, column: Column, spelling: Spelling): string {
  if (isNumber(column)) return convertNumber(text, column, spelling);
  if (isDated(column)) return convertDated(text, familyOf(column), spelling);
  if (column.type === 'TIME') return convertTime(text);
  if (column.type === 'UUID') return `TRY_CAST(${text} AS UUID)::VARCHAR`;
  return firstOf([
    [matches(text, '(?i)t|true|y|yes|on|1'), "'true'"],
    [matches(text, '(?i)f|false|n|no|off|0'), "'false'"],
  ]);
}

/** SQL for a cell's text as a value of the column's type, spelled as a `RowStream` does. It is NULL if it is none. */
export function convert(text: string, source: Column, column: Column, spelling: Spelling): string {
  const family = familyOf(column);
  if (family === 'text') return text;
  if (family === 'json') return `CASE WHEN ${isJson(text)} THEN ${text} END`;
  if (source.type === 'BOOLEAN' && isNumber(column)) return `${text}::BOOLEAN::INTEGER::VARCHAR`;
  const plain = plainPattern(column)!;
  if (family === 'blob')
    return `CASE WHEN ${matches(text, `(?i)${plain}`)} THEN lower(${text}) ELSE '\\x' || lower(hex(${text})) END`;
  const isPlain =
    matches(text, plain) + (spelling.decimalSeparator === ',' ? ` AND NOT contains(${text}, '.')` : '');
  return firstOf(
    [[`${text} IS NULL OR ${isPlain}`, text]],
    withValue('v', trimmed(text), convertOdd('v', column, spelling)),
  );
}

/** What a value of the column must be, to follow "is not". */
function expectation(column: Column, { decimalSeparator }: Spelling): string {
  const spelled = decimalSeparator === ',' ? ', with a decimal comma' : '';
  if (isInteger(column)) return `a whole number that fits ${column.type}`;
  if (isNumber(column)) return `a number${column.numeric ? '' : ` that fits ${column.type}`}${spelled}`;
  const words: Record<string, string> = {
    BOOLEAN: 'true or false',
    DATE: 'a date',
    TIME: 'a time of day',
    UUID: 'a UUID',
    JSON: 'JSON',
  };
  return words[column.type] ?? 'a date and time';
}

/** SQL for whether `convert` has lost a text that is not blank, given its result as `value`, and for the reason. */
export function misfit(
  text: string,
  value: string,
  column: Column,
  spelling: Spelling,
): { broken: string; reason: string } {
  return {
    broken: `${value} IS NULL AND ${trimmed(text)} <> ''`,
    reason: `'"' || left(${text}, 100) || ${literal(`" is not ${expectation(column, spelling)}.`)}`,
  };
}
