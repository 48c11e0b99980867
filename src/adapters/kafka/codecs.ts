import { gunzipSync } from 'node:zlib';
import { compressionsAlgorithms } from '@platformatic/kafka';
import { Decompress } from 'fzstd';
import { uncompress } from 'snappyjs';

/** A batch that unpacks to more than this is refused, so that one record cannot exhaust the server's memory. */
const MAX_BATCH_BYTES = 64 * 1024 * 1024;

const XERIAL_MAGIC = Buffer.from('82534e4150505900', 'hex');
const XERIAL_HEADER_BYTES = 16;

/** Unpacks a record batch's payload. `codec` is the low three bits of the batch's attributes. */
export function decompress(codec: number, data: Buffer): Buffer {
  switch (codec) {
    case 0:
      return data;
    case 1:
      return gunzipSync(data, { maxOutputLength: MAX_BATCH_BYTES });
    case 2:
      return collect((emit) =>
        snappyBlocks(data).forEach((block) => emit(uncompress(block, MAX_BATCH_BYTES))),
      );
    case 3:
      return collect((emit) => emit(compressionsAlgorithms.lz4.decompressSync(data)));
    case 4:
      return collect((emit) => new Decompress(emit).push(data, true));
    default:
      throw new Error(`Unknown compression codec ${codec}`);
  }
}

/** The Java client frames snappy as a header and length-prefixed blocks; librdkafka writes one bare block. */
function snappyBlocks(data: Buffer): Buffer[] {
  if (!data.subarray(0, XERIAL_MAGIC.length).equals(XERIAL_MAGIC)) return [data];
  const blocks: Buffer[] = [];
  for (let at = XERIAL_HEADER_BYTES; at < data.length;) {
    const end = at + 4 + data.readUInt32BE(at);
    blocks.push(data.subarray(at + 4, end));
    at = end;
  }
  return blocks;
}

function collect(produce: (emit: (chunk: Uint8Array) => void) => void): Buffer {
  const chunks: Uint8Array[] = [];
  let size = 0;
  produce((chunk) => {
    size += chunk.length;
    if (size > MAX_BATCH_BYTES) throw new Error(`The batch unpacks to more than ${MAX_BATCH_BYTES} bytes`);
    chunks.push(chunk);
  });
  return Buffer.concat(chunks, size);
}
