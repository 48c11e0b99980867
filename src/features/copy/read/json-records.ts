import type { Field } from '../relation.ts';
import { BACKSLASH, OPEN_LIST, OPEN_OBJECT, QUOTE, type JsonScanner, type OnMember } from './json-scanner.ts';
import type { RowWriter } from './row-writer.ts';

const [STRING, NUMBER, BOOLEAN, NESTED] = [1, 2, 4, 8];
const [N, T, F] = [110, 116, 102];
const SPACE_OR_STRING = /("[^"\\]*(?:\\.[^"\\]*)*")|\s+/g;

const FIELDS: Record<number, Partial<Field>> = {
  [NUMBER]: { numeric: true, untyped: 'bare' },
  [BOOLEAN]: { type: 'BOOLEAN' },
  [NESTED]: { type: 'JSON' },
};

/** Turns JSON objects into rows: a column for each name, and what is nested as JSON text. */
export class JsonRecords {
  readonly #writer: RowWriter;
  readonly #places = new Map<string, number>();
  /** For each column, the kinds of value that it has held. */
  readonly #kinds: number[] = [];
  /** The names of the last record, which the next one is likely to repeat. */
  readonly #lastKeys: { bytes: Buffer; place: number }[] = [];
  /** Four positions for each member of the record. */
  readonly #members: number[] = [];
  #used = 0;

  constructor(writer: RowWriter) {
    this.#writer = writer;
  }

  /** Passes the value at `start`, and gives its end. Nothing is written before `write`. */
  scan(scanner: JsonScanner, start: number): number {
    this.#used = 0;
    return scanner.byte(start) === OPEN_OBJECT ? scanner.object(start, this.#note) : scanner.value(start);
  }

  write(buffer: Buffer, start: number, end: number, line: number): void {
    if (buffer[start] !== OPEN_OBJECT)
      return this.#writer.reject(line, 'It is not a JSON object.', buffer.subarray(start, end));
    const members = this.#members;
    for (let at = 0; at < this.#used; at += 4) {
      const place = this.#placeOf(buffer, at / 4, members[at]!, members[at + 1]!);
      this.#kinds[place]! |= this.#set(place, buffer, members[at + 2]!, members[at + 3]!);
    }
    this.#writer.endRow(line);
  }

  columns(): Field[] {
    return this.#writer.names.map((name, place) => ({
      name,
      type: 'VARCHAR',
      nullable: true,
      ...(FIELDS[this.#kinds[place]!] ?? { untyped: 'quoted' }),
    }));
  }

  readonly #note: OnMember = (keyStart, keyEnd, start, end) => {
    const members = this.#members;
    members[this.#used++] = keyStart;
    members[this.#used++] = keyEnd;
    members[this.#used++] = start;
    members[this.#used++] = end;
  };

  #placeOf(buffer: Buffer, member: number, start: number, end: number): number {
    const last = this.#lastKeys[member];
    if (last?.bytes.length === end - start) {
      let at = start;
      while (at < end && buffer[at] === last.bytes[at - start]) at++;
      if (at === end) return last.place;
    }
    const name = JSON.parse(buffer.toString('utf8', start, end)) as string;
    const place = this.#places.get(name) ?? this.#writer.addColumn(name);
    this.#places.set(name, place);
    this.#kinds[place] ??= 0;
    this.#lastKeys[member] = { bytes: Buffer.copyBytesFrom(buffer, start, end - start), place };
    return place;
  }

  /** Gives the value's kind. */
  #set(place: number, buffer: Buffer, start: number, end: number): number {
    const first = buffer[start];
    if (first === N) return 0;
    if (first === OPEN_OBJECT || first === OPEN_LIST) {
      this.#writer.set(
        place,
        Buffer.from(buffer.toString('utf8', start, end).replace(SPACE_OR_STRING, '$1')),
      );
      return NESTED;
    }
    if (first !== QUOTE) {
      this.#writer.set(place, buffer, start, end);
      return first === T || first === F ? BOOLEAN : NUMBER;
    }
    let at = start;
    while (at < end && buffer[at] !== BACKSLASH) at++;
    if (at === end) this.#writer.set(place, buffer, start + 1, end - 1);
    else this.#writer.set(place, Buffer.from(JSON.parse(buffer.toString('utf8', start, end)) as string));
    return STRING;
  }
}
