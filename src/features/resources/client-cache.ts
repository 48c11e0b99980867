import type { Resource } from './kind-rules.ts';

/** Keeps one client for each resource, and makes a new one when the resource has a new revision. */
export class ClientCache<T> {
  readonly #clients = new Map<string, { edition: string; client: T }>();
  readonly #dispose: ((client: T) => Promise<void>) | undefined;

  constructor(dispose?: (client: T) => Promise<void>) {
    this.#dispose = dispose;
  }

  get({ id, name, revision }: Pick<Resource, 'id' | 'name' | 'revision'>, make: () => T): T {
    const edition = `${id}/${revision}`;
    const cached = this.#clients.get(name);
    if (cached?.edition === edition) return cached.client;
    void this.drop(name);
    const client = make();
    this.#clients.set(name, { edition, client });
    return client;
  }

  async drop(name: string): Promise<void> {
    const cached = this.#clients.get(name);
    this.#clients.delete(name);
    if (cached) await this.#dispose?.(cached.client);
  }

  async close(): Promise<void> {
    await Promise.all([...this.#clients.keys()].map((name) => this.drop(name)));
  }
}
