import type { KafkaCluster } from '../../adapters/kafka/index.ts';
import type { Job } from '../../contract/jobs/job.ts';
import { pipelineDefaults } from '../../contract/pipelines/pipeline.ts';
import { HeddleError } from '../../platform/errors.ts';
import type { Platform } from '../../platform/feature.ts';
import { same } from '../../platform/same.ts';
import type { Connect } from '../connect/index.ts';
import { sourceAt, type LetterSource } from '../dead-letters/index.ts';
import type { Jobs } from '../jobs/index.ts';
import type { Layout, Pipelines, SyncedTable } from '../pipelines/index.ts';
import { findingOf, type RejectedRows } from '../rejected-rows/index.ts';
import {
  awaitsColumn,
  freeSinks,
  hasFailed,
  isTroubleOver,
  newlyMissed,
  recovered,
  suspects,
} from './decisions.ts';
import { movesOf, type Move } from './handover.ts';
import type { Reading, ReadingParts } from './reading.ts';
import type { Change, TableState, Trouble } from './store.ts';

export interface WardenParts extends ReadingParts {
  platform: Platform;
  pipelines: Pipelines;
  jobs: Jobs;
  connect: Connect;
  rejectedRows: RejectedRows;
}

export function thresholdOf({ pipeline }: Layout): number {
  return pipeline.masked.maxBadRows ?? pipelineDefaults.maxBadRows;
}

/** A table's rejected rows are the dead letters of its own sink, and outlast that job. */
export function lettersOf(
  kafka: KafkaCluster,
  layout: Layout,
  table: SyncedTable,
): Promise<LetterSource | null> {
  return sourceAt({
    system: layout.kafkaSystem,
    kafka,
    topic: table.deadLetterTopic,
    connector: table.ownSink.connector,
  });
}

/** One pass over the tables of a pipeline. It keeps the trouble of one table from holding up the others. */
export class Warden {
  readonly #parts: WardenParts;
  readonly #layout: Layout;
  readonly #kafka: KafkaCluster;
  readonly #tables: Reading[];

  constructor(parts: WardenParts, layout: Layout, kafka: KafkaCluster, tables: Reading[]) {
    this.#parts = parts;
    this.#layout = layout;
    this.#kafka = kafka;
    this.#tables = tables;
  }

  /** Gives whether a table is getting on with a move from one sink to another. */
  async pass(signal: AbortSignal): Promise<boolean> {
    const tables = this.#tables;
    const inPlace = (sink: string): Reading[] =>
      tables.filter(({ table, state }) => table.placement === sink && state.goal === sink);
    const shared = new Set(
      inPlace('shared').flatMap(({ job }) => (hasFailed(job) && job.settled ? job : [])),
    );
    const isRunning = this.#layout.pipeline.control.desiredState === 'RUNNING';
    await this.#each(signal, [
      () => this.#noteOffsets(),
      ...(isRunning ? [...shared].map((job) => () => this.#isolate(job, signal)) : []),
      ...inPlace('own').map((reading) => () => this.#watch(reading, signal)),
      () => this.#change(recovered(tables, this.#parts.platform.clock.now()), { goal: 'shared' }),
    ]);
    const moves = movesOf({ ...this.#parts, kafka: this.#kafka, layout: this.#layout }, tables);
    await this.#each(
      signal,
      moves.map((move) => () => this.#make(move)),
    );
    return moves.some((move) => move.tables.some(({ state }) => state.obstacle === null));
  }

  async #make(move: Move): Promise<void> {
    const obstacle = await move.make().then(() => null, obstacleIn);
    await this.#change(move.tables, { obstacle });
  }

  /** A step that meets an outage or a busy job is left to the next pass, and the others go on. */
  async #each(signal: AbortSignal, steps: (() => Promise<unknown>)[]): Promise<void> {
    for (const step of steps) {
      signal.throwIfAborted();
      await step().catch((err: unknown) => {
        if (!(err instanceof HeddleError)) throw err;
        this.#parts.platform.log.debug({ err, pipeline: this.#layout.pipeline.name }, 'a table has to wait');
      });
    }
  }

  async #change(
    tables: Reading[],
    fields: Partial<TableState> | ((table: Reading) => Partial<TableState>),
  ): Promise<void> {
    const changed = tables.flatMap((reading) => {
      const update = typeof fields === 'function' ? fields(reading) : fields;
      return same({ ...reading.state, ...update }, reading.state) ? [] : { reading, update };
    });
    const changes = changed.map(({ reading, update }): Change => [reading.table.id, update]);
    await this.#parts.store.change(this.#layout.pipeline.id, changes);
    for (const { reading, update } of changed) reading.state = { ...reading.state, ...update };
  }

