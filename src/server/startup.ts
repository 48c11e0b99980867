import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode, HeddleError, messageOf } from '../platform/errors.ts';
import type { Feature, Platform } from '../platform/feature.ts';
import { isMongoDown } from '../platform/mongo.ts';

const RETRY_MS = 1000;

/** Prepares the database, waiting for as long as it is out of reach. */
export class Startup {
  readonly #platform: Platform;
  readonly #features: Feature[];
  #obstacle: HeddleError | null = new HeddleError('unavailable', 'Heddle is starting.');

  constructor(platform: Platform, features: Feature[]) {
    this.#platform = platform;
    this.#features = features;
  }

  require(): void {
    const obstacle = this.#obstacle ?? this.#platform.membership.obstacle;
    if (obstacle) throw obstacle;
  }

  /** False if it is worth trying again. Throws what waiting will not cure, such as a wrong key or password. */
  async attempt(): Promise<boolean> {
    const { db, membership, log } = this.#platform;
    try {
      await db.client.connect();
      await membership.join();
      for (const feature of this.#features) await feature.prepare?.();
      this.#obstacle = null;
      return true;
    } catch (error) {
      if (!isMongoDown(error) && !hasCode(error, 'unavailable')) {
        throw error instanceof HeddleError
          ? error
          : new HeddleError('unavailable', `MongoDB cannot be used: ${messageOf(error)}`);
      }
      const obstacle =
        error instanceof HeddleError
          ? error
          : new HeddleError('unavailable', `MongoDB cannot be reached: ${messageOf(error)}`);
      if (obstacle.message !== this.#obstacle?.message)
        log.warn({ err: obstacle }, 'waiting for the database');
      this.#obstacle = obstacle;
      return false;
    }
  }

  /** Rejects when the signal aborts. */
  async keepTrying(signal: AbortSignal): Promise<void> {
    do await sleep(RETRY_MS, undefined, { signal });
    while (!(await this.attempt()));
    signal.throwIfAborted();
  }
}
