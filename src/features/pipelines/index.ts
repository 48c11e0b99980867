export { lacksColumn } from './added-columns.ts';
export type { End, Layout, Placement, SyncedTable } from './layout.ts';
export { Pipelines, type PipelineParts } from './pipelines.ts';
