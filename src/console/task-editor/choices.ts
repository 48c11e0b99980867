import { formatOf } from '../../contract/batch/ends/index.ts';
import type { RuntimeSpec } from '../../contract/batch/runtime.ts';
import type { Combination, TaskType } from '../../contract/batch/task-type.ts';
import type { TaskSpec } from '../../contract/batch/task.ts';
import { EMBEDDED_ENGINE, type Engine } from '../../contract/engines.ts';
import { DEFAULT_NAME, type System } from '../../contract/systems.ts';
import { withKey } from '../shared/json-schema.ts';

/** What a task can be made of, with what is built in. */
export interface Catalog {
  types: TaskType[];
  systems: Pick<System, 'name' | 'type' | 'config' | 'description'>[];
  engines: Pick<Engine, 'name' | 'type'>[];
  /** `builtIn` is for every engine. */
  runtimes: (RuntimeSpec & { builtIn?: true; runners?: number })[];
}

export type Side = 'source' | 'target';
const SIDES = ['source', 'target'] as const;

/** The order in which a combination is chosen. */
const PARTS = ['sourceType', 'targetType', 'sourceFormat', 'targetFormat', 'engineType'] as const;
type Part = (typeof PARTS)[number];

export function engineOf({ engine, runtime = DEFAULT_NAME }: TaskSpec, { runtimes }: Catalog): string {
  return engine ?? runtimes.find(({ name }) => name === runtime)?.engine ?? EMBEDDED_ENGINE;
}

/** What the spec has chosen: null for an end or a format that it lacks, undefined for a name that does not exist. */
function chosenOf(spec: TaskSpec, catalog: Catalog): Record<Part, string | null | undefined> {
  const [source, target] = SIDES.map((side) => {
    const end = spec[side];
    if (!end) return { type: null, format: null };
    return {
      type: catalog.systems.find(({ name }) => name === end.system)?.type,
      format: formatOf(end) ?? null,
    };
  });
  return {
    sourceType: source!.type,
    targetType: target!.type,
    sourceFormat: source!.format,
    targetFormat: target!.format,
    engineType: catalog.engines.find(({ name }) => name === engineOf(spec, catalog))?.type,
  };
}

/** The combinations of the spec's type that agree with each choice before `part`. */
export function combinationsFor(part: Part, spec: TaskSpec, catalog: Catalog): Combination[] {
  const chosen = chosenOf(spec, catalog);
  const earlier = PARTS.slice(0, PARTS.indexOf(part));
  const all = catalog.types.find(({ name }) => name === spec.type)?.mappings ?? [];
  return all.filter((combination) => earlier.every((one) => combination[one] === chosen[one]));
}

/** The values of `part` that the choices before it allow. */
export function offered<P extends Part>(part: P, spec: TaskSpec, catalog: Catalog): Combination[P][] {
  return [...new Set(combinationsFor(part, spec, catalog).map((combination) => combination[part]))];
}

/** The combination that the spec has come to, if it has. Its engine may be still to choose. */
export function combinationOf(spec: TaskSpec, catalog: Catalog): Combination | undefined {
  const all = combinationsFor('engineType', spec, catalog);
  return all.find(({ engineType }) => engineType === chosenOf(spec, catalog).engineType) ?? all[0];
}

export function isChosen(part: Part, spec: TaskSpec, catalog: Catalog): boolean {
  return offered(part, spec, catalog).includes(chosenOf(spec, catalog)[part] as never);
}

export function enginesFor(spec: TaskSpec, catalog: Catalog): Catalog['engines'] {
  const types: string[] = offered('engineType', spec, catalog);
  return catalog.engines.filter(({ type }) => types.includes(type));
}

/** Why the task cannot run there, if it cannot. */
export function obstacleOf(
  runtime: Catalog['runtimes'][number],
  spec: TaskSpec,
  engine: string,
): string | undefined {
  if (runtime.builtIn) return undefined;
  const { engine: own = EMBEDDED_ENGINE, systems } = runtime;
  if (own !== engine) return `It belongs to the engine ${own}.`;
  const used = new Set(
    [spec.source, spec.target, ...Object.values(spec.inputs ?? {})].flatMap((end) => end?.system || []),
  );
  const missing = systems.includes('*') ? [] : [...used].filter((system) => !systems.includes(system));
  return missing.length > 0 ? `It has no mapping to ${missing.join(' or ')}.` : undefined;
}

/** The spec on an engine and a runtime that suit it: its own if they do, else the first that do, the defaults before others. */
export function placed(spec: TaskSpec, catalog: Catalog): TaskSpec {
  const first = <T extends { name: string }>(
    items: T[],
    ...names: (string | undefined)[]
  ): string | undefined => names.find((name) => items.some((item) => item.name === name)) ?? items[0]?.name;
  const current = engineOf(spec, catalog);
  const engine = first(enginesFor(spec, catalog), current, EMBEDDED_ENGINE) ?? current;
  const suitable = catalog.runtimes.filter((runtime) => !obstacleOf(runtime, spec, engine));
  const runtime = first(suitable, spec.runtime, DEFAULT_NAME) ?? spec.runtime;
  const moved = withKey(
    spec,
    'runtime',
    runtime === DEFAULT_NAME && spec.runtime !== runtime ? undefined : runtime,
  );
  return engineOf(moved, catalog) === engine ? moved : { ...moved, engine };
}

/** After one choice has changed, drops or replaces the later ones that it no longer allows. */
export function settled(changed: TaskSpec, catalog: Catalog): TaskSpec {
  let spec = changed;
  for (const side of SIDES) {
    // Until the source is chosen, nothing is offered as a target, and the one that is there may yet suit.
    const decidable = offered(`${side}Type`, spec, catalog).length > 0;
    if (decidable && !isChosen(`${side}Type`, spec, catalog)) spec = withKey(spec, side, undefined);
  }
  for (const side of SIDES) {
    const [end, [format]] = [spec[side], offered(`${side}Format`, spec, catalog)];
    if (!end || format === undefined || isChosen(`${side}Format`, spec, catalog)) continue;
    spec = { ...spec, [side]: format ? { ...end, format } : { system: end.system } };
  }
  return placed(spec, catalog);
}
