import type { Pipeline } from '../../contract/pipelines/pipeline.ts';
import { HeddleError, invalidField, notFound } from '../../platform/errors.ts';
import type { Feature, Platform } from '../../platform/feature.ts';
import type { Handler } from '../../platform/http/handlers.ts';
import { requireAccess } from '../engines/index.ts';
import type { Lookup } from '../resources/index.ts';
import { endOf } from './access-config.ts';
import {
  jobIdentity,
  PIPELINE_LOOP,
  slotOf,
  syncedTables,
  tableId,
  topicPrefixOf,
  type Layout,
  type PipelineControl,
  type PipelineResource,
  type Placement,
} from './layout.ts';
import { jobsOf, roleOf } from './owned-jobs.ts';
import { pendingOf } from './pending.ts';
import { report, type Draft } from './preflight.ts';
import { Reconciler, type ReconcilerParts } from './reconciler.ts';
import { pipelineRules, type PipelineSet } from './rules.ts';
import { surroundingsOf } from './setting.ts';
import { PipelineStore } from './store.ts';
import { pipelineView } from './view.ts';

export type PipelineParts = Omit<ReconcilerParts, 'platform' | 'set' | 'store'>;

/** Pipelines, for the other features. Everything here reads stored state. */
export class Pipelines {
  readonly set: PipelineSet;
  readonly #platform: Platform;
  readonly #parts: PipelineParts;
  readonly #store: PipelineStore;

  constructor(platform: Platform, parts: PipelineParts) {
    this.#platform = platform;
    this.#parts = parts;
    this.#store = new PipelineStore(platform);
    this.set = parts.resources.register(
      pipelineRules({
        platform,
        draftOf: (...input) => this.#draftOf(...input),
        present: (pipelines) => this.#present(pipelines),
      }),
    );
    parts.jobs.afterSweep(async () => platform.loops.wakeAll(PIPELINE_LOOP));
  }

  /** It leaves out one whose engine has lost its Kafka system. */
  async layouts(): Promise<Layout[]> {
    const layouts = (await this.set.all()).map((pipeline) =>
      this.#layoutOf(pipeline).catch((error: unknown) => {
        if (error instanceof HeddleError) return [];
        throw error;
      }),
    );
    return (await Promise.all(layouts)).flat();
  }

  /** Throws `not_found`. */
  async layoutOf(name: string): Promise<Layout> {
    return this.#layoutOf(await this.set.get(name));
  }

  /** Stores which sink is to carry a table. The jobs follow with the next pass; offsets are the caller's to move. */
  async place(name: string, id: string, placement: Placement): Promise<void> {
    const pipeline = await this.set.get(name);
    const { tables = [] } = (await this.#store.find([pipeline.id])).get(pipeline.id) ?? {};
    if (!tables.some(({ source }) => tableId(pipeline, source) === id)) throw notFound('table', id);
    await this.#store.place(pipeline.id, [id], placement);
    this.#platform.loops.wake(PIPELINE_LOOP, pipeline.id);
  }

  feature(): Feature {
    const { resources } = this.#parts;
    const parts = { ...this.#parts, platform: this.#platform, set: this.set, store: this.#store };
    const order =
      (desiredState: PipelineControl['desiredState']): Handler<'pipelines.pause'> =>
      async ({ params }) => {
        const pipeline = await this.set.steer(params.name, async ({ masked, control }) => {
          requireAccess((await surroundingsOf(masked, resources.lookup)).engine, 'manage');
          return control.desiredState === desiredState ? control : { desiredState };
        });
        return this.set.view(pipeline);
      };
    return {
      handlers: {
        'pipelines.pause': order('PAUSED'),
        'pipelines.resume': order('RUNNING'),
        'pipelines.checkSpec': async ({ body, signal }) => {
          if (body.template)
            throw invalidField(
              '/template',
              'is not rendered here',
              'Write the pipeline with ?dryRun=true instead.',
            );
          const previous = body.name === undefined ? undefined : await this.set.find(body.name);
          return report(await this.#draftOf(body, previous, resources.lookup), signal);
        },
      },
      loops: [
        {
          name: PIPELINE_LOOP,
          everySeconds: this.#platform.config.pollSeconds,
          keys: async () => (await this.set.all({ tombstones: true })).map(({ id }) => id),
          pending: async () => {
            const pipelines = await this.set.all({ tombstones: true });
            const states = await this.#store.find(pipelines.map(({ id }) => id));
            return pipelines.flatMap((pipeline) => pendingOf(pipeline, states.get(pipeline.id)));
          },
          begin(tenure) {
            const reconciler = new Reconciler(parts, tenure);
            return (signal) => reconciler.pass(signal);
          },
        },
      ],
    };
  }

  async #draftOf(
    spec: Draft['spec'],
    previous: PipelineResource | undefined,
    lookup: Lookup,
  ): Promise<Draft> {
    const surroundings = await surroundingsOf(spec, lookup);
    const state = previous && (await this.#store.find([previous.id])).get(previous.id);
    const slot = previous && surroundings.source.type === 'postgres' ? slotOf(previous) : null;
    return { ...surroundings, spec, known: state?.tables ?? [], slot, checks: this.#parts.checks };
  }

  async #layoutOf(pipeline: PipelineResource): Promise<Layout> {
    const { resources, jobs } = this.#parts;
    const [{ source, target, engine, kafka }, states, all] = await Promise.all([
      surroundingsOf(pipeline.masked, { find: resources.lookup.shown }),
      this.#store.find([pipeline.id]),
      jobs.set.all(),
    ]);
    const { tables = [], placements = {} } = states.get(pipeline.id) ?? {};
    return {
      pipeline,
      engine: engine.name,
      kafkaSystem: kafka.name,
      source: endOf(source),
      target: endOf(target),
      topicPrefix: topicPrefixOf(pipeline),
      slot: source.type === 'postgres' ? slotOf(pipeline) : null,
      sourceJob: jobIdentity(pipeline, 'source').name,
      jobs: jobsOf(pipeline, all).map((job) => ({ name: job.name, role: roleOf(pipeline, job) })),
      tables: syncedTables(pipeline, tables, placements),
    };
  }

  async #present(pipelines: PipelineResource[]): Promise<Pipeline[]> {
    const { jobs, systems } = this.#parts;
    // States come first, so that the jobs are never older than the state that says they are as planned.
    const states = await this.#store.find(pipelines.map(({ id }) => id));
    const [all, known] = await Promise.all([jobs.set.all(), systems.set.all()]);
    const owned = pipelines.map((pipeline) => jobsOf(pipeline, all));
    const views = new Map((await jobs.set.present(owned.flat())).map((job) => [job.id, job]));
    return pipelines.map((pipeline, index) =>
      pipelineView(
        pipeline,
        states.get(pipeline.id),
        owned[index]!.map(({ id }) => views.get(id)!),
        known.some(
          ({ name, masked }) => name === pipeline.masked.source.system && masked.type === 'postgres',
        ),
      ),
    );
  }
}
