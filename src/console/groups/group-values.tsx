import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { GroupProgress, GroupSummary } from '../../contract/topics/group.ts';
import type { Column } from '../shared/data-table.tsx';
import { formatDuration, plural, sentenceCase } from '../shared/format.ts';
import { path } from '../shared/url-state.ts';
import { Explained, Quantity, StatusBadge, TextLink, type Tone } from '../shared/values.tsx';
import { within } from '../topics/system.tsx';

export function GroupLink({ group, system }: { group: string; system: string }): ReactNode {
  return <TextLink to={within(system, path('groups', group))}>{group}</TextLink>;
}

const tones: Record<GroupProgress, Tone> = {
  CAUGHT_UP: 'green',
  CATCHING_UP: 'blue',
  STEADY: 'green',
  FALLING_BEHIND: 'orange',
  STALLED: 'red',
  STOPPED: 'gray',
  UNKNOWN: 'gray',
};

export function ProgressBadge({ progress }: { progress: GroupProgress }): ReactNode {
  const reason = progress === 'UNKNOWN' ? 'Heddle has not seen enough commits to tell.' : null;
  return (
    <StatusBadge tone={tones[progress]}>
      <Explained reason={reason}>{sentenceCase(progress)}</Explained>
    </StatusBadge>
  );
}

/** PreparingRebalance becomes "Preparing rebalance". */
export function stateInWords(state: string): string {
  return sentenceCase(state.replace(/(?<=[a-z])[A-Z]/g, ' $&'));
}

type Lagging = Pick<GroupSummary, 'lag' | 'lagSeconds' | 'lagSecondsExact' | 'uncommittedPartitions'>;

export function uncommittedNote({ uncommittedPartitions }: Lagging): string | false {
  return uncommittedPartitions > 0 && `no commit on ${plural(uncommittedPartitions, 'partition')}`;
}

export function Lag({ of }: { of: Lagging }): ReactNode {
  return (
    <Quantity value={of.lag} unknownReason="It has no commit here, or the end offsets cannot be read." />
  );
}

export function TimeBehind({ of }: { of: Pick<Lagging, 'lagSeconds' | 'lagSecondsExact'> }): ReactNode {
  return (
    <Quantity
      value={of.lagSeconds}
      format={formatDuration}
      estimate={
        !of.lagSecondsExact && of.lagSeconds !== 0 && 'Estimated from when Heddle saw the records arrive.'
      }
      unknownReason="The time of the oldest unread record is not known."
    />
  );
}

export const lagColumns: Column<Lagging>[] = [
  {
    header: 'Lag',
    sort: 'lag',
    numeric: true,
    cell: (row) => (
      <>
        <Lag of={row} />
        <Text size="xs" c="dimmed" className="numeric">
          {uncommittedNote(row)}
        </Text>
      </>
    ),
  },
  { header: 'Time behind', sort: 'lagSeconds', numeric: true, cell: (row) => <TimeBehind of={row} /> },
];
