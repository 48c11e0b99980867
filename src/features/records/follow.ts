import { setTimeout as sleep } from 'node:timers/promises';
import type { Span, TopicMetadata } from '../../adapters/kafka/index.ts';
import type { FollowEvent, FollowQuery, TopicRecord } from '../../contract/schemas/records.ts';
import { messageOf } from '../../platform/errors.ts';
import { selecting, type TopicAccess } from './browse.ts';
import { PAGE_BUDGET, scan, type Scan } from './scan.ts';
import type { Cursor } from './cursor.ts';
import { edgesOf, narrowSpans, readSpans, type Spans } from './spans.ts';

const IDLE_MS = 250;
const RETRY_MS = 1000;
const BATCH = 500;

function notice(message: string): FollowEvent {
  return { event: 'notice', message };
}

function recordEvent(record: TopicRecord): FollowEvent {
  return { event: 'record', ...record };
}

/**
 * Yields records as they are written, until the signal aborts or the topic is deleted. It reads only as fast as the
 * caller takes, and waits out any outage that begins after the start. It asks for `access` again on each round,
 * since a change of the system closes its clients.
 */
export async function* follow(
  access: () => Promise<TopicAccess>,
  query: FollowQuery,
  signal: AbortSignal,
): AsyncGenerator<FollowEvent> {
  let { topic, cluster, codecs } = await access();
  let keep = selecting(query, codecs);
  const read = (spans: Span[], from: Cursor, limit: number): Promise<Scan<TopicRecord>> =>
    scan(cluster, { spans, from, limit, budget: PAGE_BUDGET, keep }, signal);
  const edge = query.from === 'oldest' || (query.offset ?? query.time) !== undefined ? 'start' : 'end';
  const atStart = await cluster.topic(topic);
  const positions = new Map<number, number>();

  /** Places partitions seen for the first time. One that is added later is read from its start. */
  async function place(current: TopicMetadata): Promise<Spans> {
    const readable = await readSpans(cluster, current, query.partition);
    const unplaced = readable.spans.filter(({ partition }) => !positions.has(partition));
    if (unplaced.length === 0) return readable;
    const { spans, failures } = await narrowSpans(cluster, { ...readable, spans: unplaced }, query);
    for (const span of spans) {
      positions.set(span.partition, span.partition < atStart.partitions.length ? span[edge] : span.start);
    }
    return { spans: readable.spans.filter(({ partition }) => positions.has(partition)), failures };
  }

  const { spans: first } = await place(atStart);
  yield { event: 'start' };
  if (query.last && edge === 'end') {
    const last = await read(first, { direction: 'backward', positions: edgesOf(first, 'end') }, query.last);
    if (last.stoppedBy === 'bytes' || last.stoppedBy === 'time') {
      yield notice(
        `Only ${last.items.length} earlier records were found within the limit of ${last.stoppedBy}.`,
      );
    }
    yield* last.items.reverse().map(recordEvent);
  }

  let troubled = false;
  while (!signal.aborted) {
    let trouble: string | undefined;
    let more = false;
    try {
      ({ topic, cluster, codecs } = await access());
      keep = selecting(query, codecs);
      const { topics, failures: refused } = await cluster.metadata([topic]);
      if (refused.has(topic)) throw new Error(refused.get(topic));
      const current = topics.get(topic);
      if (current?.id !== atStart.id) return yield notice(`The topic "${topic}" was deleted.`);
      const { spans, failures } = await place(current);
      for (const { partition, start } of spans.filter(
        (span) => span.start > positions.get(span.partition)!,
      )) {
        yield notice(
          `Records of partition ${partition} before offset ${start} were removed before they were read.`,
        );
      }
      const found = await read(spans, { direction: 'forward', positions }, BATCH);
      for (const [partition, offset] of found.reached.positions) positions.set(partition, offset);
      yield* found.items.map(recordEvent);
      const [failure] = [...failures, ...found.failures];
      trouble = failure && `Partition ${failure.partition} cannot be read: ${failure.error}`;
      more = found.stoppedBy !== 'end';
    } catch (error) {
      if (signal.aborted) return;
      trouble = messageOf(error);
    }
    if (troubled !== (trouble !== undefined)) yield notice(trouble ?? 'The topic can be read again.');
    troubled = trouble !== undefined;
    if (!more) await sleep(troubled ? RETRY_MS : IDLE_MS, undefined, { signal }).catch(() => {});
  }
}
