import { Alert } from '@mantine/core';
import { IconAlertTriangle } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { Job, JobSlot } from '../../contract/jobs/job.ts';
import { formatBytes } from '../shared/format.ts';
import { Muted, Quantity } from '../shared/values.tsx';

const troubles: Partial<Record<string, string>> = {
  unreserved: ', which is about to lose log that it needs',
  lost: ', which has lost log that it needs',
  missing: ', which does not exist',
};

/** How much log a database keeps for a job's replication slot. */
export function HeldLog({ slot }: { slot: JobSlot }): ReactNode {
  return (
    <>
      <Quantity value={slot.retainedBytes} format={formatBytes} unknownReason={slot.error} />{' '}
      <Muted>
        by the slot {slot.name}
        {slot.system && ` in ${slot.system}`}
        {troubles[slot.status ?? ''] ?? (slot.active === false && ', which nothing is reading')}
      </Muted>
    </>
  );
}

/** For the dialog of an action that leaves the slot unread. */
export function SlotWarning({ slot }: Pick<Job, 'slot'>): ReactNode {
  if (!slot?.warning) return null;
  return (
    <Alert color="yellow" py="xs" icon={<IconAlertTriangle size={18} />} style={{ overflowWrap: 'anywhere' }}>
      {slot.warning}
    </Alert>
  );
}
