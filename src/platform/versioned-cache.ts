import type { Collection, Document, Filter, WithId } from 'mongodb';

/**
 * Keeps what was made of documents whose `version` changes with every write. Each read asks MongoDB for the versions
 * and fetches only what differs, so it is as current as a plain one. Callers share the values, and must not change them.
 */
export class VersionedCache<D extends Document & { version: unknown }, T> {
  readonly #documents: Collection<D>;
  readonly #make: (document: WithId<D>) => T;
  readonly #projection: Document | undefined;
  #held = new Map<string, { version: unknown; value: T }>();

  constructor(documents: Collection<D>, make: (document: WithId<D>) => T, projection?: Document) {
    this.#documents = documents;
    this.#make = make;
    this.#projection = projection;
  }

  /** Always give the same filter: what it does not match is forgotten. */
  async read(filter: Filter<D>): Promise<T[]> {
    const batchSize = 10_000;
    const current = await this.#documents.find(filter, { projection: { version: 1 }, batchSize }).toArray();
    const held = new Map<string, { version: unknown; value: T }>();
    const stale = current.filter(({ _id, version }) => {
      const entry = this.#held.get(String(_id));
      const isCurrent = entry !== undefined && entry.version === version;
      if (isCurrent) held.set(String(_id), entry);
      return !isCurrent;
    });
    if (stale.length > 0) {
      const changed = { _id: { $in: stale.map(({ _id }) => _id) } } as Filter<D>;
      for (const document of await this.#documents
        .find(changed, { projection: this.#projection, batchSize })
        .toArray())
        held.set(String(document._id), { version: document.version, value: this.#make(document) });
    }
    this.#held = held;
    return [...held.values()].map(({ value }) => value);
  }
}
