import type { ReactNode } from 'react';
import type { Job, JobStatus } from '../../contract/jobs/job.ts';
import { transformTypes } from '../../contract/transforms.ts';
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

const transformLabels: Partial<Record<string, string>> = {
  [transformTypes.sql]: 'Flink SQL',
  [transformTypes.udf]: 'Flink SQL with functions',
  [transformTypes.jar]: 'Flink program',
  [transformTypes.other]: 'Flink job',
};

/** Whether its offsets are those of Kafka's partitions. */
export function readsKafka({ direction, connectorConfig, connectorCategory }: Job): boolean {
  return connectorCategory === 'transform' ? 'sql' in connectorConfig : direction === 'sink';
}

/** The connector's class without its package, or the kind of transform. */
export function connectorLabel({ connectorConfig, connectorType }: Job): string {
  const name =
    transformLabels[connectorType] ??
    (connectorConfig['connector.class'] as string | undefined) ??
    connectorType;
  return name.slice(name.lastIndexOf('.') + 1).replace(/(?<=.)Connector$/, '');
}
