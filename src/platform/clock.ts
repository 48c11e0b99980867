export interface Clock {
  now(): Date;
  /** The time as ISO text, from a clock that is finer than a millisecond. */
  fine?(): string;
}

export const systemClock: Clock = { now: () => new Date() };
