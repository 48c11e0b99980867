import type { Pipeline } from '../../contract/pipelines/pipeline.ts';
import type { Columns } from '../output/table.ts';
import { shortened, status } from '../output/values.ts';

const columns: Columns<Pipeline> = {
  NAME: (pipeline) => pipeline.name,
  STATUS: (pipeline) => status(pipeline.status),
  SOURCE: (pipeline) => pipeline.source.system,
  TARGET: (pipeline) => pipeline.target.system,
  TABLES: (pipeline) => pipeline.tableCount,
  NOTE: ({ error, warnings }) => shortened(error ?? warnings[0] ?? null, 160),
};

export const pipelineKindViews = { pipelines: { columns } };
export const pipelineListings = [];
