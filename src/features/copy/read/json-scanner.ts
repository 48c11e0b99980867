export const [QUOTE, COMMA, COLON, BACKSLASH] = [34, 44, 58, 92];
export const [OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [91, 93, 123, 125];
const [MINUS, PLUS, POINT, ZERO] = [45, 43, 46, 48];
const WORDS = new Map(['true', 'false', 'null'].map((word) => [word.charCodeAt(0), Buffer.from(word)]));
const ESCAPE = /^(?:["\\/bfnrt]|u[\da-fA-F]{4})/;
const MAX_DEPTH = 200;

/** Where the text stops being JSON. At the end of the bytes, more of them may mend it. */
export class NotJson {
  readonly at: number;
  readonly expected: string;

  constructor(at: number, expected: string) {
    this.at = at;
    this.expected = expected;
  }
}

export type OnMember = (keyStart: number, keyEnd: number, start: number, end: number) => void;

/**
 * Checks JSON and finds where its values are, without building them. DuckDB's own reader and JSON.parse turn a long decimal
 * into the nearest double. Each method takes a position, and gives the one after what it passed or throws `NotJson`.
 */
export class JsonScanner {
  readonly buffer: Buffer;
  end: number;

  constructor(buffer: Buffer) {
    this.buffer = buffer;
    this.end = buffer.length;
  }

  /** -1 at the end. */
  byte(at: number): number {
    return at < this.end ? this.buffer[at]! : -1;
  }

  space(at: number): number {
    for (let byte = this.byte(at); byte === 32 || byte === 10 || byte === 13 || byte === 9;)
      byte = this.byte(++at);
    return at;
  }

  /** Passes one character and the space around it. */
  mark(at: number, byte: number): number {
    at = this.space(at);
    if (this.byte(at) !== byte) throw new NotJson(at, String.fromCharCode(byte));
    return this.space(at + 1);
  }

  value(at: number, depth = 0): number {
    const first = this.byte(at);
    if (first === QUOTE) return this.string(at);
    if (depth > MAX_DEPTH) throw new NotJson(at, `no more than ${MAX_DEPTH} levels`);
    if (first === OPEN_OBJECT) return this.object(at, undefined, depth);
    if (first === OPEN_LIST) return this.#list(at, depth);
    const word = first > 57 ? WORDS.get(first) : undefined;
    if (!word) return this.#number(at);
    for (const byte of word) if (this.byte(at++) !== byte) throw new NotJson(at - 1, word.toString());
    return at;
  }

  object(at: number, onMember?: OnMember, depth = 0): number {
    at = this.mark(at, OPEN_OBJECT);
    if (this.byte(at) === CLOSE_OBJECT) return at + 1;
    for (;;) {
      const keyEnd = this.string(at);
      const start = this.mark(keyEnd, COLON);
      const end = this.value(start, depth + 1);
      onMember?.(at, keyEnd, start, end);
      at = this.space(end);
      if (this.byte(at) === CLOSE_OBJECT) return at + 1;
      at = this.mark(at, COMMA);
    }
  }

  string(at: number): number {
    if (this.byte(at) !== QUOTE) throw new NotJson(at, 'a name in double quotes');
    for (;;) {
      const byte = this.byte(++at);
      if (byte === QUOTE) return at + 1;
      if (byte < 32) throw new NotJson(at, 'a closing quote');
      if (byte !== BACKSLASH) continue;
      at++;
      if (!ESCAPE.test(this.buffer.toString('latin1', at, Math.min(at + 5, this.end))))
        throw new NotJson(at + 5 > this.end ? this.end : at, 'an escape such as \\n');
    }
  }

  #list(at: number, depth: number): number {
    at = this.mark(at, OPEN_LIST);
    if (this.byte(at) === CLOSE_LIST) return at + 1;
    for (;;) {
      at = this.space(this.value(at, depth + 1));
      if (this.byte(at) === CLOSE_LIST) return at + 1;
      at = this.mark(at, COMMA);
    }
  }

  #number(at: number): number {
    if (this.byte(at) === MINUS) at++;
    at = this.byte(at) === ZERO ? at + 1 : this.#digits(at, 'a value');
    if (this.byte(at) === POINT) at = this.#digits(at + 1, 'a digit');
    if ((this.byte(at) | 32) !== 101) return at;
    const sign = this.byte(at + 1);
    return this.#digits(at + (sign === PLUS || sign === MINUS ? 2 : 1), 'a digit');
  }

  #digits(start: number, expected: string): number {
    let at = start;
    for (let byte = this.byte(at); byte >= ZERO && byte <= ZERO + 9;) byte = this.byte(++at);
    if (at === start) throw new NotJson(at, expected);
    return at;
  }
}
