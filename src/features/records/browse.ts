import type { KafkaCluster } from '../../adapters/kafka/index.ts';
import { DEFAULT_LIMIT } from '../../contract/list.ts';
import type { RecordPage, RecordQuery, TopicRecord } from '../../contract/schemas/records.ts';
import { HeddleError } from '../../platform/errors.ts';
import type { Codecs } from '../schemas/index.ts';
import { readCursor, writeCursor } from './cursor.ts';
import { decodeContent, shorten, timestampOf } from './decode.ts';
import { recordFilter } from './filter.ts';
import { PAGE_BUDGET, scan, type ScanRequest } from './scan.ts';
import { edgesOf, narrowSpans, readSpans } from './spans.ts';

export interface TopicAccess {
  topic: string;
  cluster: KafkaCluster;
  codecs: Codecs | null;
}

/** Decodes each record and keeps those that the query selects. A page of one record shows it whole. */
export function selecting(query: RecordQuery, codecs: Codecs | null): ScanRequest<TopicRecord>['keep'] {
  const filter = recordFilter(query);
  return async (raw, partition) => {
    const content = await decodeContent(raw, codecs, query);
    if (!filter(content)) return null;
    const timestamp = timestampOf(raw);
    return { partition, offset: raw.offset, timestamp, ...(query.limit === 1 ? content : shorten(content)) };
  };
}

export async function browse(
  { topic, cluster, codecs }: TopicAccess,
  query: RecordQuery,
  signal: AbortSignal,
): Promise<RecordPage> {
  const keep = selecting(query, codecs);
  const cursor = query.cursor ? readCursor(query.cursor) : null;
  const readable = await readSpans(cluster, await cluster.topic(topic), query.partition);
  const { spans, failures: unreadable } = await narrowSpans(cluster, readable, query);
  const forward = query.from === 'oldest' || (query.offset ?? query.time) !== undefined;
  const direction = cursor?.direction ?? (forward ? 'forward' : 'backward');
  const edges = edgesOf(spans, direction === 'forward' ? 'start' : 'end');
  const from = { direction, positions: new Map([...edges, ...(cursor?.positions ?? [])]) };

  const request = { spans, from, limit: query.limit ?? DEFAULT_LIMIT, budget: PAGE_BUDGET, keep };
  const { items, stoppedBy, scanned, reached, ...read } = await scan(cluster, request, signal);
  const failures = [...unreadable, ...read.failures];
  if (failures[0] && scanned === 0 && read.failures.length === spans.length) {
    throw new HeddleError('unavailable', `No partition of "${topic}" can be read: ${failures[0].error}`);
  }
  const totalExact = !cursor && stoppedBy === 'end' && failures.length === 0;
  const positions = new Map([...from.positions, ...reached.positions]);
  return {
    items,
    total: totalExact ? items.length : spans.reduce((sum, { start, end }) => sum + end - start, 0),
    totalExact,
    next: stoppedBy === 'end' ? null : writeCursor({ direction, positions }),
    stoppedBy,
    scanned,
    failures,
  };
}
