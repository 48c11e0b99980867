import { Group, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useApi } from '../shared/api.ts';
import { ConfirmDialog } from '../shared/confirm-dialog.tsx';
import { Loaded } from '../shared/states.tsx';
import { StatusBadge } from '../shared/values.tsx';

interface ConnectionTestProps {
  collection: 'systems' | 'engines' | 'alert-channels';
  name: string;
  onClose: () => void;
}

export function ConnectionTestDialog({ collection, name, onClose }: ConnectionTestProps): ReactNode {
  const test = useApi(`${collection}.test`, { params: { name } }, { refresh: false });
  return (
    <ConfirmDialog
      size="lg"
      title={`Test of ${name}`}
      confirmLabel="Test again"
      cancelLabel="Close"
      mutation={{ isPending: test.isFetching, error: null }}
      onConfirm={() => void test.refetch()}
      onClose={onClose}
    >
      <Loaded query={test}>
        {({ checks }) =>
          checks.map(({ name: check, passed, detail, hint }, index) => (
            <Group key={index} align="flex-start" wrap="nowrap" gap="sm">
              <StatusBadge tone={passed ? 'green' : 'red'}>{passed ? 'Passed' : 'Failed'}</StatusBadge>
              <Stack gap={0} style={{ overflowWrap: 'anywhere' }}>
                <Text fw={550}>{check}</Text>
                <Text c="dimmed">{detail}</Text>
                {hint && <Text>{hint}</Text>}
              </Stack>
            </Group>
          ))
        }
      </Loaded>
    </ConfirmDialog>
  );
}
