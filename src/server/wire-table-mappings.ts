import type { SystemDriver } from '../features/loads/index.ts';
import type { Pipelines } from '../features/pipelines/index.ts';
import { tableMappingsDriver, tableMappingsFeature } from '../features/table-mappings/index.ts';
import type { Feature, Platform } from '../platform/feature.ts';

export function wireTableMappings(
  _platform: Platform,
  { pipelines: { pipelines } }: { pipelines: { pipelines: Pipelines } },
): { features: Feature[]; driver: SystemDriver<'heddle'> } {
  return { features: [tableMappingsFeature(pipelines)], driver: tableMappingsDriver(pipelines) };
}
