import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { BSON, type Document, type IndexDescription } from 'mongodb';
import type { Format } from '../format.ts';

/**
 * A backup is one gzip stream, whose checksum covers it all. In it is `MAGIC`, then frames: a byte for the kind, and a
 * BSON document. The header comes first, each collection is followed by its documents, and the end comes last.
 */
export const MAGIC = Buffer.from('heddle backup 1\n');
export const KINDS = { header: 1, collection: 2, document: 3, end: 4 } as const;

/** MongoDB's limit, and room for a frame's own fields. */
const MAX_DOCUMENT_BYTES = 17 * 2 ** 20;
const PREFIX_BYTES = 5;

export interface Header {
  release: string;
  date: Date;
  live: boolean;
}

export interface CollectionLayout {
  name: string;
  options: Document;
  indexes: IndexDescription[];
}

export interface End {
  /** Read last, so that it names every key that the documents were sealed with. */
  format: Format;
  documents: number;
}

export interface Frame {
  kind: number;
  bson: Buffer;
}

export function frame(
  kind: keyof typeof KINDS,
  content: Uint8Array | Header | CollectionLayout | End,
): Buffer {
  const bson = content instanceof Uint8Array ? content : BSON.serialize(content);
  return Buffer.concat([Buffer.of(KINDS[kind]), bson]);
}

/** Throws for a file that is no backup, or is cut off or damaged; possibly only after its last frame. */
export async function* framesOf(file: Readable): AsyncGenerator<Frame> {
  let parts: Buffer[] = [];
  let held = 0;
  let wanted = MAGIC.length;
  let begun = false;
  const unzipped: AsyncIterable<Buffer> = pipeline(file, createGunzip(), () => {});
  for await (const chunk of unzipped) {
    parts.push(chunk);
    held += chunk.length;
    if (held < wanted) continue;
    let rest = Buffer.concat(parts);
    if (!begun) {
      if (!rest.subarray(0, MAGIC.length).equals(MAGIC)) throw new Error('it does not begin like one');
      rest = rest.subarray(MAGIC.length);
      begun = true;
    }
    while (rest.length >= (wanted = lengthOfNext(rest))) {
      yield { kind: rest[0]!, bson: rest.subarray(1, wanted) };
      rest = rest.subarray(wanted);
    }
    [parts, held] = [[rest], rest.length];
  }
  if (held > 0) throw new Error('it ends inside a document');
}

function lengthOfNext(bytes: Buffer): number {
  if (bytes.length < PREFIX_BYTES) return PREFIX_BYTES;
  const length = bytes.readInt32LE(1);
  if (length < PREFIX_BYTES || length > MAX_DOCUMENT_BYTES)
    throw new Error('a document has no proper length');
  return 1 + length;
}
