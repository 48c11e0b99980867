import { literal, matches, withValue, type DuckDb } from '../../../adapters/duckdb/index.ts';
import type { Mark } from '../../../contract/batch/incremental.ts';
import { HeddleError } from '../../../platform/errors.ts';
import type { Column } from '../../loads/index.ts';
import { convertDated, digitsOf, familyOf, isDated, PLAIN_SPELLING } from '../fit/index.ts';
import { cell, type Relation } from '../relation.ts';
import type { Position } from './marks.ts';

const INTEGER = '-?(?:0|[1-9]\\d{0,37})(?:\\.0+)?';

/** The column by which an extent cuts. */
export interface Cursor {
  name: string;
  type: Mark['type'];
  /** SQL for the cell, for its text as a mark, and for its `Position`. The last two are NULL for a value of another type. */
  cell: string;
  text: string;
  position: string;
}

export const sqlOf = (position: Position): string =>
  typeof position === 'string' ? literal(position) : `'${position}'::HUGEINT`;

/** How a column's values compare. `wanted` is the only type that will do, if there is one. */
export function markTypeOf(column: Column, wanted?: 'timestamp'): Mark['type'] {
  const family = familyOf(column);
  const whole = family === 'numeric' || (family === 'exact' && digitsOf(column).scale === 0);
  const type = isDated(column)
    ? 'timestamp'
    : whole
      ? 'integer'
      : ['text', 'uuid'].includes(family)
        ? 'text'
        : null;
  if (type && type === (wanted ?? type)) return type;
  const needs = wanted
    ? 'A window needs a date or a timestamp'
    : 'A watermark needs a timestamp, an integer or text';
  throw new HeddleError(
    'invalid',
    `${needs}, but the column "${column.name}" is ${column.numeric ? 'a number' : column.type}.`,
    {
      hint: "Choose another column, or give this one its type in the source's columns or query.",
    },
  );
}

function cursorOf(column: Column, place: number, type: Mark['type']): Cursor {
  const own = { name: column.name, type, cell: cell(place) };
  if (type === 'text') return { ...own, text: own.cell, position: own.cell };
  if (type === 'integer') {
    const text = `CASE WHEN ${matches(own.cell, INTEGER)} THEN split_part(${own.cell}, '.', 1) END`;
    return { ...own, text, position: `(${text})::HUGEINT` };
  }
  const text = isDated(column) ? own.cell : convertDated(own.cell, 'timestamptz', PLAIN_SPELLING);
  // DuckDB's times end at microseconds, and a file's may not.
  const nanos = `rpad(rtrim(replace(t[21:], '+00', '')), 9, '0')`;
  const position = `epoch_us(TRY_CAST(t[:19] AS TIMESTAMP))::HUGEINT * 1000 + TRY_CAST(${nanos} AS HUGEINT)`;
  return {
    ...own,
    text,
    position: withValue('t', text, `CASE WHEN ${matches('t', '\\d{4}-[-\\d :.+]*')} THEN ${position} END`),
  };
}

/**
 * `known` is the type that the source or an earlier mark settles. Otherwise text that is mostly times or integers is taken
 * for them: one stray value must not make a file's cursor compare as text.
 */
export async function findCursor(
  relation: Relation,
  place: number,
  { known, wanted }: { known?: Mark['type']; wanted?: 'timestamp' },
  db: DuckDb,
): Promise<Cursor> {
  const column = relation.columns[place]!;
  if (known) return cursorOf(column, place, known);
  if (familyOf(column) === 'text') {
    for (const type of wanted ? [wanted] : (['integer', 'timestamp'] as const)) {
      const cursor = cursorOf(column, place, type);
      const lead = await db.count(
        `SELECT 2 * count(${cursor.position}) - count(${cursor.cell}) FROM ${relation.from}`,
      );
      if (lead >= 0) return cursor;
    }
  }
  return cursorOf(column, place, markTypeOf(column, wanted));
}
