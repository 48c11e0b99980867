import type { LocalFile } from '../../loads/index.ts';
import { counted } from '../words.ts';
import { scanText } from './bytes.ts';
import { layoutOf } from './csv-layout.ts';
import { CsvScanner } from './csv-scanner.ts';
import { Grid } from './header.ts';
import type { FormatReader, Reading } from './reading.ts';
import type { Batch } from './row-writer.ts';

const SPACE = 32;

export function csvReader(reading: Reading): FormatReader {
  const { writer, options, log } = reading;
  const grid = new Grid(reading);
  const nullText = Buffer.from(options.nullText ?? '');
  let lastDelimiter = ',';

  async function* read(file: LocalFile): AsyncGenerator<Batch> {
    const layout = await layoutOf(file, reading);
    if (!layout) return log('warn', `${file.name} is empty.`);
    const { header, delimiter, widths, spaced } = layout;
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
      const padded =
        width > places.length && widths.includes(width) && scanner.blankFrom(buffer, places.length);
      if (width !== places.length && !padded) {
        const reason = scanner.fault ?? `It has ${counted(width, 'field')} instead of ${places.length}.`;
        return writer.reject(line, reason, buffer.subarray(start, scanner.end));
      }
      for (let field = 0; field < places.length; field++) {
        let from = starts[field]!;
        const to = ends[field]!;
        if (spaced && !quoted[field]) while (from < to && buffer[from] === SPACE) from++;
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
