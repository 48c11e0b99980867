import { createHash } from 'node:crypto';
import { ERROR_HEADER_PREFIX, readDeadLetter } from '../../adapters/connect/index.ts';
import type { NewRecord, Position, RawRecord, RecordHeader } from '../../adapters/kafka/index.ts';
import { rootCause } from '../jobs/index.ts';
import { causeOf } from './cause.ts';
import type { Sighting } from './letter-store.ts';
import type { LetterSource } from './source.ts';

const NO_REASON = 'Unknown: it was written without errors.deadletterqueue.context.headers.enable.';

type Content = Pick<NewRecord, 'key' | 'value'>;

export function digestOf({ key, value }: Content): string {
  const hash = createHash('sha256').update(`${key?.length} ${value?.length} `);
  for (const part of [key, value]) if (part) hash.update(part);
  return hash.digest('base64').slice(0, 22);
}

/** The same for every copy of a record. The content is part of it, as a topic that is made again reuses its offsets. */
export function letterId({ topic, partition, offset }: Position, content: Content): string {
  const identity = `${topic} ${partition} ${offset} ${digestOf(content)}`;
  return createHash('sha256').update(identity).digest('hex').slice(0, 16);
}

/** The headers that the record had before Connect added its account of the failure. */
export function ownHeaders({ headers }: Pick<RawRecord, 'headers'>): RecordHeader[] {
  return headers.filter(({ key }) => !key.startsWith(ERROR_HEADER_PREFIX));
}

/** Null for the letter of another connector that shares the topic. */
export function sightingOf(
  source: Pick<LetterSource, 'topic' | 'connector' | 'scrub'>,
  partition: number,
  record: RawRecord,
): Sighting | null {
  const { origin, connector, stage, trace, message, exceptionClass } = readDeadLetter(record);
  if (connector !== null && connector !== source.connector) return null;
  const at = { partition, offset: record.offset };
  // Scrubbed first, or the cut could leave the start of a secret.
  const reason = rootCause(source.scrub(trace ?? message ?? exceptionClass ?? NO_REASON));
  const id = letterId(origin ?? { topic: source.topic, ...at }, record);
  return { id, origin, at, reason, stage, cause: causeOf(stage, reason) };
}
