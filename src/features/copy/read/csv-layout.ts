import { delimiterOf } from '../../../contract/batch/ends/formats.ts';
import { HeddleError } from '../../../platform/errors.ts';
import type { LocalFile } from '../../loads/index.ts';
import { counted } from '../words.ts';
import { textOf } from './bytes.ts';
import { CsvScanner } from './csv-scanner.ts';
import { findHeader, SAMPLE_ROWS, usual, type Header, type SampleRow } from './header.ts';
import type { Reading } from './reading.ts';

const DELIMITERS = [',', ';', '\t', '|'];
const SAMPLE_BYTES = 256 * 1024;

export interface CsvLayout {
  delimiter: string;
  header: Header;
  sample: SampleRow[];
  /** The numbers of fields that a row may have if those past the last column are empty, as after a closing delimiter. */
  widths: number[];
  /** Whether the header has a space after each delimiter, which then is no part of the values either. */
  spaced: boolean;
}

function sampleOf(head: Buffer, whole: boolean, delimiter: string, skipLines = 0): SampleRow[] {
  const scanner = new CsvScanner(delimiter);
  const rows: SampleRow[] = [];
  for (
    let start = 0, next;
    rows.length < SAMPLE_ROWS && (next = scanner.next(head, start, whole)) >= 0;
    start = next
  ) {
    const cells = scanner.fault ? [head.toString('utf8', start, scanner.end)] : scanner.texts(head);
    if (scanner.line > skipLines && cells.some((text) => text.trim()))
      rows.push({ line: scanner.line, cells });
  }
  return rows;
}

const widthsOf = (rows: SampleRow[]): number[] => rows.map(({ cells }) => cells.length);

/** How well a delimiter explains the rows: first by how many it cuts into the same number of fields, then by that number. */
function scoreOf(sample: SampleRow[]): number {
  const widths = widthsOf(sample).filter((width) => width > 1);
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
  for await (const chunk of textOf(file, options.encoding, { signal })) {
    head = Buffer.concat([head, chunk]);
    if (head.length >= SAMPLE_BYTES) break;
  }
  const whole = head.length < SAMPLE_BYTES;
  const { delimiter, sample } = (given ? [given] : DELIMITERS)
    .map((delimiter) => ({ delimiter, sample: sampleOf(head, whole, delimiter, options.skipLines) }))
    .reduce((best, other) => (scoreOf(other.sample) > scoreOf(best.sample) ? other : best));
  const refusal = (found: string): HeddleError =>
    new HeddleError('invalid', `${file.name}: ${found}.`, {
      hint: 'Set delimiter, or skipLines if the header is further down.',
    });
  const header = findHeader(sample, reading);
  if (!header && whole) return null;
  if (!header) throw refusal(`no line ends in its first ${SAMPLE_BYTES / 1024} KiB`);

  const { names, line } = header;
  const rows = sample.filter((row) => row.line > line);
  const width = usual(widthsOf(rows));
  const fits = ({ cells }: SampleRow): boolean =>
    cells.length > names.findLastIndex(Boolean) && !cells.slice(names.length).some(Boolean);
  if (rows.length > 1 && !rows.some(fits))
    throw refusal(`line ${line} has ${counted(names.length, 'field')}, but the rows below it have ${width}`);
  const widths = widthsOf(rows).every((other) => other === width) ? [names.length, width] : [names.length];
  const spaced = sample.some(
    (row) =>
      row.line === line && row.cells.length > 1 && row.cells.slice(1).every((name) => name.startsWith(' ')),
  );
  return { delimiter, header, sample, widths, spaced };
}
