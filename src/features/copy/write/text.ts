import { literal, matches, type DuckDb } from '../../../adapters/duckdb/index.ts';
import type { Column } from '../../loads/index.ts';
import { familyOf } from '../fit/index.ts';
import { cell, cellsOf, type Rows } from '../relation.ts';

/** A file's bytes. Once they have ended, it returns the number of rows in it. */
export type Written = AsyncGenerator<Buffer, number>;

export function headerLine(columns: Column[], delimiter: string): Buffer {
  const quoted = columns.map(({ name }) =>
    name.includes(delimiter) || /["\r\n]/.test(name) ? `"${name.replaceAll('"', '""')}"` : name,
  );
  return Buffer.from(`${quoted.join(delimiter)}\n`);
}

/** With a comma, this is the CSV of a `RowStream`. */
export function csvRows(rows: Rows, db: DuckDb, delimiter = ','): Written {
  // To PostgreSQL, a bare \. on a line of its own ends the data.
  const quoting = rows.columns.length === 1 && familyOf(rows.columns[0]!) === 'text' ? ', FORCE_QUOTE *' : '';
  const options = `FORMAT csv, HEADER false, DELIMITER ${literal(delimiter)}, NEW_LINE '\\n'${quoting}`;
  return db.copyOut(`SELECT ${cellsOf(rows).join(', ')} FROM ${rows.from}`, options);
}

/** A line for each row, as an expression gives it. */
export function textLines(line: string, { from }: Rows, db: DuckDb): Written {
  const options = "FORMAT csv, HEADER false, QUOTE '', ESCAPE '', DELIMITER '\u0001', NEW_LINE '\\n'";
  return db.copyOut(`SELECT ${line} FROM ${from}`, options);
}

/** A number keeps its digits, and one that JSON has no word for, such as NaN, is a string. */
function jsonValue(text: string, column: Column): string {
  const string = (value: string): string => `to_json(${value})::VARCHAR`;
  const iso = `replace(${text}, ' ', 'T')`;
  switch (familyOf(column)) {
    case 'exact':
    case 'float':
    case 'numeric':
      return `CASE WHEN ${matches(text, '-?(?:0|[1-9]\\d*)(?:\\.\\d+)?(?:[eE][-+]?\\d+)?')} THEN ${text} ELSE ${string(text)} END`;
    case 'boolean':
      return `${text}::BOOLEAN::VARCHAR`;
    case 'json':
      return `replace(replace(${text}, chr(10), ' '), chr(13), ' ')`;
    case 'timestamp':
      return string(iso);
    case 'timestamptz':
      return string(`replace(${iso}, '+00', 'Z')`);
    default:
      return string(text);
  }
}

/** Each row as an object on a line of its own, after `prefix`. */
export function jsonLines(rows: Rows, db: DuckDb, prefix = ''): Written {
  const members = rows.columns.map((column, at) => {
    const name = literal(`${at === 0 ? `${prefix}{` : ','}${JSON.stringify(column.name)}:`);
    return `${name}, CASE WHEN ${cell(at)} IS NULL THEN 'null' ELSE ${jsonValue(cell(at), column)} END`;
  });
  return textLines(`concat(${members.join(', ')}, '}')`, rows, db);
}

/** Every line starts with a comma, and the first one's gives way to the bracket. */
export async function* jsonList(rows: Rows, db: DuckDb): Written {
  const lines = jsonLines(rows, db, ',');
  const first = await lines.next();
  yield Buffer.from('[');
  if (!first.done) yield first.value.subarray(1);
  const count = first.done ? first.value : yield* lines;
  yield Buffer.from(']\n');
  return count;
}
