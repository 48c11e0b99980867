import type { Job } from '../../contract/jobs/job.ts';
import { commitLagSeconds, endOf, startOf, type Catalog, type Snapshot } from '../catalog/index.ts';
import type { DeadLetters, Tally } from '../dead-letters/index.ts';
import type { Layout, SyncedTable } from '../pipelines/index.ts';
import { FRESH, type Sink, type TableState, type TableStore } from './store.ts';

/** How far a sink has got in a table's topic, as of the catalog's last sweep. */
export interface Progress {
  start: number;
  end: number;
  /** The offset that the sink has committed. */
  at: number;
  delaySeconds: number | null;
  observedAt: number;
}

/** All that is stored about one table. */
export interface Reading {
  table: SyncedTable;
  state: TableState;
  /** The sink that it is placed in, once that exists. */
  job: Job | undefined;
  progress: Progress | null;
  rejected: Tally;
}

export interface ReadingParts {
  store: TableStore;
  catalog: Catalog;
  deadLetters: DeadLetters;
}

export function sinkOf(table: SyncedTable, sink: Sink): SyncedTable['ownSink'] {
  return sink === 'own' ? table.ownSink : table.sharedSink;
}

function progressOf(
  snapshot: Snapshot,
  table: SyncedTable,
  { holder, carried, began }: TableState,
): Progress | null {
  const topic = snapshot.topics.get(table.topic);
  const partition = topic?.partitions[0];
  const group = snapshot.groups.get(sinkOf(table, holder).group);
  if (!topic || !partition || group?.document.error) return null;
  const [start, end] = [startOf(partition), endOf(partition)];
  if (start === null || end === null) return null;
  const floor = carried?.offset ?? began;
  const commit = group?.topics.get(table.topic)?.commits.find(({ offset }) => offset >= floor);
  // A group that reads nothing loses its offsets in time, and then nobody knows how far it had got.
  if (!commit && !carried && began < start) return null;
  const at = commit?.offset ?? floor;
  const oldest = commit ?? { recordAt: at === 0 ? topic.firstRecordAt : null };
  const delaySeconds = commitLagSeconds(oldest, Math.max(0, end - at), snapshot.time);
  return { start, end: Math.max(end, at), at, delaySeconds, observedAt: snapshot.time };
}

/** From stored state, in the same few queries for any number of tables. */
export async function readTables(
  { store, catalog, deadLetters }: ReadingParts,
  layout: Layout,
  jobs: ReadonlyMap<string, Job>,
): Promise<Reading[]> {
  const [states, snapshot] = await Promise.all([
    store.of(layout.pipeline.id),
    catalog.freshSnapshot(layout.kafkaSystem),
  ]);
  const tallies = await deadLetters.storedTallies([...states.values()].flatMap(({ shelf }) => shelf ?? []));
  return layout.tables.map((table) => {
    const state = states.get(table.id) ?? FRESH;
    return {
      table,
      state,
      job: table.placement === 'none' ? undefined : jobs.get(sinkOf(table, table.placement).job),
      progress: snapshot && progressOf(snapshot, table, state),
      rejected: tallies.get(state.shelf ?? '') ?? { open: 0, total: 0 },
    };
  });
}
