export { Actions } from './actions.ts';
export { badRowsFile } from './bad-rows-file.ts';
export { Executions, timeoutOf, type ExecutionParts } from './executions.ts';
export { KEEPER_LOOP, keeperLoop } from './keeper.ts';
export type { Outcome } from './next-step.ts';
export { Steps } from './steps.ts';
