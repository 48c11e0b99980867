import { setTimeout as sleep } from 'node:timers/promises';
import type { Job } from '../../contract/jobs/job.ts';
import {
  tablePhases,
  type PipelineTable,
  type TablePage,
  type TableQuery,
} from '../../contract/pipelines/tables.ts';
import { hasCode, HeddleError, notFound } from '../../platform/errors.ts';
import type { Feature, Platform } from '../../platform/feature.ts';
import type { Handlers } from '../../platform/http/handlers.ts';
import { compareText, listPage } from '../../platform/listing.ts';
import { printTable } from '../databases/index.ts';
import type { LetterSource } from '../dead-letters/index.ts';
import type { Layout } from '../pipelines/index.ts';
import type { Systems } from '../systems/index.ts';
import { rejectedRowView, rowOfKey } from './change-event.ts';
import { hasFailed } from './decisions.ts';
import { tableMetrics, type TablesOfPipeline } from './metrics.ts';
import { readTables, type Reading } from './reading.ts';
import { TableStore } from './store.ts';
import { gapOf, tableView, type Surroundings } from './view.ts';
import { lettersOf, thresholdOf, Warden, type WardenParts } from './warden.ts';

const LOOP = 'pipeline-tables';
/** Between passes while a table is in no sink. */
const HURRIED_MS = 500;
const RETRY_NOTICE = 'Rejected rows are being retried.';

type Parts = WardenParts & { systems: Systems };
type JobsByName = ReadonlyMap<string, Job>;

interface Found extends Reading {
  layout: Layout;
  view: PipelineTable;
}

function surroundingsOf(layout: Layout, jobs: JobsByName): Surroundings {
  return {
    paused: layout.pipeline.control.desiredState === 'PAUSED',
    maxRejectedRows: thresholdOf(layout),
    source: jobs.get(layout.sourceJob),
    copy: jobs.get(layout.jobs.find(({ role }) => role === 'copy')?.name ?? ''),
  };
}

function tablePage(tables: PipelineTable[], query: TableQuery): TablePage {
  const kept = tables.filter(({ phase }) => query.phase?.includes(phase) ?? true);
  const page = listPage(
    kept.sort((a, b) => compareText(a.source, b.source)),
    query,
    {
      sort: 'phase',
      searched: ({ source, target }) => [source, target],
      sortValues: { phase: ({ phase }) => tablePhases.indexOf(phase) },
    },
  );
  const phases = tablePhases.map((phase) => ({
    phase,
    tables: tables.filter((each) => each.phase === phase).length,
  }));
  return { ...page, phases: phases.filter((count) => count.tables > 0) };
}

/** The tables of pipelines, one by one: how far each has got, and what its target refused. */
export class PipelineTables {
  readonly #parts: Parts;

  constructor(platform: Platform, parts: Omit<Parts, 'platform' | 'store'>) {
    this.#parts = { ...parts, platform, store: new TableStore(platform.db) };
  }

  /** From stored state, like `all`. */
  async of(pipeline: string): Promise<PipelineTable[]> {
    return this.#views(await this.#parts.pipelines.layoutOf(pipeline), await this.#jobs());
  }

  async all(): Promise<TablesOfPipeline[]> {
    const layouts = await this.#parts.pipelines.layouts();
    if (layouts.length === 0) return [];
    const jobs = await this.#jobs();
    return Promise.all(
      layouts.map(async (layout) => ({
        pipeline: layout.pipeline.name,
        tables: await this.#views(layout, jobs),
      })),
    );
  }

  feature(): Feature {
    const { platform, store, pipelines } = this.#parts;
    const prune = (): Promise<void> =>
      store.prune(async () => (await pipelines.set.all()).map(({ id }) => id));
    return {
      prepare: () => store.prepare(),
      handlers: this.#handlers(),
      metrics: async () => tableMetrics(await this.all()),
      loops: [
        {
          name: LOOP,
          everySeconds: platform.config.pollSeconds,
          keys: async () => (await pipelines.set.all()).map(({ name }) => name),
          begin:
            ({ key }) =>
            (signal) =>
              this.#pass(key, signal),
        },
        { name: 'pipeline-table-expiry', everySeconds: 3600, passive: true, begin: () => prune },
      ],
    };
  }

