import { Alert, List } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Preview } from '../../contract/batch/dataflows.ts';

/** The errors that a preview found, by operator. It draws nothing if there are none. */
export function ErrorList({ title, preview }: { title?: string; preview: Preview | undefined }): ReactNode {
  const faulty = Object.entries(preview?.operators ?? {}).filter(([, { error }]) => error !== null);
  if (faulty.length === 0) return null;
  return (
    <Alert color="red" py="xs" title={title} style={{ overflowWrap: 'anywhere' }}>
      <List size="sm" aria-label="Errors">
        {faulty.map(([name, { error }]) => (
          <List.Item key={name}>
            <b>{name}</b>: {error}
          </List.Item>
        ))}
      </List>
    </Alert>
  );
}
