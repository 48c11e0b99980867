export { KafkaCluster } from './cluster.ts';
export { KafkaError } from './errors.ts';
export type { GroupLeader } from './group-leader.ts';
export type * from './types.ts';
