import type { KafkaCluster, OffsetQuery } from '../../adapters/kafka/index.ts';
import type { EngineSpec } from '../../contract/engines.ts';
import type { Job } from '../../contract/jobs/job.ts';
import type { JobOffsets, OffsetRequest, OffsetResult } from '../../contract/jobs/offsets.ts';
import { invalidField } from '../../platform/errors.ts';
import type { Feature } from '../../platform/feature.ts';
import { systemOf, unknownCluster } from '../engines/index.ts';
import type { JobResource, Jobs } from '../jobs/index.ts';
import { scrubAll, secretsOf } from '../resources/index.ts';
import type { Systems } from '../systems/index.ts';
import type { OffsetKeeper } from './keeper.ts';
import {
  sinkPosition,
  sinkChanges,
  sinkTargets,
  sourceChanges,
  summaryOf,
  type OffsetChange,
  type SinkPartition,
} from './preview.ts';

interface Subject {
  job: JobResource;
  view: Job;
  keeper: OffsetKeeper;
  readsKafka: boolean;
  /** Undefined if Heddle does not know the engine's cluster. */
  kafka: KafkaCluster | undefined;
}

/** Viewing and moving the offsets of jobs. */
export class Offsets {
  readonly #jobs: Jobs;
  readonly #systems: Systems;
  readonly #keepers: Record<EngineSpec['type'], OffsetKeeper>;

  constructor(jobs: Jobs, systems: Systems, keepers: Record<EngineSpec['type'], OffsetKeeper>) {
    this.#jobs = jobs;
    this.#systems = systems;
    this.#keepers = keepers;
  }

  feature(): Feature {
    return {
      handlers: {
        'jobs.offsets': ({ params, signal }) => this.#about(params.name, (subject) => read(subject, signal)),
        'jobs.changeOffsets': ({ params, body, caller }) =>
          this.#about(params.name, (subject) => this.#change(subject, body, caller)),
      },
    };
  }

  async #about<T>(name: string, work: (subject: Subject) => Promise<T>): Promise<T> {
    const job = await this.#jobs.set.get(name);
    const [view, { masked: engine }] = await Promise.all([
      this.#jobs.set.view(job),
      this.#jobs.engineOf(job),
    ]);
    const system = await this.#systems.clusters.find(systemOf(engine));
    const keeper = this.#keepers[engine.type];
    const readsKafka = keeper.readsKafka(view);
    const answer = await work({
      job,
      view,
      keeper,
      readsKafka,
      kafka: system && this.#systems.clusterOf(system),
    });
    // A source may name a partition by its URL, password included.
    return readsKafka ? answer : scrubAll(answer, secretsOf(job));
  }

  async #change(subject: Subject, request: OffsetRequest, by: string): Promise<OffsetResult> {
    const { job, keeper, readsKafka } = subject;
    const { offsets, reset = false, time, dryRun } = request;
    if ([offsets, reset, time].filter(Boolean).length !== 1)
      throw invalidField('', 'must have exactly one of offsets, reset and time');
    if (time && !readsKafka)
      throw invalidField('/time', "is only for sinks and SQL transforms; this job's offsets are its own");
    const result = async (applied: boolean, changes: OffsetChange[]): Promise<OffsetResult> => {
      const summary = [summaryOf(changes), await keeper.sideEffect?.(job, changes, reset)]
        .filter(Boolean)
        .join(' ');
      return { applied, changes, summary };
    };
    const planned = await preview(subject, request);
    if (dryRun) return result(false, planned);

    const hold = { by, notice: 'Its offsets are being changed.', movesOffsets: true };
    return this.#jobs.whileStopped(job.name, hold, async (signal) => {
      // The job went on until it was stopped.
      const moved = await result(true, await preview(subject, request));
      await keeper.move(job, moved.changes, reset, signal);
      return moved;
    });
  }
}

async function read(subject: Subject, signal: AbortSignal): Promise<JobOffsets> {
  if (!subject.readsKafka) {
    const offsets = await subject.keeper.read(subject.job, signal);
    return { offsets: offsets.map((position) => ({ ...position, endOffset: null, lag: null })) };
  }
  return {
    offsets: (await partitionsOf(subject)).map((at) => ({
      ...sinkPosition(at, at.committed),
      endOffset: at.end,
      lag: at.end === null || at.committed === null ? null : Math.max(0, at.end - at.committed),
    })),
  };
}

async function preview(subject: Subject, { offsets, time }: OffsetRequest): Promise<OffsetChange[]> {
  const { job, keeper, readsKafka, kafka } = subject;
  if (!readsKafka) {
    const current = await keeper.read(job);
    const wanted = offsets ?? current.map(({ partition }) => ({ partition, offset: null }));
    return sourceChanges(current, wanted, (shown) => scrubAll(shown, secretsOf(job)));
  }
  const partitions = await partitionsOf(subject);
  if (offsets) return sinkChanges(sinkTargets(partitions, offsets));
  if (!time) return sinkChanges(new Map(partitions.map((at) => [at, null])));

  if (!kafka) throw unknownCluster(subject.view.engine);
  // The ends come first, so that a record that is written in between is not skipped.
  const ends = await kafka.edges(partitions, 'latest');
  const found = await kafka.allOffsets(partitions, { time: Date.parse(time) });
  return sinkChanges(
    new Map(partitions.map((at, index) => [at, found[index]!.offset ?? ends[index]!.offset])),
  );
}

/** Every partition of the job's topics, with or without a commit. Without a Kafka system, only those with one. */
async function partitionsOf({ job, view, keeper, kafka }: Subject): Promise<SinkPartition[]> {
  const commits = (await keeper.read(job)).map(({ partition, offset }) => ({
    topic: String(partition.kafka_topic),
    partition: Number(partition.kafka_partition),
    committed: offset && Number(offset.kafka_offset),
  }));
  if (!kafka) return commits.map((commit) => ({ ...commit, start: null, end: null }));

  const names = new Set([
    ...Object.values(view.sourceList).map(({ name }) => name),
    ...commits.map(({ topic }) => topic),
  ]);
  const { topics } = await kafka.metadata([...names]);
  const partitions = [...names].sort().flatMap((name) => topics.get(name)?.partitions ?? []);
  const [starts, ends] = await Promise.all(
    (['earliest', 'latest'] satisfies OffsetQuery[]).map((query) => kafka.offsets(partitions, query)),
  );
  const committed = new Map(
    commits.map((commit) => [`${commit.topic}/${commit.partition}`, commit.committed]),
  );
  return partitions.map(({ topic, partition }, index) => ({
    topic,
    partition,
    committed: committed.get(`${topic}/${partition}`) ?? null,
    start: starts![index]!.offset,
    end: ends![index]!.offset,
  }));
}
