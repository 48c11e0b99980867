import { Button, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import type { Token } from '../../contract/sign-in.ts';
import { useApi, useApiMutation } from '../shared/api.ts';
import { ConfirmDialog } from '../shared/confirm-dialog.tsx';
import type { Column } from '../shared/data-table.tsx';
import { sentenceCase } from '../shared/format.ts';
import { List, useListQuery } from '../shared/list.tsx';
import { DialogButton } from '../shared/resource-actions.tsx';
import { Empty } from '../shared/states.tsx';
import { Ago, Muted, StatusBadge } from '../shared/values.tsx';
import { NewTokenDialog } from './new-token-dialog.tsx';

/** The group of operations: the caller's own tokens, or everyone's. */
type Scope = 'tokens' | 'issued-tokens';

const tones = { ACTIVE: 'green', EXPIRED: 'gray', REVOKED: 'gray' } as const;

const columns: Column<Token>[] = [
  { header: 'Name', sort: 'name', cell: ({ name }) => <Text fw={550}>{name}</Text> },
  { header: 'Acts as', sort: 'owner', cell: ({ owner }) => owner },
  {
    header: 'State',
    cell: ({ state }) => <StatusBadge tone={tones[state]}>{sentenceCase(state)}</StatusBadge>,
  },
  { header: 'Made', sort: 'createDate', numeric: true, cell: ({ createDate }) => <Ago time={createDate} /> },
  {
    header: 'Last used',
    sort: 'lastUseDate',
    numeric: true,
    cell: ({ lastUseDate }) => (lastUseDate ? <Ago time={lastUseDate} /> : <Muted>never</Muted>),
  },
  {
    header: 'Expires',
    sort: 'expireDate',
    numeric: true,
    cell: ({ state, expireDate }) => state !== 'REVOKED' && <Ago time={expireDate} />,
  },
];

function RevokeDialog(props: { scope: Scope; token: Token; onClose: () => void }): ReactNode {
  const { scope, token, onClose } = props;
  const revoke = useApiMutation(`${scope}.revoke`, { done: `Revoked ${token.name}.`, onSuccess: onClose });
  return (
    <ConfirmDialog
      danger
      title={`Revoke ${token.name}?`}
      confirmLabel="Revoke"
      mutation={revoke}
      onConfirm={() => revoke.mutate({ params: { id: token.id } })}
      onClose={onClose}
    >
      <Text>It stops working at once, and so does every token that was made with it.</Text>
    </ConfirmDialog>
  );
}

export function TokenList({ scope }: { scope: Scope }): ReactNode {
  const state = useListQuery('-createDate');
  const query = useApi(`${scope}.list`, { query: state });
  const [revoking, setRevoking] = useState<Token>();
  const forService = scope === 'issued-tokens';
  const actions: Column<Token> = {
    header: 'Actions',
    hideHeader: true,
    width: 1,
    cell: (token) =>
      token.state === 'ACTIVE' && (
        <Button
          variant="default"
          size="compact-sm"
          aria-label={`Revoke ${token.name}`}
          onClick={() => setRevoking(token)}
        >
          Revoke
        </Button>
      ),
  };
  const toolbar = query.data && (
    <DialogButton label={forService ? 'New service token' : 'New token'} ml="auto">
      {(close) => <NewTokenDialog forService={forService} onClose={close} />}
    </DialogButton>
  );
  return (
    <>
      <List
        label="Tokens"
        {...{ state, query, toolbar }}
        columns={[...columns, actions]}
        rowKey={({ id }) => id}
        empty={<Empty title="No tokens yet">The CLI reads one from HEDDLE_TOKEN.</Empty>}
      />
      {revoking && <RevokeDialog scope={scope} token={revoking} onClose={() => setRevoking(undefined)} />}
    </>
  );
}
