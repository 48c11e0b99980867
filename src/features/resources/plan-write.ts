import { isDeepStrictEqual } from 'node:util';
import type { Change, CommonSpec } from '../../contract/resource.ts';
import { invalidField } from '../../platform/errors.ts';
import { diffSpecs, NOTHING } from './diff.ts';
import type { Guard } from './guard.ts';
import type { KindRules, WriteContext } from './kind-rules.ts';
import type { Path } from './leaves.ts';
import { checkDestinations, maskFlows } from './made-secrets.ts';
import type { Making } from './making.ts';
import { maskSecrets, restoreSecrets, type SpecPair } from './secrets.ts';

/** A write that has passed every check and is not stored yet. */
export interface WritePlan<S, C> extends SpecPair<S> {
  control: C;
  action: 'create' | 'update' | 'unchanged';
  /** False when only the control changes. */
  revises: boolean;
  changes: Change[];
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
  making: Making<S>,
  context: WriteContext<S, C>,
  guard: Guard | undefined,
): Promise<WritePlan<S, C>> {
  const { previous } = context;
  const input = making.document;
  const { spec: prepared, control } = (await rules.prepare?.(input, context)) ?? {
    spec: input,
    control: undefined as C,
  };
  const defined = JSON.parse(JSON.stringify(prepared)) as S;
  const destinations = (of: S, path: Path): unknown => rules.destinations(of, path);
  const { spec, secretPaths } = restoreSecrets(defined, previous, destinations);
  if (previous) checkDestinations(making, spec, previous.spec, destinations);

  const needs = rules.needs?.(spec) ?? [];
  for (const { kind, name, path } of needs) {
    if (!(await context.find(kind, name))) {
      throw invalidField(
        path,
        `there is no ${kind.noun} "${name}"`,
        `Create it first, at /${kind.collection}.`,
      );
    }
  }
  await guard?.write({ kind: rules.kind, needs }, spec, context);
  const kept = previous && isDeepStrictEqual(spec, previous.spec) ? previous.masked : undefined;
  const found = (kept ? undefined : await rules.check?.(spec, context)) || {};
  secretPaths.push(...(found.secretPaths ?? []));
  const masked = maskFlows(
    making,
    spec,
    kept ?? maskSecrets(spec, rules.kind.spec, secretPaths, found.plainPaths),
  );
  const state = { spec, masked, control };
  // A template may come to call a parameter secret, which changes nothing else.
  const revises = !isDeepStrictEqual(masked, kept);

  const changes = diffSpecs(previous ? composed(rules, previous) : NOTHING, composed(rules, state));
  const unchanged = !revises && isDeepStrictEqual(control, previous?.control);
  return {
    ...state,
    revises,
    changes,
    action: previous ? (unchanged ? 'unchanged' : 'update') : 'create',
  };
}
