import type { Position, RawRecord, TopicPartition } from '../../adapters/kafka/index.ts';
import type { Site } from '../connect/index.ts';

const DEFAULT_POLL_RECORDS = 500;

/** A partition, the offset that the sink reads next, and the end. */
export interface Backlog extends Position {
  end: number;
}

/** Where the sink would start on each partition. */
export async function nextOffsets(
  { kafka, group, config }: Site,
  partitions: TopicPartition[],
): Promise<Position[]> {
  const offsets = await kafka.commitsOf(group);
  const startsAtEnd = config['consumer.override.auto.offset.reset']?.trim() === 'latest';
  const starts = await kafka.edges(partitions, startsAtEnd ? 'latest' : 'earliest');
  return starts.map((start) => {
    const commit = offsets.find(
      ({ topic, partition }) => topic === start.topic && partition === start.partition,
    );
    return commit && (startsAtEnd || commit.offset >= start.offset) ? commit : start;
  });
}

/** The sink's partitions that have something left to read. */
export async function backlogOf(site: Site, signal: AbortSignal): Promise<Backlog[]> {
  const { kafka, client, connector, config } = site;
  // Connect notes a topic as active before the sink gets its first record, so this covers `topics.regex`.
  const names = config.topics?.trim()
    ? config.topics.split(',').map((name) => name.trim())
    : await client.activeTopics(connector, signal);
  const partitions = [...(await kafka.metadata(names)).topics.values()].flatMap((topic) => topic.partitions);
  const [next, ends] = await Promise.all([nextOffsets(site, partitions), kafka.edges(partitions, 'stable')]);
  return next
    .map((position, index) => ({ ...position, end: ends[index]!.offset }))
    .filter(({ offset, end }) => offset < end);
}

/** A failed sink commits up to its last batch, so the rejected row is within this many records of a committed offset. */
export function batchSize({ config }: Site): number {
  return Number(config['consumer.override.max.poll.records']) || DEFAULT_POLL_RECORDS;
}

/**
 * The first committed record at or after a position, which is what a probe gets there. Without one, `offset` is as far
 * as there is nothing but markers and aborted records.
 */
export async function recordAt(
  { kafka }: Site,
  position: Position,
): Promise<{ record: RawRecord | null; offset: number }> {
  for (let { offset } = position; ;) {
    const {
      records: [record],
      nextOffset,
    } = await kafka.fetch({ ...position, offset }, { maxRecords: 1 });
    if (record) return { record, offset: record.offset };
    if (nextOffset <= offset) return { record: null, offset };
    offset = nextOffset;
  }
}
