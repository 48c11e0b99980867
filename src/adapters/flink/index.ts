export { FlinkClient, FlinkError } from './client.ts';
export type * from './types.ts';
