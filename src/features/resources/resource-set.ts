import { isDeepStrictEqual } from 'node:util';
import { asWritten } from '../../contract/as-written.ts';
import type { Change, CommonSpec, ResourceKind } from '../../contract/resource.ts';
import { HeddleError } from '../../platform/errors.ts';
import type { Platform } from '../../platform/feature.ts';
import { refuseDerived } from './derived.ts';
import { diffSpecs, NOTHING } from './diff.ts';
import { checkEtag } from './etag.ts';
import type { Guard } from './guard.ts';
import type { KindRules, Lookup, Resource } from './kind-rules.ts';
import type { Path } from './leaves.ts';
import { scrubbed } from './made-secrets.ts';
import { makeDocument, type Maker } from './making.ts';
import { detached } from './own-fields.ts';
import { composed, planWrite, type WritePlan } from './plan-write.ts';
import { ResourceReader } from './resource-reader.ts';
import { maskSecrets } from './secrets.ts';
import { imagined } from './unstored.ts';

const ATTEMPTS = 8;

export interface WriteOptions {
  caller: string;
  /** Shown with the revision. */
  reason?: string;
  /** Refuses to replace. */
  createOnly?: boolean;
  ifMatch?: string;
  dryRun?: boolean;
  /** Left out, the resource stays in the set that it is in. */
  applySet?: string;
  /** Sees the other resources of an apply. */
  lookup?: Lookup;
  /** Renders what is stored again. Of the document only the name counts. */
  remake?: boolean;
}

export interface Planned<S extends CommonSpec, C> extends WritePlan<S, C> {
  previous: Resource<S, C> | undefined;
}

/** A write or a deletion that was stored. */
export interface StoredChange {
  kind: string;
  name: string;
  namespace: string | null;
  action: 'create' | 'update' | 'delete';
  /** With secrets masked. */
  changes: Change[];
  /** A deletion names nobody. */
  by?: string;
  reason?: string;
}

/** What one kind needs to know of the others. */
export interface Neighbours extends Lookup {
  makers: Maker[];
  /** That of the request at hand, if its caller is limited. */
  guard(): Guard | undefined;
  listeners: ((change: StoredChange) => void)[];
  /** The declared resources that need this one, in words. */
  dependents(kind: ResourceKind, name: string): Promise<{ kind: ResourceKind; name: string }[]>;
}

/** Tells which of the resources that need one are deleted with it. */
type Leaving = (kind: ResourceKind, name: string) => boolean;

/** The resources of one kind, written and deleted by that kind's rules. */
export class ResourceSet<S extends CommonSpec = CommonSpec, V = unknown, C = unknown> extends ResourceReader<
  S,
  V,
  C
