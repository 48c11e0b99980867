import { isDeepStrictEqual } from 'node:util';
import { readOnlyFields, type Change, type CommonSpec } from '../../contract/resource.ts';
import { invalidField } from '../../platform/errors.ts';
import { diffSpecs, NOTHING } from './diff.ts';
import type { KindRules, WriteContext } from './kind-rules.ts';
import { maskSecrets, restoreSecrets, type SpecPair } from './secrets.ts';

/** A write that has passed every check and is not stored yet. */
export interface WritePlan<S, C> extends SpecPair<S> {
  control: C;
  action: 'create' | 'update' | 'unchanged';
  /** False when only the control changes. */
  revises: boolean;
  changes: Change[];
}

function isBlank(value: unknown): boolean {
  return value == null || value === '' || isDeepStrictEqual(value, {});
}

/** Drops what a read or a file adds, and optional fields that say nothing, so that sending a read back changes nothing. */
function writtenFields<S extends CommonSpec>(document: S, { kind }: KindRules<S, unknown, unknown>): S {
  const ignored = new Set(['apiVersion', 'kind', ...readOnlyFields(kind)]);
  const required = kind.spec.required as string[];
  const fields = Object.entries(document).filter(
    ([key, value]) => !ignored.has(key) && (required.includes(key) || !isBlank(value)),
  );
  return Object.fromEntries(fields) as S;
}

export function composed<S extends CommonSpec, C>(
  rules: KindRules<S, unknown, C>,
  state: SpecPair<S> & { control: C },
): SpecPair<S> {
  const compose = (spec: S): S => rules.compose?.(spec, state.control) ?? spec;
  return { spec: compose(state.spec), masked: compose(state.masked) };
}

/** Everything between a document that fits the kind's schema and storing it. Dry runs stop after this. */
export async function planWrite<S extends CommonSpec, C>(
  rules: KindRules<S, unknown, C>,
  document: S,
  context: WriteContext<S, C>,
): Promise<WritePlan<S, C>> {
  const { previous } = context;
  const input = writtenFields(document, rules);
  const { spec: prepared, control } = (await rules.prepare?.(input, context)) ?? {
    spec: input,
    control: undefined as C,
  };
  const defined = JSON.parse(JSON.stringify(prepared)) as S;
  const { spec, secretPaths } = restoreSecrets(defined, previous, (of, path) => rules.destinations(of, path));

  for (const { kind, name, path } of rules.needs?.(spec) ?? []) {
    if (!(await context.find(kind, name))) {
      throw invalidField(
        path,
        `there is no ${kind.noun} "${name}"`,
        `Create it first, at /${kind.collection}.`,
      );
    }
  }
  const kept = previous && isDeepStrictEqual(spec, previous.spec) ? previous.masked : undefined;
  const found = (kept ? undefined : await rules.check?.(spec, context)) || {};
  secretPaths.push(...(found.secretPaths ?? []));
  const state = {
    spec,
    masked: kept ?? maskSecrets(spec, rules.kind.spec, secretPaths, found.plainPaths),
    control,
  };

  const changes = diffSpecs(previous ? composed(rules, previous) : NOTHING, composed(rules, state));
  const unchanged = kept && isDeepStrictEqual(control, previous?.control);
  return {
    ...state,
    revises: !kept,
    changes,
    action: previous ? (unchanged ? 'unchanged' : 'update') : 'create',
  };
}
