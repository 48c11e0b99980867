import { tablesFeature } from '../features/databases/index.ts';
import { pipelineChecks, type PipelineChecks } from '../features/pipeline-checks/index.ts';
import type { Systems } from '../features/systems/index.ts';
import type { Feature, Platform } from '../platform/feature.ts';

export function wireSyncDatabases(
  _platform: Platform,
  { systems }: { systems: Systems },
): { features: Feature[]; checks: PipelineChecks } {
  return { features: [tablesFeature(systems)], checks: pipelineChecks };
}
