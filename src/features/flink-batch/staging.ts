import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { KafkaCluster } from '../../adapters/kafka/index.ts';
import type { LoadContext } from '../loads/index.ts';

const TOPIC_PREFIX = 'heddle-staging-';
/** As the runner's producer allows. */
const MAX_RECORD_BYTES = 16 * 2 ** 20;
const WEEK_MS = 7 * 86_400_000;

/** The files of JSON Lines that hold what a job has written. */
type Staged = Record<'rows' | 'rowsBad', string[]>;

/** Where the results of Flink jobs wait to be committed, each under its job's id. */
export interface Staging {
  /** Gives what the runner is told. */
  prepare(jobId: string): Promise<{ folder: string } | { topic: string }>;
  collect(jobId: string): Promise<Staged>;
  /** The ids that have anything staged, of any task. */
  list(): Promise<string[]>;
  drop(jobId: string): Promise<void>;
}

async function namesIn(folder: string): Promise<string[]> {
  return readdir(folder).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ENOENT') throw error;
    return [];
  });
}

/** The files are read in place. */
export function folderStaging(root: string): Staging {
  return {
    prepare: async (jobId) => {
      const folder = join(root, jobId);
      await mkdir(folder, { recursive: true });
      return { folder };
    },
    collect: async (jobId) => {
      const names = (await namesIn(join(root, jobId))).sort();
      const starting = (prefix: string): string[] =>
        names.filter((name) => name.startsWith(prefix)).map((name) => join(root, jobId, name));
      return { rows: starting('rows-'), rowsBad: starting('letters-') };
    },
    list: () => namesIn(root),
    drop: (jobId) => rm(join(root, jobId), { recursive: true, force: true }),
  };
}

/** For a cluster that shares no disk with Heddle. The rows are in partition 0, and the dead letters in 1. */
export function topicStaging(
  kafka: () => Promise<KafkaCluster>,
  { scratchDir, signal }: Pick<LoadContext, 'scratchDir' | 'signal'>,
): Staging {
  async function* contentOf(topic: string, partition: number): AsyncGenerator<Buffer> {
    const cluster = await kafka();
    const { start, end } = (await cluster.spans([{ topic, partition }]))[0]!;
    const newline = Buffer.from('\n');
    for await (const { records } of cluster.scan({ topic, partition, offset: start }, end))
      yield Buffer.concat(records.flatMap(({ value }) => [value!, newline]));
  }

  async function download(jobId: string, partition: number): Promise<string[]> {
    const path = join(scratchDir, `staged-${partition}.jsonl`);
    await writeFile(path, contentOf(TOPIC_PREFIX + jobId, partition), { signal });
    return [path];
  }

  return {
    prepare: async (jobId) => {
      const topic = TOPIC_PREFIX + jobId;
      const settings = {
        'cleanup.policy': 'delete',
        'retention.bytes': '-1',
        'retention.ms': String(WEEK_MS),
        'max.message.bytes': String(MAX_RECORD_BYTES),
      };
      await (await kafka()).createTopic({ topic, partitions: 2, settings });
      return { topic };
    },
    collect: async (jobId) => ({ rows: await download(jobId, 0), rowsBad: await download(jobId, 1) }),
    list: async () =>
      [...(await (await kafka()).metadata()).topics.keys()]
        .filter((name) => name.startsWith(TOPIC_PREFIX))
        .map((name) => name.slice(TOPIC_PREFIX.length)),
    drop: async (jobId) => {
      const cluster = await kafka();
      for (const topic of (await cluster.metadata([TOPIC_PREFIX + jobId])).topics.values())
        await cluster.deleteTopic(topic);
    },
  };
}
