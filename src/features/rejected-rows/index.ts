export { RejectedRows } from './rejected-rows.ts';
