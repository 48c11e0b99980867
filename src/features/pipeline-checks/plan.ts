import type { EngineSpec } from '../../contract/engines.ts';
import type { PipelineCheck } from '../../contract/pipelines/databases.ts';
import { printTable, type DatabaseSystem, type TableName } from '../databases/index.ts';

export interface PlannedTable {
  source: TableName;
  target: TableName;
  /** Whether the target has the origin column in its key. */
  origin: boolean;
}

/** What a pipeline is about to do. Tables with one target must be given together. */
export interface SyncPlan {
  source: DatabaseSystem;
  target: DatabaseSystem;
  engine: EngineSpec;
  /** The name of its slot and of its publication, whether or not they exist yet. */
  slot: string | null;
  deletes: 'physical' | 'flagged';
  tables: PlannedTable[];
}

/** What the rules need of a plan. */
export type Intent = Pick<SyncPlan, 'deletes' | 'tables'>;

export interface Fault {
  name: PipelineCheck['name'];
  /** The source table. */
  table?: TableName;
  /** Set if the pipeline can run all the same. */
  warning?: boolean;
  detail: string;
  fix: string | null;
  sql?: string;
}

/** Finds a table among many by its exact name. */
export function lookUp<T extends TableName>(tables: T[]): (name: TableName) => T | undefined {
  const byName = new Map(tables.map((table) => [printTable(table), table]));
  return (name) => byName.get(printTable(name));
}

/** The tables of each target. No list is empty. */
export function byTarget<T extends Pick<PlannedTable, 'target'>>(tables: T[]): [T, ...T[]][] {
  const groups = new Map<string, [T, ...T[]]>();
  for (const table of tables) {
    const key = printTable(table.target);
    if (!groups.get(key)?.push(table)) groups.set(key, [table]);
  }
  return [...groups.values()];
}

export const schemasOf = (tables: TableName[]): string[] => [...new Set(tables.map(({ schema }) => schema))];
