import type { AuditEntry } from '../../contract/audit.ts';
import type { Logger } from '../../platform/log.ts';

const DELAY_MS = 500;
const MAX_WAITING = 10_000;

/** Entries on their way to MongoDB. They wait out an outage, and one that cannot be stored goes to the log. */
export class Backlog {
  readonly #save: (entries: AuditEntry[]) => Promise<void>;
  readonly #log: Logger;
  readonly #waiting = new Map<string, AuditEntry>();
  #writing = Promise.resolve();
  #timer: NodeJS.Timeout | undefined;
  #failing = false;
  #closed = false;

  constructor(save: (entries: AuditEntry[]) => Promise<void>, log: Logger) {
    this.#save = save;
    this.#log = log;
  }

  get size(): number {
    return this.#waiting.size;
  }

  /** Each replaces the waiting entry with its id, and is stored shortly. */
  put(entries: AuditEntry[]): void {
    for (const entry of entries) {
      const full = this.#failing && this.size >= MAX_WAITING && !this.#waiting.has(entry.id);
      if (full || this.#closed) this.#giveUp(entry);
      else this.#waiting.set(entry.id, entry);
    }
    this.#schedule();
  }

  /** Stores what is waiting. It never rejects. Writes follow each other, so an older count cannot replace a newer one. */
  flush(): Promise<void> {
    // During an outage every caller would wait for the time-outs of all before it.
    return this.#failing ? Promise.resolve() : this.#enqueue();
  }

  async close(): Promise<void> {
    this.#closed = true;
    clearTimeout(this.#timer);
    await this.#enqueue();
    for (const entry of this.#waiting.values()) this.#giveUp(entry);
  }

  #schedule(): void {
    if (this.#closed || this.size === 0) return;
    this.#timer ??= setTimeout(() => {
      void this.#enqueue().then(() => {
        this.#timer = undefined;
        this.#schedule();
      });
    }, DELAY_MS);
  }

  #enqueue(): Promise<void> {
    return (this.#writing = this.#writing.then(() => this.#write()));
  }

  async #write(): Promise<void> {
    const entries = [...this.#waiting.values()];
    try {
      if (entries.length > 0) await this.#save(entries);
      for (const entry of entries) if (this.#waiting.get(entry.id) === entry) this.#waiting.delete(entry.id);
      this.#failing = false;
    } catch (error) {
      if (!this.#failing) this.#log.warn({ err: error }, 'audit entries are waiting for the database');
      this.#failing = true;
    }
  }

  #giveUp(entry: AuditEntry): void {
    this.#log.warn({ entry }, 'an audit entry could not be stored');
  }
}
