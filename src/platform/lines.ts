import { createReadStream } from 'node:fs';

const LF = 0x0a;

/** The lines of a stream that are not empty, a chunk's worth at a time. Only LF ends one, as in JSON Lines. */
export async function* linesOf(content: AsyncIterable<Buffer | string>): AsyncGenerator<Buffer[]> {
  const unfinished: Buffer[] = [];
  for await (const piece of content) {
    const chunk = typeof piece === 'string' ? Buffer.from(piece) : piece;
    const lines: Buffer[] = [];
    let start = 0;
    for (let end; (end = chunk.indexOf(LF, start)) >= 0; start = end + 1) {
      const tail = chunk.subarray(start, end);
      const line = unfinished.length > 0 ? Buffer.concat([...unfinished.splice(0), tail]) : tail;
      if (line.length > 0) lines.push(line);
    }
    if (start < chunk.length) unfinished.push(chunk.subarray(start));
    yield lines;
  }
  if (unfinished.length > 0) yield [Buffer.concat(unfinished)];
}

/** The values in a file of JSON Lines that Heddle, or its runner, has written. */
export async function* jsonLinesIn<T>(path: string): AsyncGenerator<T> {
  for await (const lines of linesOf(createReadStream(path)))
    for (const line of lines) yield JSON.parse(line.toString()) as T;
}
