import type { ReactNode } from 'react';
import type { Job, JobStatus } from '../../contract/jobs/job.ts';
import { sentenceCase } from '../shared/format.ts';
import { StatusBadge, type Tone } from '../shared/values.tsx';

const tones: Partial<Record<string, Tone>> = {
  FAILED: 'red',
  DEGRADED: 'orange',
  LOST: 'red',
  UNKNOWN: 'yellow',
  PENDING: 'blue',
  RUNNING: 'green',
  PAUSED: 'gray',
  STOPPED: 'gray',
  FINISHED: 'gray',
} satisfies Record<JobStatus, Tone>;

/** A job's status, or a task's state, which may be any word that an engine comes up with. */
export function JobStatusBadge({ status }: { status: string }): ReactNode {
  return <StatusBadge tone={tones[status] ?? 'blue'}>{sentenceCase(status)}</StatusBadge>;
}

/** The connector's class without its package. */
export function connectorLabel({ connectorConfig, connectorType }: Job): string {
  const name = String(connectorConfig['connector.class'] ?? connectorType);
  return name.slice(name.lastIndexOf('.') + 1).replace(/(?<=.)Connector$/, '');
}
