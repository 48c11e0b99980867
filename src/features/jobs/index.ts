export type { Swept } from './engine-sweeper.ts';
export { jobHandlers } from './handlers.ts';
export type * from './job-engine.ts';
export {
  asText,
  claimOf,
  connectorOf,
  deadLetterTopicFor,
  ENGINE_LOOP,
  engineOf,
  kafkaName,
  type JobResource,
  type TextConfig,
} from './job.ts';
export { Jobs } from './jobs.ts';
export { finishOwned, isAsWanted, storeOwned, type OwnedJob } from './owned.ts';
export { rootCause } from './root-cause.ts';
export { freeIdentity } from './drift.ts';
