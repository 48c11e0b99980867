import type { ReactNode } from 'react';
import type { Run } from '../../contract/history.ts';
import { formatDuration, sentenceCase } from '../shared/format.ts';
import { useNow } from '../shared/use-now.ts';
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

export function RunDuration({ run: { startDate, endDate } }: { run: Run }): ReactNode {
  const now = useNow(2000);
  const end = endDate ? Date.parse(endDate) : now;
  return <span className="numeric">{formatDuration((end - Date.parse(startDate)) / 1000)}</span>;
}
