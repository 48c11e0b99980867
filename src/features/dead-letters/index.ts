export { DeadLetters } from './dead-letters.ts';
export { offsetsOf } from './scan.ts';
export { letterId } from './sighting.ts';
