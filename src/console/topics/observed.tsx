import { Alert } from '@mantine/core';
import { IconClockPause } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { useNow } from '../shared/use-now.ts';
import { Ago } from '../shared/values.tsx';

const STALE_MS = 60_000;

/** Gives the age of figures from a cluster that has not been read lately. */
export function StaleFigures({ observedDate }: { observedDate: string | null | undefined }): ReactNode {
  const now = useNow(5000);
  if (!observedDate || now - Date.parse(observedDate) < STALE_MS) return null;
  return (
    <Alert color="gray" py={6} role="note" icon={<IconClockPause size={16} />}>
      These figures were read from Kafka <Ago time={observedDate} />.
    </Alert>
  );
}
