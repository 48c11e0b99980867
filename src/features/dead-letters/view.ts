import type { RawRecord } from '../../adapters/kafka/index.ts';
import type { DeadLetter } from '../../contract/dead-letters/letter.ts';
import type { Records } from '../records/index.ts';
import type { Letter } from './letter-store.ts';
import { ownHeaders } from './sighting.ts';

export async function letterView(
  records: Records,
  system: string,
  { id, origin, reason, stage, cause, status, closed }: Letter,
  record: RawRecord,
): Promise<DeadLetter> {
  return {
    id,
    topic: origin?.topic ?? null,
    partition: origin?.partition ?? null,
    offset: origin?.offset ?? null,
    timestamp: record.timestamp < 0 ? null : new Date(record.timestamp).toJSON(),
    reason,
    stage,
    cause,
    ...(await records.decode(system, { ...record, headers: ownHeaders(record) })),
    status,
    statusDate: closed?.date.toISOString() ?? null,
    statusBy: closed?.by ?? null,
    replayId: closed?.replayId ?? null,
  };
}
