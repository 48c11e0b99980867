export type { LookUp } from './look-ups.ts';
export { bodyDestinations, bodyNeeds, checkBody } from './body-rules.ts';
export { Templates } from './templates.ts';
