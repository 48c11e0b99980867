export { checkFlinkTask } from './check.ts';
export { flinkLoad } from './load.ts';
