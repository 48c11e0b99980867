import type { DatasetRef } from '../../contract/history.ts';
import { newId } from '../../platform/mongo.ts';
import { dialects, type TableName } from '../databases/index.ts';
import { unmeasuredRun, type RunRecord } from '../history/index.ts';
import type { End, Layout, SyncedTable } from '../pipelines/index.ts';
import type { Verdict } from './verdict.ts';

function datasetsOf({ type, host, port, database, system }: End, tables: TableName[]): DatasetRef[] {
  const names = tables.map(({ schema, name }) => dialects[type].path(database, schema, name).join('.'));
  return [...new Set(names)].map((name) => ({ namespace: `${type}://${host}:${port}`, name, system }));
}

export function newRun(
  { pipeline, source, target }: Layout,
  tables: SyncedTable[],
  by: string,
  now: Date,
): RunRecord {
  return {
    id: newId(),
    owner: pipeline.id,
    ...unmeasuredRun(),
    // No two runs of a pipeline start at once, which is all that the number must tell.
    number: now.getTime(),
    version: 1,
    taskId: pipeline.id,
    taskName: pipeline.name,
    kind: 'verify',
    revision: pipeline.revision,
    status: 'RUNNING',
    startDate: now,
    measuredBy: 'counters',
    schedule: 'manual',
    submitBy: by,
    // It reads both sides, and writes neither.
    sources: [
      ...datasetsOf(
        source,
        tables.map((table) => table.source),
      ),
      ...datasetsOf(
        target,
        tables.map((table) => table.target),
      ),
    ],
    targets: [],
    validation: {},
  };
}

export function progressOf(verdicts: Map<string, Verdict>): Pick<RunRecord, 'rows' | 'validation'> {
  const counts = [...verdicts.values()].flatMap(({ rows }) => rows ?? []);
  return {
    rows: counts.length > 0 ? counts.reduce((sum, rows) => sum + rows) : null,
    validation: Object.fromEntries(
      [...verdicts].map(([table, { is, detail }]) => [table, { passed: is === 'equal', detail }]),
    ),
  };
}
