export { DeadLetters } from './dead-letters.ts';
export type { Tally } from './letter-store.ts';
export { letterId } from './sighting.ts';
export { sourceAt, type LetterSource } from './source.ts';
