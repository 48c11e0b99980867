import { Group, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { formatTime } from '../shared/format.ts';
import { Ago, Muted } from '../shared/values.tsx';

export function NextTicks({ ticks }: { ticks: string[] }): ReactNode {
  if (ticks.length === 0) return <Text c="dimmed">No tick is to come.</Text>;
  return (
    <Stack component="ul" aria-label="Next ticks" gap={2} m={0} p={0}>
      {ticks.map((tick) => (
        <Group component="li" key={tick} gap="xs">
          <span className="numeric">{formatTime(tick)}</span>
          <Muted>
            <Ago time={tick} />
          </Muted>
        </Group>
      ))}
    </Stack>
  );
}
