import type { KafkaCluster, Span, TopicMetadata } from '../../adapters/kafka/index.ts';
import { HeddleError } from '../../platform/errors.ts';
import { floorDivide, NANOS_PER_MILLI, nanosOf, type Bounds } from '../loads/index.ts';
import { parseMark, resume, type Log } from './marks.ts';

/** Which records a load reads. */
export interface Selection {
  /** One for each partition. */
  spans: Span[];
  keeps: (timestamp: number) => boolean;
  /** In words: records that the load should have read, and that are gone. */
  losses: string[];
  /** In words: records that it may miss. */
  doubts: string[];
}

/** The first whole millisecond after a time, or at it if that counts. */
function firstMilli(time: string, inclusive: boolean): number {
  const nanos = nanosOf(time);
  if (nanos === null) throw new HeddleError('invalid', `"${time}" is not a time to cut a topic at.`);
  return Number(floorDivide(inclusive ? nanos - 1n : nanos, NANOS_PER_MILLI)) + 1;
}

/** Times need not rise with offsets, so each partition is read to its end. */
async function byTime(
  cluster: KafkaCluster,
  logs: Log[],
  { from, before, nulls }: Bounds,
): Promise<Selection> {
  const first = from ? firstMilli(from.value, from.inclusive) : -Infinity;
  const limit = before === undefined ? Infinity : firstMilli(before, true);
  const found = first > 0 && !nulls ? await cluster.allOffsets(logs, { time: first }) : undefined;
  const doubts = logs.flatMap(({ topic, partition, start, end, latest }) => {
    const subject = `Partition ${partition} of ${topic}`;
    if (end < latest)
      return `${subject} has a transaction open at offset ${end}. Records of this window from there on are not read.`;
    return start > 0 && found?.[partition]!.offset === start
      ? `${subject} has no record left from before this window, so retention may have deleted some of the window too.`
      : [];
  });
  return {
    spans: found
      ? logs.map((log, index) => ({ ...log, start: Math.min(found[index]!.offset ?? log.end, log.end) }))
      : logs,
    keeps: (timestamp) => (timestamp < 0 ? nulls : first <= timestamp && timestamp < limit),
    losses: [],
    doubts,
  };
}

/** Bounds on a column are applied by the copy, to everything that the topic holds. */
export async function select(
  cluster: KafkaCluster,
  { id, partitions }: TopicMetadata,
  bounds: Bounds | undefined,
): Promise<Selection> {
  const everything = { spans: await cluster.spans(partitions), keeps: () => true, losses: [], doubts: [] };
  if (!bounds || bounds.column !== undefined) return everything;
  const latest = await cluster.edges(partitions, 'latest');
  const logs = everything.spans.map((span, index) => ({ ...span, latest: latest[index]!.offset }));
  if (bounds.type === 'timestamp') return byTime(cluster, logs, bounds);
  return { ...everything, ...(bounds.from && resume(parseMark(bounds.from.value), id, logs)) };
}
