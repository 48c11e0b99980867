import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import type { Bytes } from '../../../adapters/duckdb/index.ts';
import { HeddleError, invalidField, messageOf } from '../../../platform/errors.ts';
import { isGzip, type LocalFile } from '../../loads/index.ts';
import { MAX_ROW_BYTES } from '../relation.ts';
import type { Reading, Watch } from './reading.ts';
import type { Batch } from './row-writer.ts';

const CHUNK_BYTES = 256 * 1024;

/** A file's content, unpacked if its name ends in .gz. */
export async function* contentOf(file: LocalFile, { signal, onRead }: Watch): Bytes {
  const stored = createReadStream(file.path, { highWaterMark: CHUNK_BYTES, signal });
  const content = isGzip(file.name)
    ? pipeline(stored, createGunzip({ chunkSize: CHUNK_BYTES }), () => {})
    : stored;
  let told = 0;
  try {
    for await (const chunk of content) {
      onRead?.(stored.bytesRead - told);
      told = stored.bytesRead;
      yield chunk as Buffer;
    }
  } catch (error) {
    if (!(error as NodeJS.ErrnoException).code?.startsWith('Z_')) throw error;
    throw new HeddleError('invalid', `${file.name} is not a whole gzip file: ${messageOf(error)}.`);
  }
}

/** A text file's content as UTF-8, without a byte-order mark. */
export async function* textOf(file: LocalFile, encoding: string | undefined, watch: Watch): Bytes {
  const decoder = decoderOf(encoding);
  try {
    for await (const chunk of contentOf(file, watch))
      yield Buffer.from(decoder.decode(chunk, { stream: true }));
    yield Buffer.from(decoder.decode());
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_ENCODING_INVALID_ENCODED_DATA') throw error;
    throw new HeddleError('invalid', `${file.name} is not text in the encoding ${decoder.encoding}.`, {
      hint: "Set the source's encoding, such as windows-1252 or utf-16le.",
    });
  }
}

function decoderOf(encoding = 'utf-8'): InstanceType<typeof TextDecoder> {
  try {
    return new TextDecoder(encoding, { fatal: true });
  } catch {
    throw invalidField(
      '/source/encoding',
      `"${encoding}" is not an encoding`,
      'Try windows-1252 or utf-16le.',
    );
  }
}

/**
 * Hands a text file's bytes to `scan`, which gives how many it has used; the rest come again with the next piece.
 * `overlong` gives the line of a row that does not end within the limit, and what to do about it.
 */
export async function* scanText(
  file: LocalFile,
  reading: Reading,
  scan: (buffer: Buffer, last: boolean) => number,
  overlong: () => { line: number; hint: string },
): AsyncGenerator<Batch> {
  let rest: Buffer = Buffer.alloc(0);
  for await (const chunk of textOf(file, reading.options.encoding, reading)) {
    const buffer = rest.length > 0 ? Buffer.concat([rest, chunk]) : chunk;
    rest = buffer.subarray(scan(buffer, false));
    if (rest.length > MAX_ROW_BYTES) {
      const { line, hint } = overlong();
      const message = `${file.name}, line ${line}: the row is longer than ${MAX_ROW_BYTES / 2 ** 20} MiB.`;
      throw new HeddleError('invalid', message, { hint });
    }
    yield* reading.writer.take();
  }
  scan(rest, true);
}
