import { HeddleError } from '../../../platform/errors.ts';
import { namesInPath, type LocalFile } from '../../loads/index.ts';
import { listed } from '../words.ts';
import { scanText } from './bytes.ts';
import { JsonRecords } from './json-records.ts';
import {
  CLOSE_LIST,
  CLOSE_OBJECT,
  COLON,
  COMMA,
  JsonScanner,
  NotJson,
  OPEN_LIST,
  OPEN_OBJECT,
} from './json-scanner.ts';
import type { FormatReader, Reading } from './reading.ts';
import type { Batch } from './row-writer.ts';

const LF = 10;

/** Walks down a path in a document and then from record to record, so that the document's size does not matter. */
class Walk {
  /** What comes next: a value on the path, the first or a later item of a list or object, or what follows an item. */
  expects: 'value' | 'first' | 'item' | 'comma' = 'value';
  /** The brackets that will close what is open: an object for each name of the path, then the list of records. */
  readonly open: number[] = [];
  line = 1;
  found = false;
  /** The names that were passed over. */
  readonly others = new Set<string>();
  readonly #path: string[];
  readonly #records: JsonRecords;

  constructor(path: string[], records: JsonRecords) {
    this.#path = path;
    this.#records = records;
  }

  /** Passes one piece and gives its end. If it throws, it has changed nothing and can be tried again with more bytes. */
  step(scanner: JsonScanner, at: number, last: boolean): number {
    const byte = scanner.byte(at);
    const closer = this.open.at(-1);
    if (this.expects === 'value') return this.#enter(scanner, at, last);
    if (closer === undefined) throw new NotJson(at, 'the end of the document');
    if (byte === closer && this.expects !== 'item') {
      this.open.pop();
      return this.#then('comma', at + 1);
    }
    if (this.expects === 'comma') {
      if (byte !== COMMA) throw new NotJson(at, `a comma or ${String.fromCharCode(closer)}`);
      return this.#then('item', at + 1);
    }
    if (closer === CLOSE_LIST) return this.#record(scanner, at, last);
    const keyEnd = scanner.string(at);
    const start = scanner.mark(keyEnd, COLON);
    const name = JSON.parse(scanner.buffer.toString('utf8', at, keyEnd)) as string;
    if (name === this.#path[this.open.length - 1]) return this.#then('value', start);
    if (this.others.size < 50) this.others.add(name);
    return this.#then('comma', surely(scanner, scanner.value(start), last));
  }

  #enter(scanner: JsonScanner, at: number, last: boolean): number {
    const byte = scanner.byte(at);
    const arrived = this.open.length === this.#path.length;
    if (byte === (arrived ? OPEN_LIST : OPEN_OBJECT)) {
      this.found ||= arrived;
      this.open.push(arrived ? CLOSE_LIST : CLOSE_OBJECT);
      return this.#then('first', at + 1);
    }
    if (arrived && byte === OPEN_OBJECT) {
      this.found = true;
      return this.#record(scanner, at, last);
    }
    const end = surely(scanner, scanner.value(at), last);
    this.found ||= arrived && scanner.buffer.toString('latin1', at, end) === 'null';
    return this.#then('comma', end);
  }

  #record(scanner: JsonScanner, at: number, last: boolean): number {
    const end = surely(scanner, this.#records.scan(scanner, at), last);
    this.#records.write(scanner.buffer, at, end, this.line);
    return this.#then('comma', end);
  }

  #then(expects: Walk['expects'], end: number): number {
    this.expects = expects;
    return end;
  }
}

/** A number at the end of the bytes may go on in the next piece. */
function surely(scanner: JsonScanner, end: number, last: boolean): number {
  if (end === scanner.end && !last) throw new NotJson(end, 'more');
  return end;
}

function linesBetween(buffer: Buffer, start: number, end: number): number {
  let lines = 0;
  for (let at = start; at < end; at++) if (buffer[at] === LF) lines++;
  return lines;
}

export function jsonReader(reading: Reading): FormatReader {
  const { recordsPath = '' } = reading.options;
  const path = namesInPath(recordsPath);
  const records = new JsonRecords(reading.writer);

  async function* read(file: LocalFile): AsyncGenerator<Batch> {
    const walk = new Walk(path, records);

    function scan(buffer: Buffer, last: boolean): number {
      const scanner = new JsonScanner(buffer);
      let at = 0;
      try {
        while (at < buffer.length) {
          const start = scanner.space(at);
          const end = start > at ? start : walk.step(scanner, at, last);
          walk.line += linesBetween(buffer, at, end);
          at = end;
        }
        if (last && walk.open.length > 0) throw new NotJson(at, 'the rest of the document');
      } catch (error) {
        if (!(error instanceof NotJson)) throw error;
        if (error.at >= buffer.length && !last) return at;
        const line = walk.line + linesBetween(buffer, at, error.at);
        const more = walk.expects === 'comma' && walk.open.length === 0;
        throw new HeddleError(
          'invalid',
          `${file.name}, line ${line}: this is not JSON. Expected ${error.expected}.`,
          {
            hint: more ? "If each line is a record, set the source's format to jsonl." : undefined,
          },
        );
      }
      return at;
    }

    yield* scanText(file, reading, scan, () => ({
      line: walk.line,
      hint: "If the rows are a list inside the document, set the source's recordsPath.",
    }));
    if (walk.expects === 'value') return reading.log('warn', `${file.name} is empty.`);
    if (walk.found) return;
    const others = walk.others.size > 0 ? ` It has ${listed([...walk.others])}.` : '';
    throw new HeddleError(
      'invalid',
      `${file.name} has no records${recordsPath && ` at ${recordsPath}`}.${others}`,
      {
        hint: "Set the source's recordsPath to the names that lead to the list, such as data.items.",
      },
    );
  }

  return { read, finish: () => ({ columns: records.columns() }) };
}
