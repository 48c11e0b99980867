import pLimit from 'p-limit';
import type {
  GroupOffsets,
  KafkaCluster,
  OffsetQuery,
  PartitionMetadata,
  TopicPartition,
} from '../../../adapters/kafka/index.ts';
import { readDeadLetters } from './dead-letter-reader.ts';
import type { Flow } from './flow.ts';
import type { OffsetReading, OffsetTally, PartitionReading } from './offset-tally.ts';
import { SparseTopics } from './sparse-topics.ts';

const JOBS_AT_ONCE = 8;

export interface OffsetSubject {
  flow: Flow;
  tally: OffsetTally | null;
  /** When the job was created, in epoch milliseconds. */
  created: number;
}

const keyOf = ({ topic, partition }: TopicPartition): string => `${topic}/${partition}`;

async function offsetsByKey(
  kafka: KafkaCluster,
  partitions: TopicPartition[],
  query: OffsetQuery,
): Promise<Map<string, number>> {
  const distinct = [...new Map(partitions.map((partition) => [keyOf(partition), partition])).values()];
  const answers = distinct.length > 0 ? await kafka.offsets(distinct, query) : [];
  return new Map(
    answers.flatMap((answer) => (answer.offset === null ? [] : [[keyOf(answer), answer.offset]])),
  );
}

/** Reads the offsets of all of an engine's connectors, in a few requests to each broker. */
export class OffsetReader {
  readonly #sparse = new SparseTopics();

  commits(kafka: KafkaCluster, subjects: OffsetSubject[]): Promise<Map<string, GroupOffsets>> {
    return kafka.committedOffsets([...new Set(subjects.flatMap(({ flow }) => flow.group ?? []))]);
  }

  /** In the order given; null for a connector whose offsets cannot be read. */
  async read(
    kafka: KafkaCluster,
    subjects: OffsetSubject[],
    commits: Map<string, GroupOffsets>,
  ): Promise<(OffsetReading | null)[]> {
    const jobs = subjects.map((subject) => {
      const { group, topics, config } = subject.flow;
      const committed = group === null ? undefined : commits.get(group);
      const matched = config['topics.regex'] ? (committed?.offsets ?? []).map(({ topic }) => topic) : [];
      const positions = new Map(committed?.offsets.map((commit) => [keyOf(commit), commit.offset]));
      return {
        ...subject,
        positions,
        refused: Boolean(committed?.error),
        topics: [...new Set([...topics, ...matched])],
      };
    });
    const names = [
      ...new Set(
        jobs.flatMap(({ topics, flow }) => [
          ...topics,
          ...(flow.deadLetterTopic ? [flow.deadLetterTopic] : []),
        ]),
      ),
    ];
    const metadata = await kafka.metadata(names);
    const partitionsOf = (topics: string[]): PartitionMetadata[] =>
      topics.flatMap((topic) => metadata.topics.get(topic)?.partitions ?? []);

    const sinks = jobs.filter(({ flow }) => flow.direction === 'sink');
    const unstarted = sinks.flatMap(({ topics, positions, tally }) =>
      partitionsOf(topics).filter(
        (partition) => !positions.has(keyOf(partition)) || tally?.positions[keyOf(partition)] === undefined,
      ),
    );
    const [ends, earliest] = await Promise.all([
      offsetsByKey(kafka, partitionsOf(names), 'latest'),
      offsetsByKey(kafka, unstarted, 'earliest'),
    ]);
    const sizeOf = (topic: string): number =>
      partitionsOf([topic]).reduce((sum, partition) => sum + (ends.get(keyOf(partition)) ?? 0), 0);
    const sparse = await this.#sparse.among(
      kafka,
      new Map(sinks.flatMap(({ topics }) => topics.map((topic) => [topic, sizeOf(topic)]))),
    );

    const readOne = async ({
      flow,
      tally,
      created,
      topics,
      positions,
      refused,
    }: (typeof jobs)[number]): Promise<OffsetReading | null> => {
      const { connector, config, deadLetterTopic } = flow;
      const all = [...topics, ...(deadLetterTopic ? [deadLetterTopic] : [])];
      if (refused || all.some((topic) => metadata.failures.has(topic))) return null;
      const readable = partitionsOf(topics).filter((partition) => ends.has(keyOf(partition)));
      // A source's topic that turns up later may hold older records of others.
      const discovered =
        flow.direction === 'source' && tally
          ? readable.filter((partition) => !(keyOf(partition) in tally.positions))
          : [];
      const firstOwn = await offsetsByKey(kafka, discovered, { time: created });
      const fromLatest = config['consumer.override.auto.offset.reset'] === 'latest';

      const partitions = readable.map(keyOf).map((partition): PartitionReading => {
        const end = ends.get(partition)!;
        if (flow.direction === 'source')
          return { partition, end, position: end, start: firstOwn.get(partition) ?? end };
        const position = positions.get(partition) ?? null;
        const start = fromLatest
          ? (tally?.positions[partition] ?? position ?? end)
          : (earliest.get(partition) ?? null);
        return { partition, end, position, start };
      });
      const letterEnds = partitionsOf(all.slice(topics.length)).flatMap((partition) => {
        const offset = ends.get(keyOf(partition));
        return offset === undefined ? [] : { ...partition, offset };
      });
      return {
        partitions,
        complete: readable.length + letterEnds.length === partitionsOf(all).length,
        sparse: topics.some((topic) => sparse.has(topic)),
        deadLetters: deadLetterTopic
          ? await readDeadLetters(kafka, connector, deadLetterTopic, letterEnds, tally?.deadLetters)
          : null,
      };
    };
    return pLimit(JOBS_AT_ONCE).map(jobs, (job) => readOne(job).catch(() => null));
  }
}
