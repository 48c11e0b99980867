export { FlinkClient, FlinkError, hasEnded, ifRefused } from './client.ts';
export type * from './types.ts';
