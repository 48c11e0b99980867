import { MAX_COLUMNS } from '../../../contract/batch/ends/formats.ts';
import { HeddleError } from '../../../platform/errors.ts';

const [QUOTE, COMMA, LF] = [34, 44, 10];
const BATCH_BYTES = 256 * 1024;
const MAX_TEXT_BYTES = 100_000;

/** Whole rows of CSV: file, line, fault, culprit, text, and `width` cells. */
export interface Batch {
  width: number;
  bytes: Buffer;
}

/** Collects the cells that a reader finds, in any order, and writes them as rows for DuckDB. It makes no object per row. */
export class RowWriter {
  readonly names: string[] = [];
  /** Rows so far, good and bad. */
  count = 0;
  /** The place of the file that is being read. */
  file = 0;
  readonly #sources = Array.from<Buffer | undefined>({ length: MAX_COLUMNS });
  readonly #starts = new Int32Array(MAX_COLUMNS);
  readonly #ends = new Int32Array(MAX_COLUMNS);
  readonly #doubled = new Uint8Array(MAX_COLUMNS);
  #ready: Batch[] = [];
  #out = Buffer.allocUnsafe(BATCH_BYTES);
  #used = 0;

  /** Gives the new column's place. */
  addColumn(name: string): number {
    if (this.names.length === MAX_COLUMNS)
      throw new HeddleError('invalid', `The rows have more than ${MAX_COLUMNS} columns.`);
    this.#flush();
    return this.names.push(name) - 1;
  }

  /** Sets a cell of the next row. `doubled` says that the quotes in it are doubled already. */
  set(column: number, source: Buffer, start = 0, end = source.length, doubled = false): void {
    this.#sources[column] = source;
    this.#starts[column] = start;
    this.#ends[column] = end;
    this.#doubled[column] = doubled ? 1 : 0;
  }

  /** Ends the row. Cells that were not set are NULL. */
  endRow(line: number): void {
    this.#begin(line);
    for (let empty = 0; empty < 3; empty++) this.#out[this.#used++] = COMMA;
    this.#end();
  }

  /** Writes a bad row in place of the cells that were set. */
  reject(line: number, reason: string, text: Buffer): void {
    const quoted = (words: string): string => `"${words.replaceAll('"', '""')}"`;
    const fields = `,${quoted(reason)},,${quoted(text.toString('utf8', 0, MAX_TEXT_BYTES))}`;
    this.#sources.fill(undefined, 0, this.names.length);
    this.#begin(line, Buffer.byteLength(fields));
    this.#used += this.#out.write(fields, this.#used);
    this.#end();
  }

  /** Gives the batches that are full, or with `all` every row so far. */
  take(all = false): Batch[] {
    if (all) this.#flush();
    return this.#ready.splice(0);
  }

  #begin(line: number, extra = 0): void {
    let size = extra + 48;
    for (let column = 0; column < this.names.length; column++)
      size += 3 + (this.#sources[column] ? 2 * (this.#ends[column]! - this.#starts[column]!) : 0);
    if (this.#used + size > this.#out.length) {
      this.#flush();
      this.#out = Buffer.allocUnsafe(Math.max(size, BATCH_BYTES));
    }
    this.#number(this.file);
    this.#out[this.#used++] = COMMA;
    this.#number(line);
  }

  #number(value: number): void {
    if (value >= 10) this.#number(Math.floor(value / 10));
    this.#out[this.#used++] = 48 + (value % 10);
  }

  #end(): void {
    const out = this.#out;
    let used = this.#used;
    for (let column = 0; column < this.names.length; column++) {
      out[used++] = COMMA;
      const source = this.#sources[column];
      if (!source) continue;
      this.#sources[column] = undefined;
      const toDouble = this.#doubled[column] ? -1 : QUOTE;
      out[used++] = QUOTE;
      for (let at = this.#starts[column]!, end = this.#ends[column]!; at < end; at++)
        if ((out[used++] = source[at]!) === toDouble) out[used++] = QUOTE;
      out[used++] = QUOTE;
    }
    out[used++] = LF;
    this.#used = used;
    this.count++;
  }

  #flush(): void {
    if (this.#used === 0) return;
    this.#ready.push({ width: this.names.length, bytes: this.#out.subarray(0, this.#used) });
    this.#out = this.#out.subarray(this.#used);
    this.#used = 0;
  }
}
