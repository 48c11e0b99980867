import { Button, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import type { User } from '../../contract/sign-in.ts';
import { useApi, useApiMutation } from '../shared/api.ts';
import { ConfirmDialog } from '../shared/confirm-dialog.tsx';
import type { Column } from '../shared/data-table.tsx';
import { List, useListQuery } from '../shared/list.tsx';
import { Empty } from '../shared/states.tsx';
import { Ago, Muted } from '../shared/values.tsx';

function ForgetDialog({ name, onClose }: { name: string; onClose: () => void }): ReactNode {
  const forget = useApiMutation('users.forget', { done: `Forgot ${name}.`, onSuccess: onClose });
  return (
    <ConfirmDialog
      danger
      title={`Forget ${name}?`}
      confirmLabel="Forget"
      mutation={forget}
      onConfirm={() => forget.mutate({ params: { name } })}
      onClose={onClose}
    >
      <Text>
        Their sessions end and their tokens are revoked. Their grants stay, and they can sign in again for as
        long as the identity provider lets them.
      </Text>
    </ConfirmDialog>
  );
}

export function UserList(): ReactNode {
  const state = useListQuery('name');
  const query = useApi('users.list', { query: state });
  const [leaving, setLeaving] = useState<string>();
  const columns: Column<User>[] = [
    { header: 'Name', sort: 'name', cell: ({ name }) => <Text fw={550}>{name}</Text> },
    { header: 'Groups', width: '45%', cell: ({ groups }) => groups.join(', ') || <Muted>none</Muted> },
    {
      header: 'Signed in',
      sort: 'signInDate',
      numeric: true,
      cell: ({ signInDate }) => <Ago time={signInDate} />,
    },
    {
      header: 'Actions',
      hideHeader: true,
      width: 1,
      cell: ({ name }) => (
        <Button
          variant="default"
          size="compact-sm"
          aria-label={`Forget ${name}`}
          onClick={() => setLeaving(name)}
        >
          Forget
        </Button>
      ),
    },
  ];
  return (
    <>
      <List
        label="Users"
        {...{ state, query, columns }}
        rowKey={({ name }) => name}
        empty={<Empty title="No users yet">Users appear once they sign in with the identity provider.</Empty>}
      />
      {leaving && <ForgetDialog name={leaving} onClose={() => setLeaving(undefined)} />}
    </>
  );
}
