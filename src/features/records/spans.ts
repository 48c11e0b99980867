import type { KafkaCluster, Span, TopicMetadata } from '../../adapters/kafka/index.ts';
import type { RecordPage, RecordQuery } from '../../contract/schemas/records.ts';
import { HeddleError } from '../../platform/errors.ts';

export interface Spans {
  spans: Span[];
  failures: RecordPage['failures'];
}

/** What can be read now, of one partition or of all. */
export async function readSpans(cluster: KafkaCluster, topic: TopicMetadata, only?: number): Promise<Spans> {
  const partitions = topic.partitions.filter(({ partition }) => only === undefined || partition === only);
  if (partitions.length === 0) {
    throw new HeddleError('not_found', `The topic "${topic.name}" has no partition ${only}.`);
  }
  const [starts, ends] = await Promise.all([
    cluster.offsets(partitions, 'earliest'),
    cluster.offsets(partitions, 'stable'),
  ]);
  const found: Spans = { spans: [], failures: [] };
  partitions.forEach(({ partition }, index) => {
    const [start, end] = [starts[index]!, ends[index]!];
    if (start.offset === null || end.offset === null) {
      found.failures.push({ partition, error: start.error ?? end.error ?? 'Its offsets are unknown.' });
    } else {
      const first = Math.min(start.offset, end.offset);
      found.spans.push({ topic: topic.name, partition, start: first, end: end.offset });
    }
  });
  return found;
}

/** Cuts off what lies before the query's offset or time. */
export async function narrowSpans(
  cluster: KafkaCluster,
  { spans, failures }: Spans,
  { offset, time }: Pick<RecordQuery, 'offset' | 'time'>,
): Promise<Spans> {
  if (offset !== undefined && time !== undefined) {
    throw new HeddleError('bad_request', 'Give an offset or a time, not both.');
  }
  // Kafka reads a negative time as a request for something else.
  const atTime =
    time === undefined ? null : await cluster.offsets(spans, { time: Math.max(0, Date.parse(time) || 0) });
  const narrowed: Spans = { spans: [], failures: [...failures] };
  spans.forEach((span, index) => {
    const error = atTime?.[index]!.error;
    const from = atTime ? (atTime[index]!.offset ?? span.end) : (offset ?? 0);
    if (error) narrowed.failures.push({ partition: span.partition, error });
    else narrowed.spans.push({ ...span, start: Math.min(Math.max(from, span.start), span.end) });
  });
  return narrowed;
}

export function edgesOf(spans: Span[], edge: 'start' | 'end'): Map<number, number> {
  return new Map(spans.map((span) => [span.partition, span[edge]]));
}
