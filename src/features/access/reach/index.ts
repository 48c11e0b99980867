export { endUses } from './batch.ts';
export { connectorUses } from './connectors.ts';
export { transformReads } from './jobs.ts';
export { pipelineUses, usesOf } from './kinds.ts';
export { requireUses } from './require.ts';
export { reading } from './use.ts';
