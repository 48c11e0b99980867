import type { PipelineTables } from '../features/pipeline-tables/index.ts';
import type { Pipelines } from '../features/pipelines/index.ts';
import type { Systems } from '../features/systems/index.ts';
import { Verifier } from '../features/verify/index.ts';
import type { Feature, Platform } from '../platform/feature.ts';

interface Parts {
  systems: Systems;
  pipelines: { pipelines: Pipelines };
  syncDatabases: unknown;
  pipelineTables: { tables: PipelineTables };
}

export function wirePipelineChecks(
  platform: Platform,
  { systems, pipelines, pipelineTables }: Parts,
): { features: Feature[] } {
  const parts = { systems, pipelines: pipelines.pipelines, tables: pipelineTables.tables };
  return { features: [new Verifier(platform, parts).feature()] };
}
