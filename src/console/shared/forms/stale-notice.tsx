import { Alert, Button, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { ProblemAlert } from '../states.tsx';
import type { Draft } from './use-draft.ts';

interface StaleNoticeProps<T> {
  name: string;
  draft: Draft<T>;
  onCaughtUp: () => void;
}

/** The way on from a write that was refused because someone else wrote first. */
export function StaleNotice<T>({ name, draft: { catchUp }, onCaughtUp }: StaleNoticeProps<T>): ReactNode {
  return (
    <Alert color="yellow" title="Someone changed this while you were editing">
      <Stack gap="xs" align="flex-start">
        <Text>Nothing was saved. Load their version with your edits on top, check it, and save again.</Text>
        <Button
          variant="default"
          loading={catchUp.isPending}
          onClick={() => catchUp.mutate(name, { onSuccess: onCaughtUp })}
        >
          Load it and keep my edits
        </Button>
        <ProblemAlert error={catchUp.error} />
      </Stack>
    </Alert>
  );
}
