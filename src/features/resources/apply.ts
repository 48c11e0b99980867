import pLimit from 'p-limit';
import type { ApplyAction, ApplyRequest, Document } from '../../contract/apply.ts';
import type { FieldError } from '../../contract/problem.ts';
import { writeSchema, type CommonSpec, type ResourceKind } from '../../contract/resource.ts';
import { HeddleError, invalid, invalidField } from '../../platform/errors.ts';
import type { Validator } from '../../platform/validation.ts';
import type { Resource } from './kind-rules.ts';
import { lookupAfter } from './lookup.ts';
import type { Neighbours, Planned, ResourceSet, WriteOptions } from './resource-set.ts';

const CHECKS_AT_ONCE = 4;

interface Entry {
  /** Where it is in the request. */
  path: string;
  set: ResourceSet;
  document: CommonSpec;
}

type PlannedEntry = Entry & { plan: Planned<CommonSpec, unknown> };

const keyOf = (kind: ResourceKind, name: string): string => `${kind.kind}/${name}`;
const below = (prefix: string, errors: FieldError[]): FieldError[] =>
  errors.map(({ path, message }) => ({ path: prefix + path, message }));

/** Creates, replaces and prunes many resources. The preview and the real thing share one list of actions. */
export class Applier {
  readonly #sets: ResourceSet[];
  readonly #schemas: Map<ResourceSet, ReturnType<typeof writeSchema>>;
  readonly #validator: Validator;
  readonly #neighbours: Neighbours;

  /** `sets` are in the order that their kinds are created in. */
  constructor(sets: ResourceSet[], validator: Validator, neighbours: Neighbours) {
    this.#sets = sets;
    this.#schemas = new Map(sets.map((set) => [set, writeSchema(set.rules.kind)]));
    this.#validator = validator;
    this.#neighbours = neighbours;
  }

  async apply(
    { resources, set: applySet, prune, dryRun }: ApplyRequest,
    caller: string,
  ): Promise<ApplyAction[]> {
    if (prune && applySet === undefined)
      throw invalidField('/set', 'is required for pruning', 'Pruning deletes only within a named set.');
    if (prune && resources.length === 0)
      throw invalidField('/resources', 'is empty, so pruning would delete the whole set');

    const entries = this.#read(resources);
    const pruned = prune ? await this.#strays(applySet!, entries) : [];
    const leaving = new Set(pruned.map(([set, { name }]) => keyOf(set.rules.kind, name)));
    const options = { caller, applySet, reason: 'applied' };
    const planned = await this.#plan(entries, leaving, options);
    // A resource in the request was just checked against what remains.
    const settled = new Set([
      ...leaving,
      ...entries.map(({ set, document }) => keyOf(set.rules.kind, document.name)),
    ]);
    for (const [set, resource] of pruned)
      await set.checkDelete(resource, (kind, name) => settled.has(keyOf(kind, name)));

    const actions: ApplyAction[] = [];
    for (const { set, document, plan } of planned) {
      const { resource } = await set.write(document, { ...options, dryRun }, plan);
      const { name, revision } = resource;
      actions.push({ kind: set.rules.kind.kind, name, action: plan.action, revision, changes: plan.changes });
    }
    for (const [set, { name }] of pruned) {
      if (!dryRun) await set.delete(name, { leaving: (kind, other) => leaving.has(keyOf(kind, other)) });
      actions.push({ kind: set.rules.kind.kind, name, action: 'delete', revision: null, changes: [] });
    }
    return actions;
  }

  #read(resources: Document[]): Entry[] {
    const errors: FieldError[] = [];
    const seen = new Set<string>();
    const entries = resources.flatMap((resource, index) => {
      const path = `/resources/${index}`;
      const set = this.#sets.find(({ rules }) => rules.kind.kind === resource.kind);
      if (!set) {
        errors.push({
          path: `${path}/kind`,
          message: `must be one of ${this.#sets.map(({ rules }) => rules.kind.kind).join(', ')}`,
        });
        return [];
      }
      const faults = this.#validator.errors(this.#schemas.get(set)!, resource);
      errors.push(...below(path, faults));
      if (faults.length > 0) return [];
      const document = resource as CommonSpec;
      const key = keyOf(set.rules.kind, document.name);
      if (seen.has(key)) errors.push({ path: `${path}/name`, message: `${key} is given twice` });
      seen.add(key);
      return { path, set, document };
    });
    if (errors.length > 0) throw invalid(errors);
    return entries;
  }

  /** The members of the set that the request leaves out, those that need others first. */
  async #strays(applySet: string, entries: Entry[]): Promise<[ResourceSet, Resource][]> {
    const strays: [ResourceSet, Resource][] = [];
    for (const set of this.#sets.toReversed()) {
      const given = new Set(
        entries.filter((entry) => entry.set === set).map(({ document }) => document.name),
      );
      for (const resource of await set.all()) {
        if (resource.common.applySet === applySet && !given.has(resource.name)) strays.push([set, resource]);
      }
    }
    return strays;
  }

  /** Plans kind by kind, each seeing the specs planned before it. */
  async #plan(entries: Entry[], leaving: Set<string>, options: WriteOptions): Promise<PlannedEntry[]> {
    const planned = new Map<string, PlannedEntry>();
    const claims = new Set<string>();
    const hints = new Set<string>();
    const errors: FieldError[] = [];
    const lookup = lookupAfter(
      this.#neighbours,
      entries.map(({ set, document }) => [set.rules.kind, document]),
      (kind, name) => leaving.has(keyOf(kind, name)),
      (kind, name) => planned.get(keyOf(kind, name))?.plan.spec,
    );
    const planOne = async (entry: Entry): Promise<PlannedEntry[]> => {
      try {
        const plan = await entry.set.plan(entry.document, { ...options, lookup });
        const claim = entry.set.rules.claim?.(plan.spec);
        if (claim && claims.has(claim))
          throw invalidField('/name', `another resource in the request has ${claim}`);
        if (claim) claims.add(claim);
        return [{ ...entry, plan }];
      } catch (error) {
        if (!(error instanceof HeddleError) || error.code === 'unavailable') throw error;
        if (error.hint) hints.add(error.hint);
        errors.push(...below(entry.path, error.errors ?? [{ path: '', message: error.message }]));
        return [];
      }
    };

    for (const set of this.#sets) {
      const results = await pLimit(CHECKS_AT_ONCE).map(
        entries.filter((entry) => entry.set === set),
        planOne,
      );
      errors.sort((a, b) => a.path.localeCompare(b.path, 'en', { numeric: true }));
      if (errors.length > 0) throw invalid(errors, [...hints].join(' ') || undefined);
      for (const entry of results.flat()) planned.set(keyOf(set.rules.kind, entry.document.name), entry);
    }
    return [...planned.values()];
  }
}
