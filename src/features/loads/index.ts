export * from './ends.ts';
export * from './instants.ts';
export type * from './load.ts';
