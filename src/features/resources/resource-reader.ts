import type { CommonSpec } from '../../contract/resource.ts';
import { notFound } from '../../platform/errors.ts';
import type { Platform } from '../../platform/feature.ts';
import { Derived, type Derivation } from './derived.ts';
import type { KindRules, Resource } from './kind-rules.ts';
import { byName, ResourceStore, type StoredRevision } from './store.ts';
import { builtInResource } from './unstored.ts';

/** Finds and shows the resources of one kind: those that are stored, derived from another kind, or built in. */
export class ResourceReader<S extends CommonSpec, V, C> {
  readonly rules: KindRules<S, V, C>;
  protected readonly store: ResourceStore<S, C>;
  #derived: Derived<S, C> | undefined;

  constructor(platform: Platform, rules: KindRules<S, V, C>) {
    this.rules = rules;
    this.store = new ResourceStore(platform, rules.kind.kind);
  }

  /** From now on, `find`, `findById` and `all` also give those that are derived. */
  derive<O extends CommonSpec>(derivation: Derivation<O, S, C>): void {
    this.#derived = new Derived(derivation);
  }

  async find(name: string): Promise<Resource<S, C> | undefined> {
    return (await this.store.find({ name })) ?? this.#derived?.find(name);
  }

  findByClaim(claim: string): Promise<Resource<S, C> | undefined> {
    return this.store.find({ claim });
  }

  /** Finds a tombstone too. */
  async findById(id: string): Promise<Resource<S, C> | undefined> {
    return (await this.store.findById(id)) ?? this.#derived?.findById(id);
  }

  /** Whether a deleted resource with this claim is still being cleaned up. */
  isLeaving(claim: string): Promise<boolean> {
    return this.store.isLeaving(claim);
  }

  /** Throws `not_found`. */
  async get(name: string): Promise<Resource<S, C>> {
    const resource = await this.find(name);
    if (!resource) throw notFound(this.rules.kind.noun, name);
    return resource;
  }

  /** In order of name. */
  async all(options?: { tombstones: boolean }): Promise<Resource<S, C>[]> {
    const [stored, derived = []] = await Promise.all([this.store.all(options), this.#derived?.all(options)]);
    return derived.length === 0 ? stored : [...stored, ...derived].sort(byName);
  }

  /** Like `all`, without those that are derived. */
  stored(): Promise<Resource<S, C>[]> {
    return this.store.all();
  }

  /** Finds what is built in too. */
  async findAny(name: string): Promise<Resource<S, C> | undefined> {
    return (await this.find(name)) ?? this.builtIn().find((resource) => resource.name === name);
  }

  async getAny(name: string): Promise<Resource<S, C>> {
    return (await this.findAny(name)) ?? this.get(name);
  }

  builtIn(): Resource<S, C>[] {
    return this.rules.builtIn?.().map((spec) => builtInResource<S, C>(spec)) ?? [];
  }

  async present(resources: Resource<S, C>[], brief = false): Promise<V[]> {
    return (
      this.rules.present?.(resources, brief) ??
      resources.map(({ masked, common }) => ({ ...masked, ...common }) as V)
    );
  }

  async view(resource: Resource<S, C>): Promise<V> {
    return (await this.present([resource]))[0]!;
  }

  revisions(id: string, range: { from: number; to: number } | { since: Date }): Promise<StoredRevision<S>[]> {
    return this.store.revisions(id, range);
  }
}
