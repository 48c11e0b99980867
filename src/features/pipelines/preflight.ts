import type { CheckReport, PipelineCheck } from '../../contract/pipelines/databases.ts';
import { pipelineDefaults, type DraftReport, type PipelineSpec } from '../../contract/pipelines/pipeline.ts';
import { HeddleError, invalidField } from '../../platform/errors.ts';
import { listTables, printTable, type CatalogTable } from '../databases/index.ts';
import type { PipelineChecks, SyncPlan } from '../pipeline-checks/index.ts';
import { endOf, jaasOf } from './access-config.ts';
import { keyOf, type Route, type TrackedTable } from './layout.ts';
import { trackedAs } from './plan.ts';
import { resolveTables } from './resolve.ts';
import type { Surroundings } from './setting.ts';

/** A spec, stored or not, beside what the pipeline has so far. */
export interface Draft extends Surroundings {
  spec: Omit<PipelineSpec, 'name'>;
  known: TrackedTable[];
  slot: string | null;
  checks: PipelineChecks;
}

export interface Expansion {
  routes: Route[];
  warnings: string[];
  catalog: CatalogTable[];
}

function expandFrom({ spec, source, target, known }: Draft, catalog: CatalogTable[]): Expansion {
  const ends = { source: endOf(source), target: endOf(target) };
  return { ...resolveTables({ rules: spec.tables, ...ends, catalog, known }), catalog };
}

export async function expand(draft: Draft, signal?: AbortSignal): Promise<Expansion> {
  return expandFrom(draft, await listTables(draft.source, { signal }));
}

function planOf({ spec, source, target, engine, slot }: Draft, routes: Route[]): SyncPlan {
  const tables = routes.map((route) => ({ ...route, origin: route.origin !== null }));
  return { source, target, engine, slot, deletes: spec.deletes ?? pipelineDefaults.deletes, tables };
}

/** The new tables, and those that share a target with one. A table that is being synced holds up no change. */
function toCheck({ known }: Draft, routes: Route[]): Route[] {
  const find = trackedAs(known);
  const targets = new Set(routes.filter((route) => !find(route)).map(({ target }) => keyOf(target)));
  return routes.filter(({ target }) => targets.has(keyOf(target)));
}

function requireUsable(draft: Draft): void {
  for (const side of ['source', 'target'] as const) {
    if (draft[side].config.tls?.cert)
      throw invalidField(
        `/${side}/system`,
        'has a client certificate, which Heddle cannot hand to a connector',
      );
  }
  const { sasl } = draft.kafka.config;
  if (draft.source.type === 'mysql' && sasl && !jaasOf(sasl)) {
    const reason = `is MySQL, whose connector Heddle cannot sign in to Kafka with ${sasl.mechanism}`;
    throw invalidField('/source/system', reason);
  }
}

/** Throws `invalid` with the fix, or `unavailable`. */
export async function enforce(draft: Draft): Promise<void> {
  requireUsable(draft);
  const routes = toCheck(draft, (await expand(draft)).routes);
  if (routes.length > 0) await draft.checks.enforce(planOf(draft, routes));
}

/** Like `enforce`, for every table, and as a report. */
export async function report(draft: Draft, signal: AbortSignal): Promise<DraftReport> {
  const finding = (name: PipelineCheck['name'], detail: string, fix?: string): PipelineCheck => ({
    name,
    table: null,
    passed: false,
    blocking: true,
    detail,
    fix: fix ?? null,
    sql: null,
  });
  let expansion: Expansion;
  try {
    requireUsable(draft);
    expansion = await expand(draft, signal);
  } catch (error) {
    if (!(error instanceof HeddleError)) throw error;
    const name = error.errors?.[0]?.path.startsWith('/tables') ? 'tables' : 'connection';
    return { passed: false, checks: [finding(name, error.message, error.hint)], tables: [] };
  }
  const { routes, warnings } = expansion;
  const { passed, checks }: CheckReport = await draft.checks.run(planOf(draft, routes), signal);
  const leftOut = warnings.map((text) => ({
    ...finding('tables', `${text} It is left out.`),
    blocking: false,
  }));
  return {
    passed,
    checks: [...checks, ...leftOut],
    tables: routes.map(({ source, target, origin }) => ({
      source: printTable(source),
      target: printTable(target),
      origin: origin !== null,
    })),
  };
}

/** Expands patterns again. No write has checked the tables that have come since, so those that fail are left out. */
export async function expandAgain(draft: Draft, signal: AbortSignal): Promise<Expansion> {
  const expansion = await expand(draft, signal);
  const routes = toCheck(draft, expansion.routes);
  if (routes.length === 0) return expansion;
  const failed = (await draft.checks.run(planOf(draft, routes), signal)).checks.filter((one) => one.blocking);
  const known = new Set(draft.known.map(({ source }) => printTable(source)));
  const refused = new Map<string, string>();
  for (const name of routes.map(({ source }) => printTable(source)).filter((each) => !known.has(each))) {
    const check = failed.find(({ table }) => table === name || table === null || known.has(table));
    if (check)
      refused.set(
        name,
        [`${name} is left out.`, check.detail, check.fix, check.sql].filter(Boolean).join(' '),
      );
  }
  const rest = expandFrom(
    draft,
    expansion.catalog.filter((table) => !refused.has(printTable(table))),
  );
  return { ...rest, warnings: [...rest.warnings, ...refused.values()] };
}
