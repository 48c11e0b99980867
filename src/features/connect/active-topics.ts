import type { ConnectClient } from '../../adapters/connect/index.ts';

const NEW_PER_SWEEP = 20;
const KNOWN_PER_SWEEP = 4;

/** The topics that connectors have used. Connect has no bulk call for them, so each sweep asks for the new and a few of the rest. */
export class ActiveTopics {
  readonly #client: ConnectClient;
  /** The one asked longest ago comes first. */
  readonly #topics = new Map<string, string[]>();

  constructor(client: ConnectClient) {
    this.#client = client;
  }

  of(connector: string): string[] {
    return this.#topics.get(connector) ?? [];
  }

  async refresh(connectors: string[], signal: AbortSignal): Promise<void> {
    const wanted = new Set(connectors);
    for (const connector of this.#topics.keys()) if (!wanted.has(connector)) this.#topics.delete(connector);
    const unknown = connectors.filter((connector) => !this.#topics.has(connector));
    const due = [...unknown.slice(0, NEW_PER_SWEEP), ...[...this.#topics.keys()].slice(0, KNOWN_PER_SWEEP)];
    await Promise.all(
      due.map(async (connector) => {
        // A worker may have topic tracking switched off.
        const topics = await this.#client.activeTopics(connector, signal).catch(() => this.of(connector));
        this.#topics.delete(connector);
        this.#topics.set(connector, topics.toSorted());
      }),
    );
  }
}
