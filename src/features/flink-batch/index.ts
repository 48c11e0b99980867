export { checkFlinkTask } from './check.ts';
