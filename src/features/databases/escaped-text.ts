const TAB = 0x09;
const LF = 0x0a;
const QUOTE = 0x22;
const COMMA = 0x2c;
const BACKSLASH = 0x5c;
const NULL_LETTER = 0x4e;

/** For each byte that needs a backslash, what follows it. */
const ESCAPES = new Uint8Array(256);
for (const pair of ['\tt', '\nn', '\rr', "''", '\\\\']) ESCAPES[pair.charCodeAt(0)] = pair.charCodeAt(1);

/** Where in a field the last byte was. A quote inside quotes ends them, unless another follows. */
const [START, BARE, QUOTED, AFTER_QUOTE] = [0, 1, 2, 3];

function transcode(csv: Buffer, before: number): { text: Buffer; state: number } {
  const text = Buffer.allocUnsafe(csv.length * 3);
  let length = 0;
  let state = before;
  for (let at = 0; at < csv.length; at++) {
    const byte = csv[at]!;
    if (byte === QUOTE && state !== AFTER_QUOTE) {
      state = state === QUOTED ? AFTER_QUOTE : QUOTED;
    } else if (state !== QUOTED && (byte === COMMA || byte === LF)) {
      if (state === START) {
        text[length++] = BACKSLASH;
        text[length++] = NULL_LETTER;
      }
      text[length++] = byte === COMMA ? TAB : LF;
      state = START;
    } else {
      const escape = ESCAPES[byte]!;
      if (escape) text[length++] = BACKSLASH;
      text[length++] = escape || byte;
      if (state !== QUOTED) state = byte === QUOTE ? QUOTED : BARE;
    }
  }
  return { text: text.subarray(0, length), state };
}

/**
 * Turns the CSV of a `RowStream` into the text format that COPY and LOAD DATA share: tabs between fields, \N for NULL, and
 * backslash escapes. Apostrophes are escaped too, so a field is also the inside of a MySQL string. No chunk is empty.
 */
export async function* escapedText(csv: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let state = START;
  for await (const chunk of csv) {
    const next = transcode(chunk, state);
    state = next.state;
    if (next.text.length > 0) yield next.text;
  }
}
