import { isDeepStrictEqual } from 'node:util';
import type { JobSpec } from '../../contract/jobs/job.ts';
import type { SqlConfig } from '../../contract/transforms.ts';
import { invalidField } from '../../platform/errors.ts';
import type { Blueprint } from './blueprint.ts';
import type { StartingPoint } from './runner.ts';
import type { Deployment } from './store.ts';

/**
 * Where a new blueprint starts, given the deployment that it replaces. Throws `invalid` if the saved state does not fit
 * it and the spec does not say what to do then.
 */
export function startAfterEdit(
  before: Pick<Deployment, 'blueprint' | 'start' | 'lineage'> | undefined,
  blueprint: Blueprint,
  spec: JobSpec,
): StartingPoint {
  const { startFrom, onStateMismatch = 'refuse' } = spec.connectorConfig as SqlConfig;
  if (!before) return { fromLatest: startFrom === 'latest', positions: [], readEpoch: 0, stateEpoch: 0 };
  const { blueprint: old, start, lineage } = before;
  if (old.kind !== blueprint.kind)
    throw invalidField('/connectorConfig', 'cannot change between SQL and a program', 'Create another job.');
  // Whether a program's state fits shows only when Flink restores it.
  if (old.kind === 'jar' || blueprint.kind === 'jar') return start;
  if (lineage === 0) return { ...start, fromLatest: startFrom === 'latest' };
  if (isDeepStrictEqual(old.state, blueprint.state)) return start;

  if (onStateMismatch === 'refuse') {
    throw invalidField(
      '/connectorConfig/onStateMismatch',
      "is needed: the job's saved state does not fit the new query, whose joins, windows or aggregates differ",
      'Set it to earliest, to compute everything again; continue, to read on from here with empty state; or latest.',
    );
  }
  const stateEpoch = start.stateEpoch + 1;
  if (onStateMismatch === 'continue') return { ...start, stateEpoch };
  return {
    fromLatest: onStateMismatch === 'latest',
    positions: [],
    readEpoch: start.readEpoch + 1,
    stateEpoch,
  };
}
