export type { LookUp } from './look-ups.ts';
export { Templates } from './templates.ts';
