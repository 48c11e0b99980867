import { Box, Stack, Text, VisuallyHidden } from '@mantine/core';
import type { ReactNode } from 'react';
import { pointerKeys } from '../../contract/problem.ts';
import type { Change } from '../../contract/resource.ts';
import { formatValue } from './format.ts';

/** One line of a diff. Without `change` it is context. */
export function DiffLine({
  change,
  children,
}: {
  change?: 'add' | 'remove';
  children: ReactNode;
}): ReactNode {
  return (
    <div className="code diff-line" data-change={change}>
      <span aria-hidden>{change ? { add: '+', remove: '−' }[change] : ' '}</span>
      {change && <VisuallyHidden>{{ add: 'Added:', remove: 'Removed:' }[change]}</VisuallyHidden>}
      <span>{children}</span>
    </div>
  );
}

/** The API's list of changes, field by field. */
export function DiffView({ changes }: { changes: Change[] }): ReactNode {
  if (changes.length === 0) return <Text c="dimmed">No differences.</Text>;
  return (
    <Stack component="ul" gap={6} m={0} p={0} aria-label="Changes" style={{ listStyle: 'none' }}>
      {changes.map(({ op, path, from, to }) => (
        <Box component="li" key={path} className="panel" pos="relative" style={{ overflow: 'hidden' }}>
          <Box className="code" fw={600} px="xs" py={4}>
            {pointerKeys(path).join(' › ')}
          </Box>
          {op !== 'add' && <DiffLine change="remove">{formatValue(from)}</DiffLine>}
          {op !== 'remove' && <DiffLine change="add">{formatValue(to)}</DiffLine>}
        </Box>
      ))}
    </Stack>
  );
}
