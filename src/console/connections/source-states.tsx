import { Group, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { SourceStatus } from '../../contract/status.ts';
import { sourceTitles } from '../shared/sources.ts';
import { Ago, Muted, StatusBadge, Unknown } from '../shared/values.tsx';

export function SourceStates({ statuses }: { statuses: SourceStatus[] }): ReactNode {
  if (statuses.length === 0) return <Unknown reason="It has not been read yet." />;
  return (
    <Stack gap={4}>
      {statuses.map(({ source, up, lastSuccess, error }) => (
        <div key={source}>
          <Group gap={6} miw={165}>
            <StatusBadge tone={up ? 'green' : up === null ? 'gray' : 'red'}>
              {up ? 'Up' : up === null ? 'Unknown' : 'Down'}
            </StatusBadge>
            {sourceTitles[source]}
            {!up && lastSuccess && (
              <Muted>
                last answered <Ago time={lastSuccess} />
              </Muted>
            )}
          </Group>
          {error && (
            <Text size="xs" c="red" mt={2} style={{ overflowWrap: 'anywhere' }}>
              {error}
            </Text>
          )}
        </div>
      ))}
    </Stack>
  );
}
