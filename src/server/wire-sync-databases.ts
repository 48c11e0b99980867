import { tablesFeature } from '../features/databases/index.ts';
import type { Jobs } from '../features/jobs/index.ts';
import { pipelineChecks, type PipelineChecks } from '../features/pipeline-checks/index.ts';
import { Slots } from '../features/slots/index.ts';
import type { Systems } from '../features/systems/index.ts';
import type { Feature, Platform } from '../platform/feature.ts';

export function wireSyncDatabases(
  platform: Platform,
  parts: { systems: Systems; jobs: Jobs },
): { features: Feature[]; checks: PipelineChecks; slots: Slots } {
  const slots = new Slots(platform, parts);
  return { features: [tablesFeature(parts.systems), slots.feature()], checks: pipelineChecks, slots };
}
