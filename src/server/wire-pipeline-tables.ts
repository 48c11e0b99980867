import { PipelineTables } from '../features/pipeline-tables/index.ts';
import type { Pipelines } from '../features/pipelines/index.ts';
import type { Feature, Platform } from '../platform/feature.ts';

type Parts = Omit<ConstructorParameters<typeof PipelineTables>[1], 'pipelines'> & {
  pipelines: { pipelines: Pipelines };
  [unused: string]: unknown;
};

export function wirePipelineTables(
  platform: Platform,
  parts: Parts,
): { features: Feature[]; tables: PipelineTables } {
  const tables = new PipelineTables(platform, { ...parts, pipelines: parts.pipelines.pipelines });
  return { features: [tables.feature()], tables };
}
