import type { DesiredState } from '../../contract/jobs/job.ts';
import { DEFAULT_NAME } from '../../contract/systems.ts';
import { pipelineKind } from '../../contract/pipelines/pipeline.ts';
import type { OwnedJob } from '../jobs/index.ts';
import { SECRET_KEYS, type Config } from './access-config.ts';
import {
  jobIdentity,
  keyOf,
  ownPart,
  sharedPart,
  syncedTables,
  type Placement,
  type Route,
  type SyncedTable,
  type TrackedTable,
} from './layout.ts';
import type { Setting } from './setting.ts';
import { sinkConfig } from './sink-config.ts';
import { copyConfig, sourceConfig } from './source-config.ts';

const AUTO_RESTART = { maxAttempts: 1000, delaySeconds: 10, maxDelaySeconds: 300 };

/**
 * How far a pipeline has come. Tables are copied by a job of their own, while the source is stopped. The source then
 * goes on from where it was, before the copy began, so whatever changed meanwhile is written over the copied rows.
 * That holds however often the copy starts again. Debezium's own first snapshot does not: after a restart it follows
 * the log from the new snapshot, and a row that was copied and then deleted stays in the target.
 */
export interface Progress {
  tables: TrackedTable[];
  /** The source has a place in the log to go on from. */
  positioned: boolean;
  /** The number of the latest copy. Each has a name of its own, as Connect remembers that one has finished. */
  copies: number;
}

export interface Observation {
  /** The source has committed an offset. */
  sourceHasOffset: boolean;
  /** The source is stopped as ordered, and no earlier copy is left on the engine. */
  isQuiet: boolean;
  copyHasFinished: boolean;
}

export const isCopyDue = ({ copy }: TrackedTable): boolean => copy === 'waiting' || copy === 'copying';
export const copyPart = ({ copies }: Progress): string => `copy-${copies}`;

/** The table that the route is already, if it is one. With another target it is new. */
export function trackedAs(known: TrackedTable[]): (route: Route) => TrackedTable | undefined {
  const identity = ({ source, target, origin }: Route): string => `${keyOf(source)}${keyOf(target)}${origin}`;
  const tables = new Map(known.map((table) => [identity(table), table]));
  return (route) => tables.get(identity(route));
}

/** A table that is being synced keeps its columns, whatever joins or leaves its target. */
export function withRoutes(known: TrackedTable[], routes: Route[], copies: boolean): TrackedTable[] {
  const find = trackedAs(known);
  return routes.map((route) => find(route) ?? { ...route, copy: copies ? 'waiting' : 'skipped' });
}

/** The next step of the copying, if it is time for one. */
export function advance(progress: Progress, seen: Observation): Progress {
  const { tables, positioned, copies } = progress;
  const has = (copy: TrackedTable['copy']): boolean => tables.some((table) => table.copy === copy);
  const moved = (from: TrackedTable['copy'], copy: TrackedTable['copy']): TrackedTable[] =>
    tables.map((table) => (table.copy === from ? { ...table, copy } : table));

  if (!positioned) return seen.sourceHasOffset ? { ...progress, positioned: true } : progress;
  if (has('copying'))
    return seen.copyHasFinished ? { ...progress, tables: moved('copying', 'done') } : progress;
  if (has('waiting') && seen.isQuiet)
    return { positioned, tables: moved('waiting', 'copying'), copies: copies + 1 };
  return progress;
}

/** The jobs that the pipeline should have now. */
export function planJobs(
  setting: Setting,
  progress: Progress,
  { placements, lenient }: { placements: Record<string, Placement>; lenient: boolean },
): OwnedJob[] {
  const { pipeline } = setting;
  const { namespace, labels, engine = DEFAULT_NAME } = pipeline.masked;
  const job = (
    part: string,
    description: string,
    connectorConfig: Config,
    state: DesiredState = pipeline.control.desiredState,
  ): OwnedJob => ({
    spec: {
      ...jobIdentity(pipeline, part),
      ownedBy: { kind: pipelineKind.kind, name: pipeline.name },
      description,
      ...(namespace && { namespace }),
      ...(labels && { labels }),
      ...(engine !== DEFAULT_NAME && { engine }),
      connectorConfig,
      jobConfig: { autoRestart: AUTO_RESTART, onDrift: 'revert' },
    },
    state,
    secretKeys: SECRET_KEYS,
  });

  const tables = syncedTables(pipeline, progress.tables, placements);
  if (tables.length === 0) return [];
  const waitsForCopy = progress.positioned && tables.some(isCopyDue);
  const jobs = [
    job(
      'source',
      "Follows the source's log.",
      sourceConfig(setting, tables),
      waitsForCopy ? 'STOPPED' : undefined,
    ),
  ];
  const copying = tables.filter(({ copy }) => copy === 'copying');
  if (copying.length > 0)
    jobs.push(job(copyPart(progress), 'Reads new tables in full.', copyConfig(setting, copying)));

  const shared = new Map<string, SyncedTable[]>();
  for (const table of tables) {
    const part = sharedPart(table);
    if (table.placement === 'shared') shared.set(part, [...(shared.get(part) ?? []), table]);
    if (table.placement !== 'own') continue;
    const config = {
      ...sinkConfig(setting, [table], lenient),
      'errors.deadletterqueue.topic.name': table.deadLetterTopic,
    };
    jobs.push(job(ownPart(table.id), `Writes ${table.source.name} apart from the other tables.`, config));
  }
  for (const [part, members] of shared)
    jobs.push(job(part, 'Writes the target.', sinkConfig(setting, members, lenient)));
  return jobs;
}
