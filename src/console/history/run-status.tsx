import type { ReactNode } from 'react';
import type { Run } from '../../contract/history.ts';
import { sentenceCase } from '../shared/format.ts';
import { path } from '../shared/url-state.ts';
import { StatusBadge, TextLink, type Tone } from '../shared/values.tsx';

export const runTones: Record<Run['status'], Tone> = {
  RUNNING: 'green',
  SUCCEEDED: 'blue',
  FAILED: 'red',
  CANCELED: 'gray',
};

export const runStatuses = Object.keys(runTones) as Run['status'][];

/** What each kind of run belongs to. */
export const owners: Record<Run['kind'], string> = {
  connect: 'Job',
  transform: 'Job',
  batch: 'Task',
  verify: 'Pipeline',
};

/** Leads to the job, the task or the pipeline that ran. */
export function OwnerLink({ of: { kind, taskName } }: { of: Run }): ReactNode {
  return <TextLink to={path(`${owners[kind].toLowerCase()}s`, taskName)}>{taskName}</TextLink>;
}

export function RunStatusBadge({ status }: { status: Run['status'] }): ReactNode {
  return <StatusBadge tone={runTones[status]}>{sentenceCase(status)}</StatusBadge>;
}
