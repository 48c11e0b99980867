import { Pipelines, type PipelineParts } from '../features/pipelines/index.ts';
import type { Feature, Platform } from '../platform/feature.ts';

export function wirePipelines(
  platform: Platform,
  parts: Omit<PipelineParts, 'checks'> & { syncDatabases: Pick<PipelineParts, 'checks'> },
): { pipelines: Pipelines; features: Feature[] } {
  const pipelines = new Pipelines(platform, { ...parts, checks: parts.syncDatabases.checks });
  return { pipelines, features: [pipelines.feature()] };
}
