import { posix } from 'node:path';
import { datasetOf, type StorageSystem } from '../../adapters/storage/index.ts';
import type { TaskSource, TaskTarget } from '../../contract/batch/ends/index.ts';
import type { TaskSpec } from '../../contract/batch/task.ts';
import type { DatasetRef } from '../../contract/history.ts';
import type { ZoneSpec } from '../../contract/landing/zone.ts';
import type { SystemSpec } from '../../contract/systems.ts';
import { databaseDrivers, tablesNamed } from '../databases/index.ts';
import type { Usage } from '../datasets/index.ts';
import { endsOf } from '../tasks/index.ts';

type Sides = Pick<Usage, 'reads' | 'writes'>;
type Database = SystemSpec<'postgres' | 'mysql'>;

export const isDatabase = (system: SystemSpec | undefined): system is Database =>
  system?.type === 'postgres' || system?.type === 'mysql';

/** Without a table, the database itself. */
export function tableOf(system: Database, table?: string): DatasetRef {
  return databaseDrivers[system.type].dataset(system, { system: system.name, table });
}

export function folderOf({ basePath }: ZoneSpec, system: StorageSystem, dataDir: string): DatasetRef {
  const folder = datasetOf(system, dataDir, posix.join(basePath, '*'));
  return { ...folder, name: folder.name.slice(0, -1) };
}

/** Adds the tables that a task's SQL names. They take the place of the database that it is otherwise listed under. */
export function withSqlTables(sides: Sides, task: TaskSpec, systems: Map<string, SystemSpec>): Sides {
  let { reads, writes } = sides;
  for (const [, end] of endsOf(task)) {
    const system = systems.get(end.system);
    if (!isDatabase(system)) continue;
    const { table, query, sqlBefore, sqlAfter } = end as TaskSource & TaskTarget;
    const main = table === undefined ? (query ?? task.sql) : undefined;
    const script = [sqlBefore, main, sqlAfter].filter(Boolean).join('\n;');
    if (script === '') continue;
    const found = tablesNamed(script, system.type);
    const whole = tableOf(system);
    const joined = (known: DatasetRef[], tables: string[]): DatasetRef[] => [
      ...known.filter((one) => tables.length === 0 || one.system !== whole.system || one.name !== whole.name),
      ...tables.map((name) => tableOf(system, name)),
    ];
    [reads, writes] = [joined(reads, found.reads), joined(writes, found.writes)];
  }
  return { reads, writes };
}

/** A task that files start reads the folders of their zones, which is also where its {folderPath} is. */
export function withZones(sides: Sides, zones: { basePath: string; folder: DatasetRef }[]): Sides {
  if (zones.length === 0) return sides;
  const placed = (dataset: DatasetRef): DatasetRef[] =>
    dataset.name.includes('{folderPath}')
      ? zones.map(({ basePath }) => ({
          ...dataset,
          name: posix.normalize(dataset.name.replaceAll('{folderPath}', () => basePath || '.')),
        }))
      : [dataset];
  return {
    reads: [...zones.map(({ folder }) => folder), ...sides.reads.flatMap(placed)],
    writes: sides.writes.flatMap(placed),
  };
}
