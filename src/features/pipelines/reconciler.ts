import type { ConnectorOffset } from '../../adapters/connect/index.ts';
import type { Job } from '../../contract/jobs/job.ts';
import { pipelineKind } from '../../contract/pipelines/pipeline.ts';
import type { Platform } from '../../platform/feature.ts';
import type { Tenure } from '../../platform/loop.ts';
import { same } from '../../platform/same.ts';
import type { Connect } from '../connect/index.ts';
import { requireAccess } from '../engines/index.ts';
import {
  connectorOf,
  finishOwned,
  isAsWanted,
  storeOwned,
  type JobResource,
  type Jobs,
} from '../jobs/index.ts';
import type { PipelineChecks } from '../pipeline-checks/index.ts';
import type { Resources } from '../resources/index.ts';
import type { Systems } from '../systems/index.ts';
import { addColumns, lacksColumn } from './added-columns.ts';
import { Chore, explain } from './chore.ts';
import { jobIdentity, keyOf, tableId, type PipelineResource, type TrackedTable } from './layout.ts';
import { jobsOf, roleOf } from './owned-jobs.ts';
import { advance, copyPart, planJobs, type Observation } from './plan.ts';
import { provision } from './provision.ts';
import { remove } from './remove.ts';
import type { PipelineSet } from './rules.ts';
import { surroundingsOf, type Setting } from './setting.ts';
import type { PipelineState, PipelineStore, StoredState } from './store.ts';
import { deleteTopics } from './topics.ts';

export interface ReconcilerParts {
  platform: Platform;
  resources: Resources;
  systems: Systems;
  jobs: Jobs;
  connect: Connect;
  checks: PipelineChecks;
  set: PipelineSet;
  store: PipelineStore;
}

const NEW_STATE = {
  revision: 0,
  tables: [],
  positioned: false,
  copies: 0,
  staleTopics: [],
  lenient: false,
  warnings: [],
  error: null,
  plannedVersion: null,
} satisfies Partial<PipelineState>;

/** Debezium marks the offsets of a snapshot that is under way. */
const isPastSnapshot = ({ offset }: ConnectorOffset): boolean =>
  offset !== null && (!offset.snapshot || offset.snapshot_completed === true);

/** Makes one pipeline's topics, tables, slot and jobs match its spec, for as long as this server holds its lease. */
export class Reconciler {
  readonly #parts: ReconcilerParts;
  readonly #tenure: Tenure;
  readonly #tables: Chore;
  readonly #columns: Chore;
  #restartedInVain = false;
  #lastComplaint: string | undefined;

  constructor(parts: ReconcilerParts, tenure: Tenure) {
    this.#parts = parts;
    this.#tenure = tenure;
    this.#tables = new Chore(parts.platform.config.pollSeconds);
    this.#columns = new Chore(parts.platform.config.pollSeconds);
  }

