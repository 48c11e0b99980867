import { LRUCache } from 'lru-cache';
import type { Clock } from '../../platform/clock.ts';
import { HeddleError } from '../../platform/errors.ts';
import { hashOf } from './credentials.ts';

const MAX_ATTEMPTS = 10;
const WINDOW_MS = 60_000;
const MAX_ADDRESSES = 10_000;

/** Limits the wrong guesses of each address. One guess counts once, so a script with a stale token locks no one out. */
export class Attempts {
  readonly #clock: Clock;
  readonly #windows = new LRUCache<string, { end: number; guesses: Set<string> }>({ max: MAX_ADDRESSES });

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  /** Throws `too_many_requests`. Call it before looking at a guess, or a right one would stand out. */
  require(address: string): void {
    const window = this.#windows.get(address);
    const left = (window?.end ?? 0) - this.#clock.now().getTime();
    if (left <= 0 || window!.guesses.size < MAX_ATTEMPTS) return;
    throw new HeddleError(
      'too_many_requests',
      `${MAX_ATTEMPTS} attempts to sign in failed within a minute.`,
      {
        hint: `Try again in ${Math.ceil(left / 1000)} s.`,
      },
    );
  }

  failed(address: string, guess: string): void {
    const now = this.#clock.now().getTime();
    let window = this.#windows.get(address);
    if (!window || window.end <= now) window = { end: now + WINDOW_MS, guesses: new Set() };
    if (window.guesses.size < MAX_ATTEMPTS) window.guesses.add(hashOf(guess));
    this.#windows.set(address, window);
  }
}
