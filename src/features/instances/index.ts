export { batchRunId, type BatchRecord } from './batch-store.ts';
export {
  AT_REST,
  ending,
  instanceView,
  newInstance,
  placementOf,
  summaryOf,
  type Instance,
} from './instance.ts';
export { Instances, RUNNER_LOOP, SCHEDULER_LOOP } from './instances.ts';
export type { Occupant } from './queue-store.ts';
export { Requests } from './requests.ts';
