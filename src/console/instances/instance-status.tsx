import './instance-status.css';
import { VisuallyHidden } from '@mantine/core';
import {
  IconBan,
  IconCheck,
  IconClock,
  IconMinus,
  IconPlayerPlayFilled,
  IconPlayerTrackNext,
  IconRefresh,
  IconX,
  type Icon,
} from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { instanceStatuses, type InstanceStatus } from '../../contract/batch/instance.ts';
import { runTones } from '../history/run-status.tsx';
import { UrlSelect, useUrlChoice } from '../shared/filters.tsx';
import { sentenceCase, wordOptions } from '../shared/format.ts';
import { StatusBadge, type Tone } from '../shared/values.tsx';

const tones: Record<InstanceStatus, Tone> = {
  ...runTones,
  QUEUED: 'yellow',
  RETRYING: 'orange',
  SKIPPED: 'gray',
};

const icons: Record<InstanceStatus, Icon> = {
  QUEUED: IconClock,
  RUNNING: IconPlayerPlayFilled,
  RETRYING: IconRefresh,
  SUCCEEDED: IconCheck,
  FAILED: IconX,
  SKIPPED: IconPlayerTrackNext,
  CANCELED: IconBan,
};

export function InstanceStatusBadge({ status }: { status: InstanceStatus }): ReactNode {
  return <StatusBadge tone={tones[status]}>{sentenceCase(status)}</StatusBadge>;
}

/** A status in a small square, told by its sign as well as its colour. Null is a task that has not run. */
export function StatusMark({ status, label }: { status: InstanceStatus | null; label?: string }): ReactNode {
  const [Sign, tone] = status ? [icons[status], tones[status]] : [IconMinus, 'gray'];
  const colours = {
    color: `var(--mantine-color-${tone}-text)`,
    background: `var(--mantine-color-${tone}-light)`,
  };
  return (
    <span
      className="status-mark"
      data-status={status}
      style={status === 'FAILED' ? undefined : colours}
      title={label}
    >
      <Sign size={13} stroke={2.6} aria-hidden />
      <VisuallyHidden>{label}</VisuallyHidden>
    </span>
  );
}

export function StatusLegend(): ReactNode {
  return (
    <ul className="status-legend" aria-label="Legend">
      {instanceStatuses.map((status) => (
        <li key={status}>
          <StatusMark status={status} />
          {sentenceCase(status)}
        </li>
      ))}
    </ul>
  );
}

export function StatusFilter(): ReactNode {
  return (
    <UrlSelect name="status" label="Status" unset="Any status" options={wordOptions(instanceStatuses)} />
  );
}

export function useStatusFilter(): InstanceStatus[] | undefined {
  const status = useUrlChoice('status', instanceStatuses);
  return status && [status];
}
