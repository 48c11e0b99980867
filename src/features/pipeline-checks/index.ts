export { pipelineChecks, type PipelineChecks } from './checks.ts';
export type { SyncPlan } from './plan.ts';
export { targetType } from './target-types.ts';
