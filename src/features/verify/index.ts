import type { Run } from '../../contract/history.ts';
import { MAX_LIMIT } from '../../contract/list.ts';
import { HeddleError, invalidField, messageOf } from '../../platform/errors.ts';
import type { Feature, Platform } from '../../platform/feature.ts';
import { printTable, type DatabaseSystem } from '../databases/index.ts';
import { HistoryStore, runView } from '../history/index.ts';
import type { PipelineTables } from '../pipeline-tables/index.ts';
import type { End, Layout, Pipelines, SyncedTable } from '../pipelines/index.ts';
import type { Systems } from '../systems/index.ts';
import { newRun, progressOf } from './run.ts';
import { summaryOf, type Verdict } from './verdict.ts';
import { verify } from './verification.ts';

const LEASE = 'verify/';
const PROGRESS_MS = 1000;
const ORPHAN_SECONDS = 30;

export interface VerifierParts {
  systems: Systems;
  pipelines: Pipelines;
  tables: PipelineTables;
}

function chosen({ pipeline, tables }: Layout, names: string[] | undefined): SyncedTable[] {
  if (tables.length === 0) {
    throw new HeddleError('conflict', `The pipeline "${pipeline.name}" has no tables yet.`, {
      hint: 'Try again when it runs.',
    });
  }
  const byName = new Map(tables.map((table) => [printTable(table.source), table]));
  const found = names?.map((name, index) => {
    const [only, other] = tables.filter(({ source }) => source.name === name);
    const table = byName.get(name) ?? (other ? undefined : only);
    if (table) return table;
    const hint = `Name a source table with its schema, such as ${printTable(tables[0]!.source)}.`;
    throw invalidField(
      `/tables/${index}`,
      `${name} is ${other ? 'more than one' : 'no'} table of the pipeline`,
      hint,
    );
  });
  return [...new Set(found ?? tables)];
}

/** Compares a pipeline's source with its target, on the server that was asked and under a lease, and keeps the result in history. */
export class Verifier {
  readonly #platform: Platform;
  readonly #parts: VerifierParts;
  readonly #history: HistoryStore;
  readonly #running = new Map<AbortController, Promise<void>>();

  constructor(platform: Platform, parts: VerifierParts) {
    this.#platform = platform;
    this.#parts = parts;
    this.#history = new HistoryStore(platform.db);
  }

  feature(): Feature {
    return {
      handlers: {
        'pipelines.verify': ({ params, body, caller }) => this.#start(params.name, body.tables, caller),
      },
      loops: [
        { name: 'verify-orphans', everySeconds: ORPHAN_SECONDS, begin: () => () => this.#endOrphans() },
      ],
      close: async () => {
        for (const stop of this.#running.keys()) stop.abort(new Error('The server stopped.'));
        await Promise.all(this.#running.values());
      },
    };
  }

  async #start(name: string, names: string[] | undefined, by: string): Promise<Run> {
    const { clock, leases, log } = this.#platform;
    const layout = await this.#parts.pipelines.layoutOf(name);
    const tables = chosen(layout, names);
    const lease = await leases.take(LEASE + layout.pipeline.id);
    if (!lease) {
      throw new HeddleError('conflict', `The pipeline "${name}" is being verified already.`, {
        hint: 'Its run is in the history.',
      });
    }
    const record = newRun(layout, tables, by, clock.now());
    await this.#history.save([{ record }], lease.fence).catch(async (error: unknown) => {
      await lease.release();
      throw error;
    });
    const stop = new AbortController();
    lease.signal.addEventListener('abort', () => stop.abort(lease.signal.reason));
    const done = this.#carryOut(record.id, layout, tables, stop.signal)
      .catch((err: unknown) => log.error({ err, pipeline: name }, 'a verification could not be recorded'))
      .then(() => lease.release())
      .finally(() => this.#running.delete(stop));
    this.#running.set(stop, done);
    return runView(record, clock.now());
  }

  async #carryOut(id: string, layout: Layout, tables: SyncedTable[], signal: AbortSignal): Promise<void> {
    const { clock, config } = this.#platform;
    const systemOf = async ({ system }: End): Promise<DatabaseSystem> =>
      (await this.#parts.systems.set.get(system)).spec as DatabaseSystem;
    const verdicts = new Map<string, Verdict>();
    let written = performance.now();
    let error: string | null;
    try {
      await verify(
        {
          source: await systemOf(layout.source),
          target: await systemOf(layout.target),
          flagged: layout.pipeline.masked.deletes === 'flagged',
          tables: tables.map((table) => ({ ...table, copied: table.copy !== 'skipped' })),
          pauseMs: 2000 * config.pollSeconds,
          states: async () =>
            new Map(
              (await this.#parts.tables.of(layout.pipeline.name)).map((table) => [table.source, table]),
            ),
          record: async (table, verdict) => {
            verdicts.set(table, verdict);
            if (performance.now() - written < PROGRESS_MS) return;
            await this.#history.amend(id, progressOf(verdicts));
            written = performance.now();
          },
        },
        signal,
      );
      error = summaryOf([...verdicts.values()]);
    } catch (failure) {
      error = messageOf(signal.aborted ? signal.reason : failure);
    }
    const [status, endReason] =
      error === null ? (['SUCCEEDED', 'finished'] as const) : (['FAILED', 'failed'] as const);
    await this.#history.amend(id, {
      ...progressOf(verdicts),
      status,
      endReason,
      error,
      endDate: clock.now(),
    });
  }

  /** The runs are read first: one that is still running then holds its lease, unless its server has died. */
  async #endOrphans(): Promise<void> {
    const { items } = await this.#history.list({ kind: 'verify', status: 'RUNNING', limit: MAX_LIMIT });
    const held = items.length > 0 ? await this.#platform.leases.held(LEASE) : [];
    for (const { id } of items.filter(({ owner }) => !held.includes(owner))) {
      const end = { endReason: 'lost', error: 'The server stopped.', endDate: this.#platform.clock.now() };
      await this.#history.amend(id, { status: 'FAILED', ...end });
    }
  }
}
