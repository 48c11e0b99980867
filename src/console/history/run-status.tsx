import type { ReactNode } from 'react';
import type { Run } from '../../contract/history.ts';
import { sentenceCase } from '../shared/format.ts';
import { StatusBadge, type Tone } from '../shared/values.tsx';

const tones: Record<Run['status'], Tone> = {
  RUNNING: 'green',
  SUCCEEDED: 'blue',
  FAILED: 'red',
  CANCELED: 'gray',
};

export const runStatuses = Object.keys(tones) as Run['status'][];

export function RunStatusBadge({ status }: { status: Run['status'] }): ReactNode {
  return <StatusBadge tone={tones[status]}>{sentenceCase(status)}</StatusBadge>;
}
