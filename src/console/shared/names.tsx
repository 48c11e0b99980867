import { Anchor, Stack } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { formatCount } from './format.ts';
import { Muted } from './values.tsx';

interface NamesProps {
  names: string[];
  /** How many to show before asking. */
  limit?: number;

  children: (name: string) => ReactNode;
}

/** A list of links that is usually short and sometimes very long. */
export function Names({ names, limit = 5, children }: NamesProps): ReactNode {
  const [expanded, setExpanded] = useState(false);
  if (names.length === 0) return <Muted>none</Muted>;
  const shown = expanded || names.length === limit + 1 ? names : names.slice(0, limit);
  return (
    <Stack gap={2} align="flex-start">
      {shown.map((name) => (
        <div key={name}>{children(name)}</div>
      ))}
      {shown.length < names.length && (
        <Anchor component="button" type="button" c="dimmed" fz="xs" onClick={() => setExpanded(true)}>
          and {formatCount(names.length - limit)} more
        </Anchor>
      )}
    </Stack>
  );
}
