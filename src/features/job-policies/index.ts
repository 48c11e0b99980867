export { autoRestart } from './auto-restart.ts';
export { pauseAtMaxBadRows } from './max-bad-rows.ts';
