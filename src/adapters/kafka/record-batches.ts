import { Reader, readRecord } from '@platformatic/kafka';
import { decompress } from './codecs.ts';
import type { NewRecord, RawRecord } from './types.ts';

// Byte positions in a record batch of format 2.
const LENGTH = 8;
const AFTER_LENGTH = 12;
const MAGIC = 16;
const ATTRIBUTES = 21;
const LAST_OFFSET_DELTA = 23;
const FIRST_TIMESTAMP = 27;
const MAX_TIMESTAMP = 35;
const PRODUCER_ID = 43;
const RECORD_COUNT = 57;
const RECORDS = 61;

const CODEC_BITS = 0b111;
const LOG_APPEND_TIME_BIT = 1 << 3;
const TRANSACTIONAL_BIT = 1 << 4;
const CONTROL_BIT = 1 << 5;

/** Decoded bytes after which a fetch stops unpacking further batches. */
const MAX_DECODED_BYTES = 16 * 1024 * 1024;

export interface AbortedTransaction {
  producerId: bigint;
  firstOffset: number;
}

interface Batch {
  bytes: Buffer;
  firstOffset: number;
  lastOffset: number;
  producerId: bigint;
  transactional: boolean;
  control: boolean;
}

/** The whole batches in a fetched log slice, still packed. A broker may cut the last one short; it is left out. */
export function* batchesOf(log: Buffer): Generator<Batch> {
  for (let at = 0; at + AFTER_LENGTH <= log.length;) {
    const end = at + AFTER_LENGTH + log.readInt32BE(at + LENGTH);
    if (end > log.length) return;
    const bytes = log.subarray(at, end);
    if (bytes[MAGIC] !== 2) throw new Error('The records are in a format older than Kafka 0.11');
    const firstOffset = Number(bytes.readBigInt64BE(0));
    const attributes = bytes.readInt16BE(ATTRIBUTES);
    yield {
      bytes,
      firstOffset,
      lastOffset: firstOffset + bytes.readInt32BE(LAST_OFFSET_DELTA),
      producerId: bytes.readBigInt64BE(PRODUCER_ID),
      transactional: (attributes & TRANSACTIONAL_BIT) !== 0,
      control: (attributes & CONTROL_BIT) !== 0,
    };
    at = end;
  }
}

function* recordsOf({ bytes, firstOffset }: Batch): Generator<RawRecord> {
  const attributes = bytes.readInt16BE(ATTRIBUTES);
  const firstTimestamp = bytes.readBigInt64BE(FIRST_TIMESTAMP);
  const appendTime = attributes & LOG_APPEND_TIME_BIT ? bytes.readBigInt64BE(MAX_TIMESTAMP) : null;
  const reader = Reader.from(decompress(attributes & CODEC_BITS, bytes.subarray(RECORDS)));
  for (let left = bytes.readInt32BE(RECORD_COUNT); left > 0; left--) {
    const record = readRecord(reader);
    yield {
      offset: firstOffset + record.offsetDelta,
      timestamp: Number(appendTime ?? firstTimestamp + record.timestampDelta),
      key: record.key,
      value: record.value,
      headers: record.headers.map(([key, value]) => ({ key: key?.toString() ?? '', value })),
    };
  }
}

/** The bytes of its key, value and headers, without Kafka's own framing. */
export function sizeOf({ key, value, headers = [] }: NewRecord): number {
  const own = (key?.length ?? 0) + (value?.length ?? 0);
  return headers.reduce((sum, header) => sum + header.key.length + (header.value?.length ?? 0), own);
}

/** What a read-committed consumer positioned at `from` would be handed, and where it would then stand. */
export function committedRecords(
  log: Buffer,
  aborted: AbortedTransaction[],
  from: number,
  maxRecords: number,
): { records: RawRecord[]; nextOffset: number } {
  const upcoming = aborted.toSorted((a, b) => b.firstOffset - a.firstOffset);
  const abortedProducers = new Set<bigint>();
  const records: RawRecord[] = [];
  let nextOffset = from;
  let decodedBytes = 0;

  for (const batch of batchesOf(log)) {
    for (let next = upcoming.at(-1); next && next.firstOffset <= batch.lastOffset; next = upcoming.at(-1)) {
      abortedProducers.add(next.producerId);
      upcoming.pop();
    }
    if (batch.control) {
      // A producer has one transaction open at a time, so its next marker ends the aborted one.
      abortedProducers.delete(batch.producerId);
    } else if (!(batch.transactional && abortedProducers.has(batch.producerId))) {
      for (const record of recordsOf(batch)) {
        if (record.offset < from) continue;
        records.push(record);
        decodedBytes += sizeOf(record);
        if (records.length >= maxRecords || decodedBytes >= MAX_DECODED_BYTES) {
          return { records, nextOffset: record.offset + 1 };
        }
      }
    }
    nextOffset = Math.max(nextOffset, batch.lastOffset + 1);
  }
  return { records, nextOffset };
}