> {
  readonly #platform: Platform;
  readonly #neighbours: Neighbours;

  constructor(platform: Platform, rules: KindRules<S, V, C>, neighbours: Neighbours) {
    super(platform, rules);
    this.#platform = platform;
    this.#neighbours = neighbours;
  }

  /** Checks a write without storing it. The document must fit the kind's schema. */
  async plan(document: S, options: WriteOptions): Promise<Planned<S, C>> {
    const { noun } = this.rules.kind;
    const previous = await (options.remake ? this.get(document.name) : this.find(document.name));
    if (!previous) this.#refuseBuiltIn(document.name);
    refuseDerived(this.rules.kind, previous);
    if (previous && options.createOnly) {
      throw new HeddleError('already_exists', `The ${noun} "${document.name}" exists already.`, {
        hint: 'Replace it with PUT.',
      });
    }
    const guard = this.#neighbours.guard();
    if (previous) guard?.change(this.rules.kind, previous.masked);
    checkEtag(previous, options.ifMatch);
    const { caller, createOnly = false, lookup = this.#neighbours } = options;
    const { find, all, shown } = lookup;
    const context = {
      previous,
      caller,
      createOnly,
      find,
      all,
      shown,
      echoedId: (document as { id?: unknown }).id,
    };
    const making = await makeDocument(options.remake ? asWritten(previous!.masked) : document, context, {
      kind: this.rules.kind,
      makers: this.#neighbours.makers,
      validator: this.#platform.validator,
      view: async () => (await this.view(previous!)) as CommonSpec,
    });
    const plan = await planWrite(this.rules, making, context, guard).catch((error: unknown) => {
      throw scrubbed(error, making);
    });
    const claim = this.rules.claim?.(plan.spec);
    const holder = claim === undefined ? undefined : await this.findByClaim(claim);
    if (holder && holder.name !== document.name) {
      throw new HeddleError('conflict', `The ${noun} "${holder.name}" already has ${claim}.`);
    }
    return { ...plan, previous };
  }

  /** Creates or replaces. Given `planned`, it checks again only if another write came in between. */
  write(
    document: S,
    options: WriteOptions,
    planned?: Planned<S, C>,
  ): Promise<{ resource: Resource<S, C>; created: boolean }> {
    return this.#untilStored(async (attempt) => {
      const plan = (attempt === 0 && planned) || (await this.plan(document, options));
      const resource = options.dryRun
        ? imagined(plan, options.caller, this.#platform.clock.now())
        : await this.#commit(plan, options);
      return resource && { resource, created: !plan.previous };
    });
  }

  /** Stores what was found on an engine, which needs no checking, and no longer follows a template. Undefined when another write came first. */
  async record(
    previous: Resource<S, C> | undefined,
    found: { spec: S; control: C; secretPaths: Path[]; by: string; reason: string },
  ): Promise<Resource<S, C> | undefined> {
    const { control, secretPaths, by: caller, reason } = found;
    const revises = !isDeepStrictEqual(found.spec, previous?.spec);
    const spec = detached(found.spec);
    const masked = maskSecrets(spec, this.rules.kind.spec, secretPaths);
    return this.#commit({ previous, spec, masked, control, revises, action: 'update' }, { caller, reason });
  }

  /** Changes the control alone. `change` may run more than once, and may throw to refuse. */
  steer(name: string, change: (resource: Resource<S, C>) => C | Promise<C>): Promise<Resource<S, C>> {
    return this.#untilStored(async () => {
      const previous = await this.get(name);
      const control = await change(previous);
      if (control === previous.control) return previous;
      return this.#announce(await this.store.save({ previous, control, applySet: previous.common.applySet }));
    });
  }

  async checkDelete(resource: Resource<S, C>, leaving?: Leaving): Promise<void> {
    this.#neighbours.guard()?.change(this.rules.kind, resource.masked);
    const dependents = await this.#neighbours.dependents(this.rules.kind, resource.name);
    const [first, ...others] = dependents.filter(({ kind, name }) => !leaving?.(kind, name));
    if (first) {
      const users = `the ${first.kind.noun} "${first.name}"${others.length > 0 ? ` and ${others.length} more` : ''}`;
      throw new HeddleError(
        'conflict',
        `The ${this.rules.kind.noun} "${resource.name}" is used by ${users}.`,
        {
          hint: 'Delete or change those first.',
        },
      );
    }
    await this.rules.checkDelete?.(resource);
  }

  async delete(
    name: string,
    { ifMatch, dryRun, leaving }: Pick<WriteOptions, 'ifMatch' | 'dryRun'> & { leaving?: Leaving } = {},
  ): Promise<void> {
    await this.#untilStored(async () => {
      if (!(await this.find(name))) this.#refuseBuiltIn(name);
      const resource = await this.get(name);
      refuseDerived(this.rules.kind, resource);
      checkEtag(resource, ifMatch);
      await this.checkDelete(resource, leaving);
      return dryRun ? resource : this.discard(resource);
    });
  }

  /** Deletes without checks. Undefined when another write came first. */
  async discard(resource: Resource<S, C>): Promise<Resource<S, C> | undefined> {
    const tombstone = await this.store.bury(resource);
    if (tombstone && !this.rules.keepsTombstone?.(tombstone)) await this.purge(tombstone.id);
    if (tombstone) this.#report(resource, undefined);
    return this.#announce(tombstone);
  }

  /** Removes a tombstone and its revisions. */
  purge(id: string): Promise<void> {
    return this.store.purge(id);
  }

  async #commit(
    plan: Omit<Planned<S, C>, 'changes'>,
    options: WriteOptions,
  ): Promise<Resource<S, C> | undefined> {
    const { previous, spec, masked, control } = plan;
    const {
      caller: by,
      reason = previous ? 'edited' : 'created',
      applySet = previous?.common.applySet ?? null,
    } = options;
    if (plan.action === 'unchanged' && applySet === previous?.common.applySet) return previous;
    const revision = plan.revises ? { spec, masked, by, reason, claim: this.rules.claim?.(spec) } : undefined;
    const saved = await this.store.save({ previous, revision, control, applySet });
    if (saved) this.#report(previous, saved, { by, reason });
    return this.#announce(saved);
  }

  #report(
    before: Resource<S, C> | undefined,
    after: Resource<S, C> | undefined,
    author?: { by: string; reason: string },
  ): void {
    const { name, namespace } = (after ?? before)!.common;
    const [from, to] = [before, after].map((state) => (state ? composed(this.rules, state) : NOTHING));
    const action = before ? (after ? 'update' : 'delete') : 'create';
    const changes = diffSpecs(from!, to!);
    for (const listener of this.#neighbours.listeners)
      listener({ kind: this.rules.kind.kind, name, namespace, action, changes, ...author });
  }

  #refuseBuiltIn(name: string): void {
    if (!this.rules.builtIn?.().some((spec) => spec.name === name)) return;
    throw new HeddleError(
      'conflict',
      `The ${this.rules.kind.noun} "${name}" is built in, and cannot change.`,
      {
        hint: 'Create one with another name.',
      },
    );
  }

  #announce(resource: Resource<S, C> | undefined): Resource<S, C> | undefined {
    if (resource) this.rules.changed?.(resource);
    return resource;
  }

  async #untilStored<T>(attempt: (number: number) => Promise<T | undefined>): Promise<T> {
    for (let number = 0; number < ATTEMPTS; number++) {
      const result = await attempt(number);
      if (result) return result;
    }
    throw new HeddleError('conflict', 'Other writes kept getting in first.', { hint: 'Try again.' });
  }
}
