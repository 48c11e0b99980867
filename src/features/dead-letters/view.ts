import type { RawRecord, RecordHeader } from '../../adapters/kafka/index.ts';
import type { DeadLetter } from '../../contract/dead-letters/letter.ts';
import { timestampOf, type Decoder } from '../records/index.ts';
import type { Letter } from './letter-store.ts';
import { ownHeaders } from './sighting.ts';

/** What a header takes in JSON besides its name and value. */
const HEADER_OVERHEAD = 8;

function headersWithin(headers: RecordHeader[], bytes: number): RecordHeader[] {
  let left = bytes;
  return headers.filter(({ key, value }) => {
    const size = HEADER_OVERHEAD + key.length + (value?.length ?? 0);
    if (size > left) return false;
    left -= size;
    return true;
  });
}

/** The key, the value and the headers each get `room` characters at most. */
export async function letterView(
  decode: Decoder,
  { id, origin, reason, stage, cause, status, closed }: Letter,
  record: RawRecord,
  room = Infinity,
): Promise<DeadLetter> {
  const own = ownHeaders(record);
  const headers = headersWithin(own, room);
  return {
    id,
    topic: origin?.topic ?? null,
    partition: origin?.partition ?? null,
    offset: origin?.offset ?? null,
    timestamp: timestampOf(record),
    reason,
    stage,
    cause,
    ...(await decode({ ...record, headers }, room)),
    ...(headers.length < own.length && { headersTruncated: true }),
    status,
    statusDate: closed?.date.toISOString() ?? null,
    statusBy: closed?.by ?? null,
    replayId: closed?.replayId ?? null,
  };
}