  async pass(signal: AbortSignal): Promise<void> {
    const { set, store, resources, jobs, platform } = this.#parts;
    const pipeline = await set.findById(this.#tenure.key);
    if (!pipeline) return;
    const stored = (await store.find([pipeline.id])).get(pipeline.id);
    if (pipeline.deleted) {
      return remove(this.#parts, pipeline, stored, signal).catch((error: unknown) => {
        const reason = explain(error);
        if (reason !== this.#lastComplaint && !signal.aborted)
          platform.log.warn({ pipeline: pipeline.name, reason }, 'a deleted pipeline is not cleaned up yet');
        this.#lastComplaint = reason;
      });
    }

    const setting = { pipeline, ...(await surroundingsOf(pipeline.masked, resources.lookup)) };
    const state = await this.#remember(setting, stored);
    let error: string | null;
    try {
      requireAccess(setting.engine, 'manage');
      await this.#findTables(setting, state, signal);
      const owned = jobsOf(pipeline, await jobs.set.all({ tombstones: true }));
      const views = await jobs.set.present(owned.filter(({ deleted }) => !deleted));
      await this.#findColumns(setting, state, views, signal);
      await this.#steer(setting, state, owned, views, signal);
      error = this.#tables.error ?? this.#columns.error;
    } catch (failure) {
      signal.throwIfAborted();
      error = explain(failure);
    }
    await this.#save(state, { error });
  }

  /** Stores what a deletion will need, before anything is made. */
  async #remember({ source, kafka }: Setting, stored: StoredState | undefined): Promise<StoredState> {
    const { store } = this.#parts;
    const needs = { kafkaSystem: kafka.name, sealed: store.seal(source) };
    if (!stored) {
      await store.save(this.#tenure.key, this.#tenure.fence, { ...NEW_STATE, ...needs });
      return { ...NEW_STATE, ...needs, placements: {} };
    }
    if (stored.kafkaSystem !== kafka.name || !same(store.sourceOf(stored), source))
      await this.#save(stored, needs);
    return stored;
  }

  async #findTables(setting: Setting, state: StoredState, signal: AbortSignal): Promise<void> {
    const { pipeline } = setting;
    if (state.revision === pipeline.revision && !pipeline.masked.tables.some(({ pattern }) => pattern))
      return;
    await this.#tables.run(String(pipeline.revision), signal, async () => {
      const { removed, ...changes } = await provision(setting, state, this.#parts, signal);
      const ids = removed.map(({ source }) => tableId(pipeline, source));
      if (ids.length > 0) await this.#parts.store.place(pipeline.id, ids, 'shared');
      await this.#save(state, changes);
    });
  }

  async #findColumns(setting: Setting, state: StoredState, views: Job[], signal: AbortSignal): Promise<void> {
    if (state.tables.length === 0) return;
    const stuck = views.filter(({ settled, error }) => settled && lacksColumn(error ?? ''));
    const occasion = stuck.map(({ name, statusDate }) => `${name} ${statusDate}`).join() || undefined;
    await this.#columns.run(occasion, signal, async () => {
      const before = state.tables;
      const keep = (table: TrackedTable): Promise<void> =>
        this.#save(state, {
          tables: state.tables.map((other) => (keyOf(other.source) === keyOf(table.source) ? table : other)),
        });
      await addColumns(setting, before, keep, signal);
      // The first restart may be all that it takes, as the column may have been added just after the failure.
      const isInVain = stuck.length > 0 && state.tables === before;
      await this.#save(state, { lenient: isInVain && this.#restartedInVain });
      const restarts = isInVain ? !this.#restartedInVain : true;
      this.#restartedInVain = isInVain;
      for (const { name } of restarts ? stuck : [])
        await this.#parts.jobs.act(name, 'restart', {
          by: `${pipelineKind.kind}/${setting.pipeline.name}`,
          onlyFailed: true,
        });
    });
  }

  async #steer(
    setting: Setting,
    state: StoredState,
    owned: JobResource[],
    views: Job[],
    signal: AbortSignal,
  ): Promise<void> {
    const { jobs, systems } = this.#parts;
    const { pipeline } = setting;
    const live = owned.filter(({ deleted }) => !deleted);
    const seen = await this.#observe(pipeline, state, owned, views, signal);
    const copy = live.find(({ name }) => name === jobIdentity(pipeline, copyPart(state)).name);
    if (copy && seen.copyHasFinished) await finishOwned(jobs.set, copy.name);
    const { tables, positioned, copies } = advance(state, seen);
    // Progress is stored first: jobs follow from it, and not the other way round.
    await this.#save(state, { tables, positioned, copies });

    const wanted = planJobs(setting, state, state);
    const find = (connector: string): JobResource | undefined =>
      live.find(({ masked }) => connectorOf(masked) === connector);
    const owed = wanted.filter((job) => !isAsWanted(find(job.spec.connector), job));
    const spare = owned.filter(
      ({ masked }) => !wanted.some(({ spec }) => spec.connector === connectorOf(masked)),
    );
    await this.#save(state, { plannedVersion: owed.length + spare.length === 0 ? pipeline.version : null });
    for (const job of spare) if (!job.deleted) await jobs.set.discard(job);
    for (const job of owed) await storeOwned(jobs.set, find(job.spec.connector), job);

    // A job that still has a deleted topic would have it made again.
    if (state.staleTopics.length === 0 || state.plannedVersion === null || !views.every((job) => job.settled))
      return;
    await deleteTopics(await systems.kafka(state.kafkaSystem), (name) => state.staleTopics.includes(name));
    await this.#save(state, { staleTopics: [] });
  }

  async #observe(
    pipeline: PipelineResource,
    state: PipelineState,
    owned: JobResource[],
    views: Job[],
    signal: AbortSignal,
  ): Promise<Observation> {
    const viewOf = (part: string): Job | undefined =>
      views.find(({ name }) => name === jobIdentity(pipeline, part).name);
    const hasOffset = async (job: Job | undefined): Promise<boolean> => {
      if (!job?.settled || job.status === 'UNKNOWN' || job.status === 'LOST') return false;
      const client = await this.#parts.connect.clientOf(owned.find(({ id }) => id === job.id)!);
      return (await client.offsets(job.connector, signal)).some(isPastSnapshot);
    };
    const source = viewOf('source');
    const isStopped =
      !source ||
      (source.settled &&
        source.desiredState === 'STOPPED' &&
        source.status === 'STOPPED' &&
        source.tasks.length === 0);
    return {
      sourceHasOffset: !state.positioned && (await hasOffset(source)),
      isQuiet: isStopped && !owned.some((job) => roleOf(pipeline, job) === 'copy'),
      copyHasFinished: await hasOffset(viewOf(copyPart(state))),
    };
  }

  /** Writes what differs, and puts it in `state`. */
  async #save(state: PipelineState, changes: Partial<PipelineState>): Promise<void> {
    const differing = Object.entries(changes).filter(
      ([key, value]) => !same(state[key as keyof PipelineState], value),
    );
    if (differing.length === 0) return;
    await this.#parts.store.save(this.#tenure.key, this.#tenure.fence, Object.fromEntries(differing));
    Object.assign(state, changes);
  }
}
