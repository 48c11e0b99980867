import { AsyncLocalStorage } from 'node:async_hooks';
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import cron, { type ScheduledTask } from 'node-cron';
import type { PendingChange } from '../contract/upkeep.ts';
import { withDeadline } from './deadline.ts';
import type { Lease, Leases } from './lease.ts';
import type { Logger } from './log.ts';
import type { Membership } from './membership.ts';
import { isMongoDown } from './mongo.ts';

/** Its multiples are evenly spread, however many are taken. */
const GOLDEN_RATIO = 0.618034;
/** A timer may fire a little early, which must not make the same moment due twice. */
const TIMER_SLACK_MS = 5;
const PASS_LIMIT_MS = 10 * 60_000;
const STOP_LIMIT_MS = 5000;

/** One server's unbroken hold on one key of a loop. */
export interface Tenure {
  key: string;
  fence: number;
  /** Aborts when the hold ends. */
  signal: AbortSignal;
}

export type Pass = (signal: AbortSignal) => Promise<void>;

export interface Loop {
  name: string;
  /** From the start of one pass to the start of the next. */
  everySeconds: number;
  /** Each key has a lease and passes of its own, so that a slow one delays no other. One empty key if left out. */
  keys?: () => Promise<string[]>;
  /** It changes nothing outside MongoDB. Only such loops run while a restored database is on hold. */
  passive?: true;
  /** Its keys are spread over the servers, and move when one joins. For work that is heavy, and cheap to hand over. */
  shared?: true;
  /** What it would change now, for the admin who is to release a hold. It must change nothing itself. */
  pending?(signal: AbortSignal): Promise<PendingChange[]>;
  /** Called each time this server gets a key. What its closure remembers is safe, as no other server runs that key meanwhile. */
  begin(tenure: Tenure): Pass;
}

interface Worker {
  stop: AbortController;
  rest: AbortController;
  done: Promise<void>;
}

/** Runs background loops. A pass that throws is logged and tried again; passes of one key never overlap. */
export class Loops {
  readonly #leases: Leases;
  readonly #log: Logger;
  readonly #membership: Membership;
  readonly #phases = new Map<number, number>();
  readonly #workers = new Map<string, Map<string, Worker>>();
  /** A loop that a request wakes must not go on as that request's caller. */
  readonly #detached = AsyncLocalStorage.snapshot();
  #loops: Loop[] = [];
  #ticking = false;
  #timer: ScheduledTask | undefined;

  constructor(leases: Leases, membership: Membership, log: Logger) {
    this.#leases = leases;
    this.#membership = membership;
    this.#log = log;
  }

