import { buffer } from 'node:stream/consumers';
import { HeddleError, messageOf } from '../../../platform/errors.ts';
import type { LocalFile } from '../../loads/index.ts';
import { MAX_ROW_BYTES } from '../relation.ts';
import { listed } from '../words.ts';
import { contentOf } from './bytes.ts';
import { findHeader, Grid, SAMPLE_ROWS } from './header.ts';
import type { FormatReader, Reading } from './reading.ts';
import type { Batch } from './row-writer.ts';

/** A workbook is a zip archive, whose index is at its end, so the packed file is held in memory. */
const MAX_WORKBOOK_BYTES = 128 * 2 ** 20;
const EXCEL_DIGITS = 15;

interface SheetRow {
  line: number;
  values: (string | null)[];
}

function textOf(value: unknown, { nullText, decimalSeparator = '.' }: Reading['options']): string | null {
  if (typeof value === 'string') return value === nullText ? null : value;
  if (typeof value === 'boolean') return String(value);
  // Past its digits, a sum such as 0.1 + 0.2 has only noise, which Excel does not show either.
  if (typeof value === 'number')
    return String(Number.isInteger(value) ? value : Number(value.toPrecision(EXCEL_DIGITS))).replace(
      '.',
      decimalSeparator,
    );
  if (!(value instanceof Date)) return null;
  if (Number.isNaN(value.getTime())) return '#NUM!';
  const [day, time] = value
    .toISOString()
    .replace(/(\.000)?Z$/, '')
    .split('T');
  return value.getUTCFullYear() < 1900 ? time! : time === '00:00:00' ? day! : `${day} ${time}`;
}

async function* limited(file: LocalFile, reading: Reading): AsyncGenerator<Buffer> {
  let size = 0;
  for await (const chunk of contentOf(file, reading)) {
    if ((size += chunk.length) > MAX_WORKBOOK_BYTES)
      throw new HeddleError('invalid', `${file.name} is larger than ${MAX_WORKBOOK_BYTES / 2 ** 20} MiB.`, {
        hint: 'Save it as CSV.',
      });
    yield chunk;
  }
}

/** The rows that are not empty. */
async function* rowsOf(file: LocalFile, reading: Reading): AsyncGenerator<SheetRow> {
  const { readXlsx, streamXlsxRows } = await import('hucre/xlsx');
  const { options, signal } = reading;
  const workbook = await buffer(limited(file, reading));
  const sheets: string[] = [];
  let any = false;
  try {
    for await (const row of streamXlsxRows(workbook, { sheet: options.sheet })) {
      signal.throwIfAborted();
      any = true;
      const values = Array.from(row.values, (value) => textOf(value, options));
      if (row.index >= (options.skipLines ?? 0) && values.some((text) => text?.trim()))
        yield { line: row.index + 1, values };
    }
    if (!any || options.sheet === undefined)
      await readXlsx(workbook, { sheets: ({ name }) => !sheets.push(name) });
  } catch (error) {
    signal.throwIfAborted();
    throw new HeddleError(
      'invalid',
      `${file.name} cannot be read as an Excel workbook. ${messageOf(error)}`,
      {
        hint: 'Save it as .xlsx, without a password.',
      },
    );
  }
  if (options.sheet === undefined ? sheets.length < 2 : any || sheets.includes(options.sheet)) return;
  if (any)
    return reading.log(
      'warn',
      `${file.name}: read only the first of the sheets ${listed(sheets)}. Set the source's sheet.`,
    );
  const lack = options.sheet === undefined ? 'nothing on its first sheet' : `no sheet "${options.sheet}"`;
  throw new HeddleError('invalid', `${file.name} has ${lack}. Its sheets are ${listed(sheets)}.`, {
    hint: "Set the source's sheet.",
  });
}

export function excelReader(reading: Reading): FormatReader {
  const { writer, log } = reading;
  const grid = new Grid(reading);

  async function* read(file: LocalFile): AsyncGenerator<Batch> {
    const rows = rowsOf(file, reading);
    const head: SheetRow[] = [];
    for (let next; head.length < SAMPLE_ROWS && !(next = await rows.next()).done;) head.push(next.value);
    // A table need not start in the first column.
    const margin = Math.min(...head.map(({ values }) => values.findIndex((text) => text !== null)));
    const sample = head.map(({ line, values }) => ({
      line,
      cells: values.slice(margin).map((text) => text ?? ''),
    }));
    const header = findHeader(sample, reading);
    if (!header) return log('warn', `${file.name} is empty.`);
    const places = grid.place(file.name, header, sample);

    function take({ line, values }: SheetRow): void {
      const stray = values.some((text, at) => text?.trim() && places[at - margin] === undefined);
      const text = values.join(',');
      if (stray)
        return writer.reject(line, 'It has a value outside the columns of the header.', Buffer.from(text));
      if (Buffer.byteLength(text) > MAX_ROW_BYTES)
        return writer.reject(line, 'It is too long.', Buffer.from(text));
      places.forEach(
        (place, at) => values[at + margin] != null && writer.set(place, Buffer.from(values[at + margin]!)),
      );
      writer.endRow(line);
    }
    head.filter(({ line }) => line > header.line).forEach(take);
    for await (const row of rows) {
      take(row);
      yield* writer.take();
    }
  }

  return { read, finish: () => ({ columns: grid.columns() }) };
}
