import { createHash } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Platform } from '../../platform/feature.ts';
import type { Loop, Pass, Tenure } from '../../platform/loop.ts';
import { RUNNER_LOOP } from '../instances/index.ts';
import { execute, type RunnerParts } from './attempt.ts';
import { claimNext } from './claim.ts';
import type { RunnerStore } from './store.ts';

/** This process's runners for one runtime. Of two processes with one name, the second stands by. */
export class Pool {
  readonly #platform: Platform;
  readonly #parts: RunnerParts;
  readonly #store: RunnerStore;
  readonly #runtime: string;
  readonly #busy = new Map<string, Promise<void>>();

  constructor(platform: Platform, parts: RunnerParts, store: RunnerStore, runtime: string) {
    this.#platform = platform;
    this.#parts = parts;
    this.#store = store;
    this.#runtime = runtime;
  }

  loop(): Loop {
    const { runners, runnerName, pollSeconds } = this.#platform.config;
    return {
      name: RUNNER_LOOP,
      everySeconds: Math.min(pollSeconds, 1),
      keys: async () => (runners > 0 ? [`${this.#runtime}.${runnerName}`] : []),
      begin: (tenure) => this.#begin(tenure),
    };
  }

  /** Once the loop has stopped: waits until every execution has handed its instance back. */
  async drain(): Promise<void> {
    await Promise.all(this.#busy.values());
  }

  #begin({ key: pool, signal }: Tenure): Pass {
    const { config, clock, db, log } = this.#platform;
    const runtime = this.#runtime;
    const names = Array.from({ length: config.runners }, (_, index) => `${pool}.${index + 1}`);
    const folder = createHash('sha256').update(`${db.databaseName}/${pool}`).digest('hex').slice(0, 12);
    const scratchRoot = join(config.dataDir, 'scratch', folder);
    let enrolled = false;

    return async () => {
      if (!enrolled) {
        await this.drain();
        await rm(scratchRoot, { recursive: true, force: true });
        await this.#store.enrol(names, { pool, runtime, host: config.runnerName, seenDate: clock.now() });
        enrolled = true;
      }
      const switchedOff = (await this.#store.all(pool))
        .filter(({ enabled }) => !enabled)
        .map(({ _id }) => _id);
      for (const name of names) {
        if (signal.aborted || this.#busy.has(name) || switchedOff.includes(name)) continue;
        const claimed = await claimNext(this.#parts, runtime, name, clock.now());
        if (!claimed) return;
        const done = execute(this.#platform, this.#parts, claimed, { scratchRoot, signal })
          .catch((err: unknown) =>
            log.warn({ err, task: claimed.task.name }, 'the end of an execution could not be recorded'),
          )
          .finally(() => {
            this.#busy.delete(name);
            this.#parts.instances.wakeRunners();
          });
        this.#busy.set(name, done);
      }
    };
  }
}