  start(loops: Loop[]): void {
    this.#loops = loops;
    for (const { name } of loops) this.#workers.set(name, new Map());
    this.#timer = cron.schedule('*/2 * * * * *', () => void this.#tick(), {
      timezone: 'UTC',
      suppressMissedWarning: true,
    });
    this.#superviseAll();
  }

  /** The loops that do not run while the database is on hold. */
  waiting(): Loop[] {
    return this.#loops.filter(({ passive }) => !passive);
  }

  /** Asks for a pass now, or right after the one in progress. On a server without the lease it does nothing. */
  wake(name: string, key = ''): void {
    const worker = this.#workers.get(name)?.get(key);
    const loop = this.#loops.find((candidate) => candidate.name === name);
    if (worker) worker.rest.abort();
    else if (loop) void this.#detached(() => this.#supervise(loop));
  }

  /** Like `wake`, for the keys that this server holds. It costs nothing if there are none. */
  wakeAll(name: string): void {
    for (const worker of this.#workers.get(name)?.values() ?? []) worker.rest.abort();
  }

  /** The keys of a loop that some server holds. */
  heldKeys(name: string): Promise<string[]> {
    return this.#leases.held(`loop/${name}/`);
  }

  async stop(): Promise<void> {
    this.#loops = [];
    await this.#timer?.destroy();
    const workers = [...this.#workers.values()].flatMap((byKey) => [...byKey.values()]);
    for (const worker of workers) worker.stop.abort();
    await Promise.all(workers.map((worker) => worker.done));
    await this.#membership.leave();
  }

  async #tick(): Promise<void> {
    if (this.#ticking) return;
    this.#ticking = true;
    const shared = this.#loops.filter((loop) => loop.shared).map(({ name }) => name);
    await this.#membership
      .refresh(shared)
      .catch((error: unknown) => this.#report(error, { name: 'membership' }));
    this.#ticking = false;
    this.#superviseAll();
  }

  #superviseAll(): void {
    for (const loop of this.#loops) void this.#supervise(loop);
  }

  /** The keys that this server should be running. */
  async #keysOf(loop: Loop): Promise<string[]> {
    const membership = this.#membership;
    if (membership.obstacle || (membership.hold && !loop.passive)) return [];
    const keys = (await loop.keys?.()) ?? [''];
    return loop.shared ? keys.filter((key) => membership.isChosen(loop.name, key)) : keys;
  }

  async #supervise(loop: Loop): Promise<void> {
    const keys = await this.#keysOf(loop).catch((error: unknown) => this.#report(error, loop));
    const workers = this.#workers.get(loop.name);
    if (!keys || !workers || !this.#loops.includes(loop)) return;
    for (const [key, worker] of workers) if (!keys.includes(key)) worker.stop.abort();
    for (const key of keys.filter((candidate) => !workers.has(candidate))) {
      const worker: Worker = {
        stop: new AbortController(),
        rest: new AbortController(),
        done: Promise.resolve(),
      };
      workers.set(key, worker);
      worker.done = this.#work(loop, key, worker)
        .catch((error: unknown) => this.#report(error, loop, key))
        .finally(() => workers.delete(key));
    }
  }

  async #work(loop: Loop, key: string, worker: Worker): Promise<void> {
    const lease = await this.#leases.take(`loop/${loop.name}/${key}`);
    if (!lease) return;
    const ended = AbortSignal.any([lease.signal, worker.stop.signal]);
    setMaxListeners(0, ended);
    ended.addEventListener('abort', () => worker.rest.abort());
    const abandoned = new Promise<void>((resolve) => {
      ended.addEventListener('abort', () => setTimeout(resolve, STOP_LIMIT_MS).unref());
    });
    try {
      await Promise.race([this.#repeat(loop, key, worker, { ...lease, signal: ended }), abandoned]);
    } finally {
      await lease.release();
    }
  }

  async #repeat(loop: Loop, key: string, worker: Worker, { fence, signal }: Lease): Promise<void> {
    const pass = loop.begin({ key, fence, signal });
    const period = loop.everySeconds * 1000;
    const phase = this.#nextPhase(period);
    while (!signal.aborted) {
      const due = (Math.floor((performance.now() + TIMER_SLACK_MS - phase) / period) + 1) * period + phase;
      worker.rest = new AbortController();
      await withDeadline(signal, PASS_LIMIT_MS, pass).catch((error: unknown) => {
        if (!signal.aborted) this.#report(error, loop, key);
      });
      await sleep(Math.max(0, due - performance.now()), undefined, { signal: worker.rest.signal }).catch(
        () => {},
      );
    }
  }

  /** Loops of one period each get their own moment in it, or they would always run at once and slow each other. */
  #nextPhase(period: number): number {
    const count = this.#phases.get(period) ?? 0;
    this.#phases.set(period, count + 1);
    return ((count * GOLDEN_RATIO) % 1) * period;
  }

  /** An outage of MongoDB fails every loop at once, and shows in /readyz and /status. */
  #report(err: unknown, loop: Pick<Loop, 'name'>, key?: string): undefined {
    this.#log[isMongoDown(err) ? 'debug' : 'error'](
      { err, loop: loop.name, key },
      'a background pass failed',
    );
  }
}
