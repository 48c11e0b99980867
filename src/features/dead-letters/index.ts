export { DeadLetters } from './dead-letters.ts';
export { letterId } from './sighting.ts';
