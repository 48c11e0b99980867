import type { ApplyAction, ApplyRequest, Document } from '../../contract/apply.ts';
import { asWritten } from '../../contract/as-written.ts';
import type { FieldError } from '../../contract/problem.ts';
import { writeSchema, type CommonSpec } from '../../contract/resource.ts';
import { hasCode, invalid, invalidField } from '../../platform/errors.ts';
import type { Validator } from '../../platform/validation.ts';
import type { Resource } from './kind-rules.ts';
import { isRead, keyOf, usersByKey, usesOf } from './made.ts';
import { below, keyOfEntry, planEntries, type Entry, type PlannedEntry } from './plan-entries.ts';
import type { Neighbours, ResourceSet, WriteOptions } from './resource-set.ts';

/** Stores what was planned. A dependent that comes out the same, or has just been deleted, is no action. */
async function carryOut({ set, document, options, plan }: PlannedEntry): Promise<ApplyAction[]> {
  const { remake, reason } = options;
  if (remake && !plan.revises) return [];
  try {
    const { name, revision } = (await set.write(document, options, plan)).resource;
    const { action, changes } = plan;
    return [
      { kind: set.rules.kind.kind, name, action, revision, changes, ...(remake && { because: reason }) },
    ];
  } catch (error) {
    if (remake && hasCode(error, 'not_found')) return [];
    throw error;
  }
}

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

    const entries = this.#read(resources, { caller, applySet, dryRun, reason: 'applied' });
    const pruned = prune ? await this.#strays(applySet!, entries) : [];
    const leaving = new Set(pruned.map(([set, { name }]) => keyOf(set.rules.kind, name)));
    const planned = await this.#plan(entries, leaving);
    // What was planned was just checked against what remains.
    const settled = new Set([...leaving, ...planned.map(keyOfEntry)]);
    for (const [set, resource] of pruned)
      await set.checkDelete(resource, (kind, name) => settled.has(keyOf(kind, name)));

    const actions: ApplyAction[] = [];
    for (const entry of planned) actions.push(...(await carryOut(entry)));
    for (const [set, resource] of pruned) {
      const { name } = resource;
      const warnings = (await set.rules.deleteWarnings?.(resource)) ?? [];
      if (!dryRun) await set.delete(name, { leaving: (kind, other) => leaving.has(keyOf(kind, other)) });
      actions.push({
        kind: set.rules.kind.kind,
        name,
        action: 'delete',
        revision: null,
        changes: [],
        ...(warnings.length > 0 && { warnings }),
      });
    }
    return actions;
  }

  /** Writes one resource, and then what is made from it. All of them are checked first. */
  async write(
    set: ResourceSet,
    document: CommonSpec,
    options: WriteOptions,
  ): Promise<{ resource: Resource; created: boolean; dependents: ApplyAction[] }> {
    const plan = await set.plan(document, options);
    const planned = await this.#plan([{ path: '', set, document, options, plan }], new Set());
    const uses = usesOf(plan.masked);
    const reader = planned.find((entry) => entry.options.remake && uses.includes(keyOfEntry(entry)));
    if (reader)
      throw invalidField('/template', `would read ${keyOfEntry(reader)}, which is made from it in turn`);
    const written = await set.write(document, options, plan);
    const dependents: ApplyAction[] = [];
    for (const entry of planned) if (entry.options.remake) dependents.push(...(await carryOut(entry)));
    return { ...written, dependents };
  }

  async #plan(entries: Entry[], leaving: Set<string>): Promise<PlannedEntry[]> {
    const dependents = await this.#dependents(entries, leaving);
    return planEntries(this.#sets, [...entries, ...dependents], leaving, this.#neighbours);
  }

  /** What is made from the entries, or from such a dependent, and is not among them. */
  async #dependents(entries: Entry[], leaving: Set<string>): Promise<Entry[]> {
    const causes = entries.filter(({ set }) => isRead(this.#neighbours.makers, set.rules.kind));
    if (causes.length === 0) return [];
    const users = await usersByKey(this.#sets);
    const seen = new Set([...leaving, ...entries.map(keyOfEntry)]);
    const given = causes.length;
    for (const cause of causes) {
      const { caller, dryRun } = cause.options;
      const reason = `the ${cause.set.rules.kind.noun} "${cause.document.name}" changed`;
      for (const { set, resource } of users.get(keyOfEntry(cause)) ?? []) {
        const options = { caller, dryRun, reason, remake: true };
        const entry = { path: cause.path, set, document: asWritten(resource.masked), options };
        if (!seen.has(keyOfEntry(entry))) causes.push(entry);
        seen.add(keyOfEntry(entry));
      }
    }
    return causes.slice(given);
  }

  #read(resources: Document[], options: WriteOptions): Entry[] {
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
      return { path, set, document, options };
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
      for (const resource of await set.stored()) {
        if (resource.common.applySet === applySet && !given.has(resource.name)) strays.push([set, resource]);
      }
    }
    return strays;
  }
}
