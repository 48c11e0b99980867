export type { RunnerParts } from './attempt.ts';
export { Runners } from './runners.ts';