  async #noteOffsets(): Promise<void> {
    const tables = this.#tables;
    await this.#change(tables.filter(newlyMissed), (reading) => ({ missed: newlyMissed(reading)! }));
    await this.#change(
      tables.filter(({ table }) => table.copy !== 'done'),
      { copyEnd: null },
    );
    const copied = tables.filter(({ table, state }) => table.copy === 'done' && state.copyEnd === null);
    if (copied.length === 0) return;
    // Kafka is asked, as the catalog may not have seen the last of the copy.
    const ends = await this.#kafka.offsets(
      copied.map(({ table: { topic } }) => ({ topic, partition: 0 })),
      'latest',
    );
    await this.#change(copied, (reading) => ({ copyEnd: ends[copied.indexOf(reading)]!.offset }));
  }

  /** Null if no task has failed. It is read from Connect, since the stored trace is cut in the middle. */
  async #traceOf({ name, connector }: Job, signal: AbortSignal): Promise<string | null> {
    const { jobs, connect } = this.#parts;
    const { tasks } = await (await connect.clientOf(await jobs.set.get(name))).status(connector, signal);
    return tasks.find(({ state }) => state === 'FAILED')?.trace ?? null;
  }

  async #isolate(job: Job, signal: AbortSignal): Promise<void> {
    if (awaitsColumn(job, this.#parts.platform.clock.now())) return;
    const members = this.#tables.filter(({ table }) => table.sharedSink.job === job.name);
    // Until a table has left, the failure may still be that table's.
    if (members.some(({ state }) => state.goal !== 'shared' && state.holder === 'shared' && !state.carried))
      return;
    const trace = await this.#traceOf(job, signal);
    if (trace === null) return;
    const leaving = suspects(members, trace).slice(0, freeSinks(this.#tables));
    await this.#change(leaving, (reading) => ({ goal: 'own', trouble: troubleOf(reading, job, trace) }));
  }

  async #watch(reading: Reading, signal: AbortSignal): Promise<void> {
    const { platform, deadLetters, rejectedRows } = this.#parts;
    const { table, state, job } = reading;
    const letters = await lettersOf(this.#kafka, this.#layout, table);
    // Before the tally, so that the tally has every row of a search that has ended.
    const search = job && (await rejectedRows.lastSearch(job.id));
    const rejected = await deadLetters.tally(letters);
    await this.#change([reading], { shelf: letters?.shelf ?? null });
    if (!job || !rejected || search?.status === 'RUNNING') return;

    if (rejected.open >= thresholdOf(this.#layout) && rejected.total > state.resumedAt)
      return this.#stop(reading);
    if (isTroubleOver(reading))
      return this.#change([reading], { trouble: null, calmDate: platform.clock.now() });
    const trace = hasFailed(job) && job.settled ? await this.#traceOf(job, signal) : null;
    if (trace === null) return;

    const trouble = troubleOf(reading, job, trace);
    const obstacle = trouble.refusal ? await this.#setAside(reading, job) : null;
    const why = obstacle && `${trouble.reason} The row was not set aside: ${obstacle}`;
    await this.#change([reading], { trouble: why ? { ...trouble, refusal: false, reason: why } : trouble });
  }

  /** Gives what stands in the way, if anything does. */
  async #setAside(reading: Reading, { id, name }: Job): Promise<string | null> {
    const { jobs, rejectedRows } = this.#parts;
    try {
      const outcome = await rejectedRows.setAsideUpTo(await jobs.set.get(name), thresholdOf(this.#layout));
      if (outcome === 'full') await this.#stop(reading);
      return (await rejectedRows.lastSearch(id))?.error ?? null;
    } catch (error) {
      return obstacleIn(error);
    }
  }

  #stop(reading: Reading): Promise<void> {
    const stopReason = `Its open rejected rows reached maxBadRows (${thresholdOf(this.#layout)}). Retry or dismiss them, then resume the table.`;
    return this.#change([reading], { goal: 'none', stopReason });
  }
}

function obstacleIn(error: unknown): string {
  if (error instanceof HeddleError) return error.message;
  throw error;
}

function troubleOf({ progress }: Reading, { error }: Job, trace: string): Trouble {
  const reason = error ?? 'The engine gave no reason.';
  return { reason, refusal: findingOf(trace) === 'refused-row', offset: progress?.at ?? 0 };
}
