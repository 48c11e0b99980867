export { progressHandlers } from './handlers.ts';
export { Progress, type Course } from './progress.ts';
export type { Gain } from './state.ts';
export { NumberStore } from './number-store.ts';
