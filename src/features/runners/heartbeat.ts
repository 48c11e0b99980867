import type { Outcome } from '../executions/index.ts';
import type { Instance, Instances } from '../instances/index.ts';

export const LEASE_MS = 10_000;
const BEAT_MS = 500;

/** Why an execution was cut short. */
export class Interruption extends Error {
  readonly outcome: Outcome;

  constructor(outcome: Outcome, message: string) {
    super(message);
    this.outcome = outcome;
  }
}

/** Holds an execution's lease. Its signal aborts with an `Interruption`. */
export class Heartbeat {
  readonly #controller = new AbortController();
  readonly signal = this.#controller.signal;
  readonly #queue: Instances['queue'];
  readonly #instance: Instance;
  // Gives up a little before MongoDB would let another take over.
  readonly #lapse = setTimeout(() => this.#lose(), LEASE_MS - 1000);
  #next: NodeJS.Timeout | undefined;
  #beating = Promise.resolve();
  #committing = false;
  #stopped = false;

  constructor(queue: Instances['queue'], instance: Instance) {
    this.#queue = queue;
    this.#instance = instance;
  }

  /** `beat` gives what to write with each renewal. */
  start(beat: () => Promise<Partial<Instance>>): void {
    this.#next = setTimeout(() => {
      this.#beating = beat()
        .then((changes) => this.write(changes))
        // A failure that lasts lets the lease lapse.
        .catch(() => {})
        .finally(() => this.#stopped || this.start(beat));
    }, BEAT_MS);
  }

  /** Throws if the execution is not to go on. */
  async write(changes: Partial<Instance>): Promise<void> {
    const current = await this.#queue.renew(this.#instance, changes, LEASE_MS);
    if (!current) this.#lose();
    else if (!this.#stopped) this.#lapse.refresh();
    if (current?.canceled) this.interrupt('canceled', 'It was canceled.');
    this.signal.throwIfAborted();
  }

  /** From here on a cancel or a shutdown lets the commit finish. */
  committing(): void {
    this.#committing = true;
  }

  interrupt(outcome: Outcome, message: string): void {
    const spared = this.#committing && (outcome === 'canceled' || outcome === 'stopped');
    if (!spared) this.#controller.abort(new Interruption(outcome, message));
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    clearTimeout(this.#lapse);
    clearTimeout(this.#next);
    await this.#beating;
  }

  #lose(): void {
    this.interrupt('lost', `The runner ${this.#instance.runner} lost its lease.`);
  }
}
