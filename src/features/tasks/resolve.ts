import { formatOf } from '../../contract/batch/ends/index.ts';
import { runtimeKind, type RuntimeSpec } from '../../contract/batch/runtime.ts';
import type { Combination } from '../../contract/batch/task-type.ts';
import { builtInTypeOf, workFields, type TaskSpec } from '../../contract/batch/task.ts';
import { EMBEDDED_ENGINE, engineKind, type AnyEngineSpec } from '../../contract/engines.ts';
import { DEFAULT_NAME, systemKind, type SystemSpec } from '../../contract/systems.ts';
import { hasCode, invalid, invalidField } from '../../platform/errors.ts';
import type { Validator } from '../../platform/validation.ts';
import { driverOf, type SystemDrivers } from '../loads/index.ts';
import type { Lookup } from '../resources/index.ts';
import { matching, type TaskType } from '../task-types/index.ts';
import { contradictions } from './consistency.ts';
import { endsOf, isTarget, mapEnds, unknownTokens } from './paths.ts';

/** A task that has passed every check, with what it names. */
export interface ResolvedTask {
  /** With its built-in type, and each end's format given. */
  task: TaskSpec;
  systems: Map<string, SystemSpec>;
  engine: AnyEngineSpec;
}

export interface ResolveParts {
  validator: Validator;
  types: TaskType[];
  drivers: SystemDrivers;
  /** Throws `invalid` for what only the engine's own load knows. */
  checkLoad(resolved: ResolvedTask): void;
}

export const runtimeOf = ({ runtime }: TaskSpec): string => runtime ?? DEFAULT_NAME;

export function withFormats(task: TaskSpec): TaskSpec {
  return mapEnds(task, (end) => (formatOf(end) ? { ...end, format: formatOf(end) } : end));
}

/** Throws `invalid` unless the engine runs tasks. */
export async function batchEngine(name: string, find: Lookup['find']): Promise<AnyEngineSpec> {
  const builtIn = name === EMBEDDED_ENGINE ? ({ name, type: 'embedded', config: {} } as const) : undefined;
  const engine = (await find<AnyEngineSpec>(engineKind, name)) ?? builtIn;
  if (!engine) throw invalidField('/engine', `there is no engine "${name}"`, 'Create it first, at /engines.');
  if (engine.type === 'connect') throw invalidField('/engine', `"${name}" runs connectors, not tasks`);
  return engine;
}

export async function placeOf(task: TaskSpec, find: Lookup['find']): Promise<AnyEngineSpec> {
  const name = runtimeOf(task);
  const runtime = await find<RuntimeSpec>(runtimeKind, name);
  if (!runtime && name !== DEFAULT_NAME) throw invalidField('/runtime', `there is no runtime "${name}"`);
  const engine = (runtime ? runtime.engine : task.engine) ?? EMBEDDED_ENGINE;
  if ((task.engine ?? engine) !== engine)
    throw invalidField('/runtime', `"${name}" belongs to the engine "${engine}", not to "${task.engine}"`);
  const unmapped = endsOf(task).filter(([, { system }]) =>
    runtime?.systems.every((own) => own !== '*' && own !== system),
  );
  if (unmapped.length > 0) {
    const errors = unmapped.map(([at, { system }]) => ({
      path: `${at}/system`,
      message: `the runtime "${name}" has no mapping to the system "${system}"`,
    }));
    throw invalid(errors, "Add the system to the runtime's systems, or choose another runtime.");
  }
  return batchEngine(engine, find);
}

/** The order in which a combination is chosen, each part with its field and its words. */
const PARTS: [keyof Combination, path: string, words: string][] = [
  ['engineType', '/engine', 'an engine of type'],
  ['sourceType', '/source', 'a source of type'],
  ['targetType', '/target', 'a target of type'],
  ['sourceFormat', '/source/format', 'the format'],
  ['targetFormat', '/target/format', 'the format'],
];

/** The type's mappings that have the parts wanted. Throws `invalid` if there is none. */
export function mappingsOf<M extends Combination>(
  type: { name: string; mappings: M[] },
  wanted: Partial<Combination>,
): M[] {
  let mappings = type.mappings;
  for (const [part, path, words] of PARTS) {
    const offered = [...new Set(mappings.map((mapping) => mapping[part]))].filter((value) => value !== null);
    mappings = matching(mappings, { [part]: wanted[part] });
    if (mappings.length > 0) continue;
    const takes = `takes ${words} ${new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(offered)}`;
    if (offered.length === 0) throw invalidField(path, `is not for this kind of ${type.name} task`);
    throw invalidField(
      path,
      wanted[part]
        ? `this ${type.name} task ${takes}, not ${wanted[part]}`
        : `is required; this ${type.name} task ${takes}`,
    );
  }
  return mappings;
}

/** The check of a task when it is saved, and again before it runs. Throws `invalid`. */
export async function resolveTask(
  spec: TaskSpec,
  find: Lookup['find'],
  parts: ResolveParts,
): Promise<ResolvedTask> {
  const type = parts.types.find(({ name }) => name === builtInTypeOf(spec));
  if (!type) throw invalidField('/type', `must be one of ${parts.types.map(({ name }) => name).join(', ')}`);
  if (spec.document && !spec.runsAs)
    throw invalidField('/document', 'is only for a type that a user defined');
  const task = withFormats({ ...spec, type: type.name });
  const engine = await placeOf(task, find);
  const systems = new Map<string, SystemSpec>();
  for (const [at, { system: name }] of endsOf(task)) {
    const system = systems.get(name) ?? (await find<SystemSpec>(systemKind, name));
    if (!system) throw invalidField(`${at}/system`, `there is no system "${name}"`);
    systems.set(name, system);
  }

  const { source, target } = task;
  const { schema } = mappingsOf(type, {
    engineType: engine.type as Combination['engineType'],
    sourceType: source ? systems.get(source.system)!.type : null,
    sourceFormat: source?.format ?? null,
    targetType: target ? systems.get(target.system)!.type : null,
    targetFormat: target?.format ?? null,
  })[0]!;
  const work = Object.fromEntries(Object.entries(task).filter(([field]) => field in workFields));
  const misfits = parts.validator.errors(schema, work);
  const errors = misfits.length > 0 ? misfits : [...unknownTokens(task), ...contradictions(task)];
  if (errors.length > 0) throw invalid(errors);

  const resolved = { task, systems, engine };
  parts.checkLoad(resolved);
  for (const [at, end] of endsOf({ ...task, operators: undefined })) {
    const role = isTarget(at) ? '/target' : '/source';
    try {
      driverOf(parts.drivers, systems.get(end.system)!).check?.(end, role);
    } catch (error) {
      if (!hasCode(error, 'invalid') || !error.errors) throw error;
      throw invalid(
        error.errors.map(({ path, message }) => ({ path: at + path.slice(role.length), message })),
        error.hint,
      );
    }
  }
  return resolved;
}
