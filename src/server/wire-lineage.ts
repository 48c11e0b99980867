import type { Catalog } from '../features/catalog/index.ts';
import type { Datasets } from '../features/datasets/index.ts';
import type { Health } from '../features/health/index.ts';
import { HistoryStore } from '../features/history/index.ts';
import type { Jobs } from '../features/jobs/index.ts';
import { LineageGraph } from '../features/lineage/index.ts';
import { openLineageFeature } from '../features/open-lineage/index.ts';
import type { PipelineTables } from '../features/pipeline-tables/index.ts';
import type { Pipelines } from '../features/pipelines/index.ts';
import type { Resources } from '../features/resources/index.ts';
import type { Systems } from '../features/systems/index.ts';
import type { Feature, Platform } from '../platform/feature.ts';
import type { WiredTasks } from './wire-tasks.ts';

interface Parts {
  resources: Resources;
  datasets: Datasets;
  systems: Systems;
  health: Health;
  catalog: Catalog;
  jobs: Jobs;
  pipelines: { pipelines: Pipelines };
  pipelineTables: { tables: PipelineTables };
  batch: WiredTasks;
}

export function wireLineage(
  platform: Platform,
  parts: Parts,
): { lineage: LineageGraph; features: Feature[] } {
  const lineage = new LineageGraph({
    ...parts,
    dataDir: platform.config.dataDir,
    lookup: parts.resources.lookup,
    pipelines: parts.pipelines.pipelines,
    tables: parts.pipelineTables.tables,
    tasks: () => parts.batch.views(),
  });
  const events = openLineageFeature(platform, new HistoryStore(platform.db));
  return { lineage, features: [lineage.feature(), events] };
}
