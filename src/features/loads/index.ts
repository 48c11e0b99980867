export * from './ends.ts';
export type * from './load.ts';
