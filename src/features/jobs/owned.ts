import type { DesiredState, JobSpec } from '../../contract/jobs/job.ts';
import { HeddleError } from '../../platform/errors.ts';
import { same } from '../../platform/same.ts';
import { newControl, ordered, type JobResource } from './job.ts';
import type { JobSet } from './rules.ts';

/** A job as its owner wants it. Its spec has `ownedBy`. */
export interface OwnedJob {
  spec: JobSpec & Required<Pick<JobSpec, 'connector'>> & { ownedBy: { kind: string; name: string } };
  state: DesiredState;
  secretKeys: string[];
}

export function isAsWanted(job: JobResource | undefined, { spec, state }: OwnedJob): boolean {
  return job?.control.desiredState === state && same(job.spec, spec);
}

/** Stores it without asking the engine, whose refusal shows as the job's error. If another write came first, try again. */
export async function storeOwned(
  jobs: JobSet,
  previous: JobResource | undefined,
  { spec, state, secretKeys }: OwnedJob,
): Promise<void> {
  if (!previous && (await jobs.find(spec.name)))
    throw new HeddleError('conflict', `Its job cannot be made while another is named "${spec.name}".`);
  const by = `${spec.ownedBy.kind}/${spec.ownedBy.name}`;
  const control = previous?.control ?? newControl(true, state, by);
  const isOrdered = previous?.control.desiredState === state;
  await jobs.record(previous, {
    spec,
    control: isOrdered ? control : { ...ordered(control, ['state'], by), desiredState: state },
    secretPaths: secretKeys.map((key) => ['connectorConfig', key]),
    by,
    reason: `planned by ${by}`,
  });
}

/** An owner would undo anything but a restart. */
export function refuseOwned({ name, common: { ownedBy } }: JobResource): void {
  if (!ownedBy) return;
  throw new HeddleError('conflict', `The job "${name}" belongs to ${ownedBy.kind}/${ownedBy.name}.`, {
    hint: 'Pause, resume or change that instead. The job itself can only be restarted.',
  });
}

/** Says that the job has done its work, so that deleting it does not end its run as canceled. */
export async function finishOwned(jobs: JobSet, name: string): Promise<void> {
  await jobs.steer(name, ({ control }) => (control.finished ? control : { ...control, finished: true }));
}