  #handlers(): Handlers {
    const { deadLetters, jobs } = this.#parts;
    return {
      'pipelineTables.list': async ({ params, query }) => tablePage(await this.of(params.name), query),
      'pipelineTables.get': async ({ params }) => (await this.#find(params)).view,
      'pipelineTables.resume': async ({ params, body, caller }) => {
        await this.#resume(await this.#find(params), body.force ?? false, caller);
        return (await this.#find(params)).view;
      },
      'pipelineTables.rejectedRows': async ({ params, query }) => {
        const { items, total } = await deadLetters.page(await this.#letters(await this.#find(params)), query);
        return { items: items.map(rejectedRowView), total };
      },
      'pipelineTables.dismiss': async ({ params, body, caller: by, signal }) => {
        const found = await this.#find(params);
        return deadLetters.dismiss(await this.#letters(found), body, { jobId: found.table.id, by, signal });
      },
      'pipelineTables.retry': async ({ params, body, caller: by, signal }) => {
        const found = await this.#find(params);
        const { layout, table } = found;
        if (table.copy === 'waiting' || table.copy === 'copying') {
          throw new HeddleError('conflict', `${params.table} is still being read from the source.`, {
            hint: 'Retry its rows when that is done.',
          });
        }
        const letters = await this.#letters(found);
        const asker = { jobId: table.id, by, signal };
        const preview = await deadLetters.retry(letters, { ...body, dryRun: true }, rowOfKey, asker);
        if (body.dryRun || preview.retried + preview.superseded === 0)
          return { ...preview, dryRun: body.dryRun ?? false };
        // Otherwise a change could reach the topic between the check for newer ones and the write.
        return jobs.whileStopped(layout.sourceJob, { by, notice: RETRY_NOTICE }, (hold) =>
          deadLetters.retry(letters, body, rowOfKey, { ...asker, signal: AbortSignal.any([signal, hold]) }),
        );
      },
    };
  }

  async #jobs(): Promise<JobsByName> {
    return new Map((await this.#parts.jobs.views()).map((job) => [job.name, job]));
  }

  async #views(layout: Layout, jobs: JobsByName): Promise<PipelineTable[]> {
    const around = surroundingsOf(layout, jobs);
    return (await readTables(this.#parts, layout, jobs)).map((reading) => tableView(reading, around));
  }

  async #find({ name, table }: { name: string; table: string }): Promise<Found> {
    const [layout, jobs] = await Promise.all([this.#parts.pipelines.layoutOf(name), this.#jobs()]);
    const tables = layout.tables.filter(({ source }) => printTable(source) === table);
    const [reading] = await readTables(this.#parts, { ...layout, tables }, jobs);
    if (!reading) throw notFound('table', table);
    return { ...reading, layout, view: tableView(reading, surroundingsOf(layout, jobs)) };
  }

  async #letters({ layout, table }: Found): Promise<LetterSource | null> {
    return lettersOf(await this.#parts.systems.kafka(layout.kafkaSystem), layout, table);
  }

  async #resume({ layout, table, state, job, rejected }: Found, force: boolean, by: string): Promise<void> {
    const { platform, store, jobs } = this.#parts;
    const gap = gapOf(state);
    if (gap && !force) throw new HeddleError('conflict', gap);
    const calm = { trouble: null, calmDate: platform.clock.now() };
    const going = state.goal === 'none' && {
      ...calm,
      goal: 'own' as const,
      stopReason: null,
      resumedAt: rejected.total,
    };
    await store.change(layout.pipeline.id, [[table.id, { missedAccepted: state.missed.count, ...going }]]);
    if (!going && hasFailed(job)) await jobs.act(job.name, 'restart', { by, onlyFailed: true });
    platform.loops.wake(LOOP, layout.pipeline.name);
  }

  async #pass(name: string, signal: AbortSignal): Promise<void> {
    const { platform, store, pipelines, systems } = this.#parts;
    const layout = await pipelines.layoutOf(name).catch((error: unknown) => {
      if (hasCode(error, 'not_found')) return null;
      throw error;
    });
    if (!layout?.tables.length) return;
    const known = new Set(layout.tables.map(({ id }) => id));
    const stored = [...(await store.of(layout.pipeline.id)).keys()];
    await store.forget(
      layout.pipeline.id,
      stored.filter((id) => !known.has(id)),
    );
    const tables = await readTables(this.#parts, layout, await this.#jobs());
    const warden = new Warden(this.#parts, layout, await systems.kafka(layout.kafkaSystem), tables);
    if (!(await warden.pass(signal))) return;
    await sleep(HURRIED_MS, undefined, { signal });
    platform.loops.wake(LOOP, name);
  }
}
