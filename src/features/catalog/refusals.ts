const RETRY_MS = 10 * 60_000;

/** The topics that Heddle may not read. Each refusal is a line in the broker's log, so they are left alone for a while. */
export class Refusals {
  readonly #until = new Map<string, number>();

  note(topic: string, error: string | null, now: number): void {
    if (error === 'TOPIC_AUTHORIZATION_FAILED') this.#until.set(topic, now + RETRY_MS);
  }

  has(topic: string): boolean {
    return this.#until.has(topic);
  }

  expire(now: number): void {
    for (const [topic, until] of this.#until) if (until <= now) this.#until.delete(topic);
  }
}
