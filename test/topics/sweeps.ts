import { expect } from 'vitest';
import type { Clock } from '../../src/platform/clock.ts';
import type { TestHeddle } from '../support/heddle.ts';

/** Runs with the real clock, and can be put forward. */
export class MovableClock implements Clock {
  #aheadMs = 0;

  now(): Date {
    return new Date(Date.now() + this.#aheadMs);
  }

  advance(ms: number): void {
    this.#aheadMs += ms;
  }
}

/** Waits until this many more sweeps have ended. The second is sure to have begun after the call. */
export async function sweeps({ api }: TestHeddle, count: number): Promise<void> {
  const observed = async () => (await api.call('topics.cluster')).observedDate;
  for (let left = count; left > 0; left--) {
    const before = await observed();
    await expect.poll(observed).not.toBe(before);
  }
}
