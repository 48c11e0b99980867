import pRetry from 'p-retry';
import { ConnectError } from '../../adapters/connect/index.ts';
import type { OffsetQuery } from '../../adapters/kafka/index.ts';
import type { Job } from '../../contract/jobs/job.ts';
import type { JobOffsets, OffsetRequest, OffsetResult } from '../../contract/jobs/offsets.ts';
import { HeddleError, invalidField } from '../../platform/errors.ts';
import type { Feature } from '../../platform/feature.ts';
import type { Connect } from '../connect/index.ts';
import { rootCause, type JobResource, type Jobs } from '../jobs/index.ts';
import { scrub, scrubAll, secretsOf } from '../resources/index.ts';
import {
  positionOf,
  sinkChanges,
  sinkTargets,
  sourceChanges,
  summaryOf,
  type OffsetChange,
  type SinkPartition,
} from './preview.ts';

/** The consumers of a sink that has just stopped take a moment to leave their group. */
const GROUP_NOT_EMPTY = /have(n't| not) been stopped completely|not empty/i;

/** Viewing and moving the offsets of connectors. */
export class Offsets {
  readonly #jobs: Jobs;
  readonly #connect: Connect;

  constructor(jobs: Jobs, connect: Connect) {
    this.#jobs = jobs;
    this.#connect = connect;
  }

  feature(): Feature {
    const about = async <T>(name: string, work: (job: JobResource, view: Job) => Promise<T>): Promise<T> => {
      const job = await this.#jobs.set.get(name);
      const view = await this.#jobs.set.view(job);
      const answer = await work(job, view).catch((error: unknown) => explain(error, job));
      // A source may name a partition by its URL, password included.
      return view.direction === 'sink' ? answer : scrubAll(answer, secretsOf(job));
    };
    return {
      handlers: {
        'jobs.offsets': ({ params, signal }) =>
          about(params.name, (job, view) => this.#read(job, view, signal)),
        'jobs.changeOffsets': ({ params, body, caller }) =>
          about(params.name, (job, view) => this.#change(job, view, body, caller)),
      },
    };
  }

  async #read(job: JobResource, view: Job, signal: AbortSignal): Promise<JobOffsets> {
    if (view.direction !== 'sink') {
      const offsets = await (await this.#connect.clientOf(job)).offsets(view.connector, signal);
      return { offsets: offsets.map((position) => ({ ...position, endOffset: null, lag: null })) };
    }
    return {
      offsets: (await this.#partitions(job, view)).map((at) => ({
        ...positionOf(at, at.committed),
        endOffset: at.end,
        lag: at.end === null || at.committed === null ? null : Math.max(0, at.end - at.committed),
      })),
    };
  }

  async #change(job: JobResource, view: Job, request: OffsetRequest, by: string): Promise<OffsetResult> {
    const { offsets, reset, time, dryRun } = request;
    if ([offsets, reset, time].filter(Boolean).length !== 1)
      throw invalidField('', 'must have exactly one of offsets, reset and time');
    if (time && view.direction !== 'sink')
      throw invalidField('/time', "is only for sinks; a source's offsets are its own");
    const preview = await this.#preview(job, view, request);
    if (dryRun) return { applied: false, changes: preview, summary: summaryOf(preview) };

    const client = await this.#connect.clientOf(job);
    const changes = await this.#jobs.whileStopped(
      job.name,
      { by, notice: 'Its offsets are being changed.', movesOffsets: true },
      async (signal) => {
        // The job went on until it was stopped.
        const final = await this.#preview(job, view, request);
        const positions = final.map(({ partition, to: offset }) => ({ partition, offset }));
        const move = (): Promise<void> =>
          reset
            ? client.resetOffsets(view.connector, signal)
            : client.alterOffsets(view.connector, positions, signal);
        if (final.length > 0)
          await pRetry(move, {
            retries: 6,
            minTimeout: 250,
            signal,
            shouldRetry: ({ error }) => GROUP_NOT_EMPTY.test(error.message),
          });
        return final;
      },
    );
    return { applied: true, changes, summary: summaryOf(changes) };
  }

  async #preview(job: JobResource, view: Job, { offsets, time }: OffsetRequest): Promise<OffsetChange[]> {
    if (view.direction !== 'sink') {
      const current = await (await this.#connect.clientOf(job)).offsets(view.connector);
      const wanted = offsets ?? current.map(({ partition }) => ({ partition, offset: null }));
      return sourceChanges(current, wanted, (shown) => scrubAll(shown, secretsOf(job)));
    }
    const partitions = await this.#partitions(job, view);
    if (offsets) return sinkChanges(sinkTargets(partitions, offsets));
    if (!time) return sinkChanges(new Map(partitions.map((at) => [at, null])));

    const found = await (
      await this.#connect.siteOf(job)
    ).kafka.offsets(partitions, { time: Date.parse(time) });
    const failed = found.find(({ error }, index) => error !== null || partitions[index]!.end === null);
    if (failed)
      throw new HeddleError(
        'unavailable',
        `Partition ${failed.partition} of ${failed.topic} cannot be read: ${failed.error}`,
      );
    return sinkChanges(new Map(partitions.map((at, index) => [at, found[index]!.offset ?? at.end])));
  }

  /** Every partition of the sink's topics, with or without a commit. Without a Kafka system, only those with one. */
  async #partitions(job: JobResource, view: Job): Promise<SinkPartition[]> {
    const commits = (await (await this.#connect.clientOf(job)).offsets(view.connector)).map(
      ({ partition, offset }) => ({
        topic: String(partition.kafka_topic),
        partition: Number(partition.kafka_partition),
        committed: offset && Number(offset.kafka_offset),
      }),
    );
    const kafka = await this.#connect.kafkaOf(await this.#jobs.engineOf(job));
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
}

/** Connect answers 500 when a connector refuses an offset of the wrong shape. */
function explain(error: unknown, job: JobResource): never {
  if (!(error instanceof ConnectError)) throw error;
  const reason = rootCause(scrub(error.reason, secretsOf(job)));
  if (error.status === 404) throw new HeddleError('conflict', `The job "${job.name}" is not on its engine.`);
  if (error.status === 400 || /partition|offset/i.test(reason))
    throw invalidField('/offsets', `Connect refused: ${reason}`);
  throw new HeddleError(error.code, `Connect answered ${error.status}: ${reason}`, { hint: error.hint });
}
