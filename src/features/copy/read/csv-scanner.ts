import { MAX_COLUMNS } from '../../../contract/batch/ends/formats.ts';

const [QUOTE, LF, CR, SPACE] = [34, 10, 13, 32];

/**
 * Finds the records of CSV, one at a time and without copying. DuckDB's own reader cannot say on which line a record is
 * that it accepts and a later step refuses, and gives up on mixed line ends.
 */
export class CsvScanner {
  /** The line on which the record starts, and the one after it. */
  line = 1;
  nextLine = 1;
  /** Its number of fields, and where it ends without its line end. */
  width = 0;
  end = 0;
  fault: string | null = null;
  /** Each field's bytes, without the quotes around it. */
  readonly starts = new Int32Array(MAX_COLUMNS + 1);
  readonly ends = new Int32Array(MAX_COLUMNS + 1);
  readonly quoted = new Uint8Array(MAX_COLUMNS + 1);
  readonly #delimiter: number;

  constructor(delimiter: string) {
    this.#delimiter = delimiter.charCodeAt(0);
  }

  /** Reads the record at `start`. Gives the start of the next, or -1 if more bytes are needed or none are left. */
  next(buffer: Buffer, start: number, last: boolean): number {
    const { length } = buffer;
    if (start >= length) return -1;
    const delimiter = this.#delimiter;
    let [at, width, lines] = [start, 0, 1];
    this.fault = null;
    for (;;) {
      const field = Math.min(width++, MAX_COLUMNS);
      let opening = at;
      while (opening < length && buffer[opening] === SPACE && delimiter !== SPACE) opening++;
      if (opening < length && buffer[opening] === QUOTE) {
        for (at = opening + 1; at < length; at++) {
          const byte = buffer[at];
          if (byte === QUOTE && buffer[++at] !== QUOTE) break;
          if (byte === LF || (byte === CR && buffer[at + 1] !== LF)) lines++;
        }
        if (at >= length && !last) return -1;
        if (!closes(buffer, opening, at))
          return this.#reject(buffer, start, last, 'A quote is never closed.');
        this.#field(field, opening + 1, at - 1, 1);
        while (buffer[at] === SPACE && delimiter !== SPACE) at++;
        if (at < length && buffer[at] !== delimiter && buffer[at] !== LF && buffer[at] !== CR)
          return this.#reject(
            buffer,
            start,
            last,
            'A quote is not closed, or not doubled inside a quoted field.',
          );
      } else {
        const from = at;
        for (; at < length; at++) {
          const byte = buffer[at];
          if (byte === delimiter || byte === LF || byte === CR) break;
        }
        this.#field(field, from, at, 0);
      }
      if (at >= length || buffer[at] !== delimiter) break;
      at++;
    }
    this.width = width;
    return this.#finish(buffer, at, last, lines);
  }

  /** The record's fields as text. */
  texts(buffer: Buffer): string[] {
    return Array.from({ length: Math.min(this.width, MAX_COLUMNS + 1) }, (_, field) => {
      const text = buffer.toString('utf8', this.starts[field], this.ends[field]);
      return this.quoted[field] ? text.replaceAll('""', '"') : text;
    });
  }

  /** Whether the fields from this one on hold nothing but spaces. */
  blankFrom(buffer: Buffer, first: number): boolean {
    for (let field = first; field < Math.min(this.width, MAX_COLUMNS + 1); field++)
      for (let at = this.starts[field]!; at < this.ends[field]!; at++) if (buffer[at] !== SPACE) return false;
    return true;
  }

  #field(field: number, start: number, end: number, quoted: number): void {
    this.starts[field] = start;
    this.ends[field] = end;
    this.quoted[field] = quoted;
  }

  /** A stray quote spoils only its own line, and not those that it seems to enclose. */
  #reject(buffer: Buffer, start: number, last: boolean, fault: string): number {
    let at = start;
    while (at < buffer.length && buffer[at] !== LF && buffer[at] !== CR) at++;
    this.fault = fault;
    this.width = 0;
    return this.#finish(buffer, at, last, 1);
  }

  #finish(buffer: Buffer, end: number, last: boolean, lines: number): number {
    if (!last && end >= buffer.length - (buffer[end] === CR ? 1 : 0)) return -1;
    this.end = end;
    this.line = this.nextLine;
    this.nextLine += lines;
    return Math.min(buffer.length, end + (buffer[end] === CR && buffer[end + 1] === LF ? 2 : 1));
  }
}

/** Whether the field that opens at `opening` has a closing quote just before `end`. */
function closes(buffer: Buffer, opening: number, end: number): boolean {
  if (end < buffer.length) return true;
  let quotes = 0;
  while (end - quotes - 1 > opening && buffer[end - quotes - 1] === QUOTE) quotes++;
  return quotes % 2 === 1;
}
