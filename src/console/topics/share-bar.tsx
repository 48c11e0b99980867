import { Box, Group } from '@mantine/core';
import type { ReactNode } from 'react';

interface ShareBarProps {
  value: number | null;
  /** The largest value in the column. */
  of: number;
  color?: 'brand' | 'orange';
  children: ReactNode;
}

/** A number with a bar beside it, so that the row that stands out is seen at a glance. */
export function ShareBar({ value, of, color = 'brand', children }: ShareBarProps): ReactNode {
  return (
    <Group gap="xs" justify="flex-end" wrap="nowrap">
      {children}
      <Box aria-hidden w={72} h={5} bdrs={3} flex="none" bg="var(--mantine-color-gray-light)">
        <Box h="100%" bdrs={3} w={`${value ? Math.max(3, (100 * value) / of) : 0}%`} bg={`${color}.5`} />
      </Box>
    </Group>
  );
}
