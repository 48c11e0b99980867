const REST_FACTOR = 5;
const MAX_REST_MS = 30_000;

/** After a failure, fails at once for a few times as long as the failure took. A server that hangs then slows few sweeps. */
export class Breaker {
  #failure: { error: unknown; until: number } | undefined;

  async attempt<T>(work: () => Promise<T>): Promise<T> {
    const started = performance.now();
    if (this.#failure && started < this.#failure.until) throw this.#failure.error;
    try {
      return await work();
    } catch (error) {
      const now = performance.now();
      this.#failure = { error, until: now + Math.min(MAX_REST_MS, (now - started) * REST_FACTOR) };
      throw error;
    }
  }
}
