import { tablesFeature } from '../features/databases/index.ts';
import { pipelineChecks } from '../features/pipeline-checks/index.ts';
import { PipelineTables } from '../features/pipeline-tables/index.ts';
import { Pipelines, type PipelineParts } from '../features/pipelines/index.ts';
import { Slots } from '../features/slots/index.ts';
import { tableMappingsFeature } from '../features/table-mappings/index.ts';
import { Verifier } from '../features/verify/index.ts';
import type { Feature, Platform } from '../platform/feature.ts';

type Foundations = Omit<
  PipelineParts & ConstructorParameters<typeof PipelineTables>[1],
  'checks' | 'pipelines'
>;

export function wirePipelines(
  platform: Platform,
  foundations: Foundations,
): { pipelines: Pipelines; tables: PipelineTables; slots: Slots; features: Feature[] } {
  const { systems } = foundations;
  const slots = new Slots(platform, foundations);
  const pipelines = new Pipelines(platform, { ...foundations, checks: pipelineChecks });
  const tables = new PipelineTables(platform, { ...foundations, pipelines });
  const features = [
    tablesFeature(systems),
    slots.feature(),
    pipelines.feature(),
    tables.feature(),
    new Verifier(platform, { systems, pipelines, tables }).feature(),
    tableMappingsFeature(pipelines),
  ];
  return { pipelines, tables, slots, features };
}
