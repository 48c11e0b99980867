import { AsyncLocalStorage } from 'node:async_hooks';
import type { CommonSpec, ResourceKind } from '../../contract/resource.ts';
import type { Feature, Platform } from '../../platform/feature.ts';
import type { Handlers } from '../../platform/http/handlers.ts';
import { wholeList } from '../../platform/listing.ts';
import { Applier } from './apply.ts';
import { exportResources } from './export.ts';
import { guardedLookup, type Guard } from './guard.ts';
import { resourceHandlers } from './handlers.ts';
import type { KindRules, Lookup } from './kind-rules.ts';
import { isRead, keyOf, usersByKey } from './made.ts';
import type { Maker } from './making.ts';
import { remakeLoop } from './remake-loop.ts';
import { ResourceSet, type Neighbours, type StoredChange } from './resource-set.ts';
import { ResourceStore } from './store.ts';

/** That of the request in progress. It is not a field: on Node 20, every one that was ever used slows each promise of the process. */
const guards = new AsyncLocalStorage<Guard>();

/** The one mechanism behind every kind: routes, validation, revisions, ETags, secrets, apply and export. */
export class Resources {
  readonly #platform: Platform;
  readonly #sets: ResourceSet[] = [];
  readonly #neighbours: Neighbours = {
    find: async <T extends CommonSpec>(kind: ResourceKind, name: string) =>
      (await this.#setOf(kind)?.findAny(name))?.spec as T | undefined,
    shown: async <T extends CommonSpec>(kind: ResourceKind, name: string) =>
      (await this.#setOf(kind)?.findAny(name))?.masked as T | undefined,
    all: async <T extends CommonSpec>(kind: ResourceKind) =>
      ((await this.#setOf(kind)?.all()) ?? []).map(({ masked }) => masked as T),
    dependents: (kind, name) => this.#dependents(kind, name),
    guard: () => guards.getStore(),
    makers: [],
    listeners: [],
  };

  constructor(platform: Platform) {
    this.#platform = platform;
  }

  /** Sees what is stored. */
  get lookup(): Lookup {
    return this.#neighbours;
  }

  /** Like `lookup`, for a rendering whose result the caller gets. */
  get callerLookup(): Lookup {
    return guardedLookup(this.#neighbours, guards.getStore());
  }

  /** Puts every write, deletion and rendering that `work` leads to before the guard. */
  guarded<T>(guard: Guard, work: () => T): T {
    return guards.run(guard, work);
  }

  /** Throws for a kind that is not registered. */
  setOf(kind: ResourceKind): ResourceSet {
    const set = this.#setOf(kind);
    if (!set) throw new Error(`The kind ${kind.kind} is not registered.`);
    return set;
  }

  /** Register a kind after the kinds that it needs. */
  register<S extends CommonSpec, V, C = undefined>(rules: KindRules<S, V, C>): ResourceSet<S, V, C> {
    const set = new ResourceSet(this.#platform, rules, this.#neighbours);
    this.#sets.push(set as unknown as ResourceSet);
    return set;
  }

  /** Makers run in the order that they are added in, each on what the one before made. */
  addMaker(maker: Maker): void {
    this.#neighbours.makers.push({
      by: maker.by,
      field: maker.field,
      reads: () => maker.reads(),
      applies: (kind, document) => maker.applies(kind, document),
      make: (kind, document, lookup, secret) =>
        maker.make(kind, document, guardedLookup(lookup, guards.getStore()), secret),
    });
  }

  /** The listener runs right after each stored write or deletion, in its async context. Orders such as a pause are neither. */
  onChange(listener: (change: StoredChange) => void): void {
    this.#neighbours.listeners.push(listener);
  }

  /** Gives what was rendered from each resource of a kind; for a template, through those that include it too. */
  async madeFrom(kind: ResourceKind): Promise<(name: string) => { kind: ResourceKind; name: string }[]> {
    const users = isRead(this.#neighbours.makers, kind) ? await usersByKey(this.#sets) : undefined;
    return (name) =>
      users
        ?.get(keyOf(kind, name))
        ?.map(({ set, resource }) => ({ kind: set.rules.kind, name: resource.name })) ?? [];
  }

  /** Call it once every kind is registered. */
  feature(): Feature {
    const applier = new Applier(this.#sets, this.#platform.validator, this.#neighbours);
    const handlers: Handlers = {
      'resources.apply': async ({ body, caller }) => wholeList(await applier.apply(body, caller)),
      'resources.export': async ({ query }) => wholeList(await exportResources(this.#sets, query)),
    };
    for (const set of this.#sets) Object.assign(handlers, resourceHandlers(set, applier, this.#platform));
    return {
      prepare: () => ResourceStore.prepare(this.#platform),
      handlers,
      loops: [remakeLoop(this.#platform, this.#sets)],
    };
  }

  #setOf(kind: ResourceKind): ResourceSet | undefined {
    return this.#sets.find(({ rules }) => rules.kind === kind);
  }

  async #dependents(needed: ResourceKind, name: string): Promise<{ kind: ResourceKind; name: string }[]> {
    const dependents = (await this.madeFrom(needed))(name);
    const later = this.#sets.slice(this.#sets.findIndex(({ rules }) => rules.kind === needed));
    for (const set of later.filter(({ rules }) => 'needs' in rules)) {
      for (const resource of await set.stored()) {
        const needsIt = set.rules.needs!(resource.masked).some(
          (need) => need.kind === needed && need.name === name,
        );
        if (needsIt && set.rules.isDeclared?.(resource) !== false)
          dependents.push({ kind: set.rules.kind, name: resource.name });
      }
    }
    return dependents;
  }
}
