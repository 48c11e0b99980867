import { asWritten } from '../../contract/as-written.ts';
import { taskTypeKind, type Combination } from '../../contract/batch/task-type.ts';
import { taskKind, type TaskSpec } from '../../contract/batch/task.ts';
import type { CommonSpec, ResourceKind } from '../../contract/resource.ts';
import { systemKind, type SystemSpec } from '../../contract/systems.ts';
import { invalidField } from '../../platform/errors.ts';
import { isRecord, type Lookup, type Made, type Maker } from '../resources/index.ts';
import type { TaskTypes, UserType } from '../task-types/index.ts';
import { mappingsOf, placeOf } from './resolve.ts';

const SIDES = ['source', 'target'] as const;

interface Choice {
  mapping: UserType['mappings'][number];
  /** The sides whose format the task need not give, as its systems leave no choice. */
  implied: (typeof SIDES)[number][];
}

/** A task names its systems. It names a format or an engine only where those leave several mappings. */
async function choose(type: UserType, task: TaskSpec, { find }: Lookup): Promise<Choice> {
  const wanted: Partial<Combination> = {};
  for (const side of SIDES) {
    const name = task[side]?.system;
    const system = name === undefined ? null : await find<SystemSpec>(systemKind, name);
    if (system === undefined) throw invalidField(`/${side}/system`, `there is no system "${name}"`);
    wanted[`${side}Type`] = system?.type ?? null;
  }
  const bySystems = mappingsOf(type, wanted);
  const implied = SIDES.filter((side) => new Set(bySystems.map((one) => one[`${side}Format`])).size === 1);
  for (const side of SIDES) if (!implied.includes(side)) wanted[`${side}Format`] = task[side]?.format ?? null;
  if (mappingsOf(type, wanted).length > 1)
    wanted.engineType = (await placeOf(task, find)).type as Combination['engineType'];
  return { mapping: mappingsOf(type, wanted)[0]!, implied };
}

/** Turns a task of a type that a user defined into a built-in one, which is what is stored and what runs. */
export class UserTypes implements Maker {
  readonly by = 'type';
  readonly field = 'document';
  readonly #types: TaskTypes;

  constructor(types: TaskTypes) {
    this.#types = types;
  }

  reads(): ResourceKind[] {
    return [taskTypeKind];
  }

  applies(kind: ResourceKind, document: CommonSpec): boolean {
    return kind === taskKind && !this.#types.builtIn.some(({ name }) => name === (document as TaskSpec).type);
  }

  async make(_: ResourceKind, document: CommonSpec, lookup: Lookup, secret: Set<string>): Promise<Made> {
    const task = document as TaskSpec;
    const from = `the task type "${task.type}"`;
    const { mapping, implied } = await choose(await this.#types.userType(task.type, lookup), task, lookup);
    const made = await this.#types.render(from, mapping, task.document ?? {}, lookup, secret);
    const { type: runsAs, ...fields } = made.fields;
    const builtIn = this.#types.builtIn.map(({ name }) => name);
    if (!builtIn.includes(runsAs as string))
      throw invalidField(
        '/type',
        `the template of ${from} must give a type that is one of ${builtIn.join(', ')}`,
      );
    for (const side of implied) {
      const [format, end = {}] = [mapping[`${side}Format`], fields[side]];
      if (format && isRecord(end)) fields[side] = { format, ...end };
    }
    return {
      ...made,
      fields: { ...fields, runsAs },
      uses: [{ kind: taskTypeKind.kind, name: task.type }, ...made.uses],
    };
  }

  /** Checks the document against its type's schema as that is now. Throws `invalid`. */
  async check(task: TaskSpec, lookup: Lookup): Promise<void> {
    const type = await this.#types.userType(task.type, lookup);
    // The ends that the type's template gave had no part in the choice.
    const { mapping } = await choose(type, asWritten(task, this.by), lookup);
    this.#types.checkDocument(mapping, task.document ?? {});
  }
}
