import type { CommonSpec } from '../../contract/resource.ts';
import { commonView, type Resource } from './kind-rules.ts';
import type { Planned } from './resource-set.ts';

type Imaginable<S extends CommonSpec, C> = Omit<Planned<S, C>, 'action' | 'changes'>;

/** The resource as a dry run would have left it. */
export function imagined<S extends CommonSpec, C>(
  { previous, spec, masked, control, revises }: Imaginable<S, C>,
  updatedBy: string,
  now: Date,
): Resource<S, C> {
  const updateDate = now.toISOString();
  const { id = '0'.repeat(24), applySet = null, createDate = updateDate } = previous?.common ?? {};
  const revision = (previous?.revision ?? 0) + Number(revises);
  const common = commonView(masked, { id, revision, applySet, createDate, updateDate, updatedBy });
  const version = previous?.version ?? 0;
  return { id, name: masked.name, revision, version, spec, masked, control, deleted: false, common };
}

export function builtInResource<S extends CommonSpec, C>(spec: S): Resource<S, C> {
  const plan = { previous: undefined, spec, masked: spec, control: undefined as C, revises: false };
  return imagined(plan, 'heddle', new Date(0));
}
