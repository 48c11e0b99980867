import { DuckDb, type SpareProcess } from '../../adapters/duckdb/index.ts';
import type { TaskSource, TaskTarget } from '../../contract/batch/ends/index.ts';
import type { TaskSpec } from '../../contract/batch/task.ts';
import type { AnyEngineSpec } from '../../contract/engines.ts';
import { invalidField } from '../../platform/errors.ts';
import {
  driverOf,
  type Advance,
  type Extent,
  type LoadContext,
  type OpenLoad,
  type SystemDrivers,
  type Target,
} from '../loads/index.ts';
import { declaredColumn, type Mold } from './fit/index.ts';
import { copyFromDatabase } from './from-database.ts';
import { copyFromFiles } from './from-files.ts';
import { Ledger } from './ledger.ts';

type CopyTask = TaskSpec & { source: TaskSource; target: TaskTarget };

function checkBinary({ source, target, incremental, checks = [] }: CopyTask): void {
  if ((source.format === 'binary') !== (target.format === 'binary'))
    throw invalidField('/target/format', 'binary files can be copied only to binary files');
  if (source.format === 'binary' && (incremental || checks.length > 0))
    throw invalidField(incremental ? '/incremental' : '/checks', 'needs rows, and binary files have none');
}

export async function moldOf({ source, target: end }: CopyTask, target: Target): Promise<Mold> {
  const typedFile = target.takes === 'files' && (target.format === 'parquet' || target.format === 'excel');
  return {
    options: source,
    declared: source.columns?.map(declaredColumn),
    sparse: false,
    table: target.takes === 'rows' ? await target.describe() : null,
    mergeKey: end.write === 'merge' ? (end.key ?? []) : [],
    purpose: target.takes === 'rows' ? 'table' : typedFile ? 'typed-file' : 'text-file',
  };
}

/** Where a run that has read no row leaves the next. */
function standstill(extent: Extent): Advance | undefined {
  if (extent.by === 'all') return undefined;
  return { mark: extent.by === 'watermark' ? extent.mark : null, memory: extent.memory };
}

export function duckDbOf(
  engine: AnyEngineSpec,
  { scratchDir, signal }: LoadContext,
  spare?: SpareProcess,
): DuckDb {
  return new DuckDb(
    engine.type === 'embedded' ? engine.config : {},
    scratchDir,
    signal,
    spare && (() => spare.take()),
  );
}

/** The `copy` task on the embedded engine: any source to any target. */
export function copyLoad(drivers: SystemDrivers): OpenLoad {
  return (order, context) => {
    const task = order.task as CopyTask;
    const [from, to] = [order.systems.get(task.source.system)!, order.systems.get(task.target.system)!];
    const source = driverOf(drivers, from).source(task.source, { system: from, order, context });
    const target = driverOf(drivers, to).target!(task.target, { system: to, order, context });
    const db = duckDbOf(order.engine, context);
    return {
      settle: (instanceId) => target.settle(instanceId),
      async run(extent) {
        checkBinary(task);
        const mold = await moldOf(task, target);
        const copying = {
          task,
          target,
          end: task.target,
          extent,
          mold,
          db,
          context,
          ledger: new Ledger(task, context),
        };
        const advance = await (source.gives === 'rows'
          ? copyFromDatabase(source, copying)
          : copyFromFiles(source, copying));
        await target.commit(await context.beforeCommit(advance ?? standstill(extent)));
      },
      async close() {
        await Promise.allSettled([db.close(), source.close(), target.close()]);
      },
    };
  };
}
