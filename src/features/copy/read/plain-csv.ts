import { isUtf8 } from 'node:buffer';
import type { Column, LocalFile } from '../../loads/index.ts';
import { familyOf, plainPattern } from '../fit/index.ts';
import { contentOf } from './bytes.ts';
import { CsvScanner } from './csv-scanner.ts';
import type { Watch } from './reading.ts';

/** A pattern for more would take longer to compile than it saves. */
const MAX_PLAIN_COLUMNS = 200;
const BOM = Buffer.from('\ufeff');

function fieldPattern(column: Column): string | undefined {
  if (familyOf(column) !== 'text') {
    const value = plainPattern(column);
    return value && `${value}|"(?:${value})"`;
  }
  // A length in bytes is never less than that in characters. To PostgreSQL, \. may end the data.
  const { maxLength } = column;
  const bare = `(?!\\\\\\.)[^",\\r\\n\\0]${maxLength ? `{1,${maxLength}}` : '+'}`;
  const inside = '[^"\\r\\0]';
  return `${bare}|"${maxLength ? `(?:${inside}|""){0,${maxLength}}` : `${inside}*(?:""${inside}*)*`}"`;
}

/** Matches a line of CSV that is a `RowStream`'s row for these columns as it stands. Not all columns have such a pattern. */
export function plainRowPattern(columns: Column[]): RegExp | undefined {
  const fields = columns.map(fieldPattern);
  if (fields.includes(undefined) || fields.length > MAX_PLAIN_COLUMNS) return undefined;
  const row = fields.map((field, at) => `(?:${field})${columns[at]!.nullable ? '?' : ''}`).join(',');
  return new RegExp(`(?![ ,"]*\\r?\\n)${row}\\r?\\n`, 'y');
}

function afterHeader(buffer: Buffer, headerLine: number): number {
  const scanner = new CsvScanner(',');
  let at = buffer.subarray(0, BOM.length).equals(BOM) ? BOM.length : 0;
  while (at >= 0 && scanner.nextLine <= headerLine) at = scanner.next(buffer, at, false);
  return at;
}

/** Gives the file's own bytes for as long as its rows are plain, and counts those. Returns whether all of them were. */
export async function* plainRows(
  file: LocalFile,
  { pattern, headerLine }: { pattern: RegExp; headerLine: number },
  tally: { rows: number },
  watch: Watch,
): AsyncGenerator<Buffer, boolean> {
  function* take(buffer: Buffer): Generator<Buffer, Buffer> {
    const text = buffer.toString('latin1');
    let [end, rows] = [0, 0];
    for (pattern.lastIndex = 0; pattern.test(text); rows++) end = pattern.lastIndex;
    const plain = buffer.subarray(0, end);
    if (end === 0 || !isUtf8(plain)) return buffer;
    tally.rows += rows;
    yield plain.includes('\r') ? Buffer.from(text.slice(0, end).replaceAll('\r', ''), 'latin1') : plain;
    return buffer.subarray(end);
  }

  let rest: Buffer | undefined;
  for await (const chunk of contentOf(file, watch)) {
    const start = rest ? 0 : afterHeader(chunk, headerLine);
    if (start < 0) return false;
    const buffer = rest ? Buffer.concat([rest, chunk]) : chunk.subarray(start);
    const stuck = Boolean(rest?.length);
    rest = yield* take(buffer);
    if (stuck && rest === buffer) return false;
  }
  return !rest?.length || (yield* take(Buffer.concat([rest, Buffer.from('\n')]))).length === 0;
}
