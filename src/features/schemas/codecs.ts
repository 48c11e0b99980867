import { LRUCache } from 'lru-cache';
import type { RegistryClient, SchemaSource } from '../../adapters/registry/index.ts';
import { hasCode, HeddleError, invalidField, messageOf } from '../../platform/errors.ts';
import type { Codec, SchemaText } from './formats/format.ts';
import { codecOf } from './formats/index.ts';

const MAX_CACHED = 500;
/** An id means one schema for ever, unless the registry is emptied or restored. */
const KEEP_MS = 5 * 60_000;
/** Spares a page of records from asking for one unknown id, or waiting for one dead registry, once for each. */
const KEEP_FAILURE_MS = 3000;
const MAX_IMPORTS = 500;

/** The compiled schemas of one registry. */
export class Codecs {
  readonly #client: RegistryClient;
  readonly #byId = new LRUCache<number, Promise<Codec>>({ max: MAX_CACHED, ttl: KEEP_MS });
  /** Serves while the registry cannot be asked. */
  readonly #lastKnown = new LRUCache<number, Codec>({ max: MAX_CACHED });
  #outage: { error: HeddleError; until: number } | undefined;

  constructor(client: RegistryClient) {
    this.#client = client;
  }

  /** Throws `not_found` for an unknown id, and `invalid` for a schema that cannot be compiled. */
  byId(schemaId: number): Promise<Codec> {
    const cached = this.#byId.get(schemaId);
    if (cached) return cached;
    const codec: Promise<Codec> = this.#load(schemaId).catch((error: unknown) => {
      const known = hasCode(error, 'not_found') ? undefined : this.#lastKnown.get(schemaId);
      if (known) return known;
      this.#byId.delete(schemaId);
      this.#byId.set(schemaId, codec, { ttl: KEEP_FAILURE_MS });
      throw error;
    });
    this.#byId.set(schemaId, codec);
    return codec;
  }

  /** For an id that the registry has just given, whatever it said of that id before. */
  async ofRegistered(schemaId: number): Promise<Codec> {
    return this.byId(schemaId).catch(() => {
      this.#byId.delete(schemaId);
      this.#outage = undefined;
      return this.byId(schemaId);
    });
  }

  /** Throws `invalid` unless the text is a schema whose references all exist. */
  async check(source: SchemaSource): Promise<void> {
    await this.#compile(0, source);
  }

  /** The schemas that it refers to, each before those that need it. */
  imports(source: SchemaSource): Promise<SchemaText['imports']> {
    return this.#imports(source, new Set());
  }

  async #load(schemaId: number): Promise<Codec> {
    if (this.#outage && performance.now() < this.#outage.until) throw this.#outage.error;
    try {
      const source = await this.#client.schema(schemaId);
      if (!source) throw new HeddleError('not_found', `The registry has no schema with the id ${schemaId}.`);
      const codec = await this.#compile(schemaId, source);
      this.#lastKnown.set(schemaId, codec);
      return codec;
    } catch (error) {
      if (hasCode(error, 'unavailable')) this.#outage = { error, until: performance.now() + KEEP_FAILURE_MS };
      if (!hasCode(error, 'invalid')) throw error;
      throw new HeddleError('invalid', `Heddle cannot use schema ${schemaId}: ${messageOf(error)}`);
    }
  }

  async #compile(schemaId: number, source: SchemaSource): Promise<Codec> {
    const imports = await this.imports(source);
    try {
      return codecOf(source.type, schemaId, { schema: source.schema, imports });
    } catch (error) {
      throw invalidField('/schema', `cannot be read as ${source.type}: ${messageOf(error)}`);
    }
  }

  async #imports({ references }: SchemaSource, seen: Set<string>): Promise<SchemaText['imports']> {
    const imports: SchemaText['imports'] = [];
    for (const reference of references) {
      const { name, subject, version } = reference;
      if (seen.has(name)) continue;
      if (seen.add(name).size > MAX_IMPORTS)
        throw invalidField('/references', `lead to over ${MAX_IMPORTS} schemas`);
      const source = await this.#client.referenced(reference);
      if (!source)
        throw invalidField('/references', `name version ${version} of "${subject}", which does not exist`);
      imports.push(...(await this.#imports(source, seen)), { name, schema: source.schema });
    }
    return imports;
  }
}
