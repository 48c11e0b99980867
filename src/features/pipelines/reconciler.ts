import type { ConnectorOffset } from '../../adapters/connect/index.ts';
import type { Job } from '../../contract/jobs/job.ts';
import { HeddleError, messageOf } from '../../platform/errors.ts';
import type { Platform } from '../../platform/feature.ts';
import type { Tenure } from '../../platform/loop.ts';
import { isMongoDown } from '../../platform/mongo.ts';
import { same } from '../../platform/same.ts';
import type { Connect } from '../connect/index.ts';
import { dropSlot, isDatabase } from '../databases/index.ts';
import { requireAccess } from '../engines/index.ts';
import { connectorOf, isAsWanted, storeOwned, type JobResource, type Jobs } from '../jobs/index.ts';
import type { PipelineChecks } from '../pipeline-checks/index.ts';
import type { Resources } from '../resources/index.ts';
import type { Systems } from '../systems/index.ts';
import { endOf } from './access-config.ts';
import { jobIdentity, slotOf, tableId, topicPrefixOf, type PipelineResource } from './layout.ts';
import { jobsOf, roleOf } from './owned-jobs.ts';
import { advance, copyPart, planJobs, type Observation } from './plan.ts';
import { provision } from './provision.ts';
import type { PipelineSet } from './rules.ts';
import { surroundingsOf, type Setting } from './setting.ts';
import type { PipelineState, PipelineStore, StoredState } from './store.ts';
import { deleteTopics } from './topics.ts';

/** Patterns are expanded again after this many polls, and a failed attempt is repeated after that many. */
const POLLS_BETWEEN_LOOKS = 12;
const POLLS_AFTER_FAILURE = 2;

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
  warnings: [],
  error: null,
  plannedVersion: null,
} satisfies Partial<PipelineState>;

/** Debezium marks the offsets of a snapshot that is under way. */
const isPastSnapshot = ({ offset }: ConnectorOffset): boolean =>
  offset !== null && (!offset.snapshot || offset.snapshot_completed === true);

function explain(error: unknown): string {
  if (isMongoDown(error)) throw error;
  return [messageOf(error), error instanceof HeddleError && error.hint].filter(Boolean).join(' ');
}

/** Makes one pipeline's topics, tables, slot and jobs match its spec, for as long as this server holds its lease. */
export class Reconciler {
  readonly #parts: ReconcilerParts;
  readonly #tenure: Tenure;
  #lastLook = { revision: 0, next: 0, error: null as string | null };
  #lastComplaint: string | undefined;

  constructor(parts: ReconcilerParts, tenure: Tenure) {
    this.#parts = parts;
    this.#tenure = tenure;
  }

  async pass(signal: AbortSignal): Promise<void> {
    const { set, store, resources, platform } = this.#parts;
    const pipeline = await set.findById(this.#tenure.key);
    if (!pipeline) return;
    const stored = (await store.find([pipeline.id])).get(pipeline.id);
    if (pipeline.deleted) {
      return this.#remove(pipeline, stored, signal).catch((error: unknown) => {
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
      await this.#look(setting, state, signal);
      await this.#steer(setting, state, signal);
      error = this.#lastLook.error;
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

  /** Its failure holds up nothing else, so a pipeline whose database is down can be paused. */
  async #look(setting: Setting, state: StoredState, signal: AbortSignal): Promise<void> {
    const { store, platform } = this.#parts;
    const { pipeline } = setting;
    const { revision, masked } = pipeline;
    if (state.revision === revision && !masked.tables.some(({ pattern }) => pattern)) return;
    if (this.#lastLook.revision === revision && performance.now() < this.#lastLook.next) return;
    let error: string | null = null;
    try {
      const { removed, ...changes } = await provision(setting, state, this.#parts, signal);
      const ids = removed.map(({ source }) => tableId(pipeline, source));
      if (ids.length > 0) await store.place(pipeline.id, ids, 'shared');
      await this.#save(state, changes);
    } catch (failure) {
      signal.throwIfAborted();
      error = explain(failure);
    }
    const polls = error ? POLLS_AFTER_FAILURE : POLLS_BETWEEN_LOOKS;
    this.#lastLook = {
      revision,
      next: performance.now() + polls * platform.config.pollSeconds * 1000,
      error,
    };
  }

  async #steer(setting: Setting, state: StoredState, signal: AbortSignal): Promise<void> {
    const { jobs, systems } = this.#parts;
    const { pipeline } = setting;
    const owned = jobsOf(pipeline, await jobs.set.all({ tombstones: true }));
    const live = owned.filter(({ deleted }) => !deleted);
    const views = await jobs.set.present(live);
    const { tables, positioned, copies } = advance(
      state,
      await this.#observe(pipeline, state, owned, views, signal),
    );
    // Progress is stored first: jobs follow from it, and not the other way round.
    await this.#save(state, { tables, positioned, copies });

    const wanted = planJobs(setting, state, state.placements);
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

  /** The tombstone goes last, so a crash at any point leaves the rest to the next pass. The target tables stay. */
  async #remove(
    pipeline: PipelineResource,
    state: StoredState | undefined,
    signal: AbortSignal,
  ): Promise<void> {
    const { jobs, systems, store, set } = this.#parts;
    const owned = jobsOf(pipeline, await jobs.set.all({ tombstones: true }));
    for (const job of owned) if (!job.deleted) await jobs.set.discard(job);
    if (owned.length > 0) return;
    if (state) {
      const last = store.sourceOf(state);
      const current = (await systems.set.find(last.name))?.spec;
      // The system may have a newer password.
      const source = current && isDatabase(current) && same(endOf(current), endOf(last)) ? current : last;
      const kafka = await systems.clusters.find(state.kafkaSystem);
      const slot = slotOf(pipeline);
      const outcomes = await Promise.allSettled([
        dropSlot(source, { slot, publication: slot }, signal),
        kafka &&
          deleteTopics(systems.clusterOf(kafka), (name) => name.startsWith(`${topicPrefixOf(pipeline)}.`)),
      ]);
      for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
      await store.delete(pipeline.id);
    }
    await set.purge(pipeline.id);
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
