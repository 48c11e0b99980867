import { Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { scheduleKind, type Timing } from '../../contract/batch/schedule.ts';
import { ResourceDialog, type ResourceDialogProps } from '../shared/resource-dialog.tsx';
import { usePreview } from '../shared/use-preview.ts';
import { NextTicks } from './next-ticks.tsx';

const timeZone = [...new Set(['UTC', ...Intl.supportedValuesOf('timeZone')])];

function TickPreview({ timing: { cron, at, timeZone: zone } }: { timing: Timing }): ReactNode {
  const { data, error } = usePreview(
    'schedules.preview',
    (cron ?? at) ? { body: { cron, at, timeZone: zone } } : undefined,
  );
  return (
    <Stack
      className="panel"
      role="status"
      aria-label="When it ticks"
      gap={4}
      p="sm"
      bg="var(--heddle-canvas)"
    >
      <Text fw={data && 550} c={error ? 'red' : data ? undefined : 'dimmed'}>
        {error?.message ?? data?.words ?? 'Give cron fields, or one time, to see the ticks.'}
      </Text>
      {data && <NextTicks ticks={data.nextTicks} />}
    </Stack>
  );
}

export function ScheduleDialog(props: Omit<ResourceDialogProps, 'kind'>): ReactNode {
  return (
    <ResourceDialog
      kind={scheduleKind}
      choices={{ timeZone }}
      notes={(spec) => ({ '/cron': <TickPreview timing={spec} /> })}
      {...props}
    />
  );
}
