import { SpareProcess } from '../adapters/duckdb/index.ts';
import { copyLoad } from '../features/copy/index.ts';
import { databaseDrivers, openSqlTask } from '../features/databases/index.ts';
import { flinkLoad } from '../features/flink-batch/index.ts';
import { JarStore } from '../features/jars/index.ts';
import { dataflowLoad } from '../features/dataflows/index.ts';
import type { OpenLoad, SystemDrivers } from '../features/loads/index.ts';
import type { Pipelines } from '../features/pipelines/index.ts';
import { restDriver } from '../features/rest/index.ts';
import type { Schemas } from '../features/schemas/index.ts';
import { storageDriver } from '../features/storage/index.ts';
import type { Systems } from '../features/systems/index.ts';
import { tableMappingsDriver } from '../features/table-mappings/index.ts';
import { topicDriver } from '../features/topic-loads/index.ts';
import type { Feature, Platform } from '../platform/feature.ts';

/** What carries out tasks: a driver for each type of system, and a load for each type of task and engine. */
export function wireLoads(
  platform: Platform,
  parts: { systems: Systems; schemas: Schemas; pipelines: Pipelines },
): { drivers: SystemDrivers; loads: Record<string, OpenLoad>; feature: Feature } {
  const spare = new SpareProcess();
  const drivers: SystemDrivers = {
    ...databaseDrivers,
    files: storageDriver(platform),
    s3: storageDriver(platform),
    'azure-blob': storageDriver(platform),
    rest: restDriver,
    kafka: topicDriver(parts.schemas, platform.log),
    heddle: tableMappingsDriver(parts.pipelines),
  };
  const loads: Record<string, OpenLoad> = {
    'copy/embedded': copyLoad(drivers),
    'dataflow/embedded': dataflowLoad(drivers, spare),
    'sql/embedded': openSqlTask,
    'sql/flink': flinkLoad({
      ...parts,
      drivers,
      jars: new JarStore(platform.db),
      dataDir: platform.config.dataDir,
    }),
  };
  return { drivers, loads, feature: { close: async () => spare.close() } };
}
