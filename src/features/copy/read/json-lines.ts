import { HeddleError } from '../../../platform/errors.ts';
import type { LocalFile } from '../../loads/index.ts';
import { scanText } from './bytes.ts';
import { JsonRecords } from './json-records.ts';
import { JsonScanner, NotJson } from './json-scanner.ts';
import type { FormatReader, Reading } from './reading.ts';
import type { Batch } from './row-writer.ts';

const LF = 10;
const CR = 13;

/** LF, unless the file starts with lines that end in CR alone. Elsewhere a CR is white space. */
function lineEndOf(start: Buffer): number {
  return !start.includes(LF) && start.subarray(0, -1).includes(CR) ? CR : LF;
}

export function jsonLinesReader(reading: Reading): FormatReader {
  const { writer } = reading;
  const records = new JsonRecords(writer);

  function read(file: LocalFile): AsyncIterable<Batch> {
    let line = 0;
    let lineEnd = LF;

    function take(scanner: JsonScanner, lineStart: number): void {
      const start = scanner.space(lineStart);
      if (start === scanner.end) return;
      try {
        const end = records.scan(scanner, start);
        if (scanner.space(end) < scanner.end) throw new NotJson(scanner.space(end), 'the end of the line');
        records.write(scanner.buffer, start, end, line);
      } catch (error) {
        if (!(error instanceof NotJson)) throw error;
        const text = scanner.buffer.subarray(lineStart, scanner.end);
        if (line === 1 && /^\s*[[{]\s*$/.test(text.toString()))
          throw new HeddleError('invalid', `${file.name} is one JSON document, not a record on each line.`, {
            hint: "Set the source's format to json.",
          });
        writer.reject(
          line,
          `It is not JSON: expected ${error.expected} at byte ${error.at - lineStart + 1}.`,
          text,
        );
      }
    }

    function scan(buffer: Buffer, last: boolean): number {
      const scanner = new JsonScanner(buffer);
      if (line === 0) lineEnd = lineEndOf(buffer);
      for (let start = 0; ; start = scanner.end + 1) {
        const end = buffer.indexOf(lineEnd, start);
        if (end < 0 && (!last || start >= buffer.length)) return start;
        scanner.end = end < 0 ? buffer.length : end;
        line++;
        take(scanner, start);
      }
    }

    return scanText(file, reading, scan, () => ({
      line: line + 1,
      hint: "If the file is one JSON document, set the source's format to json.",
    }));
  }

  return { read, finish: () => ({ columns: records.columns() }) };
}
