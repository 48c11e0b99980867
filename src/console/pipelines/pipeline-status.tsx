import type { ReactNode } from 'react';
import type { PipelineStatus } from '../../contract/pipelines/pipeline.ts';
import type { TablePhase } from '../../contract/pipelines/tables.ts';
import { sentenceCase } from '../shared/format.ts';
import { StatusBadge, type Tone } from '../shared/values.tsx';

const tones: Record<PipelineStatus | TablePhase, Tone> = {
  FAILED: 'red',
  STOPPED: 'red',
  DEGRADED: 'orange',
  UNKNOWN: 'yellow',
  PENDING: 'blue',
  WAITING: 'blue',
  COPYING: 'blue',
  RUNNING: 'green',
  FOLLOWING: 'green',
  PAUSED: 'gray',
};

/** A pipeline's status, or a table's phase. */
export function SyncBadge({ state }: { state: PipelineStatus | TablePhase }): ReactNode {
  return <StatusBadge tone={tones[state]}>{sentenceCase(state)}</StatusBadge>;
}
