import { Readable } from 'node:stream';
import type { Client } from 'pg';

/** A message is its type, a length of four bytes that counts itself, and its body. */
const HEADER_BYTES = 5;
const COPY_DATA = 0x64;
const CHUNK_BYTES = 128 * 1024;

/**
 * Sorts what the server sends into the bodies of COPY's rows, which are moved together inside each chunk, and the other
 * messages, whole. The client and pg-copy-streams would each make an object of every row.
 */
export function splitMessages(
  onRows: (bytes: Buffer) => void,
  onOther: (bytes: Buffer) => void,
): (chunk: Buffer) => void {
  let partialHeader: Buffer | undefined;
  let isRow = false;
  let left = 0;
  return (received) => {
    const chunk = partialHeader ? Buffer.concat([partialHeader, received]) : received;
    const others: Buffer[] = [];
    let [at, kept] = [0, 0];
    while (at < chunk.length && (left > 0 || at + HEADER_BYTES <= chunk.length)) {
      if (left === 0) {
        isRow = chunk[at] === COPY_DATA;
        left = chunk.readUInt32BE(at + 1) + 1;
        if (isRow) {
          at += HEADER_BYTES;
          left -= HEADER_BYTES;
        }
      }
      const size = Math.min(left, chunk.length - at);
      if (isRow) {
        chunk.copyWithin(kept, at, at + size);
        kept += size;
      } else others.push(Buffer.from(chunk.subarray(at, at + size)));
      at += size;
      left -= size;
    }
    partialHeader = at < chunk.length ? chunk.subarray(at) : undefined;
    if (kept > 0) onRows(chunk.subarray(0, kept));
    if (others.length > 0) onOther(Buffer.concat(others));
  };
}

/** Steps between an idle client and its socket. Gives a function that runs COPY TO STDOUT, as `Wire.download`. */
export function copyOutOf(client: Client): (sql: string) => AsyncGenerator<Buffer, number> {
  const socket = client.connection.stream;
  const [parse] = socket.listeners('data') as [(bytes: Buffer) => void];
  let collect: ((bytes: Buffer) => void) | undefined;
  socket.off('data', parse).on(
    'data',
    splitMessages((bytes) => collect?.(bytes), parse),
  );

  return async function* (sql) {
    const output = new Readable({ highWaterMark: 4 * CHUNK_BYTES, read: () => socket.resume() });
    const held: Buffer[] = [];
    let size = 0;
    collect = (bytes) => {
      held.push(bytes);
      if ((size += bytes.length) < CHUNK_BYTES) return;
      if (!output.push(Buffer.concat(held.splice(0)))) socket.pause();
      size = 0;
    };
    const answer = client.query(sql).finally(() => {
      collect = undefined;
      socket.resume();
    });
    answer.then(
      () => {
        output.push(Buffer.concat(held));
        output.push(null);
      },
      (error: Error) => output.destroy(error),
    );
    yield* output as AsyncIterable<Buffer>;
    return (await answer).rowCount!;
  };
}
