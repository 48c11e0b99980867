export { findingOf, isOutage, tableNamedIn } from './evidence.ts';
export { RejectedRows } from './rejected-rows.ts';
