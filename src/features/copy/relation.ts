import { identifier, literal, type DuckDb } from '../../adapters/duckdb/index.ts';
import type { Column, LoadContext } from '../loads/index.ts';

/** What every step of a load works with. */
export interface Workshop {
  db: DuckDb;
  context: Pick<LoadContext, 'signal' | 'scratchDir' | 'log' | 'progress'>;
}

/**
 * Rows in DuckDB. The cells are c0, c1 and so on, and hold text as a `RowStream` spells it, so that no digit is lost on the
 * way. `typed` gives their values.
 */
export interface Rows<C extends Column = Column> {
  /** What to put after FROM. */
  from: string;
  columns: C[];
}

export interface Field extends Column {
  /** Set while its type is unknown: `bare` values may turn out to be anything, but `quoted` ones are no numbers. */
  untyped?: 'bare' | 'quoted';
}

/**
 * A table of rows, good and bad, in the order of the source. Beside the cells it has `file` (a place in `files`) and `line`,
 * and for a bad row `fault` (the reason), `culprit` (the column) and `text`.
 */
export interface Relation extends Rows<Field> {
  files: string[];
  /** Between the cells in a bad row's text. */
  delimiter: string;
}

export const ORIGIN: [name: string, type: string][] = [
  ['file', 'INTEGER'],
  ['line', 'BIGINT'],
  ['fault', 'VARCHAR'],
  ['culprit', 'VARCHAR'],
  ['text', 'VARCHAR'],
];

/** The most bytes of one row in a file. With its quoting, it may take twice as many on the way into DuckDB. */
export const MAX_ROW_BYTES = 4 * 2 ** 20;

export const cell = (index: number): string => `c${index}`;

export const cellsOf = ({ columns }: Pick<Rows, 'columns'>): string[] =>
  columns.map((_, index) => cell(index));

/** A cell's value in its column's type. */
export function typed(text: string, { type }: Column): string {
  if (type === 'VARCHAR') return text;
  return type === 'BLOB' ? `unhex(${text}[3:])` : `CAST(${text} AS ${type})`;
}

/** A SELECT of the values, under the columns' names. */
export function selectTyped({ from, columns }: Rows): string {
  const values = columns.map(
    (column, index) => `${typed(cell(index), column)} AS ${identifier(column.name)}`,
  );
  return `SELECT ${values.join(', ')} FROM ${from}`;
}

/** The row's cells as one line. */
export function rowText(relation: Relation): string {
  const { delimiter } = relation;
  const fields = cellsOf(relation).map(
    (text) =>
      `CASE WHEN ${text} = '' OR contains(${text}, ${literal(delimiter)}) OR regexp_matches(${text}, '["\\r\\n]')
        THEN '"' || replace(${text}, '"', '""') || '"' ELSE coalesce(${text}, '') END`,
  );
  return `concat_ws(${literal(delimiter)}, ${fields.join(', ') || "''"})`;
}

/** Reads the CSV of a `RowStream`, with these columns, each a name and a type. */
export function readCopyCsv(file: string, columns: [name: string, type: string][]): string {
  const types = columns.map(([name, type]) => `${name}: '${type}'`).join(', ');
  return `read_csv(${file}, columns = {${types}}, auto_detect = false, header = false, delim = ',', quote = '"',
    escape = '"', new_line = '\\n', allow_quoted_nulls = false, compression = 'none', hive_partitioning = false,
    max_line_size = ${2 * MAX_ROW_BYTES}, buffer_size = ${2 * MAX_ROW_BYTES})`;
}
