import { delimiterOf } from '../../../contract/batch/ends/formats.ts';
import { HeddleError } from '../../../platform/errors.ts';
import type { LocalFile } from '../../loads/index.ts';
import { counted } from '../words.ts';
import { scanText, textOf } from './bytes.ts';
import { CsvScanner } from './csv-scanner.ts';
import { findHeader, Grid, SAMPLE_ROWS, usual, type Header, type SampleRow } from './header.ts';
import type { FormatReader, Reading } from './reading.ts';
import type { Batch } from './row-writer.ts';

const DELIMITERS = [',', ';', '\t', '|'];
const SAMPLE_BYTES = 256 * 1024;

export interface CsvLayout {
  delimiter: string;
  header: Header;
  sample: SampleRow[];
}

function sampleOf(head: Buffer, whole: boolean, delimiter: string, skipLines = 0): SampleRow[] {
  const scanner = new CsvScanner(delimiter);
  const rows: SampleRow[] = [];
  for (let at = 0; rows.length < SAMPLE_ROWS && (at = scanner.next(head, at, whole)) >= 0;)
    if (scanner.line > skipLines && !scanner.blankFrom(head, 0))
      rows.push({ line: scanner.line, cells: scanner.texts(head) });
  return rows;
}

/** How well a delimiter explains the rows: first by how many it cuts into the same number of fields, then by that number. */
function scoreOf(sample: SampleRow[]): number {
  const widths = sample.map(({ cells }) => cells.length).filter((width) => width > 1);
  const width = usual(widths);
  const alike = widths.filter((other) => other === width).length;
  const cutsEnough = 2 * widths.length >= sample.length || (sample[0]?.cells.length ?? 0) > 1;
  return cutsEnough ? alike * 10_000 + width : 0;
}

/** Looks at the start of a file. Null if it is empty. */
export async function layoutOf(
  file: LocalFile,
  reading: Pick<Reading, 'options' | 'expected' | 'signal'>,
): Promise<CsvLayout | null> {
  const { options, signal } = reading;
  const given = delimiterOf(options);
  let head = Buffer.alloc(0);
  let whole = true;
  for await (const chunk of textOf(file, options.encoding, { signal })) {
    head = Buffer.concat([head, chunk]);
    whole = head.length < SAMPLE_BYTES;
    if (!whole) break;
  }
  const { delimiter, sample } = (given ? [given] : DELIMITERS)
    .map((delimiter) => ({ delimiter, sample: sampleOf(head, whole, delimiter, options.skipLines) }))
    .reduce((best, other) => (scoreOf(other.sample) > scoreOf(best.sample) ? other : best));
  const header = findHeader(sample, reading);
  if (!header && whole && head.every((byte) => byte !== 34)) return null;
  const rows = sample.filter(({ line }) => line > (header?.line ?? 0));
  const width = header?.names.findLastIndex(Boolean) ?? 0;
  const fits = ({ cells }: SampleRow): boolean =>
    cells.length > width && !cells.slice(header?.names.length).some(Boolean);
  if (header && (rows.length < 2 || rows.some(fits))) return { delimiter, header, sample };
  const found = header
    ? `line ${header.line} has ${counted(header.names.length, 'field')}, but the rows below it have ${usual(rows.map(({ cells }) => cells.length))}`
    : 'no header is found at its start';
  throw new HeddleError('invalid', `${file.name}: ${found}.`, {
    hint: 'Set delimiter, or skipLines if the header is further down.',
  });
}

export function csvReader(reading: Reading): FormatReader {
  const { writer, options, log } = reading;
  const grid = new Grid(reading);
  const nullText = Buffer.from(options.nullText ?? '');
  let lastDelimiter = ',';

  async function* read(file: LocalFile): AsyncGenerator<Batch> {
    const layout = await layoutOf(file, reading);
    if (!layout) return log('warn', `${file.name} is empty.`);
    const { header, delimiter } = layout;
    lastDelimiter = delimiter;
    const places = grid.place(file.name, header, layout.sample);
    const scanner = new CsvScanner(delimiter);
    let empty = 0;

    function take(buffer: Buffer, start: number): void {
      const { line, width, starts, ends, quoted } = scanner;
      // With one column, an empty line is how NULL is written.
      if (!scanner.fault && places.length > 1 && scanner.blankFrom(buffer, 0)) {
        empty++;
        return;
      }
      if (scanner.fault || width < places.length || !scanner.blankFrom(buffer, places.length)) {
        const reason = scanner.fault ?? `It has ${counted(width, 'field')} instead of ${places.length}.`;
        return writer.reject(line, reason, buffer.subarray(start, scanner.end));
      }
      for (let field = 0; field < places.length; field++) {
        const from = starts[field]!;
        const to = ends[field]!;
        const isNull =
          !quoted[field] &&
          (to === from || (to - from === nullText.length && nullText.compare(buffer, from, to) === 0));
        if (!isNull) writer.set(places[field]!, buffer, from, to, quoted[field] === 1);
      }
      writer.endRow(line);
    }

    function scan(buffer: Buffer, last: boolean): number {
      for (let start = 0; ;) {
        const next = scanner.next(buffer, start, last);
        if (next < 0) return start;
        if (scanner.line > header.line) take(buffer, start);
        start = next;
      }
    }

    yield* scanText(file, reading, scan, () => ({
      line: scanner.nextLine,
      hint: 'Look for a quote that is never closed.',
    }));
    if (empty > 0) log('info', `${file.name}: passed over ${counted(empty, 'empty row')}.`);
  }

  return { read, finish: () => ({ columns: grid.columns(), delimiter: lastDelimiter }) };
}
