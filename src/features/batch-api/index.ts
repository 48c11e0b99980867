export { batchHandlers } from './handlers.ts';
export { batchMetrics } from './metrics.ts';
export { taskViews } from './task-views.ts';
