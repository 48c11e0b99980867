import { Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { ApplyAction } from '../../contract/apply.ts';
import { DiffView } from './diff-view.tsx';
import { plural } from './format.ts';

/** What a write changes beside its own resource. */
export function Dependents({ actions = [] }: { actions?: ApplyAction[] }): ReactNode {
  if (actions.length === 0) return null;
  return (
    <Stack gap="sm" role="group" aria-label="Dependents">
      <Text fw={600}>This also changes {plural(actions.length, 'resource')} made from it</Text>
      {actions.map(({ kind, name, changes }) => (
        <Stack key={`${kind}/${name}`} gap={4}>
          <Text fw={550}>
            <Text span c="dimmed">
              {kind}
            </Text>{' '}
            {name}
          </Text>
          <DiffView changes={changes} />
        </Stack>
      ))}
    </Stack>
  );
}
