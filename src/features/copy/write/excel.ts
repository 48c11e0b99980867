import type { DuckDb } from '../../../adapters/duckdb/index.ts';
import { HeddleError } from '../../../platform/errors.ts';
import { linesOf } from '../../../platform/lines.ts';
import type { Column } from '../../loads/index.ts';
import { familyOf, isNumber } from '../fit/index.ts';
import { cellsOf, type Rows } from '../relation.ts';
import { counted } from '../words.ts';
import { textLines, type Written } from './text.ts';

const MAX_ROWS = 2 ** 20 - 1;
const MAX_CHARACTERS = 32_767;
const EXCEL_DIGITS = 15;
/** Excel has no earlier days that are right, and nothing finer than milliseconds. */
const EXCEL_TIME = /^(?:190[1-9]|19[1-9]\d|[2-9]\d{3})-\d\d-\d\d(?: \d\d:\d\d:\d\d(?:\.\d{1,3})?)?$/;
const FORMATS: Record<string, string> = { DATE: 'yyyy-mm-dd', TIMESTAMP: 'yyyy-mm-dd hh:mm:ss' };

type Value = string | number | boolean | Date | null;

/** What Excel would round stays text. Text is never a formula. */
function valueOf(text: string | null, column: Column): Value {
  if (text === null) return null;
  if (familyOf(column) === 'boolean') return text.startsWith('t');
  if (isNumber(column) && Number.isFinite(Number(text))) {
    const digits = text.replace(/[eE].*|[-.]/g, '').replace(/^0+|0+$/g, '');
    return digits.length <= EXCEL_DIGITS && Math.abs(Number(text)) < 10 ** EXCEL_DIGITS ? Number(text) : text;
  }
  if (column.type in FORMATS && EXCEL_TIME.test(text))
    return new Date(column.type === 'DATE' ? text : `${text.replace(' ', 'T')}Z`);
  // In a workbook, _x0041_ stands for A.
  if (text.length <= MAX_CHARACTERS) return text.replace(/_(?=x[\da-f]{4}_)/gi, '_x005F_');
  const message = `A value of "${column.name}" has ${counted(text.length, 'character')}, and a cell of Excel holds ${MAX_CHARACTERS}.`;
  throw new HeddleError('invalid', message, { hint: 'Write CSV or Parquet.' });
}

type Cells = (string | null)[];

/** Each row is its values' text. A sheet holds a million rows at most, so each may be an object. */
export async function* excelSheet(
  columns: Column[],
  rows: Iterable<Cells> | AsyncIterable<Cells>,
  sheet: string,
): Written {
  const { writeXlsxStream } = await import('hucre/xlsx');
  let count = 0;
  async function* values(): AsyncGenerator<Value[]> {
    for await (const cells of rows) {
      if (++count > MAX_ROWS) {
        const message = `A sheet of Excel holds ${counted(MAX_ROWS, 'row')}, and there are more.`;
        throw new HeddleError('invalid', message, { hint: 'Write CSV or Parquet.' });
      }
      yield cells.map((text, at) => valueOf(text, columns[at]!));
    }
  }
  const heads = columns.map(({ name, type }) => ({
    header: name,
    numFmt: FORMATS[type],
    width: Math.max(name.length + 2, (FORMATS[type]?.length ?? 0) + 2, 12),
  }));
  for await (const chunk of writeXlsxStream(values(), {
    name: sheet,
    columns: heads,
    freezePane: { rows: 1 },
  }))
    yield Buffer.from(chunk);
  return count;
}

export function excelFile(rows: Rows, db: DuckDb, sheet = 'Sheet1'): Written {
  async function* cells(): AsyncGenerator<Cells> {
    for await (const lines of linesOf(textLines(`to_json([${cellsOf(rows).join(', ')}])`, rows, db)))
      for (const line of lines) yield JSON.parse(line.toString()) as Cells;
  }
  return excelSheet(rows.columns, cells(), sheet);
}
