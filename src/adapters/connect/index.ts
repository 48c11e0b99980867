export { ConnectClient, ConnectError, ifRefused, unaddressable } from './client.ts';
export { ERROR_HEADER_PREFIX, PROBE_PREFIX, readDeadLetter } from './dead-letter-headers.ts';
export { MetricsAgent } from './metrics-agent.ts';
export type { TaskCounters, WorkerCounters } from './task-counters.ts';
export type * from './types.ts';
