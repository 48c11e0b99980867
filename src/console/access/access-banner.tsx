import { Alert, Text } from '@mantine/core';
import { IconLock } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { useAccess } from '../shared/allowed.tsx';

/** Says why the console offers no changes, or shows nothing at all. */
export function AccessBanner(): ReactNode {
  const { data } = useAccess();
  if (!data || (!data.readOnly && data.rights.length > 0)) return null;
  return (
    <Alert color="blue" py="xs" role="note" icon={<IconLock size={18} />} aria-label="Access">
      {data.rights.length === 0 ? (
        <Text>
          <b>You have no access yet.</b> Ask an admin for a grant to “{data.name}” or to one of your groups.
        </Text>
      ) : (
        <Text>
          <b>This server is read-only.</b> It refuses every change, an admin’s too.
        </Text>
      )}
    </Alert>
  );
}
