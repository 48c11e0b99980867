import { Alert, Button, Group, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import type { TopicRecord } from '../../../contract/schemas/records.ts';
import { formatCount, plural } from '../../shared/format.ts';
import { Empty, ProblemAlert } from '../../shared/states.tsx';
import { StatusBadge } from '../../shared/values.tsx';
import type { RecordViewProps } from './record-pages.tsx';
import { RecordTable } from './record-table.tsx';
import { KEPT_RECORDS, useFollow } from './use-follow.ts';

/** How many records from before the start give the first new ones a context. */
const LEAD_IN = 10;

/** Records as they are written. Pausing holds the table still while the stream goes on. */
export function LiveRecords({
  topic,
  query,
  onOpen,
  onRetry,
}: RecordViewProps & { onRetry: () => void }): ReactNode {
  const { started, records, received, notice, error } = useFollow(topic, { ...query, last: LEAD_IN });
  const [held, setHeld] = useState<TopicRecord[]>();
  const [tone, state] = error
    ? (['red', 'Disconnected'] as const)
    : held
      ? (['gray', 'Paused'] as const)
      : started
        ? (['green', 'Live'] as const)
        : (['blue', 'Connecting'] as const);
  return (
    <>
      <Group gap="xs">
        <span role="status" style={{ display: 'flex' }}>
          <StatusBadge tone={tone}>{state}</StatusBadge>
        </span>
        <Text size="xs" c="dimmed" className="numeric">
          {plural(received, 'record')} received
          {received > KEPT_RECORDS && `, the last ${formatCount(KEPT_RECORDS)} shown`}
        </Text>
        <Button
          variant="subtle"
          size="compact-sm"
          ml="auto"
          onClick={error ? onRetry : () => setHeld(held ? undefined : records)}
        >
          {error ? 'Reconnect' : held ? 'Resume' : 'Pause'}
        </Button>
      </Group>
      <ProblemAlert error={error} />
      {notice && (
        <Alert color="gray" py={6}>
          {notice}
        </Alert>
      )}
      <RecordTable
        records={held ?? records}
        onOpen={onOpen}
        empty={
          <Empty title={error ? 'No records came' : 'Waiting for records'}>
            {!error && 'Those written from now on appear here.'}
          </Empty>
        }
      />
    </>
  );
}
