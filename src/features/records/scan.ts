import { once } from 'node:events';
import pLimit from 'p-limit';
import { sizeOf, type KafkaCluster, type RawRecord, type Span } from '../../adapters/kafka/index.ts';
import type { RecordPage } from '../../contract/schemas/records.ts';
import { withDeadline } from '../../platform/deadline.ts';
import type { Cursor } from './cursor.ts';
import { PartitionReader } from './partition-reader.ts';

const MIB = 1024 * 1024;
const PARALLEL_FETCHES = 8;

export interface Budget {
  ms: number;
  fetchedBytes: number;
  keptBytes: number;
}

export const PAGE_BUDGET: Budget = { ms: 5000, fetchedBytes: 32 * MIB, keptBytes: 4 * MIB };

export interface ScanRequest<T> {
  spans: Span[];
  /** Has a position for every span. */
  from: Cursor;
  limit: number;
  budget: Budget;
  /** Gives the item to keep for a record, or null to pass it over. */
  keep: (record: RawRecord, partition: number) => Promise<T | null>;
}

export interface Scan<T> extends Pick<RecordPage, 'stoppedBy' | 'scanned' | 'failures'> {
  items: T[];
  reached: Cursor;
}

/** The reader whose record comes next in time. Within a partition, offsets decide. */
function leading(readers: PartitionReader[], sign: number): PartitionReader | undefined {
  let best: PartitionReader | undefined;
  for (const reader of readers) {
    if (reader.next && (!best || sign * (reader.next.timestamp - best.next!.timestamp) < 0)) best = reader;
  }
  return best;
}

/** Merges partitions by time until the limit, their end or the budget is reached. */
export function scan<T>(
  cluster: Pick<KafkaCluster, 'fetch'>,
  { spans, from: { direction, positions }, limit, budget, keep }: ScanRequest<T>,
  caller: AbortSignal,
): Promise<Scan<T>> {
  const window = Math.ceil(limit / spans.length) + 1;
  const readers = spans.map(
    (span) => new PartitionReader(cluster, span, direction, positions.get(span.partition)!, window),
  );
  const share = Math.ceil(Math.min(MIB, budget.fetchedBytes / 4 / spans.length));
  const inTurn = pLimit(PARALLEL_FETCHES);
  const items: T[] = [];
  const spent = { fetchedBytes: 0, keptBytes: 0, scanned: 0 };

  return withDeadline(caller, budget.ms, async (signal) => {
    const timeUp = once(signal, 'abort');
    const mayFetch = (): boolean => !signal.aborted && spent.fetchedBytes < budget.fetchedBytes;
    // Once begun, it goes on until it has a record: a cursor cannot hold a half-finished search.
    const fill = async (reader: PartitionReader): Promise<void> => {
      if (!mayFetch()) return;
      while (reader.needsFetch && !signal.aborted) {
        const bytes = await reader.fetch(share);
        spent.fetchedBytes += bytes;
      }
    };

    const run = async (): Promise<Scan<T>['stoppedBy']> => {
      let mustDrain = false;
      for (;;) {
        if (!readers.some((reader) => reader.next ?? reader.needsFetch)) return 'end';
        if (items.length >= limit) return 'limit';
        if (spent.keptBytes >= budget.keptBytes) return 'bytes';
        const empty = mayFetch() ? readers.filter((reader) => reader.needsFetch) : [];
        if (empty.length > 0) await Promise.race([inTurn.map(empty, fill), timeUp]);
        const blind = readers.some((reader) => reader.needsFetch);
        const reader = leading(readers, direction === 'forward' ? 1 : -1);
        const spentOn = signal.aborted ? 'time' : 'bytes';
        if (!reader) return blind ? spentOn : 'end';
        // While a partition's next record is unseen, going on may break the order. Only a page that would otherwise
        // get nowhere does so.
        if (spent.scanned === 0) mustDrain = blind;
        else if (!mustDrain && (blind || signal.aborted)) return spentOn;
        const record = reader.take();
        const item = await keep(record, reader.span.partition);
        spent.scanned++;
        if (item === null) continue;
        items.push(item);
        spent.keptBytes += sizeOf(record);
      }
    };
    const stoppedBy = await run();
    caller.throwIfAborted();
    return {
      items,
      stoppedBy,
      scanned: spent.scanned,
      failures: readers.flatMap(({ span, error }) => (error ? [{ partition: span.partition, error }] : [])),
      reached: {
        direction,
        positions: new Map(readers.map(({ span, position }) => [span.partition, position])),
      },
    };
  });
}
