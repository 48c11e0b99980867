export { KafkaCluster, partitionOfKey } from './cluster.ts';
export { KafkaError } from './errors.ts';
export type { GroupLeader } from './group-leader.ts';
export { sizeOf } from './record-batches.ts';
export type { Transaction } from './transaction.ts';
export type * from './types.ts';
